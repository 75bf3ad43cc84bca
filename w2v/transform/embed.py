"""One vector for each line of text."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

import numpy as np

from w2v.arrays import Floats
from w2v.corpus.normalise import Normaliser
from w2v.corpus.tokenise import tokenise
from w2v.io.lines import split_words
from w2v.limits import check_choice
from w2v.vectors.search.lookup import fold
from w2v.vectors.vectors import Vectors

BATCH = 2048  # lines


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
        self.normalise = (
            Normaliser(lowercase, strip_punctuation) if lowercase or strip_punctuation else memoryview
        )
        # Of the vocabulary's phrases: "new" and "new_york" for new_york_times.
        self.beginnings: set[str] = set()
        if phrases:
            for word in vectors.lookup.folded_text().split("\n"):
                while word := word.rpartition("_")[0]:
                    self.beginnings.add(word)
        self.tokens = self.unknown_tokens = self.empty_lines = 0

    def __call__(self, lines: Iterable[str]) -> Iterator[tuple[list[str], Floats]]:
        """Batches of the lines, each with its vectors."""
        remaining = iter(lines)
        while batch := list(islice(remaining, BATCH)):
            yield batch, self._embed(batch)

    def _embed(self, lines: list[str]) -> Floats:
        words, _, ids = tokenise(self._text(lines), "\n")
        rows = self.terms.lookup.words.find_all(words).astype(np.int64)
        for number in (1 + np.flatnonzero(rows[1:] < 0)).tolist():
            rows[number] = self.find(words[number])
        kept = (rows[ids] >= 0) & (ids != 0)
        counts = np.diff(np.cumsum(kept)[ids == 0], prepend=0)
        self.tokens += len(ids) - len(lines)
        self.unknown_tokens += len(ids) - len(lines) - int(counts.sum())
        self.empty_lines += int(np.sum(counts == 0))
        table = self.terms[np.maximum(rows, 0)]
        sums = table.sums(ids[kept], counts)
        if self.pool == "mean":
            sums /= np.maximum(counts, 1)[:, None]
        return sums

    def _text(self, lines: list[str]) -> bytes | memoryview:
        text = "".join(line.replace("\r", " ").replace("\n", " ") + "\n" for line in lines)
        data = self.normalise(text.encode("utf-8", "surrogateescape"))
        if not self.beginnings:
            return data
        lines = str(data, "utf-8", "surrogateescape").split("\n")
        return "\n".join(map(self._join_phrases, lines)).encode("utf-8", "surrogateescape")

    def _join_phrases(self, line: str) -> str:
        words, joined, start = split_words(line), [], 0
        while start < len(words):
            run, end = words[start], start + 1
            for at in range(start + 1, len(words)):
                if fold(run) not in self.beginnings:
                    break
                run += "_" + words[at]
                if self.terms.find_row(run) >= 0:
                    end = at + 1
            joined.append("_".join(words[start:end]))
            start = end
        return " ".join(joined)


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
    batches = embedder([lines] if isinstance(lines, str) else lines)
    return np.concatenate([np.zeros((0, vectors.size), np.float32), *(rows for _, rows in batches)])
