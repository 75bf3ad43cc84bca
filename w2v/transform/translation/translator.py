"""The public face of translation."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, overload

import numpy as np

from w2v.arrays import Numbers
from w2v.errors import InputError, W2VWarning
from w2v.io.inputs import PathLike
from w2v.io.outputs import committing
from w2v.limits import check_choice, check_range
from w2v.parallel import thread_limit
from w2v.transform.sources import Pairs, loaded, word_pairs
from w2v.transform.translation.dictionary import (
    identical_pairs,
    known_pairs,
    pair_rows,
    report_unknown,
    require_enough,
)
from w2v.transform.translation.evaluation import Evaluation, evaluate
from w2v.transform.translation.fitting import Fitted, fit
from w2v.transform.translation.mapping import METHODS, fit_rotation
from w2v.transform.translation.reranker import probabilities
from w2v.transform.translation.retrieval import CANDIDATES, RETRIEVALS, Retriever
from w2v.transform.translation.storage import load_map, save_map
from w2v.vectors.search.lookup import fold
from w2v.vectors.vectors import Vectors

BATCH = 200_000  # candidates, whose features take 15 MB
TESTED_TOP = 10


class Translation(NamedTuple):
    word: str
    score: float  # the cosine in the shared space
    confidence: float  # the estimated probability that this is the right translation


@dataclass(frozen=True)
class Translator:
    """Made by `fit` or `load`."""

    retriever: Retriever
    fitted: Fitted
    keeps_cosines: bool  # in `aligned`

    @classmethod
    def fit(
        cls,
        source: Vectors | PathLike,
        target: Vectors | PathLike,
        dictionary: Pairs | None,
        *,
        method: str | None = None,
        retrieval: str | None = None,
        spelling: bool = False,
        refine: bool = False,
        threads: int | None = None,
    ) -> Self:
        """Learns from a file or a list of word pairs; with None, from the words that both spaces share.

        The method is "whitened" (the default), "procrustes" or "least-squares". Retrieval is "weighed", which
        is the default for the first; "csls", the default for the others; or "cosine".
        """
        keeps_cosines = method in (None, "procrustes")
        method = "whitened" if method is None else method
        check_choice("method", method, METHODS)
        retrieval = retrieval or ("weighed" if method == "whitened" else "csls")
        check_choice("retrieval", retrieval, RETRIEVALS)
        source, target = loaded(source), loaded(target)
        listed = None if dictionary is None else word_pairs(dictionary)
        rows = identical_pairs(source, target) if listed is None else _reported_rows(listed, source, target)
        pairs = known_pairs(rows)
        require_enough(pairs, listed, source, target)
        if listed is not None:
            report_unknown(listed, rows)
        retriever = Retriever(source, target, retrieval, spelling)
        with thread_limit(threads):
            return cls(retriever, fit(retriever, pairs, method, refine), keeps_cosines)

    @classmethod
    def load(cls, path: PathLike, source: Vectors | PathLike, target: Vectors | PathLike) -> Self:
        """Reads what `save` wrote for these same vectors."""
        return cls(*load_map(path, loaded(source), loaded(target)))

    def save(self, path: PathLike) -> None:
        with committing([path]):
            save_map(path, self.retriever, self.fitted, self.keeps_cosines)

    @property
    def source(self) -> Vectors:
        return self.retriever.source

    @property
    def target(self) -> Vectors:
        return self.retriever.target

    @overload
    def translate(
        self, word: str, top: int = 10, *, min_confidence: float = 0, threads: int | None = None
    ) -> list[Translation]: ...
    @overload
    def translate(
        self, word: list[str], top: int = 10, *, min_confidence: float = 0, threads: int | None = None
    ) -> list[list[Translation]]: ...
    def translate(
        self, word: str | list[str], top: int = 10, *, min_confidence: float = 0, threads: int | None = None
    ) -> list[Translation] | list[list[Translation]]:
        """The best target words for a word, or for each of a list. It gives none for a word whose best
        translation is below `min_confidence`."""
        terms = self.source.terms()
        rows = [terms.require_row(each) for each in ([word] if isinstance(word, str) else word)]
        terms.report_case_matches()
        with thread_limit(threads):
            answers = list(self.answer(rows, top, min_confidence))
        return answers[0] if isinstance(word, str) else answers

    def answer(self, rows: Sequence[int], top: int, min_confidence: float) -> Iterator[list[Translation]]:
        """`translate` for source rows, with bounded memory."""
        check_range("top", top, 1)
        check_range("min_confidence", min_confidence, 0.0, 1.0)
        step = BATCH // max(top, CANDIDATES) + 1
        for start in range(0, len(rows), step):
            words = np.array(rows[start : start + step], np.int64)
            found = self.retriever.candidates(self.fitted.maps, self.fitted.penalties, words, top)
            confidences = probabilities(found.features, found.valid, self.fitted.weights)
            # With the score as the only feature, the order is the score's, whatever weight it earned.
            is_plain = self.retriever.retrieval != "weighed" and not self.retriever.spelling
            merit = found.features[:, :, 0] if is_plain else found.features @ self.fitted.weights
            order = np.argsort(np.where(found.rows >= 0, -merit, np.inf), kind="stable")[:, :top]
            columns = [
                np.take_along_axis(column, order, axis=1).tolist()
                for column in (found.rows, found.cosines, confidences)
            ]
            for line in zip(*columns, strict=True):
                best = [
                    Translation(self.target.words[row], cosine, confidence)
                    for row, cosine, confidence in zip(*line, strict=True)
                    if row >= 0
                ]
                yield best if best and best[0].confidence >= min_confidence else []

    def test(self, dictionary: Pairs, *, min_confidence: float = 0, threads: int | None = None) -> Evaluation:
        """Any translation that the dictionary lists for a word counts as right."""
        listed = word_pairs(dictionary)
        rows = _reported_rows(listed, self.source, self.target)
        right: dict[int, set[str]] = {}
        for row, translation in known_pairs(rows).tolist():
            right.setdefault(row, set()).add(fold(self.target.words[translation]))
        if not right:
            raise InputError(f"none of the {len(listed):,} test pairs has vectors on both sides")
        if seen := int(np.isin(list(right), self.fitted.trained_on).sum()):
            message = f"{seen:,} of {len(right):,} test words are in the training dictionary"
            warnings.warn(message, W2VWarning, stacklevel=2)
        with thread_limit(threads):
            answered = zip(right, self.answer(list(right), TESTED_TOP, min_confidence), strict=True)
            answers = {row: best for row, best in answered if best}
        hits = np.zeros((len(answers), TESTED_TOP), np.bool_)
        for line, (row, best) in zip(hits, answers.items(), strict=True):
            line[: len(best)] = [fold(translation.word) in right[row] for translation in best]
        confidences = np.array([best[0].confidence for best in answers.values()])
        is_same = np.array([fold(self.source.words[row]) in right[row] for row in answers], np.bool_)
        unknown = {word for (word, _), row in zip(listed, rows[:, 0], strict=True) if row < 0}
        known = set(rows[:, 0].tolist()) - {-1}
        return evaluate(hits, confidences, is_same, len(known) + len(unknown), seen)

    def aligned(self, *, threads: int | None = None) -> tuple[Vectors, Vectors]:
        """Both spaces as one, at unit length.

        The source is only rotated, so cosines within each space stay as they were. If "whitened" or
        "least-squares" was named, this is that method's shared space instead, in which they change.
        """
        with thread_limit(threads):
            maps = self.fitted.maps
            if self.keeps_cosines:
                maps = fit_rotation(self.source.table, self.target.table, self._pairs())
            return (
                Vectors(self.source.words, maps.source.stored(), counts=self.source.counts),
                Vectors(self.target.words, maps.target.stored(), counts=self.target.counts),
            )

    def _pairs(self) -> Numbers:
        """A map of version 1 holds only its dictionary's source words, so it translates them itself."""
        if self.fitted.pairs is not None:
            return self.fitted.pairs
        words = self.fitted.trained_on
        translations = (best[0].word for best in self.answer(words.tolist(), 1, 0))
        return np.column_stack([words, list(map(self.target.index, translations))])


def _reported_rows(listed: list[tuple[str, str]], source: Vectors, target: Vectors) -> Numbers:
    """`pair_rows`, with a warning of matches across case."""
    sides = source.terms(), target.terms()
    rows = pair_rows(listed, *sides)
    for terms in sides:
        terms.report_case_matches()
    return rows
