"""What a run starts from, besides its text: a word list, vectors, or an earlier model."""

import warnings
from typing import Any

import numpy as np

from w2v.corpus.vocabulary import Vocabulary
from w2v.engine.checkpoint import Checkpoint, recorded
from w2v.errors import InputError, SettingError, W2VWarning, option
from w2v.models.word2vec.model import MODEL_NAME, Model, in_blocks, ngrams_of
from w2v.models.word2vec.ngram_rows import NgramRows
from w2v.models.word2vec.presets import SUBWORD_SETTINGS
from w2v.models.word2vec.settings import Settings
from w2v.settings import inherited_names
from w2v.vectors.search.lookup import Lookup
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors, load
from w2v.words import Words


class WarmStart:
    """Reads those files before the long work begins. `given` are the settings that the user gave."""

    def __init__(self, given: dict[str, Any]) -> None:
        earlier, vectors, listed = map(given.get, ("continue_from", "init_vectors", "read_vocab"))
        self.earlier = None if earlier is None else Checkpoint(earlier)
        self.vectors = None if vectors is None else load(vectors)
        # Not in the corpus's encoding: vocabularies are saved as UTF-8.
        self.listed = (
            None if listed is None else Vocabulary.read(listed, errors=given.get("errors", "strict"))
        )
        self.kept_words = Words()  # those of `keep_words` that occur, as the corpus spells them
        self.inherited: dict[str, Any] = {}
        if self.earlier:
            self.inherited = _inherited_settings(self.earlier, given)
        elif self.vectors:
            self.inherited = {"size": self.vectors.size}
        size = self.inherited.get("size")
        if size and given.get("size", size) != size:
            raise SettingError(f"{earlier or vectors} has vectors of size {size}, not {given['size']}")

    def add_counts(self, found: Vocabulary) -> Vocabulary:
        """The counts to choose the vocabulary from, given those of the text."""
        counted = self.listed or found
        if self.earlier:
            return self.earlier.vocabulary.plus(self.earlier.rare_words()).plus(counted)
        return counted

    def choose_words(self, counted: Vocabulary, settings: Settings) -> Vocabulary:
        self.kept_words = _find_kept_words(counted.words, settings)
        always = Words(self.kept_words)
        if self.earlier:
            always.find_all(self.earlier.vocabulary.words, add=True)
        return counted.most_frequent(settings.min_count, settings.max_vocab, always)

    def fill(self, model: Model) -> None:
        """Gives the model its first values, and lets go of their source."""
        if self.earlier:
            _continue_model(model, self.earlier)
        elif self.vectors:
            _start_from_vectors(model, self.vectors)
        self.earlier = self.vectors = self.listed = None


def _inherited_settings(earlier: Checkpoint, given: dict[str, Any]) -> dict[str, Any]:
    earlier.check_model(MODEL_NAME)
    saved = recorded(Settings()) | earlier.settings
    inherited = {name: saved[name] for name in inherited_names(Settings)}
    if any(given.get(name, inherited[name]) != inherited[name] for name in ("subwords", *SUBWORD_SETTINGS)):
        raise SettingError(f"leave out the options of subwords: those of {earlier.path} cannot change")
    known = len(earlier.vocabulary) - 1
    if known > (given.get("max_vocab") or known):
        raise SettingError(f"{earlier.path} has {known:,} words, which all stay; raise {option('max_vocab')}")
    if given.get("negative", Settings.negative) == 0:
        del inherited["add_context"]
    return inherited


def _find_kept_words(words: Words, settings: Settings) -> Words:
    lookup = Lookup(words)
    numbers = {word: lookup.find_restricting(word) for word in settings.keep_words}
    lookup.report_case_matches(numbers)
    if missing := [word for word, number in numbers.items() if number < 0]:
        message = (
            f"{len(missing):,} of the {len(numbers):,} words to keep do not occur, such as {missing[0]!r}"
        )
        warnings.warn(message, W2VWarning, stacklevel=2)
    return Words(words[number] for number in numbers.values() if number >= 0)


def _continue_model(model: Model, earlier: Checkpoint) -> None:
    """The tree is not carried over, because new counts give it another shape."""
    settings, words = model.settings, earlier.vocabulary.words
    shape = len(words), settings.size
    model.copy_rows("inputs", words, Table.of(earlier.matrix("inputs", shape)))
    had_vector = model.vocabulary.words.find_all(words)[~earlier.word_flags("untrained")]
    model.is_untrained[had_vector] = False
    if earlier.settings.get("negative", Settings.negative) and settings.negative:
        model.copy_rows("outputs", words, Table.of(earlier.matrix("outputs", shape)))
    if settings.subwords:
        old, new = NgramRows.of(earlier.vocabulary, ngrams_of(settings)).buckets, model.layout.buckets
        order = np.argsort(new)
        rows = order[np.searchsorted(new, old, sorter=order)]
        model.ngrams[rows, : settings.size] = earlier.matrix("ngrams", (len(old), settings.size))


def _start_from_vectors(model: Model, vectors: Vectors) -> None:
    settings = model.settings
    model.is_given = copied = model.copy_rows("inputs", vectors.words, vectors.table)
    if not copied[1:].any():
        raise InputError(f"{settings.init_vectors} has none of the corpus's {len(copied) - 1:,} words")
    model.is_untrained[copied] = False
    if settings.subwords:  # the n-grams start at zero, and the mean must be the given vector
        inputs, pooled = model.matrices()["inputs"], 1 + model.layout.per_word()
        for rows in in_blocks(copied):
            inputs[rows] *= pooled[rows, None]
