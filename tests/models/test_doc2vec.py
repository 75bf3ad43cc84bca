from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import MODES, as_text, eager, shell, topic_lines, unit, write
from w2v.engine.executors import InTurn

pytestmark = pytest.mark.filterwarnings("error::w2v.W2VWarning")

LINES, NEW = np.split(np.array(topic_lines(lines=340, length=30)), [300])
LINES, NEW = LINES.tolist(), NEW.tolist()
VARIANTS = {
    name.replace("skipgram", "dbow").replace("cbow", "dm"): {"dm": not options["skipgram"]}
    | {setting: value for setting, value in options.items() if setting != "skipgram"}
    for name, options in MODES.items()
    if "loss" not in options
}


def trained(corpus=LINES, **options):
    documents = w2v.doc2vec(corpus, save_model="model", **{"size": 12, "threads": 1} | options)
    return documents, w2v.load_document_model("model")


def found_topics(queries, documents, lines=LINES):
    return [lines[row][0][0] for row in (unit(queries) @ unit(documents).T).argmax(axis=1)]


def topics(lines):
    return [line[0][0] for line in lines]


def spaced(lines):
    """With a window of 1, a topic's word then has a context that says nothing of the topic.

    Otherwise the context alone predicts it, and once the words have learned that, a DM document gathers
    only noise: the longer one worker trains, the less the documents tell.
    """
    return [[token for word in line for token in (word, "and")] for line in lines]


@pytest.mark.parametrize("variant", VARIANTS)
def test_trained_and_inferred_documents_find_their_topic(variant):
    window = {"window": 1} if VARIANTS[variant]["dm"] else {}
    documents, model = trained(spaced(LINES), **VARIANTS[variant], **window)
    for rows, lines in (documents.matrix[200:], LINES[200:]), (w2v.embed(model, spaced(NEW)), NEW):
        assert found_topics(rows, documents.matrix[:200]) == topics(lines)


@pytest.mark.parametrize("variant", VARIANTS)
def test_inference_repeats_whatever_the_batch_and_the_threads(variant, monkeypatch):
    _, model = trained(epochs=3, **VARIANTS[variant])
    lines = [*NEW[:6], [], NEW[0] * 150, NEW[1][:1]]  # one is longer than a chunk
    alone = np.concatenate([w2v.embed(model, [line], threads=1) for line in lines])
    monkeypatch.setattr("w2v.transform.embed.INFERRED_TOGETHER", 50)
    assert w2v.embed(model, lines[::-1], threads=4)[::-1].tobytes() == alone.tobytes()
    assert w2v.embed(w2v.load_document_model("model"), lines).tobytes() == alone.tobytes()
    assert alone.any(axis=1).tolist() == list(map(bool, lines))


@pytest.mark.parametrize("options", [{}, {"dm": True, "window": 1}])
@pytest.mark.parametrize("length", [30, 1500])
def test_many_workers_learn_also_where_they_meet_in_one_document(options, length):
    lines = spaced(topic_lines(lines=60_000 // length, length=length // 2))
    rows = trained(lines, epochs=5, sample=0, threads=64, executor=eager(InTurn), **options)[0].matrix
    assert found_topics(rows[-10:], rows[:-10], lines) == topics(lines[-10:])


@pytest.mark.parametrize("dm", [False, True])
def test_runs_of_one_word_do_not_diverge(dm):
    rows = trained([["a"] * 3000, ["b"] * 3000, ["a", "b"] * 1500] * 2, dm=dm, sample=0)[0].matrix
    assert np.linalg.norm(rows, axis=1).max() < 100


def test_only_a_document_without_a_kept_word_gets_zeros():
    lines = [[], ["rare"], *LINES[:100], *[["0_0"]] * 100, []]
    documents, _ = trained(lines, epochs=1, sample=1e-6)
    assert list(documents) == [str(number) for number in range(1, 204)]
    assert np.flatnonzero(~documents.matrix.any(axis=1)).tolist() == [0, 1, 202]


def test_the_commands_give_the_bytes_of_the_calls_and_the_model_remembers_how_to_read():
    write(
        "posts.csv", "id,body\n" + "".join(f"p{at},{' '.join(line)} AND\n" for at, line in enumerate(LINES))
    )
    shell(
        "w2v doc2vec posts.csv --field body --id-field id --lowercase --size 8 --threads 1 --iter 2 "
        "-o command.bin --save-model command.model && echo 1_2 And | w2v embed command.model -o new.bin"
    )
    options = {"field": "body", "id_field": "id", "lowercase": True, "size": 8, "threads": 1, "epochs": 2}
    assert "p299" in w2v.doc2vec("posts.csv", "call.bin", save_model="call.model", **options)
    assert Path("command.bin").read_bytes() == Path("call.bin").read_bytes()
    model = w2v.load_document_model("call.model")
    assert np.array_equal(w2v.load("new.bin").matrix, w2v.embed(model, "1_2 and"))
    for wrong in ({"strip_punctuation": True}, {"pool": "sif"}, {"phrases": True}):
        with pytest.raises(w2v.SettingError, match=next(iter(wrong))):
            w2v.embed(model, "and", **wrong)


@pytest.mark.parametrize(
    ("name", "text", "options", "message"),
    [
        ("text", as_text([LINES[0] * 9]), {}, "only one with a kept word"),
        (
            "t.csv",
            "id,a\n" + "x,b c\n" * 9,
            {"field": "a", "id_field": "id"},
            "document 2 repeats the id 'x'",
        ),
        ("text", as_text(LINES), {"negative": 0}, "add hs=True"),
        ("text", as_text(LINES), {"window": 3}, "window needs dm"),
        ("text", as_text(LINES), {"alpha": 50, "sample": 0}, "diverged"),
    ],
    ids=range(5),
)
def test_a_failed_run_leaves_nothing(name, text, options, message):
    with pytest.raises(w2v.W2VError, match=message):
        w2v.doc2vec(write(name, text), "docs.bin", save_model="model", **options)
    assert [path.name for path in Path().iterdir()] == [name]


def test_vectors_and_models_are_told_apart():
    trained(epochs=1)[0].save("docs.bin")
    with pytest.raises(w2v.InputError, match="not a model of documents"):
        w2v.load_document_model("docs.bin")
    with pytest.raises(w2v.InputError, match="a model of documents"):
        w2v.load("model")
