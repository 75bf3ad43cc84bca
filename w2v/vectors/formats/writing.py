"""Writes vectors in any format, all at once or as a stream of batches."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from w2v.arrays import slices
from w2v.errors import InputError, OutputError, SettingError, option
from w2v.extras import require_extra
from w2v.io.inputs import PathLike
from w2v.io.outputs import committing, format_suffix, is_terminal
from w2v.limits import check_choice
from w2v.vectors.formats.base import Batch, VectorOutput, batch_rows
from w2v.vectors.formats.registry import BY_SUFFIX, DTYPES, FOREIGN_SUFFIXES, FORMATS, WRITABLE, Format
from w2v.vectors.formats.word_lists import word_list_path
from w2v.vectors.storage.table import Table
from w2v.words import END_OF_LINE, Words

_END_OF_LINE = END_OF_LINE.encode()
_LARGEST_FLOAT16 = float(np.finfo(np.float16).max)


def choose_format(path: PathLike, name: str | None, dtype: str = "float32") -> Format:
    """The named format, or else the suffix's. Fails if it cannot be written there."""
    suffix = format_suffix(path)
    if name is None and suffix in FOREIGN_SUFFIXES:
        raise SettingError(
            f"cannot write {path}: w2v does not write vectors as {suffix}; "
            f"the nearest is {FOREIGN_SUFFIXES[suffix]}"
        )
    if name is not None:
        check_choice("format", name, WRITABLE)
    format = FORMATS[name] if name else BY_SUFFIX.get(suffix, FORMATS["text"])
    check_choice("dtype", dtype, DTYPES)
    if dtype not in format.dtypes:
        able = ", ".join(name for name in WRITABLE if dtype in FORMATS[name].dtypes)
        raise SettingError(f"{option('dtype', dtype)} needs one of the formats {able}; not {format.name}")
    if (format.word_list or format.members) and path == "-":
        raise SettingError(f"{format.name} takes several files, so it cannot go to stdout")
    if format.is_binary:
        check_not_terminal(path)
    if format.extra:
        require_extra(*format.extra, f"the {format.name} format")
    return format


def check_not_terminal(path: PathLike) -> None:
    if is_terminal(path):
        raise SettingError("binary vectors are not written to a terminal; name a file or use a pipe")


def check_words(path: PathLike | None, format: str | None, words: Words) -> None:
    """For a long job, as soon as it knows its words: fails if saving would refuse one."""
    if path is not None:
        _check_words(words.joined(), len(words), choose_format(path, format))


def output_files(path: PathLike | None, format: str | None) -> list[PathLike]:
    """The files that saving to `path` would write."""
    if path is None:
        return []
    chosen = choose_format(path, format)
    if chosen.members:
        return [Path(path, member) for member in chosen.members]
    return [path, word_list_path(path, chosen.name)] if chosen.word_list else [path]


@contextmanager
def committing_vectors(
    path: PathLike | None, format: str | None, inputs: Iterable[PathLike | None] = ()
) -> Iterator[None]:
    """`committing` for those files. It makes the folder of a format that is one."""
    if path is None:
        yield
        return
    is_new_folder = bool(choose_format(path, format).members) and not Path(path).is_dir()
    if is_new_folder:
        try:
            Path(path).mkdir()
        except OSError as error:
            raise OutputError(f"cannot write {path}: {error.strerror}") from error
    try:
        with committing(output_files(path, format), inputs):
            yield
    except BaseException:
        if is_new_folder:
            with suppress(OSError):
                Path(path).rmdir()
        raise


def write_vectors(
    path: PathLike, words: Words, table: Table, format: str | None = None, dtype: str = "float32"
) -> None:
    write_batches(path, batches_of(words, table), table.size, len(table), format, dtype)


def batches_of(words: Words, table: Table, first: int = 0) -> Iterator[Batch]:
    """`table` in batches of a good size. Its rows belong to words[first:]."""
    for rows in slices(len(table), batch_rows(table.size)):
        yield Batch(words.joined(first + rows.start, first + rows.stop), table[rows])


def write_batches(
    path: PathLike,
    batches: Iterable[Batch],
    size: int,
    count: int | None = None,
    format: str | None = None,
    dtype: str = "float32",
    at_most: int | None = None,
    temp_dir: PathLike | None = None,
) -> None:
    """Holds only a few batches at a time. Some formats need a temporary file, unless they are given the
    `count` of the rows, or else a close bound `at_most`."""
    chosen = choose_format(path, format, dtype)
    checked = _checked(batches, count, chosen, dtype)
    written = count if chosen.keeps_end_of_line else None
    with committing_vectors(path, format):
        chosen.module.write(VectorOutput(path, checked, size, written, dtype, at_most, temp_dir))


def _checked(batches: Iterable[Batch], count: int | None, format: Format, dtype: str) -> Iterator[Batch]:
    given = 0
    for batch in batches:
        given += len(batch.table)
        _check_words(batch.words, len(batch.table), format)
        if dtype == "float16":
            _check_fits_float16(batch)
        yield batch if format.keeps_end_of_line else _without_end_of_line(batch)
    if count not in (None, given):
        raise ValueError(f"{count:,} rows were promised, and {given:,} given")


def _check_words(words: bytes | bytearray, count: int, format: Format) -> None:
    """Refuses words that would be read back as something else."""
    if words.count(b"\n") != count:
        raise InputError("a word holds a line feed, which no format can store")
    if (word := format.module.unfit_word(words)) is not None:
        shown = word.decode(errors="backslashreplace")
        raise InputError(f"the {format.name} format cannot hold the word {shown!r}; choose another format")


def _check_fits_float16(batch: Batch) -> None:
    for row in np.flatnonzero(batch.table.norms > _LARGEST_FLOAT16).tolist():
        if np.abs(batch.table.row(row)).max() > _LARGEST_FLOAT16:
            word = batch.words.split(b"\n")[row].decode(errors="replace")
            raise InputError(
                f"the vector of {word!r} is too large for float16; use {option('normalize', True)} or int8"
            )


def _without_end_of_line(batch: Batch) -> Batch:
    if _END_OF_LINE not in batch.words:
        return batch
    words = batch.words.split(b"\n")[:-1]
    kept = [row for row, word in enumerate(words) if word != _END_OF_LINE]
    return Batch(b"".join(words[row] + b"\n" for row in kept), batch.table[np.array(kept, np.int64)])
