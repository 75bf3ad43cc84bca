"""Each topic as the user sees it: its likeliest words, its size and its coherence."""

from typing import NamedTuple

import numpy as np

from w2v.arrays import Doubles, Numbers
from w2v.corpus.prepare import Prepared
from w2v.models.document_chunks import DocumentChunks
from w2v.models.lda.inference import TopicMixer
from w2v.models.lda.scores import COHERENCE_WORDS, coherences


class Topic(NamedTuple):
    words: dict[str, float]  # the likeliest, with p(word | topic)
    share: float  # of the text's tokens
    coherence: float  # from -1 to 1


def describe(
    mixer: TopicMixer, counts: Doubles, top: int, corpus: Prepared, chunks: DocumentChunks
) -> list[Topic]:
    words, totals = corpus.vocabulary.words, counts.sum(axis=0)
    top_words = np.array([1 + _largest(column, max(top, COHERENCE_WORDS)) for column in counts[1:].T])
    scores = coherences(top_words, chunks, len(words), corpus.lines)
    return [
        Topic(
            {words[word]: float(mixer.probabilities[word, topic]) for word in top_words[topic, :top]},
            float(totals[topic] / totals.sum()),
            float(scores[topic]),
        )
        for topic in range(mixer.size)
    ]


def _largest(values: Doubles, count: int) -> Numbers:
    """Their places, largest first. Ties keep their order."""
    count = min(count, len(values))
    places = np.flatnonzero(values >= np.partition(values, -count)[-count])
    return places[np.argsort(-values[places], kind="stable")[:count]]
