"""The words that would head every topic, and are left out."""

import numpy as np

from w2v.corpus.preprocess import preprocessor
from w2v.corpus.tokenise import tokenise
from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import InputError, option
from w2v.models.lda.settings import LdaSettings
from w2v.transform.lines import encoded
from w2v.vectors.search.lookup import as_phrase
from w2v.words import Words

USUAL_SKIPPED = 100  # of the commonest words: in English prose they are half the text, and have no subject
MOST_SKIPPED_SHARE = 0.01  # of the vocabulary


class LeftOut:
    """Picks the stop words and the commonest of the rest, and remembers the latter."""

    def __init__(self, settings: LdaSettings) -> None:
        self.settings = settings
        self.commonest: list[str] = []

    def __call__(self, found: Vocabulary) -> Words:
        settings, frequent = self.settings, found.most_frequent(self.settings.min_count)
        stop_words = _stop_words(settings)
        others = 1 + np.flatnonzero(stop_words.find_all(frequent.words)[1:] < 0)
        count = settings.skip_common
        if count is None:
            count = 0 if stop_words else min(USUAL_SKIPPED, int(MOST_SKIPPED_SHARE * len(others)))
        if len(frequent) > 1 and count >= len(others):
            raise InputError(
                f"none of the {len(frequent) - 1:,} frequent words would be left; lower "
                f"{option('skip_common')} or {option('min_count')}, or list fewer {option('stop_words')}"
            )
        self.commonest = frequent.words.take(others[:count])[:]
        return Words([*stop_words, *self.commonest])


def _stop_words(settings: LdaSettings) -> Words:
    """Read as the text is, or a list with The and don't would leave the, don and t in the topics."""
    text = encoded(map(as_phrase, settings.stop_words))
    return Words(tokenise(preprocessor(settings)(text), "\n").words[1:])
