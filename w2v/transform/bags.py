"""Finds the words of lines of text in a vocabulary: the first step of embedding or searching documents."""

import warnings
from functools import cache, lru_cache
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

REMEMBERED_TOKENS = 1 << 20  # of those that are not spelled as in the vocabulary: about 200 MB
SEGMENTED_TOGETHER = 64  # lines for a thread at a time


class Bags(NamedTuple):
    """The known words of some lines, in order and end to end."""

    numbers: Numbers  # as in Terms: a word's row, or a later number for one that is made of subwords
    counts: Numbers  # for each line


class BagMaker:
    """Takes batches of lines, and counts what it had to leave out."""

    def __init__(self, vectors: Vectors, options: CorpusOptions, phrases: bool = False) -> None:
        self.terms, self._preprocess, self._segments = vectors.terms(), preprocessor(options), options.segment
        self._phrases = KnownPhrases(vectors.lookup) if phrases else None
        self._find = lru_cache(REMEMBERED_TOKENS)(self.terms.find)
        self._pieces = lru_cache(REMEMBERED_TOKENS)(self._without_punctuation)
        self.tokens = self.unknown_tokens = self.empty_lines = 0
        self._first_unknown = ""

    def __call__(self, lines: list[str]) -> Bags:
        # Word 0 is the line end, and `ids` has a word's number for each token.
        words, _, ids = tokenise(self._text(lines), "\n")
        ids = self._split_unknown(words, ids)
        if self._phrases:
            ids = self._phrases.join(words, ids)
        numbers = self.terms.lookup.words.find_all(words).astype(np.int64)
        is_used = np.bincount(ids, minlength=len(words)) > 0
        is_used[0], numbers[0] = False, -1
        for word in np.flatnonzero(is_used & (numbers < 0)).tolist():
            numbers[word] = self._find(words[word])
        token_numbers = numbers[ids]
        is_known = token_numbers >= 0
        counts = np.diff(np.cumsum(is_known)[ids == 0], prepend=0)

        tokens = len(ids) - len(lines)
        self.tokens += tokens
        self.unknown_tokens += tokens - int(counts.sum())
        self.empty_lines += int(np.count_nonzero(counts == 0))
        if self.unknown_tokens and not self._first_unknown:
            self._first_unknown = words[int(np.argmax(is_used & (numbers < 0)))]
        return Bags(token_numbers[is_known], counts)

    def report(self) -> None:
        """Warns of unknown tokens. Capitals in prose are usual, so a match across case is worth a warning
        only where the vocabulary has both cases."""
        if self._find.cache_info().currsize and self.terms.lookup.is_mixed_case:
            self.terms.report_case_matches()
        if self.unknown_tokens:
            message = (
                f"{self.unknown_tokens:,} of {self.tokens:,} tokens are not in the vocabulary, such as "
                f"{self._first_unknown[:60]!r}; {self.empty_lines:,} lines gave zeros"
            )
            warnings.warn(message, W2VWarning, stacklevel=3)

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

    def _split_unknown(self, words: Words, ids: Ids) -> Ids:
        """Puts the pieces of each unknown token with punctuation in its place, and adds them to `words`."""
        count = len(words)
        inexact = 1 + np.flatnonzero(self.terms.lookup.words.find_all(words)[1:] < 0)
        split = {
            word: pieces
            for word in inexact.tolist()
            if not (token := words[word]).isalnum() and (pieces := self._pieces(token))
        }
        if not split:
            return ids
        # Word i becomes replacements[starts[i] : starts[i] + lengths[i]], which for most is itself.
        piece_ids = [words.add(piece) for pieces in split.values() for piece in pieces]
        replacements = np.append(np.arange(count), piece_ids).astype(np.int32)
        piece_counts = np.array(list(map(len, split.values())))
        starts, lengths = np.arange(count), np.ones(count, np.int64)
        starts[list(split)] = count + np.cumsum(piece_counts) - piece_counts
        lengths[list(split)] = piece_counts
        token_lengths = lengths[ids]
        ends = np.cumsum(token_lengths)
        shifts = np.repeat(starts[ids] - (ends - token_lengths), token_lengths)
        return replacements[np.arange(ends[-1]) + shifts]

    def _without_punctuation(self, token: str) -> list[str]:
        """What to try in place of a token, or nothing if it should stay.

        The punctuation around it goes first, so that "don't," finds don't where the vocabulary has that.
        """
        if self._find(token) >= 0:
            return []
        spaced = str(
            _punctuation_to_spaces()(token.encode("utf-8", "surrogateescape")), "utf-8", "surrogateescape"
        )
        start, end = len(spaced) - len(spaced.lstrip(" ")), len(spaced.rstrip(" "))
        if start < end and self._find(token[start:end]) >= 0:
            return [token[start:end]]
        return list(filter(None, spaced.split(" ")))


@cache
def _punctuation_to_spaces() -> Normaliser:
    return Normaliser(lowercase=False, strip_punctuation=True)
