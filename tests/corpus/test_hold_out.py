from pathlib import Path

import pytest

import w2v
from helpers import as_text, topic_lines, write

QUICK = {"size": 4, "epochs": 1, "threads": 1, "sample": 0}


@pytest.mark.parametrize("block", [3, 1 << 18])
def test_it_is_like_training_on_the_shortened_lines(block, monkeypatch):
    monkeypatch.setattr("w2v.corpus.hold_out.BLOCK_IDS", block)
    # The first line settles the order of words with equal counts.
    first = [f"{topic}_{word}" for topic in range(5) for word in range(10)]
    lines = [[*first, "0_0"], *topic_lines(lines=200), [], ["alone"], ["rare", "é"], *[["0_1", "last"]] * 9]
    options = QUICK | {"keep_words": ["last"]}
    with pytest.warns(w2v.W2VWarning):
        held = w2v.train(lines, hold_out="held.txt", **options)
    with pytest.warns(w2v.W2VWarning):
        shortened = w2v.train([line[:-1] for line in lines], **options)
    assert Path("held.txt").read_text("utf-8") == as_text(lines)
    assert held.words == shortened.words
    assert (held.counts == shortened.counts).all()
    assert (held.matrix == shortened.matrix).all()


def test_the_latest_event_of_a_group_is_the_one():
    rows = [f"{user},{item},{time}\n" for time, item in [(3, "c"), (1, "a"), (2, "b")] for user in range(9)]
    write("events.csv", "user,item,time\n" + "".join(rows))
    vectors = w2v.train(
        "events.csv", hold_out="held", group_by="user", order_by="time", field="item", **QUICK
    )
    assert set(vectors) == {"</s>", "a", "b"}
    assert Path("held").read_text() == "a b c\n" * 9


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("a b c\n", "held.csv.gz", "not a table"),
        ("a b c\n", "text", "also an input"),
        ("a\nb\n", "held", "no sequence has two items"),
        ("a b\n", "held", "no line has two"),
    ],
)
def test_a_failed_run_writes_nothing(text, name, message):
    with pytest.raises(w2v.W2VError, match=message):
        w2v.train(write("text", text * 9), hold_out=name)
    assert [path.name for path in Path().iterdir()] == ["text"]
