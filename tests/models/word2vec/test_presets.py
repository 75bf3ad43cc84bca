from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import SAMPLE, as_text, shell, topic_lines, write
from w2v.engine.executors import InTurn
from w2v.models.word2vec.presets import PRESETS, preset_options

LINES = topic_lines(lines=500)


@pytest.mark.parametrize("preset", PRESETS)
def test_the_printed_settings_give_the_same_vectors(preset):
    write("text", as_text(LINES))
    printed = shell(f"w2v train text -o a.bin -threads 1 -window 3 --preset {preset}").stderr.splitlines()[0]
    assert "window" not in printed
    shell(f"w2v train text -o b.bin -threads 1 -window 3 {printed.removeprefix(f'Preset {preset}:')}")
    assert Path("a.bin").read_bytes() == Path("b.bin").read_bytes()


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    "flags",
    [
        "--no-subwords",
        "--skipgram",
        "--subwords --min-n 6",
        "--subwords --max-n 3",
        "-hs -negative 0",
        "--init-vectors v.bin --freeze",
    ],
)
def test_an_option_drops_the_settings_that_it_rules_out(preset, flags):
    w2v.train(write("text", as_text(LINES)), "v.bin", size=8)
    shell(f"w2v train text -o out.bin -size 8 --preset {preset} {flags}")
    assert (Path("out.bin").read_bytes() == Path("v.bin").read_bytes()) == ("freeze" in flags)


def test_longer_texts_get_fewer_epochs():
    assert [preset_options("best", tokens, {}, {})["epochs"] for tokens in (0, 2e6, 17e6, 1e11)] == [
        45,
        26,
        15,
        5,
    ]


def test_fast_beats_the_defaults_on_the_sample():
    fast, usual = w2v.train(SAMPLE, threads=1, preset="fast"), w2v.train(SAMPLE, threads=1, epochs=5)
    assert w2v.compute_accuracy(fast).total.accuracy > w2v.compute_accuracy(usual).total.accuracy


@pytest.mark.heavy
def test_best_keeps_the_meaning_of_a_small_text_on_several_workers():
    best = w2v.train(SAMPLE, preset="best", threads=2, executor=InTurn)
    known = w2v.Vectors(best.words, best.matrix)  # so the questions are those that other models are asked
    assert w2v.compute_accuracy(known).semantic.accuracy > 12  # seeds move it by a point or two


def test_a_preset_resumes():
    first = w2v.train(LINES, preset="best", size=8, threads=1, checkpoint="state")
    again = w2v.train(LINES, preset="best", size=8, threads=1, checkpoint="state", resume=True)
    np.testing.assert_array_equal(first.matrix, again.matrix)


@pytest.mark.parametrize("options", [{}, {"subwords": True, "buckets": 1000}])
def test_added_context_is_in_the_vectors_the_model_and_the_evaluation(options):
    write(
        "questions", "".join(f"{a}_0 {b}_1 {a}_2 {b}_{c}\n" for a in "012" for b in "34" for c in range(2, 9))
    )
    options, events = options | {"size": 8, "threads": 1}, []
    plain = w2v.train(LINES, save_context="context.bin", **options).matrix[1:]
    added = w2v.train(
        LINES, add_context=0.5, save_model="model", eval="questions", progress=events.append, **options
    )
    context = w2v.load("context.bin").matrix[1:]
    context = context - context.mean(axis=0)
    scale = np.median(np.linalg.norm(plain, axis=1)) / np.median(np.linalg.norm(context, axis=1))
    np.testing.assert_allclose(added.matrix[1:], plain + 0.5 * scale * context, atol=1e-5)
    np.testing.assert_array_equal(w2v.load("model").matrix, added.matrix)
    assert events[-1].accuracy == w2v.compute_accuracy(added, "questions").total.accuracy


def test_a_preset_changes_all_of_a_continued_model_but_its_shape():
    events = []
    w2v.train(LINES, size=8, add_context=1, checkpoint="state")
    w2v.train(LINES, preset="best", continue_from="state", progress=events.append)
    [chosen] = [event for event in events if isinstance(event, w2v.events.Chosen)]
    assert set(chosen.settings) == {"window", "negative", "sample", "epochs", "add_context"}
    assert w2v.train(LINES, continue_from="state", negative=0, hs=True).size == 8
    with pytest.raises(w2v.SettingError, match="cannot change"):
        w2v.train(LINES, continue_from="state", subwords=True)
