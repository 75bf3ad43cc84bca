"""One vector for each line of text."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

import numpy as np

from w2v.corpus.normalise import Normaliser
from w2v.inputs import split_words
from w2v.limits import check_choice
from w2v.vectors.gather import add_up
from w2v.vectors.lookup import fold
from w2v.vectors.table import Floats
from w2v.vectors.vectors import Vectors


class Embedder:
    """Embeds batches of lines, and counts what it had to leave out."""

    def __init__(
        self,
        vectors: Vectors,
        *,
        pool: str = "mean",
        phrases: bool = False,
        lowercase: bool = False,
        strip_punctuation: bool = False,
    ) -> None:
        check_choice("pool", pool, ("mean", "sum"))
        self.terms, self.pool = vectors.terms(), pool
        self.find = lru_cache(1 << 20)(self.terms.find)
        self.normalise = Normaliser(lowercase, strip_punctuation) if lowercase or strip_punctuation else None
        self.beginnings: set[str] = (
            set()
        )  # of the vocabulary's phrases: "new" and "new_york" for new_york_times
        if phrases:
            for word in vectors.lookup.folded_text().split("\n"):
                while word := word.rpartition("_")[0]:
                    self.beginnings.add(word)
        self.tokens = self.unknown_tokens = self.empty_lines = 0

    def __call__(self, lines: Iterable[str]) -> Floats:
        lists = [self._rows(line) for line in lines]
        rows = np.fromiter(chain.from_iterable(lists), np.int64)
        owners = np.repeat(np.arange(len(lists)), list(map(len, lists)))[rows >= 0]
        counts = np.bincount(owners, minlength=len(lists))
        self.tokens += len(rows)
        self.unknown_tokens += len(rows) - len(owners)
        self.empty_lines += int(np.sum(counts == 0))
        distinct, places = np.unique(rows[rows >= 0], return_inverse=True)
        table = self.terms[distinct]
        sums = add_up(table.data, table.offsets[places], table.size, counts)
        if self.pool == "mean":
            sums /= np.maximum(counts, 1)[:, None]
        return sums

    def _rows(self, line: str) -> list[int]:
        if self.normalise:
            line = str(self.normalise(line.encode("utf-8", "surrogateescape")), "utf-8", "surrogateescape")
        words = split_words(line.rstrip("\r\n"))
        if not self.beginnings:
            return list(map(self.find, words))
        rows, start = [], 0
        while start < len(words):
            run, row, end = words[start], self.find(words[start]), start + 1
            for at in range(start + 1, len(words)):
                if fold(run) not in self.beginnings:
                    break
                run += "_" + words[at]
                if self.terms.find_row(run) >= 0:
                    row, end = self.find(run), at + 1
            rows.append(row)
            start = end
        return rows


def embed(
    vectors: Vectors,
    lines: str | Iterable[str],
    *,
    pool: str = "mean",
    phrases: bool = False,
    lowercase: bool = False,
    strip_punctuation: bool = False,
) -> Floats:
    """A row for each line: the mean or sum of its known words, or zeros if it has none.

    `phrases` first joins the longest runs that the vocabulary holds, such as mountain_view.
    """
    embedder = Embedder(
        vectors, pool=pool, phrases=phrases, lowercase=lowercase, strip_punctuation=strip_punctuation
    )
    return embedder([lines] if isinstance(lines, str) else lines)
