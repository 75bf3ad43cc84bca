"""Files that earlier releases wrote (see make.py) still open, resume and answer."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import shell, unit
from w2v.events import EpochEnded

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/runs.json"))


@pytest.fixture(autouse=True, params=RELEASES, ids=lambda folder: folder.name)
def runs(request, in_empty_folder):
    """Copies the release's files here, and returns how each was trained."""
    shutil.copytree(request.param, ".", dirs_exist_ok=True)
    return json.loads(Path("runs.json").read_text())


def assert_same_vectors(ours, name):
    theirs = w2v.load(name)
    assert list(ours.words) == list(theirs.words)
    np.testing.assert_array_equal(ours.matrix, theirs.matrix)


@pytest.mark.parametrize("name", ["plain", "deterministic", "subwords", "preset"])
def test_an_unfinished_run_resumes(name, runs):
    run, events = runs[name], []
    ours = w2v.train(
        "text.txt", checkpoint=f"{name}.state", resume=True, progress=events.append, **run["options"]
    )

    losses = {event.epoch: event.loss for event in events if isinstance(event, EpochEnded)}
    assert list(losses) == list(range(run["stopped_in"], len(run["losses"]) + 1))
    # A run that had lost its matrices would be back at the first epoch's loss.
    first, expected = run["losses"][0], run["losses"][run["stopped_in"] - 1]
    assert losses[run["stopped_in"]] < (first + expected) / 2

    # The arithmetic may change between releases, so the vectors need only be close.
    theirs = w2v.load(f"{name}.bin")
    assert list(ours.words) == list(theirs.words)
    cosines = np.sum(unit(ours.matrix) * unit(theirs.matrix), axis=1)
    assert np.mean(cosines) > 0.95
    assert ours.nearest("żółw7", top=1)[0].word.startswith("żółw")


def test_a_finished_run_gives_its_vectors_again(runs):
    ours = w2v.train("text.txt", checkpoint="finished.state", resume=True, **runs["plain"]["options"])
    assert_same_vectors(ours, "plain.bin")


def test_the_c_name_resumes_its_own_checkpoint():
    options = "-size 12 -threads 1 -sample 0 --seed 2 --checkpoint classic.state --resume"
    shell(f"word2vec -train text.txt -output again.bin -binary 1 {options}")
    assert_same_vectors(w2v.load("again.bin"), "classic.bin")


@pytest.mark.parametrize("name", ["finished", "deterministic", "subwords"])
def test_a_model_continues_on_new_text(name):
    old_words = w2v.load("plain.bin").words
    grown = w2v.train(
        [["garden1", "spade", "garden2", "rake"]] * 50, continue_from=f"{name}.state", threads=1
    )
    assert set(grown.words) == {*old_words, "spade", "rake"}
    assert grown.size == 12
    assert all(found.word.startswith("winter") for found in grown.nearest("winter3", top=5))


def test_a_map_gives_the_same_translations():
    printed = shell(
        "w2v translate plain.bin classic.bin --map plain-classic.map garden3 żółw7 --top 3 --json"
    ).stdout
    expected = Path("translations.jsonl").read_text("utf-8")

    def parsed(text):
        return [
            json.loads(line, parse_float=lambda text: pytest.approx(float(text), abs=1e-4))
            for line in text.splitlines()
        ]

    assert [json.loads(line) for line in printed.splitlines()] == parsed(expected)


def test_a_phrase_table_joins_the_same_phrases():
    w2v.Phrases.load("phrases.tsv").apply("text.txt", "again.txt")
    assert Path("again.txt").read_bytes() == Path("phrased.txt").read_bytes()
    assert "new_york_times" in Path("again.txt").read_text("utf-8")
