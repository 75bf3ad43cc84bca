"""Finds the words of lines of text in a vocabulary: the first step of embedding or searching documents.

A line's bag is its known words in order, numbered as in `Terms`: by their rows, or past the last row for
those that are made of subwords.
"""

import warnings

import numpy as np

from w2v.arrays import Ids, Numbers
from w2v.corpus.options import TokenOptions
from w2v.corpus.preprocess import preprocessor
from w2v.corpus.tokenise import tokenise
from w2v.errors import W2VWarning
from w2v.parallel import ordered_map
from w2v.ragged import Ragged
from w2v.transform.known_phrases import known_phrases
from w2v.transform.known_words import known_words
from w2v.transform.lines import batched, encoded
from w2v.transform.punctuation import split_at_punctuation, trimmed
from w2v.vectors.vectors import Vectors
from w2v.words import Words

SEGMENTED_TOGETHER = 64  # lines for a thread at a time
FEW_WORDS = 40  # so many are looked up one by one in the time that it takes to set up a batch


class ExactBagMaker:
    """Takes batches of lines, and counts what it had to leave out. A token must be spelt as in `vocabulary`,
    which is how training reads it."""

    def __init__(self, vocabulary: Words, options: TokenOptions) -> None:
        self._vocabulary = vocabulary
        self._preprocess, self._segments = preprocessor(options), options.segment
        self.tokens = self.unknown_tokens = self.empty_lines = 0
        self._first_unknown = ""

    def __call__(self, lines: list[str]) -> Ragged:
        # Word 0 is the line end, and `ids` has a word's number for each token.
        words, _, ids = tokenise(self._text(lines), "\n")
        ids, numbers = self._find(words, ids)
        items, lengths, first_unknown = known_words(ids, numbers, len(lines))

        tokens = len(ids) - len(lines)
        self.tokens += tokens
        self.unknown_tokens += tokens - len(items)
        self.empty_lines += len(lines) - int(np.count_nonzero(lengths))
        if first_unknown and not self._first_unknown:
            self._first_unknown = words[first_unknown]
        return Ragged(items, lengths)

    def report(self, empty_result: str = "lines gave zeros") -> None:
        """Warns of the unknown tokens since the last call."""
        tokens, unknown, empty, example = (
            self.tokens,
            self.unknown_tokens,
            self.empty_lines,
            self._first_unknown,
        )
        self.tokens = self.unknown_tokens = self.empty_lines = 0
        self._first_unknown = ""
        if unknown:
            message = f"{unknown:,} of {tokens:,} tokens are not in the vocabulary, such as {example[:60]!r}"
            if empty:
                message += f"; {empty:,} {empty_result}"
            warnings.warn(message, W2VWarning, stacklevel=3)

    def _find(self, words: Words, ids: Ids) -> tuple[Ids, Numbers]:
        """The tokens, and for each of `words` its number in the vocabulary, or -1."""
        return ids, self._vocabulary.find_all(words).astype(np.int64)

    def _text(self, lines: list[str]) -> bytes | memoryview:
        if not self._segments:  # the other steps are too quick to be worth sharing
            return self._preprocess(encoded(lines))
        return b"".join(ordered_map(self._preprocess, map(encoded, batched(lines, SEGMENTED_TOGETHER))))


class BagMaker(ExactBagMaker):
    """For vectors, whose training text may have been prepared in any way. It also finds a token in another
    letter case, without its punctuation, or from its subwords."""

    def __init__(self, vectors: Vectors, options: TokenOptions, phrases: bool = False) -> None:
        super().__init__(vectors.words, options)
        self.terms = vectors.terms()
        self._phrases = known_phrases(vectors.lookup) if phrases else None

    def report(self, empty_result: str = "lines gave zeros") -> None:
        """Capitals in prose are usual, so a match across case is worth a warning only where the vocabulary
        has both cases."""
        if self.terms.inexact and self.terms.lookup.is_mixed_case:
            self.terms.report_case_matches()
        super().report(empty_result)

    def _find(self, words: Words, ids: Ids) -> tuple[Ids, Numbers]:
        """Each step adds words to `words`, and puts them in the place of some tokens."""
        numbers = self._with_new_words(np.array([-1]), words)
        unknown = (numbers < 0).nonzero()[0][1:]
        # The punctuation around a word goes first, so that "don't," can find don't.
        if len(unknown) and (bare := trimmed(words, unknown)) is not None:
            renamed = np.arange(len(numbers), dtype=np.int32)
            renamed[unknown] = bare
            ids, numbers = renamed.take(ids), self._with_new_words(numbers, words)
            if len(unknown := bare[numbers[bare] < 0]):
                ids = split_at_punctuation(words, np.flatnonzero(np.bincount(unknown)), ids)
        if self._phrases:
            ids = self._phrases.join(words, ids)
        return ids, self._with_new_words(numbers, words)

    def _with_new_words(self, numbers: Numbers, words: Words) -> Numbers:
        """`numbers` has those of the first of `words`. This adds the rest."""
        if len(numbers) == len(words):
            return numbers
        if len(words) <= FEW_WORDS:
            return np.array([*numbers.tolist(), *map(self.terms.find, words[len(numbers) :])], np.int64)
        new_words = words.take(np.arange(len(numbers), len(words)))
        return np.concatenate([numbers, self.terms.find_all(new_words)])
