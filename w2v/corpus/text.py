"""A corpus of any kind as blocks of UTF-8 that end between tokens."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from w2v.corpus.normalise import Normaliser
from w2v.corpus.options import CorpusOptions
from w2v.corpus.tokenise import Tokens, tokenise
from w2v.errors import InputError
from w2v.io.inputs import (
    BLOCK_BYTES,
    PathLike,
    display_name,
    list_files,
    open_sources,
)
from w2v.io.lines import cut_blocks, encoding_hint, utf8_blocks
from w2v.parallel import ordered_map
from w2v.words import END_OF_LINE, Words

Corpus = PathLike | Iterable[PathLike] | Iterable[Sequence[str]]


class Text:
    """Paths, or an iterable of token lists, to be read once.

    With `keeps_lines`, the lines are the file's own: empty ones count, and a literal </s> is a token.
    """

    def __init__(self, corpus: Corpus, options: CorpusOptions, keeps_lines: bool = False) -> None:
        self.options, self.keeps_lines = options, keeps_lines
        self.line_end = "\n" if keeps_lines else END_OF_LINE
        items: Iterator[Any] = iter([corpus] if isinstance(corpus, str | os.PathLike) else corpus)
        first = list(islice(items, 1))
        if first and isinstance(first[0], str | os.PathLike):
            paths = [*first, *items]
            self.files = list_files(paths)
            self.name = display_name(paths[0]) if len(paths) == 1 else "the corpus"
            self._pieces = self._read_files()
        else:
            self.files = []
            self.name = "the corpus"
            self._pieces = _join_sentences(chain(first, items))

    def tokens(self) -> Iterator[Tokens]:
        """The tokenised blocks, in order."""
        options = self.options
        blocks = cut_blocks(self._pieces, b" \t\n", BLOCK_BYTES, self.name)
        changes = options.lowercase, options.strip_punctuation
        normalise = Normaliser(*changes) if any(changes) else memoryview
        return ordered_map(lambda block: tokenise(normalise(block), self.line_end), blocks, options.threads)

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
            raise InputError(
                f"{self.name} is not UTF-8: it has the word {repr(word[:60])[1:]}; {encoding_hint()}"
            )

    def _read_files(self) -> Iterator[bytes]:
        for source in chain.from_iterable(map(open_sources, self.files)):
            last = b"\n"
            for piece in utf8_blocks(source, self.options.encoding, self.options.errors):
                last = piece[-1:] or last
                yield piece
            if last != b"\n":  # also after CR, or a LF that opens the next file would pair with it
                yield b"\n"


def _join_sentences(sentences: Iterable[Sequence[str]]) -> Iterator[bytes]:
    for number, sentence in enumerate(sentences, 1):
        try:
            if isinstance(sentence, str):
                raise TypeError("it is one string; split it first")
            tokens = sentence if isinstance(sentence, list) else list(sentence)
            line = " ".join(tokens)
            data = f"{line}\n".encode("utf-8", "surrogateescape")
        except (TypeError, UnicodeError) as error:
            raise InputError(f"sentence {number} is not a list of strings: {error}") from error
        if tokens and (line.count(" ") >= len(tokens) or "\n" in line or "\t" in line or "\r" in line):
            token = next(token for token in tokens if set(token) & set(" \t\r\n"))
            raise InputError(f"the token {token!r} in sentence {number} holds white space; use _ instead")
        yield data
