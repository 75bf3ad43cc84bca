import gzip
import pickle
import shutil
import warnings
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st

import w2v
from helpers import BIN, shell, write

WORDS = ["a", "\xa0", "a\xa0", "żółw", "7"]
MATRIX = np.float32([[1, -2.5], [0.1, 3e-9], [0, 0], [4e10, 5], [6, 7]])
MATRIX[0, 0] = np.frombuffer(b"\n \n ", np.float32)[0]
ROWS = "".join(f"{word} {x:.9g} {y:.9g}\n" for word, (x, y) in zip(WORDS, MATRIX, strict=True))
TEXT = "5 2\n" + ROWS


def binary(end=b"\n", header=b"5 2\n"):
    return header + b"".join(
        word.encode() + b" " + row.tobytes() + end for word, row in zip(WORDS, MATRIX, strict=True)
    )


@pytest.fixture(params=["plain", "compressed"])
def saved(request):
    def save(content):
        content = content.encode() if isinstance(content, str) else content
        return write("vectors", gzip.compress(content) if request.param == "compressed" else content)

    return save


FORMS = {
    "binary": binary(),
    "binary without line feeds": binary(b""),
    "text": TEXT,
    "glove": ROWS,
    "three-field header": "5 2 100\n" + ROWS,
    "trailing spaces": TEXT.replace("\n", " \n"),
    "tabs": TEXT.replace(" ", "\t"),
    "CRLF": TEXT.replace("\n", "\r\n"),
    "CR": TEXT.replace("\n", "\r"),
    "BOM": "\ufeff" + TEXT,
    "BOM, glove": "\ufeff" + ROWS,
    "blank lines": "\n" + TEXT.replace("\n", "\n\n"),
}


@pytest.mark.parametrize("content", FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_vectors(content, saved):
    vectors = w2v.load(saved(content))
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.matrix, MATRIX)
    assert w2v.load("vectors", limit=2).words == WORDS[:2]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("1 2 3\n4 5 6\n", ["1", "4"]),
        ("2 2 0\n1 0.5 0.5\n7 0.1 0.9\n", ["1", "7"]),
        ("1 0.5\n2 0.25\n", ["1", "2"]),
        ("2 1\n4 5\n6 7\n", ["4", "6"]),
        ("a 1 2\n. . . 3 4\nat x@y.z 5 6\n", ["a", ". . .", "at x@y.z"]),
        ("2 2\nnew york 1 2\nb 3 4\n", ["new york", "b"]),
        ("nan 1 2\ninf 3 4\n", ["nan", "inf"]),
        (", 0.1 0.2\n. 0.3 0.4\n", [",", "."]),
        ("; 0.1 0.2\n", [";"]),
        ("1,000 0.1 0.2\n2,000 0.3 0.4\n", ["1,000", "2,000"]),
        ('" 0.1 0.2\nthe 0.3 0.4\n"" 0.5 0.6\n', ['"', "the", '""']),
        ("word 1 2\nb 0.3 0.4\n", ["word", "b"]),
        ("a 0 1\nb 0.3 0.4\n", ["a", "b"]),
        ("cat\t0.1 0.2\nroute 66\t0.3 0.4\n", ["cat", "route 66"]),
        ("route 66\t0.1 0.2\ncat\t0.3 0.4\n", ["route 66", "cat"]),
        ("2 2\nroute 66\t0.1\t0.2\nweb 2.0\t0.3\t0.4\n", ["route 66", "web 2.0"]),
        ("cat 0.1\t0.2\ndog 0.3\t0.4\n", ["cat", "dog"]),
    ],
)
def test_words_that_look_like_something_else(content, words):
    assert w2v.load(write("vectors", content)).words == words


def test_format_settles_a_doubt():
    assert w2v.load(write("vectors", "2 1\n4 5\n6 7\n"), format="glove").words == ["2", "4", "6"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("6 2\n" + ROWS, "says 6 words, but it holds 5"),
        ("4 2\n" + ROWS, "says 4 words, but it holds 5"),
        (binary(header=b"6 2\n"), "says 6 words, but it holds 5"),
        (binary(header=b"4 2\n"), "says 4 words, but it holds 5"),
        (binary()[:-3], "cut off or damaged in row 5; the header says 5"),
        (binary(header=b"5 1\n"), "damaged|says 5"),
        ("2 2\na 1 2\nb 7\n", "line 3: expected 2 values, but found 1"),
        ("2 2\nb 7\na 1 2\n", "line 2: expected 2 values, but found 1"),
        ("a 1 2\n\nb 7 8 9\n", "line 3: expected 2 values, but found 3"),
        ("1 2\na 1,5 2\n", "line 2: '1,5' is not a number"),
        ("a\t1 2\nroute 66\t2\n", "line 2: expected 2 values, but found 1"),
        ("a 1 2\nb 1-2\n", "line 2: expected 2 values, but found 1"),
        ("a 1 2\nb nan 2\n", "row 2 .'b'. holds NaN"),
        (b"1 1\na " + np.float32("inf").tobytes(), "row 1 .'a'. holds NaN or an inf"),
        (binary(header=b"1000000000000 2\n"), "claims 1,000,000,000,000 words"),
        (binary(header=b"5 2000000000\n"), "size 2,000,000,000"),
        (pickle.dumps({"a": 1}), "a pickle"),
        ("<!DOCTYPE html>", "a web page"),
        (TEXT.encode("utf-16"), "UTF-16"),
        ("0.5\t1\n-0.25\t2\n", "only numbers"),
        ("some prose\n", "not a vector file"),
        ("", "is empty"),
        ("0 2\n", "no words"),
    ],
)
def test_damage_is_named(content, message, saved):
    with pytest.raises(w2v.InputError, match=message):
        w2v.load(saved(content))


def test_text_that_may_be_cut_off_is_read_with_a_warning(saved):
    with pytest.warns(w2v.W2VWarning, match="no final line end"):
        np.testing.assert_array_equal(w2v.load(saved(TEXT[:-1])).matrix, MATRIX)


def test_the_first_of_a_repeated_word_stays(saved):
    with pytest.warns(w2v.W2VWarning, match="in 2 rows") as caught:
        vectors = w2v.load(saved("a 1 2\na 3 4\nb 5 6\nb 7 8\n"))
    assert (len(caught), vectors.matrix.tolist()) == (1, [[1, 2], [5, 6]])


@pytest.mark.parametrize(
    "name",
    [
        "EN.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt",
        "IT.1-10.cbow1_wind5_hs0_neg10_size300_smpl1e-05.txt",
        "crime-and-punishment.vec",
        "euclidean_vectors.bin",
        "high_precision.kv.bin",
        "high_precision.kv.txt",
        "lee_fasttext.vec",
        "pang_lee_polarity_fasttext.vec",
        "poincare_vectors.bin",
        "test_glove.txt",
        "toy-model.vec",
        "w2v_keyedvectors_load_test.modeldata",
        "word2vec_pre_kv_c",
    ],
)
def test_other_tools_files_read_as_in_gensim(name):
    options = {
        "binary": name.endswith(".bin"),
        "no_header": "glove" in name,
        "unicode_errors": "surrogateescape",
    }
    expected, vectors = KeyedVectors.load_word2vec_format(datapath(name), **options), w2v.load(datapath(name))
    assert vectors.words == expected.index_to_key
    np.testing.assert_array_equal(vectors.matrix, expected.vectors)


def test_a_file_that_gensim_finds_cut_off():
    with pytest.raises(w2v.InputError, match="says 3 words, but it holds 1"):
        w2v.load(datapath("pretrained.vec"))


def test_numbers_in_every_notation():
    values = np.random.default_rng(0).normal(size=3000) * 10.0 ** np.repeat(np.arange(-40, 20, 2), 100)
    fields = [
        f"{value:{style}}" for value in values / 1e3 for style in ("", "f", ".3E", "+.18e", ".30f", ".0f")
    ]
    fields += [".5", "5.", "-.5e1", "007"]
    vectors = w2v.load(write("vectors", "".join(f"w{at} {field}\n" for at, field in enumerate(fields))))
    np.testing.assert_array_equal(vectors.matrix[:, 0], np.float32(list(map(float, fields))))


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.glove", "v.npy", "v.tsv", "v.bin.gz", "v.npy.zst"])
def test_every_format_round_trips_over_many_blocks(name):
    words = [f"w{row}" for row in range(9000)] + ["cut\udcd0", "cut\udcd1", '"', "#"]
    matrix = np.random.default_rng(0).standard_normal((len(words), 100), np.float32)
    w2v.Vectors(words, matrix).save("source.bin")
    w2v.convert("source.bin", name)
    w2v.convert(name, "back.bin")
    assert Path("back.bin").read_bytes() == Path("source.bin").read_bytes()
    np.testing.assert_array_equal(w2v.load(name).matrix, matrix)


def test_numpy_reads_our_pairs_and_we_read_its():
    words = [word.replace("\xa0", "é") for word in WORDS]
    w2v.Vectors(words, MATRIX).save("a.npy")
    w2v.Vectors(words, MATRIX).save("a.tsv")
    np.testing.assert_array_equal(np.load("a.npy"), MATRIX)
    np.testing.assert_array_equal(np.loadtxt("a.tsv", np.float32, delimiter="\t"), MATRIX)
    assert Path("a.metadata.tsv").read_text("utf-8").split("\n") == [*words, ""]

    np.save("b.npy", np.asfortranarray(MATRIX, ">f8"))
    np.testing.assert_array_equal(w2v.load("b.npy", word_list="a.words.txt").matrix, MATRIX)
    write("columns", "word\tcount\r\n" + "".join(f"{word}\t1\r\n" for word in WORDS))
    assert w2v.load("a.tsv", word_list="columns").words == WORDS
    with pytest.raises(w2v.InputError, match="5 rows, but short has 1 words"):
        w2v.load("a.npy", word_list=write("short", "a\n"), limit=1)
    Path("a.metadata.tsv").unlink()
    with pytest.raises(w2v.InputError, match=r"a\.metadata\.tsv"):
        w2v.load("a.tsv")


@pytest.mark.parametrize(
    ("word", "name"),
    [("a b", "v.bin"), ("route 66", "v.txt"), ("a\tb", "v.tsv"), ("\xa0", "v.tsv"), ("\u3000", "v.tsv")],
)
def test_a_format_refuses_a_word_that_it_cannot_hold(word, name):
    with pytest.raises(w2v.InputError, match="cannot hold the word") as caught:
        w2v.Vectors([word], [[1.0]]).save(name)
    assert repr(word) in str(caught.value)
    assert not list(Path().iterdir())


@given(
    st.sampled_from([binary(), TEXT.encode(), ROWS.encode()]),
    st.integers(0, 120),
    st.integers(0, 5),
    st.binary(max_size=5),
)
def test_any_damage_gives_finite_vectors_or_an_error(tmp_path_factory, content, at, cut, new):
    path = write(tmp_path_factory.mktemp("fuzz") / "vectors", content[:at] + new + content[at + cut :])
    try:
        with warnings.catch_warnings(action="ignore"):
            assert np.isfinite(w2v.load(path).matrix).all()
    except w2v.InputError as error:
        assert "vectors" in str(error)


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.glove", "v.csv", "v.jsonl", "v.npy", "v.tsv"])
def test_words_that_are_all_decimals(name):
    w2v.Vectors(["401.9", "250.00", "7"], MATRIX[2:]).save(name)
    assert w2v.load(name).words == ["401.9", "250.00", "7"]


def test_decimal_words_without_header_or_suffix_are_a_doubt():
    path = write("vectors", "401.9 1 2\n250.00 3 4\n")
    with pytest.raises(w2v.InputError, match=r"only numbers.*glove"):
        w2v.load(path)
    assert w2v.load(path, format="glove").words == ["401.9", "250.00"]


def saved_by_gensim(keys, size, is_binary):
    vectors = KeyedVectors(size)
    vectors.add_vectors(
        keys, np.random.default_rng(size).normal(0, 0.3, (len(keys), size)).astype(np.float32)
    )
    vectors.save_word2vec_format("gensim", binary=is_binary)
    return vectors.vectors, Path("gensim").read_bytes()


@pytest.mark.parametrize("size", [3, 10, 100])
@pytest.mark.parametrize("end", [b"", b"\n"])
def test_binary_keys_with_spaces(size, end, saved):
    forms = [
        "w{}",
        "hot{} dog",
        "new{} york",
        "vitamin{} c",
        "Toy Story {} (1995)",
        "São{} João",
        "東京{} 大学",
    ]
    keys = [forms[row % len(forms)].format(row) for row in range(1, 100 * size + 1 if size > 3 else 30)]
    matrix, content = saved_by_gensim(keys, size, is_binary=True)
    if end:
        rows = (key.encode() + b" " + row.tobytes() + end for key, row in zip(keys, matrix, strict=True))
        content = content.splitlines(keepends=True)[0] + b"".join(rows)
    vectors = w2v.load(saved(content))
    assert vectors.words == keys
    np.testing.assert_array_equal(vectors.matrix, matrix)


def test_values_that_look_like_text_are_not_taken_for_a_key(saved):
    matrix = np.random.default_rng(0).normal(size=(50, 10)).astype(np.float32)
    matrix[:, 0] = np.frombuffer(b"dog ", np.float32)[0]
    content = b"50 10\n" + b"".join(b"word%d " % row + matrix[row].tobytes() for row in range(50))
    np.testing.assert_array_equal(w2v.load(saved(content)).matrix, matrix)


@pytest.mark.parametrize("key", ["", " ", "\n", "end\n"])
@pytest.mark.parametrize("is_binary", [False, True])
def test_a_row_whose_key_is_blank_or_ends_a_line_is_skipped(key, is_binary, saved):
    matrix, content = saved_by_gensim(["cat", key, "dog"], 4, is_binary)
    with pytest.warns(w2v.W2VWarning, match="skipped.*row 2"):
        vectors = w2v.load(saved(content))
    assert vectors.words == ["cat", "dog"]
    np.testing.assert_array_equal(vectors.matrix, matrix[::2])


@pytest.mark.parametrize("metadata", ["id\tword\n0\tcat\n1\tdog\n", "n\tcount\tname\n0\t9\tcat\n1\t8\tdog\n"])
def test_projector_words_are_in_the_first_column_of_text(metadata):
    write("v.metadata.tsv", metadata)
    assert w2v.load(write("v.tsv", "0.1\t0.2\n0.3\t0.4\n")).words == ["cat", "dog"]


@pytest.mark.parametrize("kind", ["zip", "gztar"])
def test_an_archive_gives_its_one_vector_file(kind):
    for name, content in {
        "README": "a 1 2\n",
        "meta.json": '{"size": 2}',
        "vocab.txt": "a 5\n",
        "m.bin": binary(),
    }.items():
        write(f"files/{name}", content)
    assert w2v.load(shutil.make_archive("one", kind, "files")).words == WORDS

    write("files/other.txt", "x 1 2\n")
    several = shutil.make_archive("several", kind, "files")
    with pytest.raises(w2v.InputError, match=r"holds m\.bin, other\.txt; pick one"):
        w2v.load(several)
    assert w2v.load(f"{several}:other.txt").words == ["x"]


def test_an_npz_is_not_a_vector_file():
    np.savez("map.npz", matrix=MATRIX, mean=MATRIX[0])
    with pytest.raises(w2v.InputError, match="a checkpoint or a map is not a vector file"):
        w2v.load("map.npz")


@pytest.mark.parametrize("format", [None, "fasttext"])
def test_a_fasttext_model_without_a_magic_number(format):
    with pytest.raises(w2v.InputError, match=r"before May 2017.*\.vec"):
        w2v.load(datapath("lee_fasttext.bin"), format=format)


def test_a_locale_with_a_decimal_comma_changes_nothing():
    write("comma.def", 'LC_NUMERIC\ndecimal_point ","\nthousands_sep ""\ngrouping -1\nEND LC_NUMERIC\n')
    script = """
import locale, w2v
locale.setlocale(locale.LC_NUMERIC, "comma")
assert locale.localeconv()["decimal_point"] == ","
for name, format in [("v.txt", None), ("v.csv", None), ("v.jsonl", None), ("c.txt", "c-text")]:
    w2v.Vectors(["a"], [[2.0**-30, 1.5e9]]).save(name, format)
    assert w2v.load(name)["a"][1] == 1.5e9
assert locale.localeconv()["decimal_point"] == ","
"""
    shell(f"localedef -c -i comma.def ./comma; LOCPATH=$PWD {BIN}/python -", script)
    assert Path("v.txt").read_text() == "1 2\na 9.31322575e-10 1.5e+09\n"
    assert Path("c.txt").read_text() == "1 2\na 0.000000 1500000000.000000 \n"
