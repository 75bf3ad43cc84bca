"""Reads any vector file as a stream of checked rows."""

import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from w2v.errors import InputError, W2VWarning
from w2v.io.inputs import PathLike, open_sources
from w2v.io.outputs import format_suffix
from w2v.limits import MAX_SIZE, MAX_WORDS, check_choice, check_range
from w2v.vectors.formats.detect import (
    READABLE,
    WORD_LIST_SUFFIXES,
    Layout,
    detect,
    lacks_words,
    word_list_path,
)
from w2v.vectors.formats.fasttext import MAGIC, read_model
from w2v.vectors.formats.readers import (
    binary_parts,
    composed_parts,
    mapped_parts,
    read_npy,
    text_parts,
    with_words,
)
from w2v.vectors.storage.table import Table
from w2v.vectors.subwords import Subwords
from w2v.words import Words

HEAD_BYTES = 32 * MAX_SIZE  # enough for the longest row


class VectorFile:
    """`tables` yields the rows in order, and meanwhile appends their words to `words`."""

    def __init__(
        self,
        path: PathLike,
        *,
        limit: int | None = None,
        format: str | None = None,
        word_list: PathLike | None = None,
        in_place: bool = False,
    ) -> None:
        if limit is not None:
            check_range("limit", limit, 1)
        if format is not None:
            check_choice("format", format, READABLE)
        self.limit = limit or MAX_WORDS
        self.words, self.duplicates = Words(), 0
        self.subwords: Subwords | None = None
        self._sources = open_sources(path)
        if (source := next(self._sources, None)) is None:
            raise InputError(f"{path} holds no files")
        self.name, head = source.name, source.read(HEAD_BYTES)

        if format is None:
            is_paired = format_suffix(path) == ".tsv" and (word_list or word_list_path(path, "tsv").exists())
            format = "tsv" if is_paired or lacks_words(head) else None
        if format == "npy" or (format is None and head.startswith(b"\x93NUMPY")):
            self.layout, self._parts = read_npy(source, head)
        elif format == "fasttext" or (format is None and head.startswith(MAGIC)):
            self.subwords = model = read_model(source, head)
            self.layout, self._parts = Layout("fasttext", model.size, len(model.words)), composed_parts(model)
        else:
            self.layout = detect(head, self.name, format)
            read = binary_parts if self.layout.format == "binary" else text_parts
            self._parts = read(source, head, self.layout)

        self.is_mapped = in_place and source.is_plain_file and self.layout.format == "binary"
        if self.is_mapped:
            self._parts = mapped_parts(source, self.layout)
            room = Path(path).stat().st_size // (4 * self.layout.size + 2)
            self.words.expect(min(self.layout.count or 0, self.limit, room))
        self.word_list = None
        if self.layout.format in WORD_LIST_SUFFIXES:
            self.word_list = word_list or word_list_path(path, self.layout.format)
            if word_list is None and (path == "-" or not Path(self.word_list).exists()):
                beside = f" and there is no {self.word_list};" if path != "-" else ";"
                raise InputError(
                    f"{self.name} holds only numbers{beside} `w2v convert --word-list` adds the words"
                )
            self._parts = with_words(self._parts, self.name, self.layout, self.word_list)

    def tables(self) -> Iterator[Table]:
        count = 0
        for part in self._parts:
            spans, table = part.spans[: self.limit - count], part.table[: self.limit - count]
            if (bad := table.first_not_finite()) is not None:
                word = part.text[slice(*spans[bad])][:60].tobytes().decode(errors="replace")
                raise InputError(
                    f"{self.name}, row {count + bad + 1:,} ({word!r}) holds NaN or an infinite length"
                )
            if len(empty := np.flatnonzero(spans[:, 0] == spans[:, 1])):
                raise InputError(f"{self.name} is damaged: row {count + empty[0] + 1:,} has no word")
            is_new = self.words.add_spans(part.text, spans)
            count += len(table)
            yield table if is_new.all() else table[is_new]
            if count == self.limit:
                break
        else:
            if self.layout.count not in (None, count):
                raise InputError(
                    f"{self.name}: the header says {self.layout.count:,} words, but it holds {count:,}"
                )
        if other := next(self._sources, None):
            raise InputError(
                f"{self.name} is not alone in its zip, which also holds {other.name}; unpack one"
            )
        if not count:
            raise InputError(f"{self.name} holds no words")
        self._check_line_feeds()
        self.duplicates = count - len(self.words)
        if self.duplicates:
            message = f"{self.name} repeats words in {self.duplicates:,} rows; the first row of each is used"
            warnings.warn(message, W2VWarning, stacklevel=3)

    def _check_line_feeds(self) -> None:
        """A binary row that is longer than the header says runs into the next word."""
        if self.layout.format == "binary" and self.words.joined().count(b"\n") != len(self.words):
            row = next(row for row, word in enumerate(self.words, 1) if "\n" in word)
            raise InputError(f"{self.name} is damaged at row {row:,}, or its size is not {self.layout.size}")


def read_vectors(
    path: PathLike, *, limit: int | None = None, format: str | None = None, word_list: PathLike | None = None
) -> tuple[Words, Table, Subwords | None]:
    """A whole file. Its rows stay in place where the format allows it."""
    file = VectorFile(path, limit=limit, format=format, word_list=word_list, in_place=True)
    return file.words, Table.concatenate(file.tables()), file.subwords
