"""What every model must do."""

from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import as_text, eager, purity, shell, topic_lines, write
from w2v.engine.executors import InTurn

MODELS = {  # a command line, and the same as options of the function of that name
    "train": {},
    "train --skipgram": {"skipgram": True},
    "train --subwords": {"subwords": True},
    "train --subwords --skipgram": {"subwords": True, "skipgram": True},
    "train --subwords --hs 1 --negative 0": {"subwords": True, "hs": True, "negative": 0},
    "train --preset fast": {"preset": "fast"},
    "train --preset best": {"preset": "best"},
    "glove": {},
    "lsa": {},
    "lsa --weighting log-entropy": {"weighting": "log-entropy"},
    "lsa --window 5": {"window": 5},
}
pytestmark = pytest.mark.parametrize("model", MODELS)

# Spelling says nothing of the topic, so that n-grams cannot give it away.
SPELLINGS = {
    f"{topic}_{word}": f"w{7919 * (10 * topic + word) % 1009}" for topic in range(5) for word in range(10)
}
LINES = [[SPELLINGS[word] for word in line] for line in topic_lines(lines=6000)]


def learn(model, corpus=LINES, output=None, **options):
    return getattr(w2v, model.split()[0])(corpus, output, **{"size": 8} | MODELS[model] | options)


def topic_purity(vectors):
    return purity(w2v.Vectors(list(SPELLINGS), [vectors[word] for word in SPELLINGS.values()]))


def test_it_learns(model):
    assert topic_purity(learn(model, size=5 if model.startswith("lsa") else 16)) == 1


@pytest.mark.parametrize("workers", [8, 64])
def test_many_workers_stay_finite_and_learn(model, workers, monkeypatch):
    if model.startswith("lsa"):
        monkeypatch.setattr("w2v.models.lsa.matrices.LEAST_BAND", 1)
        monkeypatch.setattr("w2v.models.lsa.matrices.thread_count", lambda threads: threads)
        options = {"size": 5}
    else:
        options = {"size": 16, "executor": eager(InTurn)}
    assert topic_purity(learn(model, threads=workers, **options)) == 1


def test_one_thread_and_seed_repeat_in_both_interfaces(model):
    write("text", as_text(LINES))
    shell(f"w2v {model} text -o command.bin --size 8 --threads 1 --seed 3")
    learn(model, "text", "call.bin", threads=1, seed=3)
    assert Path("command.bin").read_bytes() == Path("call.bin").read_bytes()
    if not model.startswith("lsa"):  # whose answer is the matrix's own
        assert not np.array_equal(learn(model, threads=1, seed=4).matrix, w2v.load("call.bin").matrix)


@pytest.mark.parametrize(
    ("text", "options", "error", "message"),
    [
        ("", {}, w2v.InputError, "holds no text"),
        ("each word once\n", {}, w2v.InputError, "lower min_count"),
        ("a\nb\n" * 9, {}, w2v.InputError, "no line has two"),
        ("caf\xe9 au lait\n".encode("latin-1") * 9, {}, w2v.InputError, "not UTF-8"),
        ("a b\n" * 9, {"size": 0}, w2v.SettingError, "size must be"),
        ("a b\n" * 9, {"lowercase": "no"}, w2v.SettingError, "True or False"),
        ("a b\n" * 9, {"threads": 0}, w2v.SettingError, "threads must be"),
    ],
)
def test_bad_input_is_refused_and_the_old_output_stays(model, text, options, error, message):
    write("old.bin", "old")
    with pytest.raises(error, match=message):
        learn(model, write("text", text), "old.bin", **options)
    assert Path("old.bin").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["old.bin", "text"]


def test_outputs_are_checked_before_the_text_is_read(model):
    with pytest.raises(w2v.OutputError, match="does not exist"):
        learn(model, write("text", ""), "missing/v.bin")
    with pytest.raises(w2v.OutputError, match="also an input"):
        learn(model, "text", "text")


def test_every_query_command_reads_its_file(model):
    a, b, c, d = list(SPELLINGS.values())[:4]
    file = "model.bin" if "subwords" in model else "v.bin"
    learn(model, LINES, "v.bin", **{"save_model": file} if "subwords" in model else {})
    write("questions", f"{a} {b} {c} {d}\n")
    results = shell(
        f"""set -e; w2v distance {file} {a} --top 1; w2v analogy {file} {a} {b} {c} --top 1
        echo {a} {b} | w2v similarity {file}; echo {a} | w2v embed {file} --label
        w2v compute-accuracy {file} --questions questions; w2v info {file}
        w2v translate {file} v.bin --identical {a} --top 1"""
    ).stdout.splitlines()
    assert all(line.startswith(a) for line in results[:4])
    assert "Questions seen / total: 1 1   100.00 % " in results
    assert results[-1].split("\t")[:2] == [a, a]
