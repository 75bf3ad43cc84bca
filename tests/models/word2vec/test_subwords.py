"""Subword models, against fastText and gensim as readers and writers."""

import gzip
from pathlib import Path

import numpy as np
import pytest
from gensim.models.fasttext import ft_ngram_hashes, load_facebook_vectors
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st

import w2v
from helpers import as_text, eager, shell, topic_lines, write
from w2v.engine.executors import Deterministic
from w2v.vectors.ngrams import hash_ngrams
from w2v.words import Words

TOPICS = [["accommodation", "hotel", "hôtel", "гостиница"], ["violin", "cello", "小提琴", "🎻"]]
UNSEEN = ["accomodation", "hôtels", "гостиницы", "小提琴家"]
LINES = [list(np.random.default_rng(line).choice(TOPICS[line % 2], 8)) for line in range(2000)]


def trained(**options):
    return w2v.train(LINES, "v.bin", **{"subwords": True, "buckets": 5000, "size": 10, "sample": 0} | options)


def printed(model, words):
    lines = shell(f"fasttext print-word-vectors {model}", "\n".join(words)).stdout.splitlines()
    return np.array([line.split()[1:] for line in lines], np.float32)


@given(st.text(st.characters(codec="utf-8"), min_size=1, max_size=12), st.integers(1, 4), st.integers(0, 3))
def test_the_hashes_are_gensims(word, min_n, more):
    _, found = hash_ngrams(Words([word]), min_n, min_n + more, 2_000_000)
    assert sorted(found) == sorted(ft_ngram_hashes(word, min_n, min_n + more, 2_000_000))


@pytest.mark.parametrize("options", [{}, {"skipgram": True, "word_share": 0.5}, {"hs": True, "negative": 0}])
def test_gensim_reads_our_model(options):
    ours = trained(save_model="model.bin", **options)
    theirs, reread = load_facebook_vectors("model.bin"), w2v.load("model.bin")
    for word in [*TOPICS[0], *TOPICS[1], *UNSEEN]:
        np.testing.assert_allclose(ours[word], theirs[word], atol=1e-6)
        np.testing.assert_array_equal(ours[word], reread[word])
    np.testing.assert_array_equal(w2v.load("v.bin").matrix, reread.matrix)


@pytest.mark.heavy
@pytest.mark.parametrize(
    "options", [{}, {"hs": True, "negative": 0}, {"subwords": False, "buckets": 2_000_000}]
)
def test_fasttext_reads_our_model(options):
    ours = trained(save_model="model.bin", **options)
    words = [*ours.words, *UNSEEN * options.get("subwords", True)]
    np.testing.assert_allclose(printed("model.bin", words), [ours[word] for word in words], atol=1e-4)


@pytest.mark.heavy
def test_we_read_fasttexts_model():
    write("text", as_text(LINES))
    shell("fasttext skipgram -input text -output theirs -dim 10 -bucket 5000 -minn 1 -thread 1 -verbose 0")
    model = w2v.load("theirs.bin")
    words = [*model.words, *UNSEEN]
    np.testing.assert_allclose(printed("theirs.bin", words), [model[word] for word in words], atol=1e-4)


@pytest.mark.parametrize("name", ["lee_fasttext_new", "toy-model", "crime-and-punishment"])
def test_we_read_old_models_as_gensim_does(name):
    ours, theirs = w2v.load(datapath(f"{name}.bin")), load_facebook_vectors(datapath(f"{name}.bin"))
    for word in [*ours.words[1:50], *UNSEEN]:
        if word != "</s>":  # gensim gives it n-grams, and fastText does not
            np.testing.assert_allclose(ours[word], theirs[word], atol=1e-5)


def test_commands_answer_for_unseen_words():
    trained(save_model="model.bin.gz")
    assert gzip.decompress(Path("model.bin.gz").read_bytes())
    assert shell("w2v distance model.bin.gz accomodation --top 4").stdout.split()[1::3][0] in TOPICS[0]
    assert float(shell("w2v similarity model.bin.gz", "accomodation accommodation").stdout.split()[2]) > 0.9
    assert shell("w2v embed model.bin.gz", "violins").stderr == ""
    assert len(shell("w2v analogy model.bin.gz violins cello hôtels --top 1").stdout.splitlines()) == 1
    assert "not in the vocabulary" in shell("w2v distance v.bin accomodation", status=1).stderr


def test_a_word_without_a_trained_ngram_is_unknown():
    with pytest.raises(w2v.UnknownWordError):
        trained(buckets=2_000_000).nearest("zzzz")


def test_a_cut_off_model_is_refused():
    trained(save_model="model.bin")
    whole = Path("model.bin").read_bytes()
    for length in (10, 100, 300, len(whole) // 2, len(whole) - 1):
        with pytest.raises(w2v.InputError, match="damaged or cut off"):
            w2v.load(write("cut.bin", whole[:length]))


def test_resuming_and_continuing_keep_the_ngrams():
    def stop(event):
        if isinstance(event, w2v.events.EpochEnded) and event.epoch == 3:
            raise KeyboardInterrupt

    whole = trained(threads=1)
    with pytest.raises(KeyboardInterrupt):
        trained(threads=1, checkpoint="state", progress=stop)
    np.testing.assert_array_equal(trained(threads=1, checkpoint="state", resume=True).matrix, whole.matrix)
    continued = w2v.train([["viola", "harp"]] * 9, continue_from="state", alpha=1e-9, sample=0)
    for word in ("violin", "violins"):
        np.testing.assert_allclose(continued[word], whole[word], atol=1e-6)


def test_the_deterministic_mode_repeats():
    first, second = (trained(threads=4, executor=eager(Deterministic)).matrix for _ in range(2))
    np.testing.assert_array_equal(first, second)


@pytest.mark.parametrize("options", [{"subwords": False}, {"min_n": 7}, {"max_n": 101}, {"buckets": 0}])
def test_bad_settings(options):
    with pytest.raises(w2v.SettingError):
        trained(**options)


def test_an_unseen_word_takes_the_case_of_a_lower_case_model():
    lower = trained()
    assert lower.nearest("VIOLINS") == lower.nearest("violins")
    upper = w2v.train([[word.upper() for word in line] for line in LINES], subwords=True, size=10)
    assert w2v.compute_accuracy(upper, [("a", [["VIOLINS", "cello", "HOTELS", "hotel"]])]).total.seen == 1


@pytest.mark.parametrize("count", [10, 50])
@pytest.mark.parametrize("skipgram", [False, True])
def test_words_that_share_most_ngrams_do_not_diverge(count, skipgram):
    lines = [[f"product_id_0000{word}" for word in line] for line in topic_lines(5, count // 5, 8000)]
    vectors = w2v.train(lines, subwords=True, sample=0, threads=1, skipgram=skipgram)
    assert vectors.nearest("product_id_00001_0", 1)[0].word.startswith("product_id_00001_")
