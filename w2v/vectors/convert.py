"""From one vector file to another, without holding either in memory."""

from collections.abc import Iterable, Iterator

import numpy as np

from w2v.io.inputs import PathLike
from w2v.io.outputs import check_outputs
from w2v.vectors.formats.reading import VectorFile
from w2v.vectors.formats.writing import Block, output_files, split, write_blocks
from w2v.vectors.search.lookup import Lookup, fold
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
    word_list: PathLike | None = None,
) -> None:
    """Rewrites `source` in the format `to`, or the one that the suffix of `target` names.

    `words` keeps only those words, in the file's order.
    """
    outputs = output_files(target, to)
    file = VectorFile(source, limit=limit, format=format, word_list=word_list)
    check_outputs(outputs, [source, file.word_list])
    blocks = _all(file) if words is None else _chosen(file, list(words))
    # The source's header is no guide to the count: a repeated word is dropped.
    write_blocks(target, to, blocks, file.layout.size, None, normalize)


def _all(file: VectorFile) -> Iterator[Block]:
    for table in file.tables():
        yield from split(file.words, len(file.words) - len(table), table)


def _chosen(file: VectorFile, wanted: list[str]) -> Iterator[Block]:
    """An exact match may come last, so the rows that match in any form wait until the end."""
    folded, words, parts = set(map(fold, wanted)), Words(), []
    for table in file.tables():
        start = len(file.words) - len(table)
        lines = fold(file.words.joined(start).decode("utf-8", "surrogateescape")).split("\n")[:-1]
        rows = [row for row, line in enumerate(lines) if line in folded]
        words.find_all(file.words.take(start + np.array(rows, np.int64)), add=True)
        parts.append(table[rows].values())
    kept = Lookup(words).find_listed(wanted)
    yield from split(words.take(kept), 0, Table.of(np.concatenate(parts))[kept])
