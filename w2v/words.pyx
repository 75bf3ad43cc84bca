"""A list of distinct words with a hash index, at about 40 bytes a word.

Words are stored as bytes. Python sees them as UTF-8, with any other byte as a lone surrogate.
"""

cimport cython
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.stdint cimport INT32_MAX, uintptr_t
from libc.stdlib cimport free, realloc

from w2v.kernel cimport prefetch

import operator
from collections.abc import Sequence

import numpy as np

from w2v.errors import InputError

END_OF_LINE = "</s>"

cdef enum:
    AHEAD = 16  # words between fetching a slot and using it


cdef void *resized(void *memory, int64_t size) except NULL nogil:
    memory = realloc(memory, size)
    if not memory:
        with gil:
            raise MemoryError()
    return memory


cdef inline Slot *find_word_of(Words words, Words other, int64_t number) noexcept nogil:
    """The slot in `words` for a word of `other`. Made for loops: it fetches a later word's slot."""
    cdef int64_t later = min(number + AHEAD, other.count - 1), length = length_at(other, number)
    prefetch(home_slot(words, key_of(word_at(other, later), length_at(other, later))))
    return find_slot(words, word_at(other, number), length, key_of(word_at(other, number), length))


cdef inline int32_t likely_number(Words words, uint64_t key) noexcept nogil:
    """That of the first word with this key, or 0. It reads only slots."""
    cdef Slot *slot = home_slot(words, key)
    while slot.length and slot.key != key and slot + 1 < words.slots + words.slot_count:
        slot += 1
    return slot.number


cdef inline int32_t copy_word(Words words, Words other, int64_t number) except -1 nogil:
    cdef int64_t length = length_at(other, number)
    return words.insert(word_at(other, number), length, key_of(word_at(other, number), length))


@cython.final
cdef class Words:
    def __cinit__(self, words=()):
        self.text_room = self.starts_room = 64
        self.text = <uint8_t *>resized(NULL, self.text_room)
        self.starts = <int64_t *>resized(NULL, self.starts_room * sizeof(int64_t))
        self.starts[0] = 0
        self.reserve(1)
        for word in words:
            self.add(word)

    def __dealloc__(self):
        free(self.text)
        free(self.starts)

    cdef int reserve(self, int64_t count) except -1 nogil:
        """Grows the index to hold `count` words. It is rebuilt from the text, so two never coexist."""
        cdef int64_t number, length, slot_count = max(self.slot_count, 16)
        # Probes are short at half full. Beyond two million slots memory counts for more.
        while count > (slot_count // 2 if slot_count < 1 << 21 else slot_count // 4 * 3):
            slot_count *= 2
        if slot_count == self.slot_count:
            return 0
        with gil:  # NumPy asks for huge pages, which spares the probes most of their page faults
            self.slot_memory = np.zeros(slot_count * sizeof(Slot), np.uint8)
            self.slots, self.slot_count = <Slot *><uintptr_t>self.slot_memory.ctypes.data, slot_count
        for number in range(self.count):
            length = length_at(self, number)
            find_word_of(self, self, number)[0] = Slot(key_of(word_at(self, number), length), length, number)
        return 0

    cdef int32_t insert(self, const uint8_t *word, int64_t length, uint64_t key) except -1 nogil:
        """Appends a word that is not empty and not yet here."""
        cdef int64_t end = self.starts[self.count] + length
        if self.count == INT32_MAX:
            with gil:
                raise InputError(f"there are more than {INT32_MAX:,} distinct words, which is the limit")
        self.reserve(self.count + 1)
        if end + 16 > self.text_room:  # readers may copy 16 bytes of any word
            self.text = <uint8_t *>resized(self.text, 2 * end)
            self.text_room = 2 * end
        if self.count + 2 > self.starts_room:
            self.starts = <int64_t *>resized(self.starts, 2 * self.starts_room * sizeof(int64_t))
            self.starts_room *= 2
        find_slot(self, word, length, key)[0] = Slot(key, length, self.count)
        memcpy(self.text + self.starts[self.count], word, length)
        self.count += 1
        self.starts[self.count] = end
        return self.count - 1

    def add(self, word):
        """The number of `word`, which is appended if it is new."""
        cdef bytes data = word.encode("utf-8", "surrogateescape")
        if not data:
            raise InputError("a word cannot be empty")
        return number_of(self, data, len(data), key_of(data, len(data)))

    def find(self, word):
        """The number of `word`, or -1."""
        cdef bytes data = word.encode("utf-8", "surrogateescape")
        cdef Slot *slot = find_slot(self, data, len(data), key_of(data, len(data)))
        return slot.number if slot.length else -1

    def find_all(self, Words other not None, bint add=False):
        """The numbers here of all the words of `other`. Unknown words are appended, or else give -1."""
        result = np.empty(other.count, np.int32)
        cdef int32_t[::1] numbers = result
        cdef int64_t number, later, count = other.count
        cdef uint64_t keys[AHEAD]  # of the words whose slots are on their way; word i's is at i % AHEAD
        cdef Slot *slot
        with nogil:
            for later in range(count + AHEAD):
                number = later - AHEAD
                if number >= 0:
                    slot = find_slot(self, word_at(other, number), length_at(other, number), keys[number % AHEAD])
                    if slot.length:
                        numbers[number] = slot.number
                    else:
                        numbers[number] = copy_word(self, other, number) if add else -1
                if later < count:
                    keys[later % AHEAD] = key_of(word_at(other, later), length_at(other, later))
                    prefetch(home_slot(self, keys[later % AHEAD]))
                # A word that does not fit its slot, such as a UUID, takes two more fetches, one after the other.
                number = later - AHEAD // 2
                if 0 <= number < count and length_at(other, number) > 8:
                    prefetch(&self.starts[likely_number(self, keys[number % AHEAD])])
                number -= AHEAD // 4
                if 0 <= number < count and length_at(other, number) > 8:
                    prefetch(word_at(self, likely_number(self, keys[number % AHEAD])))
        return result

    def add_spans(self, const uint8_t[::1] text, const int64_t[:, ::1] spans):
        """Adds text[start:end] for each row of `spans`, none of them empty. Returns which were new."""
        result = np.empty(spans.shape[0], np.bool_)
        cdef uint8_t[::1] is_new = result.view(np.uint8)
        cdef int64_t i, later, known, count = spans.shape[0]
        cdef uint64_t keys[AHEAD]  # of the words whose slots are on their way; word i's is at i % AHEAD
        with nogil:
            for later in range(count + AHEAD):
                i = later - AHEAD
                if i >= 0:
                    known = self.count
                    is_new[i] = number_of(self, &text[spans[i, 0]], spans[i, 1] - spans[i, 0], keys[i % AHEAD]) == known
                if later < count:
                    prefetch(&text[spans[min(later + AHEAD, count - 1), 0]])
                    keys[later % AHEAD] = key_of(&text[spans[later, 0]], spans[later, 1] - spans[later, 0])
                    prefetch(home_slot(self, keys[later % AHEAD]))
        return result

    def find_spans(self, const uint8_t[::1] text, const int64_t[:, ::1] spans):
        """The number of text[start:end] for each row of `spans`, or -1."""
        result = np.empty(spans.shape[0], np.int64)
        cdef int64_t[::1] numbers = result
        cdef int64_t i, later, length
        cdef Slot *slot
        with nogil:
            for i in range(spans.shape[0]):
                later, length = min(i + AHEAD, spans.shape[0] - 1), spans[i, 1] - spans[i, 0]
                prefetch(home_slot(self, key_of(&text[spans[later, 0]], spans[later, 1] - spans[later, 0])))
                slot = find_slot(self, &text[spans[i, 0]], length, key_of(&text[spans[i, 0]], length))
                numbers[i] = slot.number if slot.length else -1
        return result

    def expect(self, int64_t count):
        """Makes room for `count` words, which is quicker than growing."""
        self.reserve(count)

    def take(self, numbers):
        """A new list of the words with these numbers, which must be distinct."""
        cdef const int64_t[::1] chosen = np.ascontiguousarray(numbers, np.int64)
        cdef Words taken = Words()
        cdef int64_t i
        taken.reserve(len(chosen))
        for i in range(len(chosen)):
            if not 0 <= chosen[i] < self.count:
                raise IndexError(chosen[i])
            copy_word(taken, self, chosen[i])
        return taken

    def joined(self, int64_t start=0, stop=None):
        """The bytes of words[start:stop], each followed by a line feed: one object to search or decode."""
        cdef int64_t number, end = self.count if stop is None else min(stop, self.count)
        if not 0 <= start <= end:
            raise IndexError(start)
        result = bytearray(b"\n") * (self.starts[end] - self.starts[start] + end - start)
        cdef char *out = result
        for number in range(start, end):
            memcpy(out, word_at(self, number), length_at(self, number))
            out += length_at(self, number) + 1
        return result

    def index(self, word):
        number = self.find(word)
        if number < 0:
            raise ValueError(f"{word!r} is not among the words")
        return number

    def __len__(self):
        return self.count

    def __contains__(self, word):
        return isinstance(word, str) and self.find(word) >= 0

    def __getitem__(self, key):
        if isinstance(key, slice):
            return [self[number] for number in range(self.count)[key]]
        cdef int64_t at = operator.index(key)
        if at < 0:
            at += self.count
        if not 0 <= at < self.count:
            raise IndexError(key)
        return PyUnicode_DecodeUTF8(<char *>word_at(self, at), length_at(self, at), "surrogateescape")

    def __eq__(self, other):
        return list(self) == list(other) if isinstance(other, (Words, list)) else NotImplemented

    def __reduce__(self):
        return Words, (list(self),)

    def __repr__(self):
        return f"Words({self[:10]!r} ...)" if self.count > 10 else f"Words({self[:]!r})"


Sequence.register(Words)


def line_spans(text):
    """The (start, end) of each line of `text`, in which every line ends in a line feed."""
    ends = (np.frombuffer(text, np.uint8) == 10).nonzero()[0]
    spans = np.zeros((len(ends), 2), np.int64)
    spans[1:, 0], spans[:, 1] = ends[: len(ends) - 1] + 1, ends
    return spans


def as_word(value):
    """An id that comes as a whole number stands for its digits."""
    return str(value) if isinstance(value, (int, np.integer)) else value
