"""From one vector file to another, without holding either in memory."""

import warnings
from collections.abc import Iterable, Iterator

import numpy as np

from w2v.errors import InputError, W2VWarning
from w2v.inputs import PathLike
from w2v.outputs import check_outputs
from w2v.vectors.reading import VectorFile
from w2v.vectors.writing import Block, output_files, split, write_blocks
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

    `words` keeps only those words, spelled exactly so, in the file's order.
    """
    outputs = output_files(target, to)
    file = VectorFile(source, limit=limit, format=format, word_list=word_list)
    check_outputs(outputs, [source, file.word_list])
    blocks = _all(file) if words is None else _chosen(file, Words(words))
    # The source's header is no guide to the count: a repeated word is dropped.
    write_blocks(target, to, blocks, file.layout.size, None, normalize)


def _all(file: VectorFile) -> Iterator[Block]:
    for table in file.tables():
        yield from split(file.words, len(file.words) - len(table), table)


def _chosen(file: VectorFile, wanted: Words) -> Iterator[Block]:
    for table in file.tables():
        words = file.words.take(np.arange(len(file.words) - len(table), len(file.words)))
        rows = np.flatnonzero(wanted.find_all(words) >= 0)
        yield from split(words.take(rows), 0, table[rows])
    report_missing([word for word in wanted if word not in file.words], len(wanted))


def report_missing(missing: list[str], listed: int) -> None:
    if len(missing) == listed:
        raise InputError(f"none of the {listed:,} listed words is in the vocabulary")
    if missing:
        message = (
            f"{len(missing):,} of {listed:,} listed words are not in the vocabulary, such as {missing[0]!r}"
        )
        warnings.warn(message, W2VWarning, stacklevel=3)
