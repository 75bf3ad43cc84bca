"""Writes a stream of rows in any format."""

import io
import shutil
from collections.abc import Iterable
from contextlib import ExitStack

from numpy.lib import format as npy

from w2v.errors import InputError, SettingError
from w2v.io.inputs import PathLike
from w2v.io.outputs import check_outputs, format_suffix, is_terminal, open_output, scratch_file
from w2v.limits import check_choice
from w2v.parallel import ordered_map
from w2v.vectors.formats.detect import BY_SUFFIX, NUMBER, WORD_LIST_SUFFIXES, WRITABLE, word_list_path
from w2v.vectors.formats.encode import encode_rows
from w2v.vectors.storage.table import Table
from w2v.words import Words

BLOCK_VALUES = 1 << 17

Block = tuple[bytearray, Table]  # words, each before a line feed, and their rows


def choose_format(path: PathLike, format: str | None) -> str:
    format = format or BY_SUFFIX.get(format_suffix(path), "text")
    check_choice("format", format, WRITABLE)
    if format in WORD_LIST_SUFFIXES and path == "-":
        raise SettingError(f"{format} takes two files, so it cannot go to stdout")
    if format == "binary":
        check_not_terminal(path)
    return format


def check_not_terminal(path: PathLike) -> None:
    if is_terminal(path):
        raise SettingError("binary vectors are not written to a terminal; name a file or use a pipe")


def output_files(path: PathLike | None, format: str | None) -> list[PathLike]:
    """The files that saving to `path` would write."""
    if path is None:
        return []
    format = choose_format(path, format)
    return [path, word_list_path(path, format)] if format in WORD_LIST_SUFFIXES else [path]


def write_vectors(path: PathLike, words: Words, table: Table, format: str | None = None) -> None:
    check_outputs(output_files(path, format))
    write_blocks(path, format, split(words, 0, table), table.size, len(table))


def split(words: Words, first: int, table: Table) -> Iterable[Block]:
    """`table` in blocks of a good size. Its rows belong to words[first:]."""
    step = BLOCK_VALUES // table.size + 1
    for start in range(0, len(table), step):
        rows = table[start : start + step]
        yield words.joined(first + start, first + start + len(rows)), rows


def write_blocks(
    path: PathLike,
    format: str | None,
    blocks: Iterable[Block],
    size: int,
    count: int | None,
    normalize: bool = False,
) -> None:
    """If the header needs `count` and that is not known, the rows wait in a temporary file."""
    format = choose_format(path, format)
    is_pair = format in WORD_LIST_SUFFIXES

    def encode(block: Block) -> tuple[Block, memoryview]:
        labels, table = block
        _check_words(labels, len(table), format)
        rows = table.normalised() if normalize else table.values()
        return block, rows.data if format == "npy" else encode_rows(None if is_pair else labels, rows, format)

    with ExitStack() as stack:
        stream, *word_lists = (stack.enter_context(open_output(file)) for file in output_files(path, format))
        spooled = count is None and bool(_header(format, 0, size))
        body = stack.enter_context(scratch_file()) if spooled else stream
        if count is not None:
            stream.write(_header(format, count, size))
        written = 0
        for (labels, table), encoded in ordered_map(encode, blocks):
            body.write(encoded)
            written += len(table)
            for word_list in word_lists:
                word_list.write(labels)
        if spooled:
            stream.write(_header(format, written, size))
            body.seek(0)
            shutil.copyfileobj(body, stream, 1 << 20)
        stream.flush()  # a full disk must show before the word list is replaced


def _header(format: str, count: int, size: int) -> bytes:
    if format == "npy":
        header = io.BytesIO()
        npy.write_array_header_1_0(header, {"descr": "<f4", "fortran_order": False, "shape": (count, size)})
        return header.getvalue()
    return b"" if format in ("glove", "tsv") else b"%d %d\n" % (count, size)


def _check_words(labels: bytearray, count: int, format: str) -> None:
    """Refuses words that would be read back as something else."""
    if labels.count(b"\n") != count:
        raise InputError("a word holds a line feed, which no format can store")
    if not any(blank in labels for blank in (b" ", b"\t", b"\r")):
        return
    for word in labels.split(b"\n")[:-1]:
        if format == "binary":
            fits = b" " not in word
        elif format in WORD_LIST_SUFFIXES:
            fits = b"\r" not in word and (format == "npy" or b"\t" not in word)
        else:
            first, *others = word.replace(b"\t", b" ").split(b" ")
            ends_well = not others or (others[-1] and not NUMBER.fullmatch(others[-1]))
            fits = b"\r" not in word and bool(first and ends_well)
        if not fits:
            name = word.decode(errors="replace")
            raise InputError(f"the {format} format cannot hold the word {name!r}; choose another format")
