"""Which words get vectors."""

import warnings
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from w2v.arrays import Numbers
from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import InputError, W2VWarning, option
from w2v.events import Counted
from w2v.models.distill.settings import DistillSettings
from w2v.vectors.search.lookup import Lookup, as_phrase
from w2v.words import Words

if TYPE_CHECKING:
    from w2v.models.distill.encoder import Encoder


class Wanted(NamedTuple):
    """The words to write."""

    keys: Words
    numbers: Numbers  # of each in `known`. Two keys, such as Paris and paris, may be one word of the corpus
    known: Vocabulary  # all the corpus's words, and then the listed ones that it lacks

    @classmethod
    def choose(cls, found: Vocabulary, settings: DistillSettings) -> Self:
        if settings.words is None:
            keys = found.most_frequent(settings.min_count, settings.max_vocab).words
            if len(keys) == 1:
                raise InputError(f"no word occurs {settings.min_count} times; lower {option('min_count')}")
            keys = keys.take(np.arange(1, len(keys)))
            return cls(keys, found.words.find_all(keys).astype(np.int64), found)
        keys = Words(as_phrase(word.replace("\t", " ")) for word in settings.words)
        lookup = Lookup(found.words)
        numbers = np.array([lookup.find_restricting(key) for key in keys])
        absent = keys.take(np.flatnonzero(numbers < 0))
        known = found.plus(Vocabulary(absent, np.zeros(len(absent), np.int64)))
        numbers[numbers < 0] = known.words.find_all(absent)
        return cls(keys, numbers, known)

    def readable_by(self, encoder: "Encoder") -> Self:
        """Without the words that the encoder cannot tell apart."""
        is_readable = encoder.can_read(encoder.pieces(self.known.words.take(self.numbers)))
        if not is_readable.all():
            message = (
                f"{np.count_nonzero(~is_readable):,} of {len(self.keys):,} words have characters that the "
                f"model lacks, such as {self.keys[int(is_readable.argmin())][:60]!r}"
            )
            if not is_readable.any():
                raise InputError(f"{message}; choose a model for their language")
            warnings.warn(f"{message}, and get no vectors", W2VWarning, stacklevel=4)
        return self._replace(
            keys=self.keys.take(np.flatnonzero(is_readable)), numbers=self.numbers[is_readable]
        )

    def summary(self) -> Counted:
        kept = int(self.known.counts[np.unique(self.numbers)].sum())
        return Counted(int(self.known.counts[1:].sum()), kept, len(self.keys), kept)
