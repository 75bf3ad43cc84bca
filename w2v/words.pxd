from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcmp, memcpy


cdef struct Slot:
    uint64_t key     # the word itself if it fits, which spares most comparisons; else its hash
    uint32_t length  # 0 marks a free slot
    int32_t number


cdef class Words:
    cdef uint8_t *text
    cdef int64_t *starts  # word i is text[starts[i]:starts[i + 1]]
    cdef Slot *slots
    cdef object slot_memory
    cdef int64_t count, text_room, starts_room, slot_count

    cdef int reserve(self, int64_t count) except -1 nogil
    cdef int32_t insert(self, const uint8_t *word, int64_t length, uint64_t key) except -1 nogil


cdef inline uint64_t mix(uint64_t value) noexcept nogil:
    value *= 0x9E3779B97F4A7C15ULL
    return value ^ (value >> 32)


cdef inline uint64_t load_eight(const uint8_t *start) noexcept nogil:
    cdef uint64_t value
    memcpy(&value, start, 8)
    return value


cdef inline uint64_t key_of(const uint8_t *word, int64_t length) noexcept nogil:
    cdef uint64_t key = 0
    cdef int64_t at = 0
    if length <= 8:
        for at in range(length):
            key |= <uint64_t>word[at] << (8 * at)
        return key
    while at + 8 < length:
        key = mix(key ^ load_eight(word + at))
        at += 8
    return mix(key) ^ load_eight(word + length - 8)


cdef inline Slot *home_slot(Words words, uint64_t key) noexcept nogil:
    return words.slots + (mix(mix(key)) & (words.slot_count - 1))


cdef inline Slot *find_slot(Words words, const uint8_t *word, int64_t length, uint64_t key) noexcept nogil:
    """The word's slot, or the free one where it belongs."""
    cdef Slot *slot = home_slot(words, key)
    while slot.length:
        if slot.key == key and slot.length == length:
            if length <= 8 or memcmp(words.text + words.starts[slot.number], word, length) == 0:
                break
        slot += 1
        if slot == words.slots + words.slot_count:
            slot = words.slots
    return slot


cdef inline int32_t number_of(Words words, const uint8_t *word, int64_t length, uint64_t key) except -1 nogil:
    """The word's number, which is the next one if the word is new."""
    cdef Slot *slot = find_slot(words, word, length, key)
    return slot.number if slot.length else words.insert(word, length, key)


cdef inline const uint8_t *word_at(Words words, int64_t number) noexcept nogil:
    return words.text + words.starts[number]


cdef inline int64_t length_at(Words words, int64_t number) noexcept nogil:
    return words.starts[number + 1] - words.starts[number]
