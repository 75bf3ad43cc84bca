"""A corpus of any kind as lines of UTF-8: tokenised in blocks, or as documents with their ids."""

import os
import re
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from w2v.corpus.input_formats import input_format
from w2v.corpus.languages import is_turkish, is_unsegmented
from w2v.corpus.options import ALL_CELLS, CorpusOptions
from w2v.corpus.preprocess import preprocessor
from w2v.corpus.tokenise import Tokens, tokenise
from w2v.errors import InputError, SettingError, W2VWarning, option
from w2v.io.inputs import BLOCK_BYTES, PathLike, Source, display_name, list_files, open_sources, split_member
from w2v.io.lines import cut_blocks, decoded_lines, encoding_hint, utf8_blocks
from w2v.io.patterns import matching_files
from w2v.parallel import ordered_map
from w2v.words import END_OF_LINE, Words, as_word, line_spans

Corpus = PathLike | Iterable[PathLike] | Iterable[Sequence[str]]

_LINE_ENDS_AS_SPACES = bytes.maketrans(b"\r\n", b"  ")


class Documents(NamedTuple):
    ids: list[str]
    lines: list[str]  # as read: `Text.preprocess` has not been applied


class Text:
    """Paths, or an iterable of token lists, to be read once, by `tokens` or by `documents`.

    A table gives a line for each row, or for each group of rows. With `keeps_lines`, each line is a
    document: empty ones count, and a literal </s> is a token.
    """

    def __init__(self, corpus: Corpus, options: CorpusOptions, keeps_lines: bool = False) -> None:
        self.options, self.keeps_lines = options, keeps_lines
        self.line_end = "\n" if keeps_lines else END_OF_LINE
        self.preprocess = preprocessor(options)
        self.name = "the corpus"
        self._paths: list[PathLike] = []
        self._sentences: Iterator[Sequence[str]] = iter(())
        self._ids = bytearray()  # of the rows, groups or files read so far, one to a line

        if isinstance(corpus, Mapping) or hasattr(corpus, "columns"):  # their names would be taken for paths
            raise SettingError(
                f"a corpus is paths or lists of tokens, not a {type(corpus).__name__}; "
                "save a table as Parquet or JSON Lines, and give its path"
            )
        items: Iterator[Any] = iter([corpus] if isinstance(corpus, str | os.PathLike) else corpus)
        first = list(islice(items, 1))
        if first and isinstance(first[0], str | os.PathLike):
            paths = [*first, *items]
            self._paths = _files(paths)
            if len(paths) == 1:
                self.name = display_name(paths[0])
        elif first and (given := options.table_settings()):
            raise SettingError(f"{option(given[0])} is for tables in files, not for lists of tokens")
        elif first and options.input_format == "files":
            raise SettingError(f"{option('input_format', 'files')} is for files, not for lists of tokens")
        else:
            self._sentences = chain(first, items)
        self.files = [split_member(path)[0] for path in self._paths]  # on disk

    def tokens(self) -> Iterator[Tokens]:
        """The tokenised blocks, in order."""

        def blocks() -> Iterator[bytearray]:
            pieces = self._pieces(keeps_ids=self.keeps_lines)
            for number, block in enumerate(cut_blocks(pieces, b" \t\n", BLOCK_BYTES, self.name)):
                if number == 0:
                    self._check_language(block)
                yield block

        threads = self.options.threads
        return ordered_map(lambda block: tokenise(self.preprocess(block), self.line_end), blocks(), threads)

    def document_ids(self, count: int) -> Words:
        """The keys for the vectors of the `count` lines that `tokens` gave under `keeps_lines`.

        They are the id field, the group's key, the file's path, or else the line's number from 1.
        """
        if not self.options.has_ids:
            return Words(map(str, range(1, count + 1)))
        ids, spans = Words(), line_spans(self._ids)
        if not (is_new := ids.add_spans(self._ids, spans)).all():
            second = int(np.argmin(is_new))
            repeated = self._ids[slice(*spans[second])].decode(errors="replace")
            raise InputError(f"{self.name}: document {second + 1:,} repeats the id {repeated!r}")
        return ids

    def documents(self, eager: bool = False) -> Iterator[Documents]:
        """Every line with its id, in batches and in flat memory. Here ids may repeat.

        With `eager`, a batch of plain text is what has arrived, so that a pipe's writer gets its answer.
        """
        count, pieces = 0, self._pieces(keeps_ids=True, eager=eager)
        for block in cut_blocks(pieces, b"\n", 1 if eager else BLOCK_BYTES, self.name):
            lines = decoded_lines(block, self.options.errors, self.name, count)
            if self.options.has_ids:
                *taken, self._ids[:] = self._ids.split(b"\n", len(lines))
                ids = [each.decode("utf-8", "surrogateescape") for each in taken]
            else:
                ids = list(map(str, range(count + 1, count + len(lines) + 1)))
            count += len(lines)
            yield Documents(ids, lines)

    def check_encoding(self, frequent: Words) -> None:
        """Stray bytes are harmless in rare tokens, but in frequent ones they mean the wrong encoding."""
        if self.options.errors != "strict":
            return
        joined = frequent.joined()
        try:
            joined.decode()
            position = joined.find(0)  # UTF-16 without a BOM
        except UnicodeDecodeError as error:
            position = error.start
        if position >= 0:
            word = bytes(joined[joined.rfind(b"\n", 0, position) + 1 : joined.find(b"\n", position)])
            shown = repr(word[:60]).removeprefix("b")
            raise InputError(
                f"{self._file_with(word)} is not UTF-8: it has the word {shown}; {encoding_hint()}"
            )

    def _file_with(self, word: bytes) -> str:
        """Reads the files again, which only a failing run pays for. A pipe cannot be read again."""
        if not all(file != "-" and Path(file).is_file() for file in self.files):
            return self.name
        for source in self._sources():
            blocks = cut_blocks(self._plain_text(source), b" \t\n", BLOCK_BYTES, source.name)
            for block in map(bytes, map(self.preprocess, blocks)):
                # A stray byte or two can also be part of a proper character.
                if word in block and _decoded(word) in _decoded(block):
                    return source.name
        return self.name

    def _check_language(self, block: bytearray) -> None:
        options = self.options
        is_split = not self._paths or options.group_by is not None or ALL_CELLS in options.field
        if is_split or options.input_format == "text":
            return
        if not options.segment and is_unsegmented(block):
            raise InputError(
                f"{self.name} has no spaces between its words, and must be segmented: add "
                f"{option('segment', True)}, or {option('input_format', 'text')} to take it as it is"
            )
        if options.lowercase and not options.language and is_turkish(block):
            message = f"{self.name} seems to be Turkish; add {option('language', 'tr')}, so that I becomes ı"
            warnings.warn(message, W2VWarning, stacklevel=2)

    def _sources(self) -> Iterator[Source]:
        for path in self._paths:
            yield from open_sources(path, any_bytes=self.options.input_format == "text")

    def _pieces(self, keeps_ids: bool, eager: bool = False) -> Iterator[bytes]:
        """The text, cut anywhere. A line's id is in `_ids` by the time the line is yielded."""
        yield from _join_sentences(self._sentences)
        tables = None
        with ExitStack() as stack:
            for source in self._sources():
                format = input_format(source, self.options, is_one_of_several=len(self._paths) > 1)
                if format == "text":
                    yield from self._plain_text(source, eager)
                elif format == "files":
                    yield from self._whole_file(source, keeps_ids)
                else:
                    from w2v.corpus.tables.reading import TableReader  # it imports PyArrow

                    tables = tables or TableReader(
                        self.options, self._ids.extend if keeps_ids else None, stack
                    )
                    yield from tables.read(source, format)
            if tables is not None:
                yield from tables.finish(self.name)

    def _plain_text(self, source: Source, eager: bool = False) -> Iterator[bytes]:
        last = b"\n"
        for piece in utf8_blocks(source, self.options.encoding, self.options.errors, eager):
            last = piece[-1:] or last
            yield piece
        if last != b"\n":  # also after CR, or a LF that opens the next file would pair with it
            yield b"\n"

    def _whole_file(self, source: Source, keeps_id: bool) -> Iterator[bytes]:
        """As one line. Its id is one token, as those of a table are."""
        if keeps_id:
            self._ids += re.sub(rb"[ \t\r\n]", b"_", os.fsencode(source.name)) + b"\n"
        for piece in utf8_blocks(source, self.options.encoding, self.options.errors):
            yield piece.translate(_LINE_ENDS_AS_SPACES)
        yield b"\n"


def _files(paths: list[PathLike]) -> list[PathLike]:
    try:
        return list_files(chain.from_iterable(map(matching_files, paths)))
    except InputError as error:
        if isinstance(paths[0], str) and " " in paths[0] and not os.path.lexists(split_member(paths[0])[0]):
            hint = "if that is the text itself, put it in a file or a pipe, or in Python split it into tokens"
            raise InputError(f"{error}; {hint}") from error
        raise


def _decoded(text: bytes) -> str:
    return text.decode("utf-8", "surrogateescape")


def _join_sentences(sentences: Iterable[Sequence[str]]) -> Iterator[bytes]:
    for number, sentence in enumerate(sentences, 1):
        try:
            if isinstance(sentence, str | bytes):
                raise TypeError("it is one string; split it first")
            tokens = sentence if isinstance(sentence, list) else list(sentence)
            if tokens and not isinstance(tokens[0], str):
                tokens = list(map(as_word, tokens))
            line = " ".join(tokens)
            data = f"{line}\n".encode("utf-8", "surrogateescape")
        except (TypeError, UnicodeError) as error:
            raise InputError(f"sentence {number} is not a list of strings: {error}") from error
        if tokens and (line.count(" ") >= len(tokens) or "\n" in line or "\t" in line or "\r" in line):
            token = next(token for token in tokens if set(token) & set(" \t\r\n"))
            raise InputError(f"the token {token!r} in sentence {number} holds white space; use _ instead")
        yield data
