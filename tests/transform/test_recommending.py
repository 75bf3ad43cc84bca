import json
import math
import os

import numpy as np
import pytest

import w2v
from helpers import shell, topic_lines, unit, write
from w2v.models.word2vec.presets import preset_options

pytestmark = pytest.mark.filterwarnings("ignore::w2v.W2VWarning")

RANDOM = np.random.default_rng(0)
ITEMS = ["</s>", *(f"i-{number}" for number in range(700))]
VECTORS = w2v.Vectors(ITEMS, RANDOM.normal(size=(len(ITEMS), 6)) * RANDOM.uniform(0.1, 9, (len(ITEMS), 1)))
HISTORIES = [
    [f"i-{number}" for number in RANDOM.integers(750, size=length)]
    for length in [0, 1, 2, 5, 30, 200, 1500] * 6
]


def offered(history, top=10, decay=0.7, among=ITEMS[1:], repeats=False):
    """The definition, one user at a time."""
    known = [item for item in history if item in ITEMS[1:]]
    unseen = [item for item in among if repeats or item not in known]
    if not known:
        return [(item, 0) for item in unseen[:top]]
    profile = sum(decay**age * unit(VECTORS[item].astype(float)) for age, item in enumerate(known[::-1]))
    return sorted(zip(unseen, unit(VECTORS[unseen]) @ unit(profile), strict=True), key=lambda pair: -pair[1])[
        :top
    ]


@pytest.mark.parametrize(
    "options", [{}, {"repeats": True}, {"decay": 0}, {"decay": 1, "top": 3}, {"among": ITEMS[5:12]}]
)
def test_it_follows_the_definition(options, monkeypatch):
    monkeypatch.setattr("w2v.transform.recommending.recommender.BATCH_ANSWERS", 130)
    answers = w2v.recommend(VECTORS, HISTORIES, **options)
    assert [answer.user for answer in answers] == [str(number + 1) for number in range(len(HISTORIES))]
    for answer, history in zip(answers, HISTORIES, strict=True):
        expected = dict(offered(history, **options))
        assert [item for item, _ in answer.items] == list(expected)
        assert dict(answer.items) == pytest.approx(expected, abs=1e-5)
        assert answer.is_popular == set(history).isdisjoint(ITEMS)


def test_ids_are_matched_exactly_and_unknown_ones_are_counted():
    vectors = w2v.Vectors(["</s>", "ab", "12", "007", "zero"], [[1, 0], [1, 1], [0, 1], [1, 2], [0, 0]])
    with pytest.warns(w2v.W2VWarning, match="4 of the 6 events .* such as 'AB'"):
        answers = w2v.recommend(
            vectors, {"u": ["AB", "ab-12", 7, "</s>"], 5: np.array([12]), "z": ["zero"]}, top=1
        )
    summary = [(user, items[0].word, is_popular) for user, items, is_popular in answers]
    assert summary == [("u", "ab", True), ("5", "007", False), ("z", "ab", True)]


@pytest.mark.parametrize(
    ("histories", "options", "message"),
    [
        ({"u": "i-1 i-2"}, {}, "list of items"),
        (os.devnull, {}, "holds no histories"),
        ([[1.0]], {}, "not a list of strings"),
        ([[]], {"decay": 1.5}, "decay must be"),
        ([[]], {"recall": 0.5}, "goes with"),
        ([[]], {"min_count": 2}, "no setting"),
    ],
)
def test_bad_input(histories, options, message):
    with pytest.raises(w2v.W2VError, match=message):
        w2v.recommend(VECTORS, histories, **options)


def test_the_scores_of_known_ranks():
    history = ["i-5", "i-600"]
    nearest = [item for item, _ in offered(history, top=11)]
    assert set(nearest).isdisjoint(ITEMS[:12])
    assert "i-6" not in dict(offered(history))
    lasts = [nearest[0], nearest[2], nearest[10], "i-6", "unknown", "i-5"]
    scores = w2v.score_recommendations(VECTORS, [[], ["i-1"], *([*history, last] for last in lasts)])
    assert scores.vectors == pytest.approx((2 / 6, (1 + 1 / 3) / 6, (1 + 1 / 2) / 6))
    assert scores.popular == pytest.approx((1 / 6, 1 / 6 / 6, 1 / math.log2(7) / 6))  # i-5 is passed over
    assert (scores.users, scores.too_short, scores.out_of_reach) == (6, 2, 2)
    assert w2v.score_recommendations(VECTORS, [["i-1", "unknown"]]).vectors == (0, 0, 0)
    with pytest.raises(w2v.InputError, match="nothing can be tested"):
        w2v.score_recommendations(VECTORS, [["i-1"]])


def test_an_index_keeps_its_recall_and_offers_nothing_seen():
    random = np.random.default_rng(1)
    centres = random.normal(size=(100, 8))
    vectors = w2v.Vectors(
        list(map(str, range(5000))), centres[np.arange(5000) % 100] + random.normal(0, 0.2, (5000, 8))
    )
    histories = [(user + 100 * random.integers(50, size=4)) % 5000 for user in range(5000)] + [range(300), []]
    exact, quick = (w2v.recommend(vectors, histories, approximate=flag) for flag in (False, True))
    found = [len(dict(a.items).keys() & dict(b.items).keys()) / 10 for a, b in zip(exact, quick, strict=True)]
    assert np.mean(found) >= 0.95
    assert quick[-2:] == exact[-2:]
    assert all(
        dict(answer.items).keys().isdisjoint(map(str, seen))
        for answer, seen in zip(quick, histories, strict=True)
    )
    sequences = [[*history, answer.items[0].word] for history, answer in zip(histories, exact, strict=True)]
    scores = w2v.score_recommendations(vectors, sequences, approximate=True)
    assert min(scores.recall, scores.vectors.hit_rate) >= 0.95


def test_the_command():
    VECTORS.save("v.bin")
    write("events.csv", "user,item,time\nann,i-2,9\nnew,other,1\nann,i-1,3\n")
    result = shell("w2v recommend v.bin events.csv --group-by user --order-by time --field item --top 1")
    [(item, score)] = offered(["i-1", "i-2"], top=1)
    first, second = (line.split("\t") for line in result.stdout.splitlines())
    assert (*first[:2], float(first[2]), first[3]) == ("ann", item, pytest.approx(score, abs=1e-5), "history")
    assert second == ["new", "i-0", "0.000000", "popular"]
    assert "1 of the 3 events" in result.stderr
    assert "1 of 2 users" in result.stderr
    write("stock", "i-7\r\n")
    record = json.loads(shell("w2v recommend v.bin --json --among stock", "\n").stdout)
    assert record == {"user": "1", "basis": "popular", "results": [{"item": "i-7", "score": 0}]}
    tested = shell("w2v recommend v.bin --test -", f"i-1 i-2 {item}\n").stdout
    assert tested == "vectors\t1.0000\t1.0000\t1.0000\npopular\t0.0000\t0.0000\t0.0000\n"
    shell("w2v recommend v.bin events.csv --test events.csv", status=2)


def test_the_preset_follows_the_data():
    def fitted(events, line_length):
        options = preset_options("items", events, {}, {}, line_length)
        return options["size"], options["window"], options["epochs"]

    assert [fitted(0, 0), fitted(1e5, 150), fitted(1e5, 4), fitted(1.6e6, 25), fitted(1e10, 25)] == [
        (32, 5, 100),
        (32, 20, 40),
        (32, 8, 100),
        (64, 20, 20),
        (128, 20, 5),
    ]


def test_the_preset_survives_items_that_are_repeated_in_runs():
    random = np.random.default_rng(0)
    runs = (np.repeat(random.zipf(1.3, 10) % 2000, random.geometric(0.1, 10)) for _ in range(150))
    vectors = w2v.train([list(map(str, line)) for line in runs], preset="items", threads=1)
    assert np.abs(vectors.matrix).max() < 10


def test_the_preset_resumes():
    options = {"preset": "items", "threads": 1, "checkpoint": "state", "hold_out": "held"}
    first = w2v.train(topic_lines(lines=100), **options)
    assert (first.matrix == w2v.train(topic_lines(lines=100), resume=True, **options).matrix).all()


def test_a_repeated_last_item_is_within_reach_only_with_repeats():
    sequences = [["i-1", "i-1"], ["i-2", "absent"], ["absent", "absent"]]
    strict, free = (w2v.score_recommendations(VECTORS, sequences, repeats=each) for each in (False, True))
    assert (strict.vectors.hit_rate, strict.out_of_reach, strict.repeated) == (0, 3, 1)
    assert (free.vectors.hit_rate, free.out_of_reach, free.repeated) == (1 / 3, 2, 0)


def test_a_table_of_events_must_be_grouped():
    write("events.csv", "event,user,item\n1,ann,i-1\n2,ann,i-2\n3,bob,i-1\n")
    for ids in ({}, {"id_field": "user"}):
        with pytest.raises(w2v.InputError, match=r"single item; .* group_by"):
            w2v.recommend(VECTORS, "events.csv", field="item", **ids)
    assert len(w2v.recommend(VECTORS, "events.csv", field="item", id_field="event")) == 3


def test_items_in_place_of_a_file_get_the_remedy():
    assert "pipe them in" in shell("w2v recommend v.bin 260 1196", status=1).stderr
