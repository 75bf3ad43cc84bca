"""Reads any vector file as a stream of checked rows. What all formats must satisfy is checked here."""

import os
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np

from w2v.errors import InputError, SettingError, W2VWarning, option
from w2v.extras import require_extra
from w2v.io.inputs import PathLike, Source, files_below, listed, open_source, reading
from w2v.limits import MAX_WORDS, check_choice, check_range
from w2v.vectors.formats.base import Content, Parsed, VectorInput
from w2v.vectors.formats.recognise import by_magic, recognise
from w2v.vectors.formats.registry import FORMATS, READABLE
from w2v.vectors.formats.word_lists import with_words, word_list_path
from w2v.vectors.storage.table import Table
from w2v.vectors.subwords import Subwords
from w2v.words import Words


class VectorFile:
    """`tables` yields the rows in order, and meanwhile appends their words to `words`."""

    def __init__(
        self, file: VectorInput, path: PathLike, limit: int, format: str | None, word_list: PathLike | None
    ) -> None:
        self.name, self._file, self._limit = file.name, file, limit
        has_word_list = bool(word_list) or (path != "-" and word_list_path(path, "tsv").exists())
        self.format = format or recognise(file, has_word_list)
        if extra := FORMATS[self.format].extra:
            require_extra(*extra, f"the {self.format} format")
        content: Content = FORMATS[self.format].module.read(file)
        self.size, self.subwords = content.size, content.subwords
        self._count, self._rows = content.count, content.rows
        self.at_most = None if content.count is None else min(content.count, limit)  # rows, if it is sound
        self.words, self.duplicates = Words(), 0
        self._skipped, self._first_skipped = 0, 0
        self.word_list = None
        if not content.has_words:
            self.word_list = word_list or self._word_list_beside(path)
            self._rows = with_words(content, self.name, self.word_list, self.format == "tsv")
        elif word_list is not None:
            raise InputError(
                f"{self.name} has words of its own, so leave out {option('word_list')}; "
                "if they are only row numbers, save it without them"
            )
        if file.source.is_plain_file:  # a false header must not claim much more memory than the file's size
            self.words.expect(min(self._count or 0, limit, Path(path).stat().st_size // (self.size + 8)))

    def tables(self) -> Iterator[Table]:
        count = 0
        for parsed in self._rows:
            table = self._take(parsed, count)
            count += min(len(parsed.table), self._limit - count)
            yield table
            if count == self._limit:
                break
        else:
            if self._count not in (None, count):
                raise InputError(
                    f"{self.name}: the header says {self._count:,} words, but it holds {count:,}"
                )
        if not self.words:
            raise InputError(f"{self.name} holds no words")
        if self._skipped:
            self._warn(
                f"has words that are blank or end in a line feed; their rows are skipped "
                f"({self._skipped:,} in all, the first being row {self._first_skipped:,})"
            )
        self.duplicates = count - self._skipped - len(self.words)
        if self.duplicates:
            self._warn(f"repeats words in {self.duplicates:,} rows; the first row of each is used")

    def _take(self, parsed: Parsed, rows_before: int) -> Table:
        """The rows within the limit that bring a new word."""
        spans, table = parsed.spans[: self._limit - rows_before], parsed.table[: self._limit - rows_before]

        def word(row: int) -> bytes:
            return parsed.text[slice(*spans[row])].tobytes()

        def fault(row: int, problem: str) -> InputError:
            shown = word(row)[:60].decode(errors="replace")
            return InputError(f"{self.name}, row {rows_before + row + 1:,} ({shown!r}) {problem}")

        if parsed.first_not_finite is not None and parsed.first_not_finite < len(table):
            raise fault(parsed.first_not_finite, "holds NaN or an infinite length")
        is_skipped = parsed.has_line_feed[: len(spans)]
        for row in np.flatnonzero(is_skipped).tolist():
            if b"\n" in word(row).rstrip(b"\n"):  # a binary row that is too long runs into the next word
                raise fault(
                    row, f"has a line feed in its word: it is damaged, or its size is not {self.size}"
                )
        is_skipped = is_skipped | (spans[:, 0] == spans[:, 1])
        if is_skipped.any():
            self._first_skipped = self._first_skipped or rows_before + int(is_skipped.argmax()) + 1
            self._skipped += int(is_skipped.sum())
            spans, table = spans[~is_skipped], table[~is_skipped]
        is_new = self.words.add_spans(parsed.text, spans)
        return table if is_new.all() else table[is_new]

    def _word_list_beside(self, path: PathLike) -> Path:
        beside = None if path == "-" else word_list_path(path, self.format)
        if beside and beside.exists():
            return beside
        missing = f" and there is no {beside}" if beside else ""
        remedy = "`w2v convert --word-list` adds the words"
        if self.format == "tsv":
            remedy += f", or if the first number of each line is the word, give {option('format', 'glove')}"
        raise InputError(f"{self.name} holds only numbers{missing}; {remedy}")

    def _warn(self, message: str) -> None:
        warnings.warn(f"{self.name} {message}", W2VWarning, stacklevel=4)


@contextmanager
def open_vectors(
    path: PathLike,
    *,
    limit: int | None = None,
    format: str | None = None,
    word_list: PathLike | None = None,
    in_place: bool = False,
) -> Iterator[VectorFile]:
    """`in_place` is for a caller that keeps all the rows. Its tables stay valid after the block."""
    if limit is not None:
        check_range("limit", limit, 1)
    if format is not None:
        check_choice("format", format, READABLE)
    check_is_file(path)
    with ExitStack() as stack:
        file = VectorInput(stack.enter_context(open_source(path, _holds_vectors)), stack, in_place)
        try:
            yield VectorFile(file, path, limit or MAX_WORDS, format, word_list)
        except InputError:
            if file.mapping:  # a file that changed meanwhile may look damaged in any way
                file.mapping.check()
            raise


def read_vectors(
    path: PathLike, *, limit: int | None = None, format: str | None = None, word_list: PathLike | None = None
) -> tuple[Words, Table, Subwords | None]:
    """A whole file. Its rows stay in place where the format allows it."""
    with open_vectors(path, limit=limit, format=format, word_list=word_list, in_place=True) as file:
        return file.words, Table.concatenate(file.tables()), file.subwords


def check_is_file(path: PathLike) -> None:
    if not isinstance(path, str | os.PathLike):
        raise SettingError(f"expected the path of a vector file, not {path!r:.60}; v.save(path) writes one")
    if path == "-" or not os.path.isdir(path):  # noqa: PTH112 (Path raises for a long name)
        return
    with reading(os.fspath(path)):
        files = [Path(file).relative_to(path) for file in files_below(path)]
    if any(file.name.startswith("part-") for file in files):
        remedy = "in Spark, save them with coalesce(1), and name the one part"
    else:
        remedy = f"it holds {listed(files) or 'nothing'}"
    raise InputError(f"{path} is a folder, and vectors are read from one file; {remedy}")


def _holds_vectors(member: Source) -> bool:
    """For choosing among the files of an archive."""
    if (format := by_magic(member.head)) == "npy":
        raise InputError(
            f"{member.name} is an array without words; a checkpoint or a map is not a vector file. "
            "To read the array, give that name to `w2v convert --word-list`"
        )
    if format:
        return True
    with ExitStack() as stack:
        file = VectorInput(member, stack)
        try:
            content: Content = FORMATS[recognise(file)].module.read(file)
        except InputError:
            return False
    return content.has_words and content.size > 1  # one value is a word's count
