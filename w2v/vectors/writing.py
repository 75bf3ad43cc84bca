"""Writes word2vec files."""

import numpy as np
from numpy.typing import NDArray

from w2v.errors import SettingError
from w2v.inputs import PathLike
from w2v.outputs import format_suffix, is_terminal, open_output
from w2v.parallel import ordered_map
from w2v.vectors.encode import encode_rows
from w2v.words import Words

BLOCK_VALUES = 1 << 17


def choose_format(path: PathLike, format: str | None) -> str:
    format = format or ("binary" if format_suffix(path) == ".bin" else "text")
    if format not in ("binary", "text"):
        raise SettingError(f"the format must be binary or text, not {format!r}")
    if format == "binary" and is_terminal(path):
        raise SettingError("binary vectors are not written to a terminal; name a file or use a pipe")
    return format


def write_vectors(path: PathLike, words: Words, rows: NDArray[np.float32], format: str | None) -> None:
    style = choose_format(path, format)
    step = BLOCK_VALUES // rows.shape[1] + 1

    def encode(start: int) -> memoryview:
        return encode_rows(words, start, np.ascontiguousarray(rows[start : start + step]), style)

    with open_output(path) as stream:
        stream.write(b"%d %d\n" % rows.shape)
        stream.writelines(ordered_map(encode, range(0, len(words), step)))
