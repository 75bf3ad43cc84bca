"""The public face of translation."""

import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self, overload

import numpy as np

from w2v.errors import InputError, W2VWarning
from w2v.io.inputs import PathLike
from w2v.limits import check_choice, check_range
from w2v.transform.translation.dictionary import (
    Dictionary,
    identical_pairs,
    known_pairs,
    read_dictionary,
    require_enough,
)
from w2v.transform.translation.evaluation import Evaluation, evaluate
from w2v.transform.translation.fitting import Fitted, fit
from w2v.transform.translation.mapping import METHODS, Mapped
from w2v.transform.translation.reranker import chances
from w2v.transform.translation.retrieval import CANDIDATES, RETRIEVALS, Retriever
from w2v.transform.translation.storage import load_map, save_map
from w2v.vectors.search.lookup import fold
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors

BATCH = 200_000  # translations


class Translation(NamedTuple):
    word: str
    score: float  # the cosine in the shared space
    confidence: float  # the estimated chance that this is the right translation


@dataclass(frozen=True)
class Translator:
    """Made by `fit` or `load`."""

    retriever: Retriever
    fitted: Fitted

    @classmethod
    def fit(
        cls,
        source: Vectors,
        target: Vectors,
        dictionary: Dictionary | None,
        *,
        method: str = METHODS[0],
        retrieval: str | None = None,
        spelling: bool = False,
        refine: bool = False,
    ) -> Self:
        """Learns from a file or a list of word pairs; with None, from the words that both spaces share.

        The method is "whitened", "procrustes" or "least-squares". Retrieval is "weighed", which is the
        default for the first; "csls", the default for the others; or "cosine".
        """
        check_choice("method", method, METHODS)
        retrieval = retrieval or ("weighed" if method == METHODS[0] else "csls")
        check_choice("retrieval", retrieval, RETRIEVALS)
        listed = None if dictionary is None else read_dictionary(dictionary)
        pairs = identical_pairs(source, target) if listed is None else known_pairs(listed, source, target)
        require_enough(pairs, listed, source, target)
        if listed and (
            unknown := sum(source.lookup.find(a) < 0 or target.lookup.find(b) < 0 for a, b in listed)
        ):
            message = f"{unknown:,} of {len(listed):,} dictionary pairs were skipped for unknown words"
            warnings.warn(message, W2VWarning, stacklevel=2)
        retriever = Retriever(source, target, retrieval, spelling)
        return cls(retriever, fit(retriever, pairs, method, refine))

    @classmethod
    def load(cls, path: PathLike, source: Vectors, target: Vectors) -> Self:
        """Reads what `save` wrote for these same vectors."""
        return cls(*load_map(path, source, target))

    def save(self, path: PathLike) -> None:
        save_map(path, self.retriever, self.fitted)

    @property
    def source(self) -> Vectors:
        return self.retriever.source

    @property
    def target(self) -> Vectors:
        return self.retriever.target

    @overload
    def translate(self, word: str, top: int = 10, *, min_confidence: float = 0) -> list[Translation]: ...
    @overload
    def translate(
        self, word: list[str], top: int = 10, *, min_confidence: float = 0
    ) -> list[list[Translation]]: ...
    def translate(
        self, word: str | list[str], top: int = 10, *, min_confidence: float = 0
    ) -> list[Translation] | list[list[Translation]]:
        """The best target words for a word, or for each of a list. It gives none for a word whose best
        translation is below `min_confidence`."""
        if isinstance(word, str):
            return self.translate([word], top, min_confidence=min_confidence)[0]
        return list(self.answer([self.source.lookup.require(each) for each in word], top, min_confidence))

    def answer(self, rows: Sequence[int], top: int, min_confidence: float) -> Iterator[list[Translation]]:
        """`translate` for source rows, with bounded memory."""
        check_range("top", top, 1)
        check_range("min-confidence", min_confidence, 0.0, 1.0)
        step = BATCH // max(top, CANDIDATES) + 1
        for start in range(0, len(rows), step):
            words = np.array(rows[start : start + step], np.int64)
            found = self.retriever.candidates(self.fitted.maps, self.fitted.penalties, words, top)
            confidences = chances(found.evidence, found.valid, self.fitted.weights)
            # With the score as the only evidence, the order is the score's, whatever weight it earned.
            is_plain = self.retriever.retrieval != "weighed" and not self.retriever.spelling
            merit = found.evidence[:, :, 0] if is_plain else found.evidence @ self.fitted.weights
            order = np.argsort(np.where(found.rows >= 0, -merit, np.inf), kind="stable")[:, :top]
            columns = (
                np.take_along_axis(c, order, axis=1).tolist()
                for c in (found.rows, found.cosines, confidences)
            )
            for line in zip(*columns, strict=True):
                best = [
                    Translation(self.target.words[row], *rest)
                    for row, *rest in zip(*line, strict=True)
                    if row >= 0
                ]
                yield best if best and best[0].confidence >= min_confidence else []

    def test(self, dictionary: Dictionary, *, min_confidence: float = 0) -> Evaluation:
        """Any translation that the dictionary lists for a word counts as right."""
        listed = read_dictionary(dictionary)
        right: dict[int, set[str]] = {}
        for row, translation in known_pairs(listed, self.source, self.target).tolist():
            right.setdefault(row, set()).add(fold(self.target.words[translation]))
        if not right:
            raise InputError(f"none of the {len(listed):,} test pairs has vectors on both sides")
        if seen := int(np.isin(list(right), self.fitted.trained_on).sum()):
            message = f"{seen:,} of {len(right):,} test words are in the training dictionary"
            warnings.warn(message, W2VWarning, stacklevel=2)
        answers = {
            row: best
            for row, best in zip(right, self.answer(list(right), 10, min_confidence), strict=True)
            if best
        }
        hits = np.zeros((len(answers), 10), np.bool_)
        for line, (row, best) in zip(hits, answers.items(), strict=True):
            line[: len(best)] = [fold(translation.word) in right[row] for translation in best]
        confidences = np.array([best[0].confidence for best in answers.values()])
        is_same = np.array([fold(self.source.words[row]) in right[row] for row in answers], np.bool_)
        words = {row if (row := self.source.lookup.find(word)) >= 0 else word for word, _ in listed}
        return evaluate(hits, confidences, is_same, len(words), seen)

    def aligned(self) -> tuple[Vectors, Vectors]:
        """Both spaces in the shared one, at unit length."""
        source, target = self.fitted.maps
        return Vectors(self.source.words, _stored(source)), Vectors(self.target.words, _stored(target))


def _stored(mapped: Mapped) -> Table:
    matrix = np.empty((len(mapped), mapped.size), np.float32)
    for start in range(0, len(mapped), 4096):
        matrix[start : start + 4096] = mapped[start : start + 4096].normalised()
    return Table.of(matrix)
