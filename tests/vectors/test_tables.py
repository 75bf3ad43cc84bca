"""Vectors in CSV, JSON Lines and Parquet, as other tools save and load them."""

import gzip
import json
import uuid
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import w2v
from helpers import write

WORDS = ["cat", 'say "hi", 2', "007", "żółw"]
MATRIX = np.float32([[0.5, -1.25, 2], [0.125, 3, -4.5], [0, 1.5, 0.25], [-8, 0.75, 1]])
WIDE = pd.DataFrame(MATRIX, index=WORDS)
NAMED = WIDE.rename_axis("word").reset_index()
LISTS = pd.DataFrame({"word": WORDS, "vector": MATRIX.tolist()})
ARRAYS = pd.DataFrame({"id": range(4), "text": WORDS, "embedding": list(MATRIX)})
SPARK = LISTS.assign(vector=[{"type": 1, "values": row} for row in MATRIX.tolist()])


def spark_parquet(indices):
    vectors = [{"type": 1, "size": None, "indices": indices, "values": row} for row in MATRIX.tolist()]
    numbers = [("indices", pa.list_(pa.int32())), ("values", pa.list_(pa.float64()))]
    kind = pa.struct([("type", pa.int8()), ("size", pa.int32()), *numbers])
    pq.write_table(pa.table({"word": WORDS, "vector": pa.array(vectors, kind)}), "v")


SAVERS = {
    "index": lambda: WIDE.to_csv("v"),
    "index, tabs": lambda: WIDE.to_csv("v", sep="\t"),
    "index, spaces": lambda: WIDE.to_csv("v", sep=" "),
    "named index, spaces": lambda: NAMED.to_csv("v", sep=" ", index=False),
    "no header": lambda: WIDE.to_csv("v", header=False),
    "row numbers": lambda: NAMED.to_csv("v"),
    "row numbers, no header": lambda: NAMED.to_csv("v", sep="\t", header=False),
    "row numbers, no header, spaces": lambda: NAMED.to_csv("v", sep=" ", header=False),
    "word last": lambda: pd.DataFrame(MATRIX).assign(token=WORDS).to_csv("v"),
    "a count": lambda: NAMED.assign(count=7)[["word", "count", 0, 1, 2]].to_csv("v", index=False),
    "own names": lambda: NAMED.set_axis(["name", "x", "y", "z"], axis=1).to_csv("v"),
    "all numbered": lambda: NAMED.set_axis(["V1", "V2", "V3", "V4"], axis=1).to_csv("v"),
    "R's write.table": lambda: WIDE.add_prefix("V").to_csv("v", sep=" ", index_label=False, quoting=2),
    "Excel in Europe": lambda: NAMED.to_csv(
        "v", sep=";", decimal=",", encoding="utf-8-sig", lineterminator="\r\n", index=False
    ),
    "Google Sheets in Europe": lambda: NAMED.to_csv("v", decimal=",", index=False),
    "the same, no header": lambda: WIDE.to_csv("v", decimal=",", header=False),
    "title and empty rows": lambda: write("v", "Vectors,,,\n,,,\n" + NAMED.to_csv(index=False) + ",,,\n"),
    "all quoted": lambda: NAMED.to_csv("v", quoting=1),
    "padded": lambda: write("v", NAMED.to_csv(index=False).replace("cat,0.5,", " cat , 0.5 ,")),
    "numbered with points": lambda: NAMED.set_axis(["word", 0.0, 1.0, 2.0], axis=1).to_csv("v", index=False),
    "vector first": lambda: LISTS[["vector", "word"]].to_csv("v", index=False),
    "lists": lambda: LISTS.to_csv("v"),
    "lists, no header": lambda: LISTS.to_csv("v", sep="\t", header=False, index=False),
    "arrays": lambda: ARRAYS.to_csv("v", index=False),
    "JSON lists": lambda: ARRAYS.to_json("v", orient="records", lines=True),
    "JSON columns": lambda: NAMED.to_json("v", orient="records", lines=True),
    "JSON with spaces": lambda: write(
        "v", "\ufeff" + "\r\n\r\n".join(map(json.dumps, LISTS.to_dict("records")))
    ),
    "JSON from Spark": lambda: SPARK.to_json("v", orient="records", lines=True),
    "Parquet from Spark": lambda: spark_parquet(indices=None),
    "Parquet lists": lambda: LISTS.to_parquet("v"),
    "Parquet arrays": lambda: ARRAYS.astype({"text": "category"}).to_parquet("v"),
    "Parquet columns": lambda: WIDE.rename(columns=str).to_parquet("v"),
    "Parquet, compressed": lambda: write("v", gzip.compress(LISTS.to_parquet())),
}


@pytest.mark.parametrize("save", SAVERS.values(), ids=SAVERS)
def test_a_data_frame_is_read_however_it_is_saved(save):
    save()
    vectors = w2v.load("v")
    assert vectors.words == WORDS
    np.testing.assert_array_equal(vectors.matrix, MATRIX)
    assert w2v.load("v", limit=2).words == WORDS[:2]


@pytest.mark.parametrize("name", ["v.csv", "v.jsonl", "v.parquet"])
def test_numeric_ids_are_the_words_and_row_numbers_are_not(name):
    ids = [2**62 + 1, 17, 5, 0]
    frame = pd.DataFrame(MATRIX).add_prefix("d").assign(item_id=ids).reset_index()
    match name:
        case "v.csv":
            frame.to_csv(name)
        case "v.jsonl":
            frame.to_json(name, orient="records", lines=True)
        case _:
            frame.to_parquet(name)
    assert w2v.load(name).words == list(map(str, ids))
    np.testing.assert_array_equal(w2v.load(name).matrix, MATRIX)


def test_arrays_that_numpy_printed_on_several_lines():
    matrix = np.random.default_rng(0).integers(-999, 999, (2500, 100)) / 8
    printed = pd.DataFrame({"word": "w", "vector": [matrix[0]]}).to_csv(index=False, header=False)
    assert printed.count("\n") > 5
    rows = (
        f'w{at},"[{" ".join(map(str, row[:50]))}\n {"   ".join(map(str, row[50:]))}]"\n'
        for at, row in enumerate(matrix)
    )
    path = write("v.csv", "word,vector\n" + printed + "".join(rows))
    np.testing.assert_array_equal(w2v.load(path).matrix[1:], matrix)


def test_a_table_of_only_numbers_takes_a_word_list():
    pd.DataFrame(MATRIX).to_csv("v.csv", index=False)
    with pytest.raises(w2v.InputError, match="only numbers"):
        w2v.load("v.csv")
    np.testing.assert_array_equal(w2v.load("v.csv", word_list=write("w", "a\nb\nc\nd\n")).matrix, MATRIX)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("word,x,y\na,0.1,0.2\nb,0.3\n", "line 3: expected 3 cells, but found 2"),
        ("word,x,y\na,0.1,0.2\nb,0.3,0.4,0.5\n", "line 3: expected 3 cells, but found 4"),
        ("word,x,y\na,0.1,0.2\nb,NA,0.4\nc,1,2\n", "line 3: 'NA' is not a number"),
        ("word,x,y\na,0.1,0.2\nb,(0.3),0.4\nc,1,2\n", r"line 3: '\(0.3\)' is not a number"),
        ("a,NA,0.2\nb,0.3,0.4\nc,0.5,0.6\n", "line 1: 'NA' is not a number"),
        ("word,0,1,2\na,0.1,,0.2\nb,0.3,,0.4\n", "line 2: '' is not a number"),
        ('word,vector\na,"[1,2]"\nb,"[1,2,3]"\n', "line 3: expected 2 values, but found 3"),
        ('word,vector\na,"[1 2 3 ... 7 8 9]"\n', "line 2: '...' is not a number"),
        ('word,vector\na,"[1,2]"\nb,"[1,2', "line 3"),
        ('word,left,right\na,"[1,2]","[3,4]"\n', r"several columns of vectors \(left, right\)"),
        (
            '{"word":"a","vector":[1,2]}\n\n{"word":"b","vector":[1]}\n',
            "line 3: expected 2 values, but found 1",
        ),
        ('{"word":"a","vector":[1,2]}\n{"word":"b","vector":[1,null]}\n', "line 2: 'null' is not a number"),
        ('{"word":"a","vector":[1,2]}\n{"word":"b","vector":[]}\n', "line 2"),
        ('{"word":"a","vector":[1,2]}\n{"word":"b","vector":[1,2]', "line 2: expected JSON"),
        ('{"cat": [1, 2], "dog": [3, 4]}', "it is JSON, but"),
        ('{\n  "cat": [1, 2]\n}', "it is JSON, but"),
        ('[{"word": "a", "vector": [1, 2]}]', "it is JSON, and not JSON Lines"),
    ],
)
def test_damage_is_named(content, message):
    with pytest.raises(w2v.InputError, match=message):
        w2v.load(write("v", content))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"word": ["a", "b"], "vector": [[1.0, 2.0], [3.0]]}, "row 2: expected 2 values, but found 1"),
        ({"word": ["a", "b"], "vector": [[1.0, 2.0], None]}, "row 2: expected 2 values, but found 0"),
        ({"word": ["a", "b"], "vector": [[1.0, 2.0], [3.0, None]]}, r"row 2 \('b'\) holds NaN"),
        ({"word": ["a", "b\nc"], "vector": [[1.0], [2.0]]}, "row 2 .* line feed"),
        ({"title": ["a"], "text": ["b"]}, "not a vector file: its columns are title, text"),
    ],
)
def test_damage_in_parquet_is_named(columns, message):
    pq.write_table(pa.table(columns), "v")
    with pytest.raises(w2v.InputError, match=message):
        w2v.load("v")


@pytest.mark.parametrize("name", ["v.csv", "v.jsonl", "v.parquet"])
def test_pandas_loads_what_we_write(name):
    words = [*WORDS, "null", "back\\slash", "tab\there", " ", "a\rb"]
    matrix = np.random.default_rng(0).standard_normal((len(words) + 1, 3), np.float32)
    w2v.Vectors(["</s>", *words], matrix).save(name)
    match name:
        case "v.csv":
            frame = pd.read_csv(name, keep_default_na=False, converters={"vector": json.loads})
        case "v.jsonl":
            frame = pd.read_json(name, lines=True, dtype=False, precise_float=True)
        case _:
            frame = pd.read_parquet(name)
            assert pq.read_schema(name).field("vector").type == pa.list_(pa.float32(), 3)
    assert list(frame) == ["word", "vector"]
    assert frame["word"].tolist() == words == w2v.load(name).words
    np.testing.assert_array_equal(np.float32(frame["vector"].tolist()), matrix[1:])


@pytest.mark.parametrize("name", ["v.jsonl", "v.parquet"])
def test_a_word_that_is_not_utf8_is_refused_by_name(name):
    with pytest.raises(w2v.InputError, match=r"cannot hold the word 'cut\\+xd0'"):
        w2v.Vectors(["a", "cut\udcd0"], MATRIX[:2]).save(name)
    assert not list(Path().iterdir())


def test_what_spark_saves_and_cannot_be_read_is_named():
    spark_parquet(indices=[0, 5, 9])
    with pytest.raises(w2v.InputError, match="sparse vectors"):
        w2v.load("v")
    write("saved/part-00000.snappy.parquet", "")
    with pytest.raises(w2v.InputError, match=r"is a folder.*coalesce"):
        w2v.load("saved")


@pytest.mark.parametrize(
    ("ids", "words"),
    [
        (pa.array([7.0, 12345678901234.0]), ["7", "12345678901234"]),
        (pa.array([7, 8], pa.decimal128(20)), ["7", "8"]),
        (pa.array([uuid.UUID(int=1).bytes], pa.uuid()), [str(uuid.UUID(int=1))]),
        (pa.array([b"a\xff"]), ["a\udcff"]),
    ],
)
def test_ids_in_parquet_are_spelled_as_in_a_corpus(ids, words):
    pq.write_table(pa.table({"id": ids, "vector": MATRIX[: len(ids)].tolist()}), "v")
    assert w2v.load("v").words == words


def test_words_that_look_like_lists_come_back_from_csv():
    words = ["[1]", "3 4", "{5}", "6,7,8"]
    w2v.Vectors(words, MATRIX).save("v.csv")
    assert w2v.load("v.csv").words == words


def test_a_word_list_is_never_ignored():
    pd.DataFrame(MATRIX).to_csv("v.csv")
    with pytest.raises(w2v.InputError, match=r"words of its own.*row numbers"):
        w2v.load("v.csv", word_list=write("w", "a\nb\nc\nd\n"))


def test_json_with_the_vectors_name_in_other_places_too():
    rows = [
        {"word": "a", "old": {"vector": [9, 9]}, "vector": [1, 2]},
        {"word": '"vector": [7, 7]', "vector": [3, 4]},
    ]
    for count in (1, 2):
        vectors = w2v.load(write("v", "\n".join(map(json.dumps, rows[-count:]))))
        assert {word: vectors[word].tolist() for word in vectors} == {
            row["word"]: row["vector"] for row in rows[-count:]
        }
