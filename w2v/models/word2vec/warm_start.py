"""What a run starts from, besides its text: a word list, vectors, or an earlier model."""

import warnings
from typing import Any

import numpy as np

from w2v.corpus.vocabulary import Vocabulary
from w2v.engine.checkpoint import Checkpoint
from w2v.errors import InputError, SettingError, W2VWarning
from w2v.limits import check_choice
from w2v.models.word2vec.model import Model, ngrams_of
from w2v.models.word2vec.ngram_rows import NgramRows
from w2v.models.word2vec.presets import PRESETS, SUBWORD_SETTINGS, preset_options
from w2v.models.word2vec.settings import Settings
from w2v.vectors.search.lookup import Lookup
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import load
from w2v.words import Words

# A continued model keeps these unless they are given again.
INHERITED = (
    *("size", "skipgram", "negative", "hs", "ns_exponent", "sample"),
    *("window", "window_shape", "direction", "lowercase", "strip_punctuation"),
    *("add_context", "subwords", *SUBWORD_SETTINGS),
)


class Origin:
    """Reads those files, before the long work begins, and completes the settings from them."""

    def __init__(self, options: dict[str, Any], preset: str | None = None) -> None:
        if preset is not None:
            check_choice("preset", preset, PRESETS)
        earlier, vectors, listed = map(options.get, ("continue_from", "init_vectors", "read_vocab"))
        self.earlier = None if earlier is None else Checkpoint(earlier)
        self.vectors = None if vectors is None else load(vectors)
        inherited: dict[str, Any] = {}
        if self.earlier:
            inherited = {name: self.earlier.settings[name] for name in INHERITED}
            if any(
                options.get(name, inherited[name]) != inherited[name]
                for name in ("subwords", *SUBWORD_SETTINGS)
            ):
                raise SettingError(f"leave out the options of subwords: those of {earlier} cannot change")
            if options.get("negative") == 0:
                del inherited["add_context"]
        elif self.vectors:
            inherited = {"size": self.vectors.size}
        self.preset, self.given, self.inherited = preset, options, inherited
        self.settings = self.settings_for(0)  # all but a preset's epochs are known by now
        if inherited.get("size", self.settings.size) != self.settings.size:
            raise SettingError(
                f"{earlier or vectors} has vectors of size {inherited['size']}, not {self.settings.size}"
            )
        if self.earlier and (known := len(self.earlier.vocabulary) - 1) > (self.settings.max_vocab or known):
            raise SettingError(f"{earlier} has {known:,} words, which all stay; raise --max-vocab")
        # Not in the corpus's encoding: vocabularies are saved as UTF-8.
        self.listed = None if listed is None else Vocabulary.read(listed, errors=self.settings.errors)

    def preset_for(self, tokens: int) -> dict[str, Any]:
        return preset_options(self.preset, tokens, self.given, self.inherited) if self.preset else {}

    def settings_for(self, tokens: int) -> Settings:
        return Settings(**self.inherited | self.preset_for(tokens) | self.given)

    def choose_words(self, found: Vocabulary) -> Vocabulary:
        """The vocabulary, given the counts of the text."""
        counted, listed = self.listed or found, self.settings.keep_words
        numbers = dict(zip(listed, map(Lookup(counted.words).find, listed), strict=True))
        always = Words(counted.words[number] for number in numbers.values() if number >= 0)
        if missing := [word for word, number in numbers.items() if number < 0]:
            message = (
                f"{len(missing):,} of the {len(numbers):,} words to keep do not occur, such as {missing[0]!r}"
            )
            warnings.warn(message, W2VWarning, stacklevel=2)
        if self.earlier:
            counted = self.earlier.vocabulary.plus(counted)
            always.find_all(self.earlier.vocabulary.words, add=True)
        return counted.most_frequent(self.settings.min_count, self.settings.max_vocab, always)

    def fill(self, model: Model) -> None:
        """Gives the model its first values, and lets go of their source."""
        if earlier := self.earlier:
            words, shape = earlier.vocabulary.words, (len(earlier.vocabulary), self.settings.size)
            # The tree is not carried over, because new counts give it another shape.
            model.copy_rows(model.inputs, words, Table.of(earlier.matrix("inputs", shape)))
            if earlier.settings["negative"] and self.settings.negative:
                model.copy_rows(model.outputs, words, Table.of(earlier.matrix("outputs", shape)))
            if self.settings.subwords:
                old, new = (
                    NgramRows.of(earlier.vocabulary, ngrams_of(self.settings)).buckets,
                    model.layout.buckets,
                )
                order = np.argsort(new)
                rows = order[np.searchsorted(new, old, sorter=order)]
                model.ngrams[rows, : shape[1]] = earlier.matrix("ngrams", (len(old), shape[1]))
        elif self.vectors:
            copied = model.copy_rows(model.inputs, self.vectors.words, self.vectors.table)
            if not copied[1:].any():
                raise InputError(
                    f"{self.settings.init_vectors} has none of the corpus's {len(copied) - 1:,} words"
                )
            if self.settings.subwords:  # the n-grams start at zero, and the mean must be the given vector
                model.inputs[copied] *= 1 + model.layout.per_word()[copied, None]
            model.frozen = copied.astype(np.uint8) if self.settings.freeze else None
        self.earlier = self.vectors = self.listed = None
