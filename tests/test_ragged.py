import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from w2v.ragged import Ragged


def as_lists(ragged):
    return [
        ragged.items[start:][:length].tolist()
        for start, length in zip(ragged.starts, ragged.lengths, strict=True)
    ]


@given(st.lists(st.lists(st.integers(1, 9), max_size=6), min_size=1), st.integers(1, 9))
def test_it_does_what_lists_do(lists, limit):
    ids = [number for each in lists for number in (*each, 0)]
    ragged = Ragged.of_lines(np.array(ids, np.int32))
    assert as_lists(ragged) == lists
    assert ragged.as_lines().tolist() == ids
    assert as_lists(ragged.take(np.array([-1, 0, -1]))) == [lists[-1], lists[0], lists[-1]]
    assert as_lists(ragged.only(ragged.items > limit)) == [[n for n in each if n > limit] for each in lists]
    parts = list(ragged.split(limit))
    assert as_lists(Ragged.concatenate(parts)) == lists
    assert all(part.lengths[:-1].sum() < limit for part in parts)
