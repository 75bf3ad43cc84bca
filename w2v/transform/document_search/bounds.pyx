"""Lower bounds on the word mover's distance from one query to many documents.

The distance of words is a metric, so the weight that both texts give to a word stays where it is, and only the
rest must move. For that rest, any prices u and v with u[i] + v[j] <= cost[i, j] give a lower bound: the total
of the weights at those prices. Pricing each word of one text at its nearest word of the other is the relaxed
distance of Kusner et al. (2015). Here the other text's words then get the highest prices that still fit.
"""

from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

import numpy as np

cdef enum:
    WIDTH = 8  # separate minima along a row, which the compiler keeps in vector registers

LANES = WIDTH


cdef inline float least_difference(const float *costs, const float *prices, int64_t width) noexcept nogil:
    cdef float least[WIDTH]
    cdef float difference
    cdef int64_t at = 0, lane
    for lane in range(WIDTH):
        least[lane] = INFINITY
    while at < width:
        for lane in range(WIDTH):
            difference = costs[at + lane] - prices[at + lane]
            least[lane] = difference if difference < least[lane] else least[lane]
        at += WIDTH
    return min(min(min(least[0], least[1]), min(least[2], least[3])),
               min(min(least[4], least[5]), min(least[6], least[7])))


cdef inline void lower_to_fit(float *prices, const float *costs, float price, int64_t width) noexcept nogil:
    cdef float difference
    cdef int64_t at
    for at in range(width):
        difference = costs[at] - price
        prices[at] = difference if difference < prices[at] else prices[at]


def lower_bounds(const float[:, ::1] costs, const int64_t[::1] columns, const double[::1] query,
                 const int32_t[::1] places, const int32_t[::1] counts, const int64_t[::1] starts):
    """A bound for each document, or infinity for an empty one.

    Document d has the words places[starts[d]:starts[d + 1]], with their `counts`. `costs` has a row for each
    word, and a column for each of the query's, whose weights are `query`; both are padded to whole LANES.
    columns[word] is the word's own column, or -1.
    """
    cdef int64_t width = query.shape[0], document, entry, column, first, end
    result = np.full(starts.shape[0] - 1, np.inf)
    cdef double[::1] bounds = result, wanted = np.empty(width), spare = np.empty(np.diff(starts).max(initial=1))
    # The query's prices, when the document's words are priced first and when its own are. -inf leaves one out.
    cdef float[::1] free = np.empty(width, np.float32), second = np.empty(width, np.float32)
    cdef float[::1] nearest = np.empty(width, np.float32)
    cdef const float *row
    cdef double total, shared, document_first, query_first
    cdef float price
    with nogil:
        for document in range(bounds.shape[0]):
            first, end, total = starts[document], starts[document + 1], 0
            if first == end:
                continue
            for entry in range(first, end):
                total += counts[entry]
            for column in range(width):
                wanted[column] = query[column]
            for entry in range(first, end):
                spare[entry - first] = counts[entry] / total
                column = columns[places[entry]]
                if column >= 0:
                    shared = min(spare[entry - first], wanted[column])
                    spare[entry - first] -= shared
                    wanted[column] -= shared
            for column in range(width):
                free[column] = 0 if wanted[column] > 0 else -INFINITY
                second[column] = nearest[column] = INFINITY

            document_first = query_first = 0
            for entry in range(first, end):
                if spare[entry - first] > 0:
                    row = &costs[places[entry], 0]
                    price = least_difference(row, &free[0], width)
                    document_first += spare[entry - first] * price
                    lower_to_fit(&second[0], row, price, width)
                    lower_to_fit(&nearest[0], row, 0, width)
            for column in range(width):
                if wanted[column] > 0:
                    document_first += wanted[column] * second[column]
                    query_first += wanted[column] * nearest[column]
                else:
                    nearest[column] = -INFINITY
            for entry in range(first, end):
                if spare[entry - first] > 0:
                    query_first += spare[entry - first] * least_difference(&costs[places[entry], 0], &nearest[0], width)
            # Rounding can leave a trace of weight in one text and none in the other, at an endless price.
            total = max(document_first, query_first)
            bounds[document] = total if total < INFINITY else 0
    return result
