"""The file of a fitted map: a NumPy .npz archive without pickles."""

import zlib
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from w2v.errors import InputError
from w2v.io.inputs import PathLike, reading
from w2v.io.npz import Archive, save_archive
from w2v.transform.translation.fitting import Fitted
from w2v.transform.translation.mapping import Mapped
from w2v.transform.translation.retrieval import PRIOR, RETRIEVALS, Retriever
from w2v.vectors.storage.table import Numbers
from w2v.vectors.vectors import Vectors

VERSION = 1
SIDES = ("source", "target")
LARGEST = 1e15  # its square still fits a float


def save_map(path: PathLike, retriever: Retriever, fitted: Fitted) -> None:
    arrays: dict[str, ArrayLike] = {
        "penalties": fitted.penalties,
        "weights": fitted.weights,
        "trained_on": fitted.trained_on,
    }
    for side, vectors, mapped in zip(SIDES, (retriever.source, retriever.target), fitted.maps, strict=True):
        arrays |= {
            f"{side}_mean": mapped.mean,
            f"{side}_matrix": mapped.matrix,
            f"{side}_mark": _mark(vectors),
        }
    save_archive(
        path, {"w2v_map": VERSION, "retrieval": retriever.retrieval, "spelling": retriever.spelling, **arrays}
    )


def load_map(path: PathLike, source: Vectors, target: Vectors) -> tuple[Retriever, Fitted]:
    file = Archive(path, "w2v_map", "a map; --save-map writes one")
    with reading(file.name):
        if file["w2v_map"] != VERSION:
            raise InputError(f"{path} is a map of version {file['w2v_map']}; upgrade w2v to read it")
        maps = []
        for side, vectors in zip(SIDES, (source, target), strict=True):
            if not np.array_equal(mark := file[f"{side}_mark"], _mark(vectors)):
                raise InputError(
                    f"{path} was fitted on other {side} vectors, with {mark[0]:,} words of size {mark[1]}; "
                    "give the same files, in the same order and with the same --limit"
                )
            maps.append(Mapped(vectors.table, file[f"{side}_mean"], file[f"{side}_matrix"]))
        retriever = Retriever(source, target, str(file["retrieval"]), bool(file["spelling"]))
        fitted = Fitted((maps[0], maps[1]), file["penalties"], file["weights"], file["trained_on"])
        if retriever.retrieval not in RETRIEVALS or not _is_sound(fitted):
            raise InputError(f"{path} is damaged: its parts do not fit together")
    return retriever, fitted


def _is_sound(fitted: Fitted) -> bool:
    source, target = fitted.maps
    shapes: list[tuple[NDArray[Any], tuple[int, ...]]] = [
        (fitted.penalties, (len(target),)),
        (fitted.weights, (len(PRIOR),)),
        *((side.mean, (side.table.size,)) for side in fitted.maps),
        *((side.matrix, (side.table.size, source.size)) for side in fitted.maps),
    ]
    return fitted.penalties.dtype == np.float32 and all(
        part.shape == shape and part.dtype.kind == "f" and np.abs(part).max() < LARGEST
        for part, shape in shapes
    )


def _mark(vectors: Vectors) -> Numbers:
    """Tells vectors apart by their words and a sample of their rows, whatever the format of their file."""
    sample = vectors.table[:: len(vectors) // 256 + 1].values()
    return np.array(
        [len(vectors), vectors.size, zlib.crc32(vectors.words.joined()), zlib.crc32(sample.data)], np.int64
    )
