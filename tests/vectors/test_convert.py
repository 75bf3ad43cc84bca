import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from safetensors.numpy import load_file, save_file

import w2v
from helpers import shell, unit, write
from w2v.vectors.formats import registry
from w2v.vectors.formats.base import Batch
from w2v.vectors.formats.writing import check_words, write_batches
from w2v.vectors.storage.table import Table
from w2v.words import Words

WORDS = [f"w{row}" for row in range(3001)]
MATRIX = np.random.default_rng(0).standard_normal((len(WORDS), 99), np.float32)
MATRIX *= np.geomspace(0.01, 100, len(WORDS), dtype=np.float32)[:, None]


@pytest.fixture
def source():
    w2v.Vectors(["</s>", *WORDS], np.vstack([np.zeros(99), MATRIX])).save("source.bin")
    return "source.bin"


@pytest.mark.parametrize("name", ["v.csv", "v.jsonl.gz", "v.parquet", "v.safetensors", "v.safetensors.gz"])
def test_formats_for_other_systems_round_trip_without_the_end_of_line(source, name):
    w2v.convert(source, name)
    vectors = w2v.load(Path(name).rename("any name"))
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.matrix, MATRIX)


@pytest.mark.parametrize("format", ["parquet", "safetensors"])
def test_they_go_through_a_pipe(source, format):
    result = shell(f"w2v convert {source} - --to {format} --dtype int8 --size 7 | w2v info - --json")
    facts = json.loads(result.stdout)
    assert (facts["format"], facts["words"], facts["size"]) == (format, len(WORDS), 7)


@pytest.mark.parametrize("suffix", [".json", ".pt", ".npz", ".faiss", ".H5", ".pkl", ".json.gz", ".tar.gz"])
def test_a_suffix_that_promises_another_format_is_refused_before_any_work(suffix):
    with pytest.raises(w2v.SettingError, match="does not write vectors as"):
        w2v.convert("missing.bin", f"v{suffix}")
    with pytest.raises(w2v.SettingError, match="does not write vectors as"):
        w2v.train(iter(pytest.fail, None), f"v{suffix}")


def test_the_c_name_writes_its_own_format_under_any_name():
    write("text", "a b c\n" * 9)
    shell("word2vec -train text -output v.json -size 2")
    shell("word2vec -train text -output v.parquet -size 2 -binary 1")
    assert [w2v.describe(name).format for name in ("v.json", "v.parquet")] == ["text", "binary"]


def test_a_missing_extra_is_named_before_any_work(monkeypatch):
    monkeypatch.setattr("w2v.extras.find_spec", lambda module: None)
    with pytest.raises(w2v.W2VError, match=r"pip install pyarrow.*tables"):
        w2v.convert("missing.bin", "v.parquet")


def test_each_format_has_what_the_table_promises():
    for format in registry.FORMATS.values():
        assert hasattr(format.module, "read") == format.reads
        assert hasattr(format.module, "write") == hasattr(format.module, "unfit_word") == format.writes


def test_words_can_be_checked_before_there_are_vectors():
    check_words("v.txt", None, Words(["\xa0"]))
    with pytest.raises(w2v.InputError, match="cannot hold the word"):
        check_words("v.tsv", None, Words(["\xa0"]))


@pytest.mark.parametrize("suffix", [".txt", *registry.BY_SUFFIX])
def test_batches_are_written_as_they_come(suffix):
    batches = (Batch(b"a%d\nb%d\n" % (at, at), Table.of(MATRIX[at : at + 2])) for at in (0, 2))
    write_batches(f"v{suffix}", batches, 99)
    assert w2v.load(f"v{suffix}").words == ["a0", "b0", "a2", "b2"]
    np.testing.assert_array_equal(w2v.load(f"v{suffix}").matrix, MATRIX[:4])


@pytest.mark.parametrize("name", ["v.safetensors", "v.parquet", "v.npy"])
def test_float16_is_numpys(source, name):
    w2v.convert(source, name, dtype="float16")
    np.testing.assert_array_equal(w2v.load(name).matrix[-len(WORDS) :], MATRIX.astype(np.float16))
    assert Path(name).stat().st_size < 0.55 * MATRIX.nbytes


@pytest.mark.parametrize("name", ["v.safetensors", "v.parquet"])
def test_int8_keeps_lengths_and_neighbours(source, name):
    w2v.convert(source, name, dtype="int8")
    vectors = w2v.load(name)
    assert (abs(vectors.matrix - MATRIX) <= abs(MATRIX).max(axis=1, keepdims=True) / 253).all()
    assert Path(name).stat().st_size < 0.3 * MATRIX.nbytes
    expected = np.argsort(-unit(MATRIX[:300]) @ unit(MATRIX).T)[:, 1:11]
    found = [[int(word[1:]) for word, _ in line] for line in vectors.nearest(WORDS[:300])]
    assert np.mean(list(map(np.isin, found, expected))) > 0.97


def test_a_type_is_refused_where_it_does_not_fit(source):
    with pytest.raises(w2v.SettingError, match="parquet, safetensors, model2vec; not binary"):
        w2v.convert(source, "v.bin", dtype="int8")
    with pytest.raises(w2v.InputError, match="'big' is too large for float16"):
        w2v.convert(
            write("big.txt", "a 60000 60000\nbig 1 70000\n"), "model", to="model2vec", dtype="float16"
        )
    assert not Path("model").exists()


@pytest.mark.parametrize("dtype", registry.DTYPES)
def test_safetensors_and_pandas_load_each_type(source, dtype):
    w2v.convert(source, "v.safetensors", dtype=dtype)
    w2v.convert(source, "v.parquet", dtype=dtype)
    tensors, frame = load_file("v.safetensors"), pd.read_parquet("v.parquet")
    assert tensors["words"].tobytes().decode().split("\n") == WORDS
    assert tensors["embeddings"].dtype == frame["vector"][0].dtype == dtype
    np.testing.assert_array_equal(np.stack(frame["vector"]), tensors["embeddings"])
    np.testing.assert_array_equal(frame.get("scale", 1), tensors.get("weights", 1))
    values = tensors["embeddings"] * np.reshape(tensors.get("weights", 1), (-1, 1))
    np.testing.assert_allclose(w2v.load("v.safetensors").matrix, values, rtol=1e-6)


def test_another_tools_safetensors_takes_a_word_list():
    save_file({"embedding.weight": MATRIX[:2]}, "v.safetensors")
    write("v.words.txt", "a\nb\n")
    np.testing.assert_array_equal(w2v.load("v.safetensors")["b"], MATRIX[1])
    save_file({"first": MATRIX, "second": MATRIX}, "v.safetensors")
    with pytest.raises(w2v.InputError, match="no tensor 'embeddings', but first, second"):
        w2v.load("v.safetensors")
    save_file({"embeddings": np.float16([[1, 2], [np.inf, 0]])}, "v.safetensors")
    with pytest.raises(w2v.InputError, match=r"row 2 \('b'\) holds NaN or an infinite"):
        w2v.load("v.safetensors")


def test_size_projects_on_the_principal_components():
    random = np.random.default_rng(0)
    matrix = (random.normal(size=(5000, 6)) * [9, 6, 3, 1, 1, 1]) @ np.linalg.qr(random.normal(size=(6, 6)))[
        0
    ] + 5
    w2v.Vectors(["none", *map(str, range(5000))], np.vstack([np.zeros(6), matrix])).save("v.txt")
    w2v.convert("v.txt", "short.bin", size=3)
    left, singular, _ = np.linalg.svd(matrix - matrix.mean(axis=0), full_matrices=False)
    short = w2v.load("short.bin").matrix
    np.testing.assert_allclose(abs(short[1:]), abs(left * singular)[:, :3], atol=1e-3)
    assert not short[0].any()

    w2v.convert("v.txt", "short.bin", size=3, normalize=True)
    np.testing.assert_allclose(w2v.load("short.bin").matrix[1:], unit(short[1:]), atol=1e-6)
    with pytest.raises(w2v.SettingError, match="from 1 to 6"):
        w2v.convert("v.txt", "short.bin", size=7)


def test_words_restricts_exactly_in_a_vocabulary_of_mixed_case():
    write("v.txt", "aB3x 1 2\nother 3 4\nhard_drive 5 6\n")
    with pytest.warns(w2v.W2VWarning, match="Ab3X"):
        w2v.convert("v.txt", "kept.glove", words=["hard drive", "Ab3X", "other"])
    assert Path("kept.glove").read_text() == "other 3 4\nhard_drive 5 6\n"


def test_a_chosen_word_keeps_its_own_vector_under_any_spelling():
    w2v.Vectors(["ışık", "new_york", "cat", "7"], MATRIX[:4]).save("v.bin")
    with pytest.warns(w2v.W2VWarning, match="across letter case"):
        w2v.convert("v.bin", "chosen.bin", words=["IŞIK", "New York", 7])
    chosen = w2v.load("chosen.bin")
    assert chosen.words == ["ışık", "new_york", "7"]
    np.testing.assert_array_equal(chosen.matrix, MATRIX[[0, 1, 3]])


def test_a_path_is_not_taken_for_words_nor_vectors_for_a_path(source):
    vectors = w2v.load(source)
    for path in ("words.txt", Path("words.txt")):
        with pytest.raises(w2v.SettingError, match="words must be a list of words"):
            w2v.convert(source, "v.bin", words=path)
        with pytest.raises(w2v.SettingError, match="among must be a list of words"):
            vectors.nearest("w1", among=path)
    with pytest.raises(w2v.SettingError, match="expected the path"):
        w2v.convert(vectors, "v.bin")


def test_a_matrix_stored_by_columns_is_not_misread_when_cut_off():
    np.save("v.npy", np.asfortranarray(MATRIX))
    write("v.words.txt", "\n".join(WORDS))
    np.testing.assert_array_equal(w2v.load("v.npy").matrix, MATRIX)
    write("v.npy", Path("v.npy").read_bytes()[:-4000])
    with pytest.raises(w2v.InputError, match="cut off"):
        w2v.load("v.npy", limit=5)


@pytest.mark.filterwarnings("ignore:.*repeats words")
@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.npy"])
@pytest.mark.parametrize("words", ["abcdefghijk", "abcdefghija", "abcdefghia"])
def test_a_counted_source_needs_no_temporary_file(name, words, monkeypatch):
    monkeypatch.setattr("w2v.vectors.formats.base.scratch_file", pytest.fail)
    write("source", f"{len(words)} 2\n" + "".join(f"{word} {row}.5 1\n" for row, word in enumerate(words)))
    w2v.convert("source", name)
    expected = [[row + 0.5, 1] for row in range(len(set(words)))]
    assert w2v.load(name).matrix.tolist() == expected


@pytest.mark.filterwarnings("ignore:.*repeats words")
@pytest.mark.parametrize("name", ["v.bin", "v.txt"])
@pytest.mark.parametrize(("claimed", "words"), [(10, "abcdefghia"), (5, "abcdefghijkl")])
def test_the_header_is_exact_when_the_count_loses_or_gains_a_digit(name, claimed, words, monkeypatch):
    monkeypatch.setattr("w2v.vectors.formats.base.BLOCK_BYTES", 16)
    write("source", f"{claimed} 2\n" + "".join(f"{word} {row}.5 1\n" for row, word in enumerate(words)))
    w2v.convert("source", name, limit=len(words))
    w2v.load("source", limit=len(words)).save(f"counted-{name}")
    assert Path(name).read_bytes().startswith(b"%d 2\na " % len(set(words)))
    assert Path(name).read_bytes() == Path(f"counted-{name}").read_bytes()
