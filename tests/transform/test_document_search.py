import json
import os
import select
import subprocess

import numpy as np
import pytest
from gensim.models import KeyedVectors

import w2v
from helpers import BIN, shell, topic_lines, unit, write
from w2v.ragged import Ragged
from w2v.transform.document_search.wmd import Block, WordMovers

pytestmark = pytest.mark.filterwarnings("ignore::w2v.W2VWarning")

os.environ.setdefault("POT_BACKEND_DISABLE_PYTORCH", "1")  # where it is installed, its import takes seconds

RANDOM = np.random.default_rng(0)
WORDS = [f"w{rank}" for rank in range(40)]
VECTORS = w2v.Vectors(WORDS, RANDOM.normal(0.5, 1, (40, 5)))
NUMBERS = [(RANDOM.zipf(1.3, length) - 1) % 40 for length in RANDOM.integers(1, 40, 130)]
TEXTS = [[WORDS[number] for number in numbers] for numbers in NUMBERS]
CORPUS, QUERIES = TEXTS[:125], TEXTS[125:]


@pytest.fixture(scope="module")
def distances():
    """By gensim, from each query to each document."""
    peer = KeyedVectors(VECTORS.size)
    peer.add_vectors(WORDS, VECTORS.matrix)
    return np.array([[peer.wmdistance(query, document) for document in CORPUS] for query in QUERIES])


@pytest.mark.parametrize("threads", [1, 3])
def test_wmd_finds_what_a_loop_over_all_documents_finds(distances, threads, monkeypatch):
    monkeypatch.setattr("w2v.transform.embed.BATCH_LINES", 20)
    monkeypatch.setattr("w2v.transform.document_search.wmd.BLOCK_TOKENS", 500)
    index = w2v.DocumentIndex(VECTORS, CORPUS, method="wmd", threads=threads)
    for hits, expected in zip(index.search(QUERIES, top=5), distances, strict=True):
        assert [hit.score for hit in hits] == pytest.approx(np.sort(expected)[:5], abs=1e-6)
        assert [hit.score for hit in hits] == pytest.approx(
            [expected[int(hit.id) - 1] for hit in hits], abs=1e-6
        )


def test_the_bounds_are_below_the_distances_and_close_to_them(distances):
    bags = Ragged(np.concatenate(NUMBERS), np.array(list(map(len, NUMBERS))))
    movers, block = WordMovers(VECTORS.terms(), [bags]), Block.of(bags)
    bounds = np.array([movers._bounds(block.histogram(query), block)[:125] for query in range(125, 130)])
    assert (bounds <= distances).all()
    assert bounds.sum() > 0.8 * distances.sum()


@pytest.mark.parametrize("method", ["sif", "mean"])
def test_cosines_are_those_of_embed(method):
    documents, queries = (unit(w2v.embed(VECTORS, texts, pool=method)) for texts in (CORPUS, QUERIES))
    answers = w2v.DocumentIndex(VECTORS, CORPUS, method=method).search(QUERIES, top=3)
    for hits, cosines in zip(answers, queries @ documents.T, strict=True):
        assert [hit.score for hit in hits] == pytest.approx(np.sort(cosines)[::-1][:3], abs=1e-5)
        assert cosines[int(hits[0].id) - 1] == pytest.approx(cosines.max(), abs=1e-5)


@pytest.mark.parametrize("method", ["sif", "wmd"])
def test_texts_without_a_known_word_and_copies(method):
    index = w2v.DocumentIndex(VECTORS, [[], ["w1", "w2"], ["x"], ["w9"], ["w2", "w1"] * 3], method=method)
    assert [hit.id for hit in index.like(2)] == ["5", "4"]
    assert index.like("2")[0].score == pytest.approx(0 if method == "wmd" else 1, abs=1e-6)
    assert [hit.id for hit in index.search("W9!")][:1] == ["4"]
    assert (index.like(1), index.search(["x", ""]), index.search([])) == ([], [[], []], [])
    with pytest.raises(w2v.InputError, match="no document '6'; its first is '1'"):
        index.like(6)
    with pytest.raises(w2v.InputError, match="has a word of the vocabulary"):
        w2v.DocumentIndex(VECTORS, [["x"], []], method=method)


def test_limits_are_met_before_any_search(monkeypatch):
    monkeypatch.setattr("w2v.transform.document_search.wmd.MOST_WORDS", 39)
    with pytest.raises(w2v.InputError, match="40 distinct words"):
        w2v.DocumentIndex(VECTORS, [WORDS], method="wmd")
    monkeypatch.setattr("w2v.extras.find_spec", lambda module: None)
    with pytest.raises(w2v.W2VError, match="pip install POT"):
        w2v.DocumentIndex(VECTORS, "missing", method="wmd")


def test_a_model_of_documents_searches_too():
    lines = topic_lines(lines=200)
    w2v.doc2vec(lines, save_model="model", size=8, sample=0)
    hits = w2v.DocumentIndex(w2v.load_document_model("model"), lines).search("3_1 3_4 3_5")
    assert [lines[int(hit.id) - 1][0][0] for hit in hits] == ["3"] * 10


@pytest.fixture
def command():
    write("v", "cat 1 0\ndog 4 3\ncar 0 1\n")
    write("posts.csv", "id,body\na,The cat \x1b[2J\nb,car\nc,dog\n")
    return "w2v search v posts.csv --field body --id-field id --method mean --top 2"


def test_the_command_answers_what_it_can(command):
    result = shell(command, "cat\n\nunknown\n", status=1)
    assert result.stdout == "cat\ta\t1.000000\ncat\tc\t0.800000\n"
    assert "nothing is like 'unknown'" in result.stderr
    results = [{"id": "c", "score": 0.6}, {"id": "a", "score": 0}]
    assert json.loads(shell(f"{command} --like b --json").stdout) == {"query": "b", "results": results}


@pytest.mark.posix("it needs a pseudo-terminal")
def test_the_prompt_shows_the_start_of_each_document(command):
    ours, theirs = os.openpty()
    os.write(ours, b"unknown\ncat\n")
    arguments = [BIN / "w2v", *command.split()[1:]]
    with subprocess.Popen(arguments, stdin=theirs, stdout=theirs, stderr=subprocess.DEVNULL) as process:
        shown = b""
        try:
            # Ctrl-D waits for the next prompt, since a terminal that is changing its mode may drop it.
            while b"> " not in shown.partition(b"dog")[2] and select.select([ours], [], [], 60)[0]:
                shown += os.read(ours, 1000)
            os.write(ours, b"\x04")
            assert process.wait(60) == 0
        finally:
            process.kill()
    assert b" 1.000  The cat" in shown
    assert b"\x1b[2J" not in shown
