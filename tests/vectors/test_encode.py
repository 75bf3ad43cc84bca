import numpy as np

from w2v.vectors.formats.encode import encode_rows


def as_text(values, style="text"):
    return bytes(encode_rows(b"w\n", np.float32([values]), style)).decode().split()[1:]


def test_text_values_round_trip():
    random = np.random.default_rng(0)
    anything = random.integers(2**32, size=200_000, dtype=np.uint32).view(np.float32)
    edges = np.float32([*2.0 ** np.arange(-149, 128), *10.0 ** np.arange(-38, 39), 0, -0.0])
    values = np.float32(
        [*random.normal(size=200_000), *edges, *np.nextafter(edges, 0), *np.nextafter(edges, np.inf)]
    )
    values = np.append(values, anything[np.isfinite(anything)])
    assert np.float32(as_text(values)).tobytes() == values.tobytes()


def test_text_values_are_short():
    written = ["0.1", "-2.5", "100", "0", "0.000123", "1234567", "0.33333334", "1"]
    assert as_text(list(map(float, written))) == written


def test_six_decimals_are_printfs():
    values = np.float32(
        [*np.random.default_rng(0).normal(0, 30, 50_000), 0, -0.0, -1e-9, 2**-7, 99.99999, -3e38]
    )
    assert as_text(values, "six decimals") == [f"{value:f}" for value in values.tolist()]
