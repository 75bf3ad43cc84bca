"""Finds the words of lines of text in a vocabulary: the first step of embedding or searching documents."""

import warnings
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from w2v.arrays import Numbers
from w2v.corpus.normalise import Normaliser
from w2v.corpus.options import CorpusOptions
from w2v.corpus.preprocess import preprocessor
from w2v.corpus.tokenise import tokenise
from w2v.errors import W2VWarning
from w2v.parallel import ordered_map
from w2v.phrases.joining import Ids
from w2v.transform.known_phrases import KnownPhrases
from w2v.vectors.vectors import Vectors
from w2v.words import Words

SEGMENTED_TOGETHER = 64  # lines for a thread at a time


class Bags(NamedTuple):
    """The known words of some lines, in order and end to end."""

    numbers: Numbers  # as in Terms: a word's row, or a later number for one that is made of subwords
    counts: Numbers  # for each line

    def split(self, words: int) -> Iterator["Bags"]:
        """Runs of whole lines, each with about that many words."""
        starts = np.append(0, np.cumsum(self.counts))
        cuts = np.flatnonzero(np.diff(starts[:-1] // words, prepend=-1))
        for first, end in pairwise([*cuts, len(self.counts)]):
            yield Bags(self.numbers[starts[first] : starts[end]], self.counts[first:end])


class ExactBagMaker:
    """Takes batches of lines, and counts what it had to leave out. A token must be spelt as in `vocabulary`,
    which is how training reads it."""

    def __init__(self, vocabulary: Words, options: CorpusOptions) -> None:
        self._vocabulary, self._preprocess, self._segments = (
            vocabulary,
            preprocessor(options),
            options.segment,
        )
        self.tokens = self.unknown_tokens = self.empty_lines = 0
        self._first_unknown = ""

    def __call__(self, lines: list[str]) -> Bags:
        # Word 0 is the line end, and `ids` has a word's number for each token.
        words, _, ids = tokenise(self._text(lines), "\n")
        ids, numbers = self._find(words, ids)
        token_numbers = numbers[ids]
        is_known = token_numbers >= 0
        counts = np.diff(np.cumsum(is_known)[ids == 0], prepend=0)

        tokens = len(ids) - len(lines)
        self.tokens += tokens
        self.unknown_tokens += tokens - int(counts.sum())
        self.empty_lines += int(np.count_nonzero(counts == 0))
        if self.unknown_tokens and not self._first_unknown:
            self._first_unknown = words[int(ids[np.argmax(~is_known & (ids > 0))])]
        return Bags(token_numbers[is_known], counts)

    def report(self, empty_result: str = "lines gave zeros") -> None:
        """Warns of the unknown tokens since the last call."""
        message = (
            f"{self.unknown_tokens:,} of {self.tokens:,} tokens are not in the vocabulary, such as "
            f"{self._first_unknown[:60]!r}; {self.empty_lines:,} {empty_result}"
        )
        has_unknown, self._first_unknown = self.unknown_tokens > 0, ""
        self.tokens = self.unknown_tokens = self.empty_lines = 0
        if has_unknown:
            warnings.warn(message, W2VWarning, stacklevel=3)

    def _find(self, words: Words, ids: Ids) -> tuple[Ids, Numbers]:
        """The tokens, and for each of `words` its number in the vocabulary, or -1."""
        numbers = self._vocabulary.find_all(words).astype(np.int64)
        numbers[0] = -1
        return ids, numbers

    def _text(self, lines: list[str]) -> bytes | memoryview:
        def preprocessed(some: list[str]) -> memoryview:
            text = "".join(line.replace("\r", " ").replace("\n", " ") + "\n" for line in some)
            return self._preprocess(text.encode("utf-8", "surrogateescape"))

        if not self._segments:  # the other steps are too quick to be worth sharing
            return preprocessed(lines)
        shares = (
            lines[start : start + SEGMENTED_TOGETHER] for start in range(0, len(lines), SEGMENTED_TOGETHER)
        )
        return b"".join(ordered_map(preprocessed, shares))


class BagMaker(ExactBagMaker):
    """For vectors, whose training text may have been prepared in any way. It also finds a token in another
    letter case, without its punctuation, or from its subwords."""

    def __init__(self, vectors: Vectors, options: CorpusOptions, phrases: bool = False) -> None:
        super().__init__(vectors.words, options)
        self.terms = vectors.terms()
        self._phrases = KnownPhrases(vectors.lookup) if phrases else None

    def report(self, empty_result: str = "lines gave zeros") -> None:
        """Capitals in prose are usual, so a match across case is worth a warning only where the vocabulary
        has both cases."""
        if self.terms.inexact and self.terms.lookup.is_mixed_case:
            self.terms.report_case_matches()
        super().report(empty_result)

    def _find(self, words: Words, ids: Ids) -> tuple[Ids, Numbers]:
        numbers = self._with_new_words(np.array([-1]), words)
        if len(unknown := np.flatnonzero(numbers < 0)[1:]):
            ids = self._without_punctuation(words, ids, unknown)
        if self._phrases:
            ids = self._phrases.join(words, ids)
        return ids, self._with_new_words(numbers, words)

    def _with_new_words(self, numbers: Numbers, words: Words) -> Numbers:
        """`numbers` has those of the first of `words`. This adds the rest."""
        if len(numbers) == len(words):
            return numbers
        new_words = words.take(np.arange(len(numbers), len(words)))
        return np.concatenate([numbers, self.terms.find_all(new_words)])

    def _without_punctuation(self, words: Words, ids: Ids, unknown: Numbers) -> Ids:
        """Puts the pieces of the `unknown` words in their place, and adds the pieces to `words`.

        The punctuation around a word goes first, so that "don't," finds don't where the vocabulary has that.
        """
        chosen = [word for word in unknown.tolist() if not words[word].isalnum()]
        if not chosen:
            return ids
        text = words.take(chosen).joined()
        tokens, spaced = _lines(text), _lines(_punctuation_to_spaces()(text))
        trimmed = [
            token[len(line) - len(line.lstrip(" ")) : len(line.rstrip(" "))] or token
            for token, line in zip(tokens, spaced, strict=True)
        ]
        distinct = Words()
        places = list(map(distinct.add, trimmed))
        is_known = (self.terms.find_all(distinct) >= 0)[places].tolist()
        lines = [
            whole if known or line.isspace() else line  # mere punctuation stays, and is counted as unknown
            for whole, known, line in zip(trimmed, is_known, spaced, strict=True)
        ]
        return _replaced(words, ids, chosen, lines)


def _replaced(words: Words, ids: Ids, chosen: list[int], lines: list[str]) -> Ids:
    """`ids` with the tokens of lines[i] in place of each chosen[i]. New tokens are added to `words`."""
    count = len(words)
    pieces, _, piece_ids = tokenise("\n".join([*lines, ""]).encode("utf-8", "surrogateescape"), "\n")
    # Word i becomes replacements[starts[i] : starts[i] + lengths[i]], which for most is itself.
    replacements = np.append(np.arange(count, dtype=np.int32), words.find_all(pieces, add=True)[piece_ids])
    line_ends = np.flatnonzero(piece_ids == 0)
    starts, lengths = np.arange(count), np.ones(count, np.int64)
    lengths[chosen] = np.diff(line_ends, prepend=-1) - 1
    starts[chosen] = count + line_ends - lengths[chosen]
    token_lengths = lengths[ids]
    token_ends = np.cumsum(token_lengths)
    shifts = np.repeat(starts[ids] - (token_ends - token_lengths), token_lengths)
    replaced: Ids = replacements[np.arange(token_ends[-1]) + shifts]
    return replaced


def _lines(text: bytearray | memoryview) -> list[str]:
    return str(text, "utf-8", "surrogateescape").split("\n")[:-1]


@cache
def _punctuation_to_spaces() -> Normaliser:
    return Normaliser(lowercase=False, strip_punctuation=True)
