"""Corpora that are tables."""

import csv
import gzip
import json
import random
import subprocess
import sys
import uuid
import zipfile
from datetime import date, datetime
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import w2v
from helpers import as_text, shell, topic_lines, write
from w2v import InputError, SettingError, W2VWarning
from w2v.corpus.options import CorpusOptions
from w2v.corpus.text import Text

TEXTS = ['кот "спит", дома', 'a 5" nail;\tand\nmore', '"quoted" first', "007"]
FRAME = pd.DataFrame({"id": [7, 8, 9, 10], "text": TEXTS})
EXPECTED = [(str(number), " ".join(text.split())) for number, text in enumerate(TEXTS, 7)]
EVENTS = {"group_by": "user", "order_by": "time", "field": ["item"]}


def documents(corpus, **options):
    batches = Text(corpus, CorpusOptions(**options)).documents()
    return [(name, " ".join(line.split())) for batch in batches for name, line in zip(*batch, strict=True)]


def lines(corpus, **options):
    return [line for _, line in documents(corpus, **options)]


def json_lines(*rows):
    return write("a.jsonl", "".join(json.dumps(row) + "\n" for row in rows))


def parquet(**columns):
    pq.write_table(pa.table(columns), "a.parquet")
    return "a.parquet"


@pytest.fixture(params=[40, 1 << 20], ids=["tiny blocks", "one block"])
def block_size(request, monkeypatch):
    for module in ("delimited", "json_lines", "parquet"):
        monkeypatch.setattr(f"w2v.corpus.tables.{module}.BLOCK_BYTES", request.param)
    monkeypatch.setattr("w2v.io.inputs.Source.read.__defaults__", (request.param,))
    monkeypatch.setattr("w2v.corpus.tables.grouping.RUN_EVENTS", request.param)
    monkeypatch.setattr("w2v.corpus.tables.grouping.RANGE_EVENTS", request.param)


SAVERS = {
    "a.csv": lambda name: FRAME.to_csv(name),
    "a.CSV.bz2": lambda name: FRAME.to_csv(name, index=False, quoting=csv.QUOTE_ALL),
    "excel.csv": lambda name: FRAME.to_csv(name, sep=";", encoding="utf-8-sig", lineterminator="\r\n"),
    "sep.csv": lambda name: write(name, "sep=|\r\n" + FRAME.to_csv(sep="|").rstrip()),
    "a.tsv.gz": lambda name: FRAME.to_csv(name, sep="\t"),
    "a.csv.zip": lambda name: FRAME.to_csv(name),
    "a.jsonl": lambda name: FRAME.to_json(name, orient="records", lines=True),
    "json.txt.xz": lambda name: FRAME.to_json(name, orient="records", lines=True, force_ascii=False),
    "a.parquet": lambda name: FRAME.to_parquet(name),
    "parquet.gz": lambda name: write(name, gzip.compress(FRAME.astype({"text": "category"}).to_parquet())),
}


@pytest.mark.parametrize("name", SAVERS)
def test_a_table_with_one_text_field(name, block_size):
    SAVERS[name](name)
    assert documents(name, id_field="id") == EXPECTED
    assert documents(name) == [(str(number), text) for number, (_, text) in enumerate(EXPECTED, 1)]


def test_a_table_trains_as_its_plain_text_does():
    sentences, options = topic_lines(lines=200), {"threads": 1, "size": 8, "epochs": 1}
    table = w2v.train(json_lines(*({"tokens": line} for line in sentences)), **options)
    plain = w2v.train(write("a.txt", as_text(sentences)), **options)
    assert (list(table.words), table.matrix.tolist()) == (list(plain.words), plain.matrix.tolist())


def test_a_piped_table_on_the_command_line():
    command = "w2v phrases - -o - -q -min-count 1 --input-format csv --field b --field a"
    assert shell(command, "a,b\nx,y z\n").stdout == "y z x\n"


@given(
    st.lists(st.lists(st.text('a,;"\n\r \té', max_size=6), min_size=2, max_size=2), min_size=1, max_size=8)
)
@example([[",", ";\r"], [";\r", ";,"]])  # more of its lines have semicolons than commas
@settings(max_examples=60)
@pytest.mark.filterwarnings("ignore:.*empty cell")
def test_whatever_a_csv_writer_saves_is_read(rows):
    with Path("a.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([["x", "y"], *rows])
    assert lines("a.csv", field=["x", "y"]) == [" ".join(" ".join(row).split()) for row in rows]


def test_a_title_above_the_header_and_another_encoding():
    write("a.csv", "Export, May\n\nid\ttext\n1\tcafé noir\n \n2\tthé\n".encode("utf-16"))
    assert lines("a.csv", field=["text"], encoding="utf-16") == ["café noir", "thé"]


def test_capitals_in_the_header_and_rows_of_empty_cells(block_size):
    write("a.csv", "ID;Text\n1;a\n2;\n" + ";\n" * 50)
    with pytest.warns(W2VWarning, match="51 empty cells"):
        assert documents("a.csv", field=["text"], id_field="id") == [("1", "a"), ("2", "")]


def test_tsv_without_quoting(block_size):
    write("a.tsv", '1\t"an open quote\n2\ta closing one"\n3\t"half" quoted\n')
    assert lines("a.tsv", no_header=True) == ['"an open quote', 'a closing one"', '"half" quoted']
    with pytest.raises(InputError, match="if that row is data"):
        lines("a.tsv")


def test_the_fields_are_listed_when_the_text_is_in_doubt():
    write("a.csv", "id,label,text\n1,good,a cat\n")
    for options in ({}, {"field": ["txt"]}):
        with pytest.raises(InputError, match="its fields are 'id', 'label', 'text'"):
            lines("a.csv", **options)
    assert lines("a.csv", input_format="text") == ["id,label,text", "1,good,a cat"]


def test_nested_fields_lists_and_empty_cells():
    rows = [{"a": {"b": "x y"}, "c.d": ["new york", None, "z"]}, {"a": None, "c.d": []}, {"a": {"b": ""}}]
    pq.write_table(pa.Table.from_pylist(rows), "a.parquet")
    for name in (json_lines(*rows), "a.parquet"):
        with pytest.warns(W2VWarning, match="4 empty cells"):
            assert lines(name, field=["a.b", "c.d"]) == ["x y new_york z", "", ""]


def test_json_values_stay_as_written(block_size):
    ids = ["1", "9223372036854775807", "18446744073709551617", '"007"', "1.10", "true"]
    write("a.jsonl", "".join(f'{{"id": {id}, "text": "half \\ud83d"}}\n\n' for id in ids))
    assert documents("a.jsonl", id_field="id") == [(id.strip('"'), "half \ufffd") for id in ids]


def test_lists_of_tokens_are_known_by_content():
    assert lines(write("a", '["new york", "is"]\n[7, 8]\n')) == ["new_york is", "7 8"]
    assert lines(write("b", "[1, 2]\nsee above\n")) == ["[1, 2]", "see above"]


def test_lists_that_pandas_printed_into_a_csv_are_not_prose():
    pd.DataFrame({"tokens": [["a", "it's"], [], ["b"]]}).to_csv("a.csv")
    with pytest.raises(InputError, match="tokens holds lists that were saved as text"):
        lines("a.csv")


def test_parquet_ids_of_other_types():
    parquet(whole=[12345678901.0], key=pa.array([uuid.UUID(int=1).bytes], pa.uuid()), raw=[b"x"])
    assert lines("a.parquet", field=["*"]) == [f"12345678901 {uuid.UUID(int=1)} x"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", 'id,text\n1,"a\nb"\n' + "2,c\n" * 20 + "3,d,e\n", "line 24: expected 2 cells, but found 3"),
        ("a.csv", "id,text\n" + "2,c\n" * 20 + '3,"d\n' + "2,c\n" * 20, "line 22: a quote"),
        ("a.csv", 'id,text\n1,"a\n2,b\n3,"c"\n', "line 2: a cell starts with a quote"),
        ("a.csv", 'id,text\n1,"say \\"hi\\", ok"\n', "line 2: .* as by Spark"),
        ("a.csv", "text,text\na,b\n", "several fields called 'text'"),
        ("a.jsonl", '{"text": "a"}\n' * 2000 + '\n{"text": "b\n', "line 2002 is not valid JSON"),
        ("a.jsonl", '{"text": "a"}\n' * 2000 + "null\n", "line 2001: expected an object"),
        ("a.jsonl", '{"text": "a"}\n{"text": [{"b": 1}]}\n', "line 2: text is neither"),
        ("a.txt", '[\n {"text": "a"}\n]', "JSON, but not one object to a line"),
        ("a.txt", "text\na\n", "is not named like one"),
        ("a.parquet", "PAR1\x15 cut off", "damaged or cut off"),
    ],
    ids=lambda value: value[:20],
)
def test_a_broken_table_is_an_error_with_its_place(name, content, message, block_size):
    with pytest.raises(InputError, match=message):
        lines(write(name, content), field=["text"], threads=1)


def test_ragged_baskets():
    write("a.csv", 'whole milk, eggs\n"nuts, salted"\neggs,tea,jam\n')
    expected = ["whole_milk eggs", "nuts,_salted", "eggs tea jam"]
    assert lines("a.csv", field=["*"], no_header=True) == lines("a.csv", field=["*"]) == expected
    with pytest.warns(W2VWarning, match="skipped as a header"):
        assert lines(write("b.csv", "first,second\na,b\nc\n"), field=["*"]) == ["a b", "c"]
    write("c.csv", "u1,a,b\nu2,c\n")
    assert documents("c.csv", field=["*"], no_header=True, id_field="1") == [("u1", "a b"), ("u2", "c")]


def test_events_are_grouped_across_files_as_a_stable_sort_would(block_size):
    rng = random.Random(0)
    users = ["007", "7", "a b", "1234567890123456789", "1234567890123456788", *map(str, range(100, 130))]
    rows = [(rng.choice(users), rng.randrange(-3, 12), f"item {rng.randrange(50)}") for _ in range(300)]
    frame = pd.DataFrame(rows, columns=["user", "time", "item"])
    frame[:100].to_csv("a.csv")
    frame[100:200].to_json("b.jsonl", orient="records", lines=True)
    frame[200:].to_parquet("c.parquet")
    by_time = sorted(rows, key=lambda row: row[1])
    expected = [
        (user.replace(" ", "_"), " ".join(item.replace(" ", "_") for who, _, item in by_time if who == user))
        for user in dict.fromkeys(frame.user)
    ]
    assert documents(["a.csv", "b.jsonl", "c.parquet"], **EVENTS) == expected


@pytest.mark.parametrize(
    "times",
    [
        ["9", "10", "100"],
        ["-1", "2.5", "1e1"],
        ["1700000000000000001", "1700000000000000002", "1700000000000000003"],
        [-(2**63), 2**63 - 2, 2**63 - 1],
        ["2024-01-02", "2024-01-02 00:00:00.000000001", "2024-01-02T09:30"],
        ["2024-01-02T12:00:00+05:00", "2024-01-02 08:00:00 UTC", "2024-01-02T04:00:00-05:00"],
        ["0001-01-01", "2024/01/02 08:00", "2024-01-02T09:00Z"],
        [datetime(1500, 1, 1), datetime(2024, 1, 1), datetime(2024, 1, 2)],
        [date(1999, 1, 1), date(2024, 1, 1), date(2024, 1, 2)],
        [0.5, 2.0, 10.0],
    ],
)
def test_times_sort_as_times_or_numbers(times):
    assert lines(parquet(user=[1, 1, 1], time=times[::-1], item=["c", "b", "a"]), **EVENTS) == ["a b c"]


def test_a_date_that_could_be_read_two_ways_needs_its_format(block_size):
    write("a.csv", "user,time,item\nu,,z\nu,1/2/2024,a\nu,2/1/2024,b\n,3/1/2024,c\nv,4/1/2024,\n")
    with pytest.raises(InputError, match=r"row 2: time is '1/2/2024'.*time.format"):
        lines("a.csv", **EVENTS)
    for time_format, expected in (("%d/%m/%Y", "b a"), ("%m/%d/%Y", "a b")):
        with pytest.warns(W2VWarning, match="3 empty cells"):
            assert documents("a.csv", time_format=time_format, **EVENTS) == [("u", expected)]
    with pytest.raises(InputError, match="row 2: time is '1/2/2024', which does not fit"):
        lines("a.csv", time_format="%H:%M", **EVENTS)


def test_times_and_numbers_do_not_mix():
    write("a.csv", "user,time,item\nu,5,a\n")
    write("b.csv", "user,time,item\nu,2024-01-01,b\n")
    with pytest.raises(InputError, match="earlier rows hold numbers"):
        lines(["a.csv", "b.csv"], **EVENTS)


def test_the_ids_of_tokenised_documents():
    def ids(corpus, **options):
        text = Text(corpus, CorpusOptions(**options), keeps_lines=True)
        return list(text.document_ids(sum(block.counts[0] for block in text.tokens())))

    assert ids(write("a.txt", "a\n\nb")) == ["1", "2", "3"]
    assert ids(json_lines({"id": "x y", "text": "a\n</s> b"}, {"id": 0, "text": "c"}), id_field="id") == [
        "x_y",
        "0",
    ]
    with pytest.raises(InputError, match="document 2 repeats the id '1'"):
        ids(write("a.csv", "id,text\n1,a\n1,b\n"), id_field="id")
    with pytest.raises(InputError, match="row 2: id is empty"):
        ids(write("a.csv", "id,text\n1,a\n,b\n"), id_field="id")


def test_an_office_file_is_refused_unless_it_is_called_text():
    with zipfile.ZipFile("a.xlsx", "w") as archive:
        archive.writestr("xl/workbook.xml", "<a/>")
    with pytest.raises(InputError, match="an Excel workbook"):
        lines("a.xlsx")
    assert lines("a.xlsx", input_format="text") == ["<a/>"]


def test_without_the_extra_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setattr("w2v.extras.find_spec", lambda _: None)
    with pytest.raises(w2v.W2VError, match=r"pip install pyarrow"):
        lines(json_lines({"text": "a"}))
    with pytest.raises(w2v.W2VError, match=r"pip install icu4py"):
        Text("a.jsonl", CorpusOptions(segment=True))


@pytest.mark.parametrize(
    "options",
    [
        {"order_by": "a"},
        {"group_by": "a", "id_field": "b"},
        {"field": ["*", "a"]},
        {"field": ["a"], "input_format": "text"},
        {"language": "turkish", "lowercase": True},
        {"language": "tr"},
    ],
)
def test_settings_that_cannot_work(options):
    with pytest.raises(SettingError):
        lines(write("a.csv", "a,b\n"), **options)


def test_one_column_of_tsv_with_or_without_quoting(block_size):
    FRAME[["text"]].assign(text=["two\nlines", "a", 'b "c"', "d"]).to_csv("a.tsv", sep="\t", index=False)
    assert lines("a.tsv") == ["two lines", "a", 'b "c"', "d"]
    for rows in (['"an open quote', "b"], ['"half" quoted', "b"]):
        assert lines(write("b.tsv", "\n".join(["text", *rows]))) == rows


def test_ids_that_pandas_made_floats_in_one_file_match_those_in_another():
    pd.DataFrame({"user": [1, None], "time": [1, 2], "item": [10.0, 20.0]}).to_csv("a.csv")
    pd.DataFrame({"user": [1], "time": [3], "item": [10]}).to_csv("b.csv")
    json_lines({"user": 1.0, "time": 4.0, "item": 30.0})
    with pytest.warns(W2VWarning, match="1 empty cell"):
        assert documents(["a.csv", "b.csv", "a.jsonl"], **EVENTS) == [("1", "10 10 30")]
    assert lines(write("c.csv", "user,time,item\nu,1,1.0\nu,2,1.5\n"), **EVENTS) == ["1.0 1.5"]


@pytest.mark.parametrize("row", ["1.23457E+14;1;a", "u;1,7E+12;a", "u;1;9.78031E+12"])
def test_numbers_that_excel_has_rounded_are_refused(row):
    with pytest.raises(InputError, match="a spreadsheet has rounded"):
        lines(write("a.csv", f"user;time;item\n{row}\n"), **EVENTS)


@pytest.mark.parametrize(
    ("times", "time_format"),
    [([31122023, 15012024], "%d%m%Y"), (["1/2/24 3:04:05.25", "1/2/24 3:04:05.5"], "%d/%m/%y %H:%M:%S.%f")],
)
def test_a_time_format_holds_for_numbers_and_takes_fractions(times, time_format):
    name = parquet(user=[1, 1], time=times[::-1], item=["b", "a"])
    assert lines(name, time_format=time_format, **EVENTS) == ["a b"]


def test_a_field_that_spark_moved_into_the_names_of_folders():
    write("events/user=7/part-00000.csv", "time,item\n1,a\n")
    with pytest.raises(InputError, match="without partitioning"):
        lines("events", **EVENTS)


def test_parquet_that_cannot_give_text_says_why():
    with pytest.raises(InputError, match="text is of type map"):
        lines(parquet(text=pa.array([[("a", 1)]], pa.map_(pa.string(), pa.int8()))), field=["text"])
    pq.write_table(pa.table([["a"], ["b"]], names=["text", "text"]), "a.parquet")
    with pytest.raises(InputError, match="several fields called 'text'"):
        lines("a.parquet")


def test_a_zip_from_powershell_has_backslashes():
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name, content in {"texts\\": "", "texts\\a.txt": "a", "texts\\.git\\HEAD": "hidden"}.items():
            archive.writestr(name, content)
    assert lines("a.zip") == lines("a.zip:a.txt") == lines("a.zip:texts") == ["a"]


def test_events_are_read_without_the_slow_import_of_pandas():
    write("a.csv", "user,time,item\nu,2024-01-02,a\nu,,b\nv,2024-01-01,c\n")
    read = f"w2v.find_phrases('a.csv', **{EVENTS})"
    subprocess.run(
        [sys.executable, "-c", f"import sys, w2v; {read}; sys.exit('pandas' in sys.modules)"], check=True
    )
