"""What trained topics say of documents. In `words`, 0 ends each document."""

from libc.math cimport fabsf, log
from libc.stdint cimport int32_t, int64_t, uint16_t
from libc.string cimport memcpy, memset

from w2v.models.lda.lanes cimport LANES, sum_of_lanes

import numpy as np

cdef enum:
    MOST_PASSES = 50

cdef float SETTLED = 2e-3  # the share of a document's tokens that may still change topic in the last pass


cdef inline void update_word(const float *chances, const float *alphas, float *counts, float *shares,
                             float *weights, float repeats, int width) noexcept nogil:
    """Sets a word's `shares` of the topics from the document's expected `counts` without one of its tokens."""
    cdef float lanes[LANES]
    cdef float others, scale
    cdef int topic, lane, step
    for topic in range(width):
        others = counts[topic] - shares[topic]
        weights[topic] = chances[topic] * (fabsf(others) + alphas[topic])  # rounding may take it just below 0
    for lane in range(LANES):
        lanes[lane] = 0
    for step in range(width // LANES):
        for lane in range(LANES):
            lanes[lane] += (weights + step * LANES)[lane]
    scale = 1 / sum_of_lanes(lanes)
    for topic in range(width):
        counts[topic] += repeats * (scale * weights[topic] - shares[topic])
        shares[topic] = scale * weights[topic]


def expected_counts(const int32_t[::1] words, const float[:, ::1] probabilities, const float[::1] alphas):
    """Each document's expected tokens of each topic, by the collapsed variational updates CVB0 (Asuncion et al.,
    2009), which draw nothing. Equal words of a document must stand together."""
    ends = np.flatnonzero(np.asarray(words) == 0)
    cdef int width = probabilities.shape[1], topic, _
    cdef int64_t most_words = min(np.diff(ends, prepend=-1).max(initial=1), probabilities.shape[0])
    result = np.zeros((len(ends), width), np.float32)
    cdef float[:, ::1] out = result, shares = np.empty((most_words, width), np.float32)
    cdef float[:, ::1] scratch = np.empty((2, width), np.float32)
    cdef int32_t[::1] distinct = np.empty(most_words, np.int32), repeats = np.empty(most_words, np.int32)
    cdef int64_t document, place, count, start, at = 0
    cdef float *counts
    cdef float *before = &scratch[1, 0]
    cdef float change
    with nogil:
        for document in range(out.shape[0]):
            counts, count, start = &out[document, 0], 0, at
            while words[at]:
                if at == start or words[at] != words[at - 1]:
                    distinct[count], repeats[count] = words[at], 0
                    count += 1
                repeats[count - 1] += 1
                at += 1
            memset(&shares[0, 0], 0, count * width * sizeof(float))
            # The first pass heeds the prior alone, so that no word gains by coming first.
            memset(before, 0, width * sizeof(float))
            for place in range(count):
                update_word(&probabilities[distinct[place], 0], &alphas[0], before, &shares[place, 0],
                            &scratch[0, 0], 0, width)
                for topic in range(width):
                    counts[topic] += repeats[place] * shares[place, topic]
            for _ in range(MOST_PASSES):
                memcpy(before, counts, width * sizeof(float))
                for place in range(count):
                    update_word(&probabilities[distinct[place], 0], &alphas[0], counts, &shares[place, 0],
                                &scratch[0, 0], repeats[place], width)
                change = 0
                for topic in range(width):
                    change += fabsf(counts[topic] - before[topic])
                if change <= 2 * SETTLED * (at - start):
                    break
            at += 1
    return np.maximum(result, 0, out=result)


def log_likelihood(const int32_t[::1] words, const float[:, ::1] probabilities, const float[:, ::1] mixtures):
    """The sum over tokens of log(p(word | topic) . p(topic | document))."""
    cdef int64_t at, document = 0
    cdef int topic
    cdef double total = 0, chance
    with nogil:
        for at in range(words.shape[0]):
            if not words[at]:
                document += 1
                continue
            chance = 0
            for topic in range(mixtures.shape[1]):
                chance += probabilities[words[at], topic] * mixtures[document, topic]
            total += log(chance)
    return total


def count_together(const int32_t[::1] words, const int32_t[::1] places, const uint16_t[:, ::1] ranks, int top):
    """result[k, i, j]: the documents that hold both the i-th and the j-th of topic k's `top` words.

    ranks[places[word], k] has bit i set if the word is that i-th one. Any other word has the place -1.
    """
    cdef int topic_count = ranks.shape[1], topic, first, second
    result = np.zeros((topic_count, top, top), np.int32)
    cdef int32_t[:, :, ::1] together = result
    cdef uint16_t[::1] present = np.zeros(topic_count, np.uint16)
    cdef int64_t at
    with nogil:
        for at in range(words.shape[0]):
            if places[words[at]] >= 0:
                for topic in range(topic_count):
                    present[topic] |= ranks[places[words[at]], topic]
            elif not words[at]:
                for topic in range(topic_count):
                    first = 0
                    while present[topic] >> first:
                        if present[topic] >> first & 1:
                            for second in range(top):
                                together[topic, first, second] += present[topic] >> second & 1
                        first += 1
                    present[topic] = 0
    return result
