import copy
import os
import pickle
import signal
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import BIN, shell, topic_lines, unit
from w2v.vectors.storage.table import Table

WORDS = [f"w{row}" for row in range(500)]
MATRIX = np.random.default_rng(0).standard_normal((len(WORDS), 21), np.float32)
CUTS_A_MAPPED_FILE = pytest.mark.posix("Windows lets nobody shorten a mapped file")


@pytest.fixture(params=["binary", "float32", "float16", "int8", "fasttext"])
def mapped(request, monkeypatch):
    """Loaded from the file v, which is mapped although it is small."""
    monkeypatch.setattr("w2v.vectors.formats.base.LEAST_MAPPED_BYTES", 1)
    if request.param == "fasttext":
        w2v.train([WORDS], subwords=True, buckets=50, size=21, min_count=1, epochs=1, save_model="v")
    elif request.param == "binary":
        w2v.Vectors(WORDS, MATRIX).save("v", "binary")
    else:
        w2v.Vectors(WORDS, MATRIX).save("source.bin")
        w2v.convert("source.bin", "v", to="safetensors", dtype=request.param)
    os.utime("v", (0, 0))  # or a change could fall within the same tick of the clock
    return w2v.load("v")


def table_of(vectors):
    return vectors.subwords.table if vectors.subwords else vectors.table


def test_every_way_of_reading_agrees(mapped):
    table, rows, weights = table_of(mapped), np.array([5, 0, 5, 499]), np.float32([1, 2, 3, 4])
    values = table.values()
    np.testing.assert_array_equal(table[rows].matrix(), values[rows])
    np.testing.assert_array_equal(table.row(5), values[5])
    np.testing.assert_allclose(table.norms, np.linalg.norm(values, axis=1), rtol=1e-5)
    np.testing.assert_allclose(table[rows].normalised(), unit(values[rows]), atol=1e-6)
    expected = [values[5], np.zeros(21), weights[1:] @ values[rows[1:]]]
    np.testing.assert_allclose(table.sums(rows, np.array([1, 0, 3]), weights), expected, atol=1e-5)


@pytest.mark.parametrize("size", [4, 16])  # below and above a vector register's width
def test_every_finite_float16_is_widened_exactly(size):
    halves = np.arange(1 << 16, dtype=np.uint16).view(np.float16)
    table = Table(halves.view(np.uint8), np.arange(0, 1 << 17, 2 * size), size, dtype=np.float16)
    is_finite = np.isfinite(halves)
    assert table.values().ravel()[is_finite].tobytes() == halves[is_finite].astype(np.float32).tobytes()
    np.testing.assert_array_equal(np.isfinite(table.norms), is_finite.reshape(-1, size).all(axis=1))


@pytest.mark.parametrize("change", [pytest.param("cut", marks=CUTS_A_MAPPED_FILE), "overwritten"])
def test_a_file_that_changes_while_in_use_gives_an_error(mapped, change):
    if change == "cut":
        os.truncate("v", 10)
    else:
        with Path("v").open("r+b") as file:
            file.write(bytes(Path("v").stat().st_size))
    table = table_of(mapped)
    for use in (table.values, table.normalised, lambda: table.row(499), lambda: pickle.dumps(mapped)):
        with pytest.raises(w2v.InputError, match="v was overwritten or cut short while in use"):
            use()
    with pytest.raises(w2v.InputError, match="while in use"):
        mapped.nearest("unseen" if mapped.subwords else "w1")


def test_a_file_that_is_replaced_by_renaming_keeps_its_answers(mapped):
    before = table_of(mapped).values()
    w2v.Vectors(["a"], [[1]]).save("v")
    np.testing.assert_array_equal(table_of(mapped).values(), before)


def test_a_small_file_keeps_its_answers_whatever_happens():
    w2v.Vectors(WORDS, MATRIX).save("v.bin")
    vectors = w2v.load("v.bin")
    Path("v.bin").write_bytes(b"")
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


@CUTS_A_MAPPED_FILE
def test_the_bus_errors_of_other_mappings_still_end_the_process():
    w2v.Vectors(WORDS, np.ones((500, 2500))).save("v.bin")
    script = """
import mmap, os, w2v
vectors, other = w2v.load("v.bin"), mmap.mmap(os.open("v.bin", os.O_RDWR), 0)
os.truncate("v.bin", 0)
try:
    vectors["w400"]
except w2v.InputError:
    print("refused", flush=True)
other[-1]
"""
    assert shell(f"ulimit -c 0; {BIN}/python -; exit $?", script, 128 + signal.SIGBUS).stdout == "refused\n"


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda item: pickle.loads(pickle.dumps(item))])
@CUTS_A_MAPPED_FILE
def test_a_copy_does_not_depend_on_the_file(mapped, duplicate):
    query = "unseen" if mapped.subwords else "w1"
    expected, vectors = mapped.nearest(query), duplicate(mapped)
    os.truncate("v", 0)
    assert vectors.nearest(query) == expected
    assert vectors.table.dtype == mapped.table.dtype


def test_a_pickle_holds_unused_buckets_once():
    vectors = w2v.train(topic_lines(lines=20), subwords=True, buckets=50_000, size=100, min_count=1, epochs=1)
    pickled = pickle.dumps(vectors.subwords)
    assert len(pickled) < 50_000 * 100
    np.testing.assert_array_equal(pickle.loads(pickled).table.values(), vectors.subwords.table.values())
