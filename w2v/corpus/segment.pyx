"""Loops over ICU's C functions, without the GIL. icu.py finds the functions."""

from libc.stdint cimport int8_t, int32_t, int64_t, uint8_t, uintptr_t
from libc.string cimport memcmp, memcpy

import numpy as np

# As in ICU's ubrk.h, utext.h, uchar.h and ucasemap.h. A status above 0 is a failure.
ctypedef void *(*OpenBreaker)(int, const char *, const void *, int32_t, int *) noexcept nogil
ctypedef void *(*OpenText)(void *, const uint8_t *, int64_t, int *) noexcept nogil
ctypedef void (*SetText)(void *, void *, int *) noexcept nogil
ctypedef int32_t (*AskBreaker)(void *) noexcept nogil
ctypedef int32_t (*CharacterAt)(void *, int64_t) noexcept nogil
ctypedef int8_t (*Category)(int32_t) noexcept nogil
ctypedef void (*Close)(void *) noexcept nogil
ctypedef void *(*CloseText)(void *) noexcept nogil
ctypedef void *(*OpenCaseMap)(const char *, unsigned int, int *) noexcept nogil
ctypedef int32_t (*ToLower)(void *, uint8_t *, int32_t, const uint8_t *, int32_t, int *) noexcept nogil

cdef enum:
    UBRK_WORD = 1
    UBRK_DONE = -1
    UBRK_WORD_NONE_LIMIT = 100  # a lower rule status means spaces, punctuation or symbols
    U_OTHER_LETTER = 5
    U_OTHER_SYMBOL = 27  # emoji; also U+FFFD, so that bytes outside UTF-8 stay for the check of the encoding


cdef inline bint is_line_end(uint8_t byte) noexcept nogil:
    return byte == 10 or byte == 13


cdef inline bint is_end_token(const uint8_t *text, int64_t at, int64_t size) noexcept nogil:
    """Whether a literal </s> stands here, between spaces."""
    if text[at] != b"<" or size - at < 4 or memcmp(text + at, b"</s>", 4) != 0:
        return False
    return (at == 0 or text[at - 1] <= 32) and (at + 4 == size or text[at + 4] <= 32)


cdef inline void copy_word(const uint8_t *word, int64_t length, uint8_t *out) noexcept nogil:
    """Unicode counts a narrow no-break space as part of a word, but French puts one before ? and !."""
    cdef int64_t at
    memcpy(out, word, length)
    for at in range(length - 2):
        if word[at] == 0xE2 and word[at + 1] == 0x80 and word[at + 2] == 0xAF:  # U+202F
            memcpy(out + at, b"   ", 3)


cdef check(int status):
    if status > 0:
        raise RuntimeError(f"ICU failed with status {status}")


cdef class Segmenter:
    """Puts a space between words, and drops punctuation. Line ends stay. Threads may share one."""

    cdef bytes language
    cdef OpenBreaker open_breaker
    cdef OpenText open_text
    cdef SetText set_text
    cdef AskBreaker next_boundary, rule_status
    cdef CharacterAt character_at
    cdef Category category
    cdef Close close_breaker
    cdef CloseText close_text

    def __init__(self, address_of, str language):
        self.language = language.encode()
        self.open_breaker = <OpenBreaker><uintptr_t>address_of("ubrk_open")
        self.open_text = <OpenText><uintptr_t>address_of("utext_openUTF8")
        self.set_text = <SetText><uintptr_t>address_of("ubrk_setUText")
        self.next_boundary = <AskBreaker><uintptr_t>address_of("ubrk_next")
        self.rule_status = <AskBreaker><uintptr_t>address_of("ubrk_getRuleStatus")
        self.character_at = <CharacterAt><uintptr_t>address_of("utext_char32At")
        self.category = <Category><uintptr_t>address_of("u_charType")
        self.close_breaker = <Close><uintptr_t>address_of("ubrk_close")
        self.close_text = <CloseText><uintptr_t>address_of("utext_close")

    def __call__(self, const uint8_t[::1] text):
        cdef int64_t size = len(text)
        result = np.empty(2 * size + 1, np.uint8)  # each byte may be a word
        cdef uint8_t[::1] out = result
        cdef int status = 0
        cdef void *breaker = self.open_breaker(UBRK_WORD, self.language, NULL, 0, &status)
        cdef void *view = self.open_text(NULL, &text[0], size, &status)
        if status <= 0:
            self.set_text(breaker, view, &status)
        if status <= 0:
            with nogil:
                size = self.copy_words(breaker, view, &text[0], size, &out[0])
        self.close_breaker(breaker)
        self.close_text(view)
        check(status)
        return result.data[:size]

    cdef int64_t copy_words(
        self, void *breaker, void *view, const uint8_t *text, int64_t size, uint8_t *out
    ) noexcept nogil:
        cdef int64_t start = 0, written = 0, end
        while (end := self.next_boundary(breaker)) != UBRK_DONE:
            if end <= start:  # within a literal </s>
                continue
            if is_end_token(text, start, size):
                end = start + 4
            elif not is_line_end(text[start]) and not self.is_word(breaker, view, text, start):
                start = end
                continue
            copy_word(text + start, end - start, out + written)
            written += end - start
            if not is_line_end(text[start]):
                out[written] = 32
                written += 1
            start = end
        return written

    cdef bint is_word(self, void *breaker, void *view, const uint8_t *text, int64_t start) noexcept nogil:
        if self.rule_status(breaker) >= UBRK_WORD_NONE_LIMIT:
            return True
        if text[start] < 0x80:
            return False
        cdef int8_t category = self.category(self.character_at(view, start))
        return category == U_OTHER_SYMBOL or category == U_OTHER_LETTER


cdef class LowerCaser:
    """Lower case by one language's rules: in Turkish, I becomes ı."""

    cdef bytes language
    cdef OpenCaseMap open_map
    cdef ToLower to_lower
    cdef Close close_map

    def __init__(self, address_of, str language):
        self.language = language.encode()
        self.open_map = <OpenCaseMap><uintptr_t>address_of("ucasemap_open")
        self.to_lower = <ToLower><uintptr_t>address_of("ucasemap_utf8ToLower")
        self.close_map = <Close><uintptr_t>address_of("ucasemap_close")

    def __call__(self, const uint8_t[::1] text):
        cdef int32_t size = len(text), room = 3 * size + 1  # in Lithuanian, Ì grows from 2 bytes to 5
        result = np.empty(room, np.uint8)
        cdef uint8_t[::1] out = result
        cdef int status = 0
        cdef void *case_map = self.open_map(self.language, 0, &status)
        check(status)
        with nogil:
            size = self.to_lower(case_map, &out[0], room, &text[0], size, &status)
        self.close_map(case_map)
        check(status)
        return result.data[:size]
