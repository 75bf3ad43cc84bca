"""Training language models, and the two commands."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import as_text, purity, shell, topic_lines, write
from w2v.corpus.ids import IdFile
from w2v.events import EpochEnded, Training
from w2v.models.lm.settings import LmSettings
from w2v.models.lm.worker import StreamSchedule

TOPICS = topic_lines(lines=400)
# The last word follows from the first, four words earlier.
BRACKETS = [
    [f"open{kind}", "x", "y", "z", f"close{kind}"] for kind in np.random.default_rng(0).integers(2, size=400)
]
QUICK = {"size": 12, "epochs": 3, "alpha": 0.01, "dropout": 0, "threads": 1}


def learn(corpus, output=None, **options):
    """The vectors, and the report of each epoch."""
    events = []
    vectors = w2v.lm(corpus, output, **QUICK | {"progress": events.append} | options)
    return vectors, [event for event in events if isinstance(event, EpochEnded)]


def learned(corpus, **options):
    learn(corpus, save_model="model.npz", **options)
    return w2v.load_language_model("model.npz")


@pytest.mark.parametrize("model", ["feedforward", "recurrent"])
@pytest.mark.parametrize("loss", ["softmax", "hierarchical", "nce", "negative", "hinge"])
def test_it_learns_vectors_and_probabilities(model, loss):
    vectors, _ = learn(TOPICS, model=model, loss=loss, save_model="model.npz")
    assert purity(vectors) > 0.95
    if loss == "hinge":
        with pytest.raises(w2v.InputError, match="no probabilities"):
            w2v.load_language_model("model.npz")
    else:  # counting words gives 47, and knowing the topic and not the length about 15
        assert 9 < w2v.load_language_model("model.npz").score(topic_lines(lines=600)[400:]).perplexity < 21


@pytest.mark.parametrize(
    ("options", "knows"),
    [
        ({}, True),
        ({"model": "feedforward", "window": 3}, False),
        ({"model": "feedforward", "window": 4}, True),
    ],
)
def test_only_the_recurrent_network_sees_past_a_window(options, knows):
    model = learned(BRACKETS * 3, size=32, alpha=0.003, loss="softmax", **options)
    right = [dict(model.next_words(f"open{kind} x y z"))[f"close{kind}"] for kind in range(2)]
    assert min(right) > 0.9 if knows else sum(right) == pytest.approx(1, abs=0.05)


def test_workers_share_one_model(monkeypatch):
    monkeypatch.setattr("w2v.models.lm.worker.SharedLayers.fewest_merges", 2)
    assert learned(TOPICS, threads=4).score(TOPICS).perplexity < 21


def test_an_epoch_predicts_every_id_from_those_before_it():
    with write("ids", np.arange(9001, dtype=np.int32).tobytes()).open("rb") as file:
        schedule = StreamSchedule(9001, LmSettings())
        words = np.hstack(
            [schedule.read(IdFile(file, 9001), chunk, 777) for chunk in range(schedule.chunk_count)]
        )
    assert (words[1:] == (words[:-1] + 1) % 9001).all()
    assert len(np.unique(words[1:])) == 9001


def test_rare_words_become_unknown_and_new_text_is_read_alike():
    lines = [["A", f"rare{number}", "b"] for number in range(300)] + [["<unk>"]] * 2
    vectors, _ = learn(lines, lowercase=True, save_model="model.npz", save_vocab="words")
    assert Path("words").read_text() == "</s> 302\n<unk> 302\na 300\nb 300\n"
    assert list(vectors.words) == ["</s>", "<unk>", "a", "b"]
    model = w2v.load_language_model("model.npz")
    assert model.next_words("A", 1)[0].word == "<unk>"
    scores = model.score(["a <unk> b", "A never B </s>", ["a", "x", "b"], ""])
    assert scores.log_probabilities[:3] == pytest.approx([scores.log_probabilities[0]] * 3, abs=1e-5)
    assert (scores.tokens.tolist(), scores.unknown.tolist()) == ([4, 4, 4, 1], [1, 1, 1, 0])
    assert scores.perplexity == pytest.approx(math.exp(-scores.log_probabilities[0] / 4), rel=1e-4)


def test_an_unknown_word_has_a_probability_and_no_vector_if_training_had_none():
    vectors, _ = learn(BRACKETS, epochs=1, save_model="model.npz")
    assert "<unk>" not in vectors.words
    assert -100 < w2v.load_language_model("model.npz").score("never").log_probabilities[0] < -5


def test_validation_lowers_the_rate_stops_early_and_keeps_the_best_epoch():
    mismatched = write("valid", "open0 z y x close1\n")
    _, epochs = learn(BRACKETS, epochs=100, valid=mismatched, save_model="model.npz", checkpoint="state")
    perplexities = [epoch.perplexity for epoch in epochs]
    assert np.argmin(perplexities) == len(epochs) - 4
    assert epochs[-1].alpha < QUICK["alpha"] / 4
    best = w2v.load_language_model("model.npz").score(mismatched.read_text().strip()).perplexity
    assert best == pytest.approx(min(perplexities))
    learn(BRACKETS, epochs=1, checkpoint="state")  # an unfinished run's would be refused


def test_a_resumed_run_gives_the_same_bytes():
    def interrupt(event):
        if isinstance(event, Training) and event.epoch == 3:
            raise KeyboardInterrupt

    options = {"valid": write("valid", as_text(TOPICS[:9])), "dropout": 0.1}
    learn(TOPICS, save_model="whole.npz", **options)
    with pytest.raises(KeyboardInterrupt):
        learn(TOPICS, checkpoint="state", progress=interrupt, **options)
    with pytest.raises(w2v.InputError, match="valid has changed"):
        learn(TOPICS, checkpoint="state", resume=True, dropout=0.1)
    _, epochs = learn(TOPICS, save_model="resumed.npz", checkpoint="state", resume=True, **options)
    assert len(epochs) < 3
    whole, resumed = (np.load(name) for name in ("whole.npz", "resumed.npz"))
    assert all(whole[name].tobytes() == resumed[name].tobytes() for name in whole)


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        ("", {}, w2v.InputError, "holds no text"),
        ("each word once\n", {}, w2v.InputError, "lower min_count"),
        ("a b\n" * 9, {"valid": "blank"}, w2v.InputError, "no text to validate"),
        ("a b\n" * 9, {"valid": "text", "loss": "hinge"}, w2v.SettingError, "no perplexity"),
        ("a b\n" * 9, {"window": 2}, w2v.SettingError, "window needs"),
        ("a b\n" * 9, {"loss": "softmax", "negative": 2}, w2v.SettingError, "draws no noise"),
        ("a b\n" * 9, {"save_model": "text"}, w2v.OutputError, "also an input"),
        (as_text(TOPICS), {"alpha": 50}, w2v.DivergedError, "lower alpha"),
    ],
    ids=range(8),
)
def test_bad_input_is_refused_and_nothing_is_written(text, options, error, message):
    write("blank", "\n")
    with pytest.raises(error, match=message):
        learn(write("text", text), "vectors.bin", **options)
    assert sorted(path.name for path in Path().iterdir()) == ["blank", "text"]


@pytest.mark.parametrize(
    ("name", "change"),
    [("bias", lambda part: part * np.nan), ("embeddings", lambda part: part[1:]), ("lines", np.negative)],
)
def test_a_damaged_model_is_refused(name, change):
    learned(BRACKETS[:50], epochs=1)
    parts = dict(np.load("model.npz"))
    np.savez("damaged.npz", **parts | {name: change(parts[name])})
    with pytest.raises(w2v.InputError, match="damaged"):
        w2v.load_language_model("damaged.npz")


def test_the_commands_agree_with_python():
    write("text", as_text(BRACKETS))
    write("rows.csv", "name,text\nfirst,open0 x y z close0\n")
    options = "--size 12 --iter 3 --alpha 0.01 --dropout 0 --threads 1"
    assert "perplexity 1." in shell(f"w2v lm text -o a.bin --save-model a.npz --valid text {options}").stderr
    model = learned("text", output="b.bin", valid="text")
    assert Path("a.bin").read_bytes() == Path("b.bin").read_bytes()

    lines = ["open0 x y z close0", "", "open1 what"]
    scores, result = model.score(lines), shell("w2v score a.npz", "\r\n".join(lines))
    rows = np.loadtxt(result.stdout.splitlines())
    np.testing.assert_allclose(rows.T, [scores.log_probabilities, [6, 1, 3]], atol=1e-3)
    assert "over 9 tokens in 2 lines; 14.29% of the words are unknown" in result.stderr

    row = json.loads(shell("w2v score a.npz rows.csv --field text --id-field name --json").stdout)
    assert row == {"id": "first", "log_probability": pytest.approx(rows[0, 0]), "tokens": 6, "unknown": 0}
    assert shell("w2v score a.npz --next 'open0 x' --top 1").stdout.startswith("open0 x\ty\t0.9")
    assert "is not a language model" in shell("w2v score a.bin text", status=1).stderr
