"""Collapsed Gibbs sampling of the topic of each token (Griffiths and Steyvers, 2004), a chunk at a time.

A token of word w in document d draws topic k in proportion to

    (n_wk + beta) * (n_dk + alpha_k) / (n_k + V * beta)

where the counts n_wk and n_dk leave the token itself out. Everything but n_wk + beta is kept as the document's
factor of k, so the total is one dot product. Most tokens keep their topic, and that needs no search.

Each draw must wait for the one before it in its document, and whether it moves cannot be predicted. So several
documents advance together: a token of each is weighed, and then the topics of those that move are found.
The CPU overlaps the work of each pass, and meets no branch in it.

The sampler only reads the shared counts. It lists its moves, and `apply_moves` makes them later.
"""

from libc.stdint cimport int32_t, int64_t, uint16_t, uint64_t
from libc.string cimport memmove, memset

from w2v.engine.random cimport next_quick_random
from w2v.kernel cimport prefetch
from w2v.models.lda.lanes cimport LANES, sum_of_lanes

import numpy as np

cdef enum:
    STRANDS = 16  # documents that advance together
    MOVES_AHEAD = 16  # between fetching a move's counts and changing them
    LINE = 16  # counts in a cache line


cdef packed struct Move:
    int32_t word
    uint16_t old, new


cdef struct Chunk:
    const int32_t *words
    int32_t *topics
    int64_t length, taken        # the ids, and those of the documents that have been started
    const int32_t *word_counts   # n_wk
    const float *alphas
    const float *inverse_totals  # 1 / (n_k + V * beta), and 0 in the padding
    float beta, all_alphas
    int64_t width
    double *topic_sums
    double length_sum


cdef struct Strand:
    float lanes[LANES]   # the token's weights of the topics, summed by lane
    int64_t at           # its place in the chunk
    float rest           # how far its draw reached past staying
    const int32_t *row   # its word's counts
    int32_t *own_row     # room for a copy of them
    int32_t *counts      # n_dk
    float *factors       # (n_dk + alpha_k) / (n_k + V * beta)
    Move move            # the last


MOVE = np.dtype([("word", np.int32), ("old", np.uint16), ("new", np.uint16)])
ROW_MULTIPLE = LANES


cdef inline float factor(const Chunk *chunk, int64_t topic, int32_t count) noexcept nogil:
    return (count + chunk.alphas[topic]) * chunk.inverse_totals[topic]


cdef bint start_document(Chunk *chunk, Strand *strand) noexcept nogil:
    """Gives the strand the next document that has words. False if there is none."""
    while chunk.taken < chunk.length and not chunk.words[chunk.taken]:
        chunk.taken += 1
    if chunk.taken == chunk.length:
        return False
    cdef int32_t *counts = <int32_t *>memset(strand.counts, 0, chunk.width * sizeof(int32_t))
    cdef int64_t topic, start = chunk.taken, at = start
    cdef float one = 1
    cdef double length_sum = 0
    while chunk.words[at]:
        topic = chunk.topics[at]
        chunk.topic_sums[topic] += one / (counts[topic] + chunk.alphas[topic])
        length_sum += one / (at - start + chunk.all_alphas)
        counts[topic] += 1
        at += 1
    for topic in range(chunk.width):
        strand.factors[topic] = factor(chunk, topic, counts[topic])
    strand.at, strand.row = start, chunk.word_counts + chunk.words[start] * chunk.width
    chunk.taken = at
    chunk.length_sum += length_sum
    return True


cdef inline bint weigh(const Chunk *chunk, Strand *strand, float uniform) noexcept nogil:
    """Whether the strand's token leaves its topic."""
    cdef float lanes[LANES]
    cdef const float *factors = strand.factors
    cdef const int32_t *row = strand.row
    cdef const int32_t *coming = chunk.word_counts + chunk.words[strand.at + 1] * chunk.width
    cdef float beta = chunk.beta
    cdef int64_t lane, step, old = chunk.topics[strand.at]
    for lane in range(LANES):
        lanes[lane] = 0
    for step in range(chunk.width // LANES):
        for lane in range(LANES):
            lanes[lane] += ((row + step * LANES)[lane] + beta) * (factors + step * LANES)[lane]
    for lane in range(LANES):
        strand.lanes[lane] = lanes[lane]
    for step in range(chunk.width // LINE + 1):
        prefetch(coming + step * LINE)

    cdef float counted = (row[old] + beta) * factors[old]  # as if the token were another
    cdef float staying = (row[old] - 1 + beta) * factor(chunk, old, strand.counts[old] - 1)
    strand.rest = uniform * (sum_of_lanes(lanes) - counted + staying) - staying
    strand.lanes[old & (LANES - 1)] -= counted
    return strand.rest >= 0


cdef inline Move move_token(const Chunk *chunk, Strand *strand) noexcept nogil:
    """Finds the lane in which the running sum of the other topics passes `rest`, and then the topic in it."""
    cdef float before[LANES]
    cdef float running = 0, rest = strand.rest
    cdef float *factors = strand.factors
    cdef int64_t lane, step, first = 0, steps = 0, old = chunk.topics[strand.at]
    before[0] = 0
    for lane in range(1, LANES):
        running += strand.lanes[lane - 1]
        first += running <= rest
        before[lane] = running
    running, factors[old] = before[first], 0
    for step in range(chunk.width // LANES - 1):
        running += (strand.row[first + step * LANES] + chunk.beta) * factors[first + step * LANES]
        steps += running <= rest

    cdef int64_t new = first + steps * LANES
    if factors[new] == 0:  # rounding has carried it into the padding
        new = old
    chunk.topics[strand.at] = new
    strand.counts[old] -= 1
    strand.counts[new] += 1
    factors[old], factors[new] = factor(chunk, old, strand.counts[old]), factor(chunk, new, strand.counts[new])
    return Move(chunk.words[strand.at], old, new)


cdef int64_t sample_chunk(Chunk *chunk, Strand *strands, Move *moves, uint64_t seed) noexcept nogil:
    """Returns the number of moves."""
    cdef Strand *moving[STRANDS]
    cdef Strand *repeating[STRANDS]
    cdef Strand *strand
    cdef const int32_t *rows[2]
    cdef int64_t place, movers, repeats, active = 0, moved = 0
    cdef int32_t word
    while active < STRANDS and start_document(chunk, strands + active):
        active += 1
    while active:
        movers = repeats = 0
        for place in range(active):
            strand = moving[movers] = strands + place
            movers += weigh(chunk, strand, (next_quick_random(&seed) >> 8) * <float>(1.0 / (1 << 24)))
        for place in range(movers):
            strand = repeating[repeats] = moving[place]
            strand.move = moves[moved + place] = move_token(chunk, strand)
            repeats += chunk.words[strand.at + 1] == chunk.words[strand.at]
        moved += movers
        for place in range(repeats):  # a rare word often occurs only here, so its counts must not lag
            strand = repeating[place]
            strand.row = <const int32_t *>memmove(strand.own_row, strand.row, chunk.width * sizeof(int32_t))
            strand.own_row[strand.move.old] -= 1
            strand.own_row[strand.move.new] += 1
        for place in reversed(range(active)):
            strand = strands + place
            strand.at += 1
            word = chunk.words[strand.at]
            rows[0], rows[1] = chunk.word_counts + word * chunk.width, strand.row
            strand.row = rows[word == chunk.words[strand.at - 1]]
            if not word and not start_document(chunk, strand):
                active -= 1
                strands[place], strands[active] = strands[active], strands[place]
    return moved


def sample(const int32_t[::1] words, int32_t[::1] topics, const int32_t[:, ::1] word_counts,
           const float[::1] inverse_totals, const float[::1] alphas, float beta, uint64_t seed):
    """Draws `topics` anew, and returns the moves. In `words`, 0 ends each document, and equal words of a
    document stand together.

    It also returns the two sums of Minka's (2000) update of the alphas: for each topic, and for all together,
    the sum over documents of digamma(count + alpha) - digamma(alpha).
    """
    cdef int64_t place, moved, width = word_counts.shape[1]
    moves_array, topic_sums_array = np.empty(words.shape[0], MOVE), np.zeros(width)
    cdef Move[::1] moves = moves_array
    cdef double[::1] topic_sums = topic_sums_array
    cdef int32_t[:, ::1] own_rows = np.empty((STRANDS, width), np.int32), counts = np.empty_like(own_rows)
    cdef float[:, ::1] factors = np.empty((STRANDS, width), np.float32)
    cdef Strand strands[STRANDS]
    for place in range(STRANDS):
        strands[place].own_row, strands[place].counts = &own_rows[place, 0], &counts[place, 0]
        strands[place].factors = &factors[place, 0]
    cdef Chunk chunk = Chunk(
        words=&words[0], topics=&topics[0], length=words.shape[0], taken=0, word_counts=&word_counts[0, 0],
        alphas=&alphas[0], inverse_totals=&inverse_totals[0], beta=beta, all_alphas=np.sum(alphas), width=width,
        topic_sums=&topic_sums[0], length_sum=0,
    )
    with nogil:
        moved = sample_chunk(&chunk, strands, &moves[0], seed)
    return moves_array[:moved], topic_sums_array, chunk.length_sum


def apply_moves(const Move[::1] moves, int32_t[:, ::1] word_counts, int64_t[::1] totals):
    cdef int64_t at, last = moves.shape[0] - 1
    cdef Move move
    with nogil:
        for at in range(moves.shape[0]):
            move = moves[min(at + MOVES_AHEAD, last)]
            prefetch(&word_counts[move.word, move.old])
            prefetch(&word_counts[move.word, move.new])
            move = moves[at]
            word_counts[move.word, move.old] -= 1
            word_counts[move.word, move.new] += 1
            totals[move.old] -= 1
            totals[move.new] += 1
