"""The look-up tables of the two losses, built once from the word counts."""

from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint32_t

import numpy as np


def alias_table(weights):
    """Walker's alias method. Row i is (threshold, alias): pick a row, and keep it if a random 32-bit number
    is below its threshold, or else take its alias."""
    shares = np.asarray(weights, np.float64) * (len(weights) / np.sum(weights))
    table = np.empty((len(shares), 2), np.uint32)
    table[:, 0], table[:, 1] = UINT32_MAX, np.arange(len(shares))
    cdef uint32_t[:, ::1] rows = table
    cdef double[::1] share = shares
    # One stack of the rows that are too light, with room for heavy ones that become so.
    cdef int64_t[::1] light = np.argsort(shares >= 1, kind="stable"), heavy = np.flatnonzero(shares >= 1)
    cdef int64_t heavies = len(heavy), lights = len(light) - heavies, small, large
    while lights and heavies:
        small, large = light[lights - 1], heavy[heavies - 1]
        rows[small, 0], rows[small, 1] = <uint32_t>(share[small] * UINT32_MAX), large
        share[large] -= 1 - share[small]
        if share[large] < 1:
            light[lights - 1] = large
            heavies -= 1
        else:
            lights -= 1
    return table


def huffman_paths(const int64_t[::1] counts):
    """Each word's path down the Huffman tree of counts[1:], which must be falling.

    Word w takes steps[starts[w]:starts[w + 1]], each 2 * node + branch. Nodes are numbered by falling
    weight, so the root is 0.
    """
    cdef int64_t words = len(counts), nodes = max(words - 2, 0), node, word = words - 1, joined = nodes - 1
    cdef int64_t[::1] weight = np.zeros(nodes, np.int64)
    cdef int32_t[::1] word_step = np.full(words, -1, np.int32), node_step = np.full(nodes, -1, np.int32)
    cdef int32_t branch, step
    for node in range(nodes - 1, -1, -1):
        for branch in range(2):  # the lighter of the rarest word and the oldest node that are left
            if word > 0 and (joined == node or counts[word] < weight[joined]):
                weight[node] += counts[word]
                word_step[word] = 2 * node + branch
                word -= 1
            else:
                weight[node] += weight[joined]
                node_step[joined] = 2 * node + branch
                joined -= 1

    cdef int64_t[::1] depth = np.zeros(nodes, np.int64), starts = np.zeros(words + 1, np.int64)
    for node in range(nodes):
        depth[node] = 1 + (depth[node_step[node] >> 1] if node else 0)
    for word in range(words):
        starts[word + 1] = starts[word] + (depth[word_step[word] >> 1] if word_step[word] >= 0 else 0)

    cdef int32_t[::1] steps = np.empty(starts[words], np.int32)
    cdef int64_t at
    for word in range(words):
        step = word_step[word]
        for at in range(starts[word + 1] - 1, starts[word] - 1, -1):
            steps[at] = step
            step = node_step[step >> 1]
    return np.asarray(starts), np.asarray(steps)
