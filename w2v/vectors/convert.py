"""From one vector file to another, without holding either in memory."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext

import numpy as np

from w2v.io.inputs import PathLike
from w2v.io.outputs import committing
from w2v.limits import check_range
from w2v.parallel import one_blas_thread, ordered_map, thread_limit
from w2v.vectors.formats.base import Batch
from w2v.vectors.formats.reading import VectorFile, check_is_file, open_vectors
from w2v.vectors.formats.writing import batches_of, choose_format, committing_vectors, write_batches
from w2v.vectors.pca import PCA
from w2v.vectors.search.lookup import Lookup, as_words, fold, folded_spellings
from w2v.vectors.storage.table import Table
from w2v.words import Words


def convert(
    source: PathLike,
    target: PathLike,
    *,
    to: str | None = None,
    format: str | None = None,
    limit: int | None = None,
    words: Iterable[str] | None = None,
    normalize: bool = False,
    size: int | None = None,
    dtype: str = "float32",
    word_list: PathLike | None = None,
    threads: int | None = None,
) -> None:
    """Rewrites `source` in the format `to`, or the one that the suffix of `target` names.

    In this order: `words` keeps only those words, in the file's order; `size` shortens the vectors by PCA;
    `normalize` scales them to length 1; and `dtype` rounds them to "float16" or "int8".
    """
    check_is_file(source)
    choose_format(target, to, dtype)
    wanted = None if words is None else as_words(words, "words")
    with (
        thread_limit(threads),
        committing_vectors(target, to, [source]),
        open_vectors(source, limit=limit, format=format, word_list=word_list, in_place=bool(size)) as file,
        committing([], [file.word_list]),
        one_blas_thread() if size else nullcontext(),
    ):
        if size is not None:
            check_range("size", size, 1, file.size)
        if wanted is None and size is None:
            batches, count = _streamed(file), None  # a repeated word is dropped
        else:
            kept, table = _all(file) if wanted is None else _chosen(file, wanted)
            batches, count = batches_of(kept, table), len(table)
            if size is not None:
                batches = _projected(batches, PCA.fit(table, size))
        if normalize:
            batches = ordered_map(
                lambda batch: Batch(batch.words, Table.of(batch.table.normalised())), batches
            )
        write_batches(target, batches, size or file.size, count, to, dtype, file.at_most)


def _streamed(file: VectorFile) -> Iterator[Batch]:
    for table in file.tables():
        yield from batches_of(file.words, table, first=len(file.words) - len(table))


def _all(file: VectorFile) -> tuple[Words, Table]:
    return file.words, Table.concatenate(file.tables())


def _chosen(file: VectorFile, wanted: list[str]) -> tuple[Words, Table]:
    """An exact match may come last, so the rows that match in any form wait until the end."""
    folded, words = {spelling for word in wanted for spelling in folded_spellings(word)}, Words()

    def matching(table: Table) -> Table:
        start = len(file.words) - len(table)
        lines = fold(file.words.joined(start).decode("utf-8", "surrogateescape")).split("\n")[:-1]
        rows = np.array([row for row, line in enumerate(lines) if line in folded], np.int64)
        words.find_all(file.words.take(start + rows), add=True)
        return table[rows]

    table = Table.concatenate(map(matching, file.tables()))
    kept = file.words.take(Lookup(file.words).find_listed(wanted))
    return kept, table[words.find_all(kept)]


def _projected(batches: Iterable[Batch], pca: PCA) -> Iterator[Batch]:
    return ordered_map(lambda batch: Batch(batch.words, pca.project(batch.table)), batches)
