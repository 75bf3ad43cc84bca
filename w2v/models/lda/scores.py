"""How good topics are: how well they foretell words, and how well their own words belong together."""

import math

import numpy as np

from w2v.arrays import Doubles, Ids, Numbers
from w2v.models.document_chunks import DocumentChunks
from w2v.models.lda.documents import count_together, log_likelihood
from w2v.models.lda.inference import TopicMixer

COHERENCE_WORDS = 10


def held_out_perplexity(mixer: TopicMixer, chunks: DocumentChunks) -> float:
    """By document completion: words 1, 3, 5 and so on give a document's topics, which foretell the others."""

    def score(ids: Ids) -> tuple[float, int]:
        is_end, places = ids == 0, np.arange(len(ids))
        last_ends = np.maximum.accumulate(np.where(is_end, places, -1))
        is_shown = (places - last_ends) % 2 == 1
        hidden = ids[~is_shown]
        mixtures = mixer.mixtures(ids[is_shown | is_end])
        return log_likelihood(hidden, mixer.probabilities, mixtures), int(np.count_nonzero(hidden))

    likelihoods, tokens = zip(*chunks.map(score), strict=True)
    return math.exp(-sum(likelihoods) / sum(tokens))


def coherences(top_words: Numbers, chunks: DocumentChunks, word_count: int, documents: int) -> Doubles:
    """For each topic, the mean NPMI of the pairs of its first words (Bouma, 2009): -1 if they never meet in a
    document, 0 for chance, and 1 if they are never apart. `documents` counts those that have words."""
    top_words = top_words[:, :COHERENCE_WORDS]
    topics, top = top_words.shape
    distinct = np.unique(top_words)
    places = np.full(word_count, -1, np.int32)
    places[distinct] = np.arange(len(distinct))
    ranks = np.zeros((len(distinct), topics), np.uint16)
    ranks[places[top_words], np.arange(topics)[:, None]] = 1 << np.arange(top)
    shares = np.zeros((topics, top, top))
    for together in chunks.map(lambda ids: count_together(ids, places, ranks, top)):
        shares += together
    shares /= documents

    first, second = np.triu_indices(top, 1)
    both, by_chance = shares[:, first, second], shares[:, first, first] * shares[:, second, second]
    with np.errstate(divide="ignore", invalid="ignore"):
        npmi = np.select([both == 0, both == 1], [-1, 1], np.log(both / by_chance) / -np.log(both))
    means: Doubles = npmi.mean(axis=1)
    return means
