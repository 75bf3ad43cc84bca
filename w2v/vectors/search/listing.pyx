"""The neighbours of many words as text, at a small part of the cost of Python's formatting."""

from libc.math cimport fabs, llrint, signbit
from libc.stdint cimport int64_t, uint8_t
from libc.string cimport memcpy, strlen

from w2v.kernel cimport prefetch

import json

import numpy as np

from w2v.words import line_spans

cdef enum:
    LINE_BYTES = 32    # besides its word: the punctuation of a query in JSON
    ANSWER_BYTES = 40  # besides its words: the punctuation of an answer in JSON, and its score


cdef inline uint8_t *put(uint8_t *out, const char *text) noexcept nogil:
    memcpy(out, text, strlen(text))
    return out + strlen(text)


cdef inline uint8_t *put_cosine(uint8_t *out, float cosine) noexcept nogil:
    """As "%.6f" would. A float times a million is exact in a double, so the rounding is the same."""
    cdef int64_t place, millionths = llrint(fabs(<double>cosine) * 1e6)
    if signbit(cosine):
        out = put(out, "-")
    for place in range(7, 1, -1):
        out[place] = ord("0") + millionths % 10
        millionths //= 10
    out[0], out[1] = ord("0") + millionths, ord(".")
    return out + 8


cdef inline uint8_t *drop_zeros(uint8_t *end) noexcept nogil:
    """Takes back the zeros that end a number, but for one after the point."""
    while (end - 1)[0] == ord("0") and (end - 2)[0] != ord("."):
        end -= 1
    return end


cdef class Listing:
    """Tab-separated rows of query, word and cosine; or a line of JSON for each query."""

    cdef const uint8_t[::1] text
    cdef const int64_t[:, ::1] spans  # of each word in the text
    cdef object lengths
    cdef bint as_json

    def __init__(self, words, bint as_json):
        if as_json:
            array = json.dumps(list(words), ensure_ascii=False, separators=("\n", ":"))
            quoted = array.removeprefix("[").removesuffix("]") + "\n"
            text = quoted.encode("utf-8", "backslashreplace")  # for a lone surrogate, that is JSON's escape
        else:
            text = words.joined().replace(b"\t", b" ")
        spans = line_spans(text)
        self.text, self.spans, self.lengths, self.as_json = text, spans, spans[:, 1] - spans[:, 0], as_json

    def __call__(self, const int64_t[::1] queries, const int64_t[:, ::1] rows, const float[:, ::1] scores):
        """Line i of `rows` and `scores` answers the word in row queries[i], and ends at its first -1."""
        cdef int64_t line, place, count, size, top = rows.shape[1], last = rows.shape[0] - 1
        answers = np.asarray(rows)
        query_bytes = self.lengths[np.asarray(queries)].sum()
        size = (query_bytes + ANSWER_BYTES * len(queries)) * top + query_bytes + LINE_BYTES * len(queries)
        result = np.empty(size + self.lengths[answers[answers >= 0]].sum() + 1, np.uint8)
        cdef uint8_t[::1] buffer = result
        cdef uint8_t *out = &buffer[0]
        with nogil:
            for line in range(rows.shape[0]):
                count = 0
                for place in range(top):
                    count += rows[line, place] >= 0
                    prefetch(&self.spans[max(rows[min(line + 2, last), place], 0), 0])
                    prefetch(&self.text[self.spans[max(rows[min(line + 1, last), place], 0), 0]])
                if self.as_json:
                    out = self.put_json(out, queries[line], &rows[line, 0], &scores[line, 0], count)
                else:
                    out = self.put_rows(out, queries[line], &rows[line, 0], &scores[line, 0], count)
        return result.data[: out - &buffer[0]]

    cdef uint8_t *put_word(self, uint8_t *out, int64_t row) noexcept nogil:
        cdef int64_t start = self.spans[row, 0], length = self.spans[row, 1] - start
        memcpy(out, &self.text[start], length)
        return out + length

    cdef uint8_t *put_rows(self, uint8_t *out, int64_t query, const int64_t *rows, const float *scores,
                           int64_t count) noexcept nogil:
        cdef int64_t place
        for place in range(count):
            out = put(self.put_word(out, query), "\t")
            out = put(self.put_word(out, rows[place]), "\t")
            out = put(put_cosine(out, scores[place]), "\n")
        return out

    cdef uint8_t *put_json(self, uint8_t *out, int64_t query, const int64_t *rows, const float *scores,
                           int64_t count) noexcept nogil:
        cdef int64_t place
        out = self.put_word(put(out, '{"query": '), query)
        out = put(out, ', "results": [')
        for place in range(count):
            if place:
                out = put(out, ", ")
            out = self.put_word(put(out, '{"word": '), rows[place])
            out = put_cosine(put(out, ', "score": '), scores[place])
            out = put(drop_zeros(out), "}")
        return put(out, "]}\n")
