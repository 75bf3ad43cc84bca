import heapq

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from w2v.models.loss_tables import alias_table, huffman_paths

counts = st.lists(st.integers(1, 20) | st.integers(1, 2**40), min_size=1, max_size=50).map(
    lambda values: np.array([0, *sorted(values, reverse=True)])
)


@given(counts)
def test_the_alias_table_gives_each_word_its_share(counts):
    thresholds, aliases = alias_table(counts.astype(float)).T
    own = thresholds / 2**32
    shares = (own + np.bincount(aliases, 1 - own, len(counts))) / len(counts)
    np.testing.assert_allclose(shares, counts / counts.sum(), atol=1e-8)
    assert shares[0] == 0


@given(counts)
def test_the_huffman_code_is_optimal_and_free_of_prefixes(counts):
    heap, cost = sorted(counts[1:].tolist()), 0
    while len(heap) > 1:
        cost += (joined := heapq.heappop(heap) + heapq.heappop(heap))
        heapq.heappush(heap, joined)
    starts, steps = huffman_paths(counts)
    assert np.diff(starts) @ counts == cost

    paths = [tuple(path) for path in np.split(steps, starts[2:-1])]
    routes = {path[:at]: step >> 1 for path in paths for at, step in enumerate(path)}
    assert sorted(routes.values()) == list(range(len(counts) - 2))  # one route to each node
    assert len(set(paths) - set(routes)) == len(paths)
