import json
import pickle
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import BIN, MODES, SAMPLE, as_text, purity, shell, topic_lines, write
from w2v.engine.checkpoint import Checkpoint
from w2v.events import EpochEnded

LINES = topic_lines()
TRAIN = f"train {SAMPLE} -size 16 -iter 3 -threads 3 --hs --deterministic"


class Stop(Exception):
    pass


def stop_in_epoch(number):
    def progress(event):
        if isinstance(event, EpochEnded) and event.epoch == number:
            raise Stop

    return progress


@pytest.fixture
def unfinished():
    with pytest.raises(Stop):
        w2v.train(LINES, size=8, checkpoint="state", progress=stop_in_epoch(3))
    assert Checkpoint("state").position.epoch == 3


@pytest.fixture(scope="module")
def unbroken():
    return shell(f"w2v {TRAIN} -o - | cksum").stdout


@pytest.mark.posix("on Windows one process cannot send these signals to another")
@pytest.mark.parametrize("name", ["SIGKILL", "SIGTERM", "SIGINT"])
def test_a_run_that_is_stopped_again_and_again_gives_the_same_bytes(name, unbroken):
    number = signal.Signals[name]
    every = "0.01s" if number == signal.SIGKILL else "1h"
    command = f"{TRAIN} -o v --checkpoint state --checkpoint-every {every} --resume --log log"
    stops = []
    for delay in (0.02, 0.05, 0.11, 0.2, 0.4, 0.8, 1.6):
        if delay > 0.11 and any(position.chunk for position in stops):
            break  # the longer ones are for a slow machine
        Path("log").unlink(missing_ok=True)
        with subprocess.Popen(
            [BIN / "w2v", *command.split(), "-q"],
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        ) as process:
            while process.poll() is None and not (
                Path("log").exists() and (every == "1h" or Path("state").exists())
            ):
                time.sleep(0.005)
            time.sleep(delay)
            process.send_signal(number)
        if Path("state").exists():
            stops.append(Checkpoint("state").position)
    assert any(position.chunk for position in stops)
    assert shell(f"w2v {command}; cksum < v").stdout == unbroken
    assert [json.loads(line)["epoch"] for line in Path("log").read_text().splitlines()] == [1, 2, 3]
    assert sorted(path.name for path in Path().iterdir()) == ["log", "state", "v"]


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_one_thread_resumes_exactly(mode):
    options = {"size": 8, "threads": 1, **mode}
    with pytest.warns(w2v.W2VWarning, match="starting afresh"), pytest.raises(Stop):
        w2v.train(LINES, checkpoint="state", resume=True, progress=stop_in_epoch(3), **options)
    expected = w2v.train(LINES, **options).matrix
    for _ in range(2):  # the second time, nothing is left to do
        np.testing.assert_array_equal(
            w2v.train(LINES, checkpoint="state", resume=True, **options).matrix, expected
        )


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (LINES, {"window": 3}, "made with window set to 5, not 3"),
        (LINES, {"deterministic": True}, "deterministic set to False"),
        (LINES[::-1], {}, "corpus or its vocabulary has changed"),
        (LINES, {"resume": False}, "add resume=True"),
    ],
)
def test_a_change_is_named_and_the_checkpoint_survives(lines, options, message, unfinished):
    before = Path("state").read_bytes()
    with pytest.raises(w2v.W2VError, match=message):
        w2v.train(lines, size=8, checkpoint="state", **{"resume": True} | options)
    assert Path("state").read_bytes() == before


def test_damage_is_an_error(unfinished):
    whole = Path("state").read_bytes()
    at = whole.index(b"inputs.npy") + 500
    for content in (whole[:-9], whole[:at] + bytes([whole[at] ^ 1]) + whole[at + 1 :], pickle.dumps({}), b""):
        with pytest.raises(w2v.InputError, match=r"damaged|not a checkpoint"):
            w2v.train(LINES, size=8, checkpoint=write("state", content), resume=True)


@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
def test_continuing_learns_new_words_and_keeps_the_old(mode):
    first = w2v.train(LINES, size=20, sample=0, checkpoint="state", **mode)
    more = [line for line in topic_lines(topics=7, words=12) if line[0][0] != "0"]
    grown = w2v.train(more, continue_from="state", save_vocab="vocab")
    assert (len(first), len(grown), grown.size, purity(grown)) == (51, 83, 20, 1)
    np.testing.assert_array_equal(grown["0_1"], first["0_1"])
    assert f"1_1 {as_text(LINES + more).split().count('1_1')}\n" in Path("vocab").read_text()


@pytest.mark.parametrize("options", [{"threads": 1}, {"threads": 2}, {"threads": 2, "deterministic": True}])
@pytest.mark.parametrize("skipgram", [False, True])
def test_frozen_rows_keep_every_bit_and_guide_the_rest(skipgram, options):
    trained = w2v.train(LINES, size=20, sample=0, seed=7, skipgram=skipgram)
    words = [word for word in trained if word[-1] in "01234"]
    matrix = np.array([trained[word] for word in words])
    matrix[:, 0] = -0.0
    w2v.Vectors(words, matrix).save("start.txt")
    options = options | {"init_vectors": "start.txt", "sample": 0, "skipgram": skipgram, "window": 12}
    frozen, free = w2v.train(LINES, freeze=True, **options), w2v.train(LINES, **options)
    assert np.array([frozen[word] for word in words]).tobytes() == matrix.tobytes()
    assert all(frozen.nearest(f"{topic}_9", 1, among=words)[0].word[0] == str(topic) for topic in range(5))
    assert 0 < np.abs(free[words[0]] - matrix[0]).max() < 1


def test_the_commands_outputs():
    write("corpus", as_text(LINES))
    write("questions", ": s\n0_1 0_2 1_1 1_2\n")
    outputs = "-o v.bin --save-context c.txt --log log --checkpoint state"
    shell(f"w2v train corpus {outputs} -size 9 -iter 5 -cbow 0 --eval questions")
    vectors, context = w2v.load("v.bin"), w2v.load("c.txt")
    assert vectors["0_1"] @ context["0_2"] > vectors["0_1"] @ context["1_2"] + 1
    records = [json.loads(line) for line in Path("log").read_text().splitlines()]
    assert [list(record) for record in records] == [
        ["epoch", "alpha", "loss", "words_per_second", "accuracy"]
    ] * 5
    shell("w2v train corpus --continue-from state --checkpoint next")
    assert (Checkpoint("next").settings["size"], Checkpoint("next").settings["skipgram"]) == (9, True)
    assert "size 9, not 100" in shell("w2v train corpus -o w --init-vectors v.bin -size 100", status=2).stderr
    assert "--checkpoint" in shell("w2v train corpus -o w --resume", status=2).stderr


def test_other_starting_vectors_are_a_change():
    for value in (1, 2):
        w2v.Vectors(["0_1"], [[value, 0]]).save(f"{value}.bin")
    w2v.train(LINES, init_vectors="1.bin", checkpoint="state")
    with pytest.raises(w2v.InputError, match="init_vectors"):
        w2v.train(LINES, init_vectors="2.bin", checkpoint="state", resume=True)


def test_text_that_surprises_a_model_is_not_divergence():
    w2v.train(LINES, sample=0, epochs=20, negative=0, hs=True, checkpoint="tree")
    w2v.train(LINES, continue_from="tree", negative=0, epochs=1)
    with pytest.raises(w2v.SettingError, match="50 words"):
        w2v.train(LINES, continue_from="tree", max_vocab=10)

    w2v.train(LINES, sample=0, epochs=50, checkpoint="state")
    events = []
    w2v.train(
        [["0_1", "0_1", "1_1"]] * 9,
        continue_from="state",
        direction="left",
        window=1,
        alpha=1e-6,
        progress=events.append,
    )
    assert events[-1].loss > 2
