"""The file of a fitted map: a NumPy .npz archive without pickles. docs/model-files.md lists its parts."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from w2v.arrays import Numbers
from w2v.errors import InputError, option
from w2v.io.inputs import PathLike, reading
from w2v.io.npz import Archive, save_archive
from w2v.transform.translation.fitting import Fitted
from w2v.transform.translation.mapping import Mapped, Maps
from w2v.transform.translation.retrieval import PRIOR, RETRIEVALS, Retriever
from w2v.vectors.vectors import Vectors

SIDES = ("source", "target")
LARGEST = 1e15  # its square still fits a float
MARK_ROWS = 256  # part of the format


def save_map(path: PathLike, retriever: Retriever, fitted: Fitted, keeps_cosines: bool) -> None:
    parts: dict[str, ArrayLike] = {
        "w2v_map": 1,  # for a map that was read from a file of that version
        "retrieval": retriever.retrieval,
        "spelling": retriever.spelling,
        "penalties": fitted.penalties,
        "weights": fitted.weights,
        "trained_on": fitted.trained_on,
    }
    if fitted.pairs is not None:
        parts |= {"w2v_map": 2, "pairs": fitted.pairs, "keeps_cosines": keeps_cosines}
    for side, vectors, mapped in zip(SIDES, (retriever.source, retriever.target), fitted.maps, strict=True):
        parts |= {
            f"{side}_mean": mapped.mean,
            f"{side}_matrix": mapped.matrix,
            f"{side}_mark": _mark(vectors),
        }
    save_archive(path, parts)


def load_map(path: PathLike, source: Vectors, target: Vectors) -> tuple[Retriever, Fitted, bool]:
    """What `save_map` was given."""
    file = Archive(path, "w2v_map", "a map; `w2v translate --save-map` writes one")

    def read_side(side: str, vectors: Vectors) -> Mapped:
        if not np.array_equal(mark := file[f"{side}_mark"], _mark(vectors)):
            raise InputError(
                f"{path} was fitted on other {side} vectors, with {mark[0]:,} words of size {mark[1]}; "
                f"give the same files, in the same order and with the same {option('limit')}"
            )
        return Mapped(vectors.table, file[f"{side}_mean"], file[f"{side}_matrix"])

    with reading(file.name, ValueError, TypeError, IndexError):  # from a part of the wrong shape or type
        if (version := int(file["w2v_map"])) not in (1, 2):
            raise InputError(f"{path} is a map of version {version}; upgrade w2v to read it")
        maps = Maps(read_side("source", source), read_side("target", target))
        retriever = Retriever(source, target, str(file["retrieval"]), bool(file["spelling"]))
        pairs = file["pairs"] if version > 1 else None
        fitted = Fitted(maps, file["penalties"], file["weights"], file["trained_on"], pairs)
        if retriever.retrieval not in RETRIEVALS or not _is_sound(fitted):
            raise InputError(f"{path} is damaged: its parts do not fit together")
        return retriever, fitted, version == 1 or bool(file["keeps_cosines"])


def _is_sound(fitted: Fitted) -> bool:
    source, target = fitted.maps
    shapes: list[tuple[NDArray[Any], tuple[int, ...]]] = [
        (fitted.penalties, (len(target),)),
        (fitted.weights, (len(PRIOR),)),
        *((side.mean, (side.table.size,)) for side in fitted.maps),
        *((side.matrix, (side.table.size, source.size)) for side in fitted.maps),
    ]
    row_lists = [(fitted.trained_on, source)]
    if fitted.pairs is not None:
        row_lists += zip(fitted.pairs.T, fitted.maps, strict=True)
    return (
        fitted.penalties.dtype == np.float32
        and all(part.shape == shape and _is_moderate(part) for part, shape in shapes)
        and all(_are_rows(rows, len(side)) for rows, side in row_lists)
    )


def _is_moderate(values: NDArray[Any]) -> bool:
    return values.dtype.kind == "f" and bool(np.abs(values).max() < LARGEST)


def _are_rows(rows: NDArray[Any], count: int) -> bool:
    return rows.dtype.kind == "i" and rows.ndim == 1 and bool(0 <= rows.min() <= rows.max() < count)


def _mark(vectors: Vectors) -> Numbers:
    """Tells vectors apart by their words and a sample of their rows, whatever the format of their file."""
    sample = vectors.table[:: len(vectors) // MARK_ROWS + 1].values()
    return np.array(
        [len(vectors), vectors.size, zlib.crc32(vectors.words.joined()), zlib.crc32(sample.data)], np.int64
    )
