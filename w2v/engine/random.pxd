from libc.stdint cimport uint32_t, uint64_t


cdef inline uint64_t next_random(uint64_t *state) noexcept nogil:
    """SplitMix64 (Steele, Lea and Flood, 2014). Draws do not wait for each other: the state only counts."""
    state[0] += 0x9E3779B97F4A7C15ULL
    cdef uint64_t z = state[0]
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL
    return z ^ (z >> 31)


cdef inline uint32_t below(uint64_t random, uint32_t limit) noexcept nogil:
    """A number in [0, limit) from the upper half of `random`."""
    return (random >> 32) * limit >> 32


cdef inline uint32_t next_quick_random(uint64_t *state) noexcept nogil:
    """The upper half of Knuth's 64-bit linear congruential generator: one multiplication, for a draw per token."""
    state[0] = state[0] * 6364136223846793005ULL + 1442695040888963407ULL
    return state[0] >> 32
