import itertools
import json
import math
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.special import digamma

import w2v
from helpers import as_text, purity, shell, topic_lines, write
from w2v.models.lda.gibbs import fitted_beta
from w2v.models.lda.inference import TopicMixer, padded
from w2v.models.lda.sampler import apply_moves, sample

pytestmark = pytest.mark.filterwarnings("ignore::w2v.W2VWarning")

LINES = topic_lines(lines=400)
QUICK = {"topics": 5, "epochs": 30}


@pytest.mark.parametrize("topics", [3, 19])
def test_a_sweep_draws_from_the_collapsed_conditionals(topics):
    """Copies of one document are sampled against the same counts, so each is a trial of the same sweep."""
    random, copies, beta = np.random.default_rng(0), 60_000, 0.3
    document, first = [1, 1, 2], [topics - 1, 0, topics - 1]
    counts = random.integers(3, size=(3, topics), dtype=np.int32)
    np.add.at(counts, (document, first), 1)
    alphas, inverse_totals = random.uniform(0.1, 1, (2, topics)).astype(np.float32)

    def chance(drawn):
        state, word_counts, product = list(first), counts.copy(), 1
        for at, word in enumerate(document):
            word_counts[word, state[at]] -= 1
            others = np.bincount(state[:at] + state[at + 1 :], minlength=topics)
            weights = (word_counts[word] + beta) * (others + alphas) * inverse_totals
            product *= weights[drawn[at]] / weights.sum()
            state[at] = drawn[at]
            word_counts[word, drawn[at]] += 1
        return product

    words, state = (np.tile(np.array([*each, 0, 0], np.int32), copies) for each in (document, first))
    before = state.copy()
    moves, topic_sums, length_sum = sample(
        words, state, padded(counts), padded(inverse_totals), padded(alphas), beta, 1
    )
    outcomes = list(itertools.product(range(topics), repeat=3))
    expected = copies * np.array(list(map(chance, outcomes)))
    seen = Counter(map(tuple, state.reshape(copies, 5)[:, :3].tolist()))
    chi_square = np.sum((np.array([seen[outcome] for outcome in outcomes]) - expected) ** 2 / expected)
    assert chi_square < len(outcomes) + 4 * math.sqrt(2 * len(outcomes) + np.sum(1 / expected))

    lengths = np.bincount(first, minlength=topics)
    assert topic_sums[:topics] / copies == pytest.approx(
        digamma(lengths + alphas) - digamma(alphas), abs=1e-5
    )
    assert length_sum / copies == pytest.approx(digamma(3 + alphas.sum()) - digamma(alphas.sum()), rel=1e-5)

    changes, totals = np.zeros((3, topics), np.int32), np.zeros(topics, np.int64)
    apply_moves(moves, changes, totals)
    assert (totals == changes.sum(axis=0)).all()
    np.add.at(changes, (words, before), 1)
    np.subtract.at(changes, (words, state), 1)
    assert not changes.any()


def test_it_finds_planted_topics_and_their_prior():
    random = np.random.default_rng(0)
    alphas = np.array([0.8, 0.4, 0.2, 0.1])
    lines = [
        [f"{topic}_{random.integers(10)}" for topic in random.choice(4, 30, p=mixture)]
        for mixture in random.dirichlet(alphas, 800)
    ]
    found = w2v.lda(lines, topics=4, save_model="model")
    assert [{word[0] for word in topic.words} for topic in found.topics] == [{"0"}, {"1"}, {"2"}, {"3"}]
    assert [topic.share for topic in found.topics] == pytest.approx(alphas / alphas.sum(), abs=0.03)
    assert np.load("model")["alphas"] == pytest.approx(alphas, rel=0.15)
    assert purity(found.word_vectors) == 1
    w2v.lda(lines, document_prior=0.5, save_model="model", **QUICK)
    assert (np.load("model")["alphas"] == 0.5).all()


@pytest.mark.parametrize("beta", [0.02, 0.5])
def test_the_word_prior_is_recovered_from_counts(beta):
    random, fitted = np.random.default_rng(0), 0.1
    counts = random.multinomial(3000, random.dirichlet(np.full(1000, beta), 20)).T
    for _ in range(10):
        fitted = fitted_beta(counts, fitted)
    assert fitted == pytest.approx(beta, rel=0.1)


def test_inference_is_near_the_exact_posterior():
    random = np.random.default_rng(0)
    chances, alphas = random.dirichlet(np.ones(4), 3).T.astype(np.float32), np.array([2, 1, 0.5], np.float32)

    def posterior_mean(words):
        total = np.zeros(3)
        for topics in itertools.product(range(3), repeat=len(words)):
            counts = np.bincount(topics, minlength=3) + alphas
            total += np.prod(chances[words, topics]) * math.prod(map(math.gamma, counts)) * counts
        return total / total.sum()

    one, several = TopicMixer(chances, alphas).mixtures(np.array([2, 0, 3, 1, 3, 2, 3, 0], np.int32))
    assert one == pytest.approx(posterior_mean([2]), abs=1e-6)
    assert several == pytest.approx(posterior_mean([3, 1, 3, 2, 3]), abs=0.02)


def test_the_scores_follow_their_definitions():
    lines = [*(first + second[:3] for first, second in itertools.pairwise(LINES)), [], ["rare"]]
    tests = [["0_1", "unknown", "0_2", "1_1", "0_3", "2_2"], [], ["3_3"], LINES[0]]
    found = w2v.lda(lines, test=tests, save_model="model", top=12, **QUICK)
    model, index = w2v.load_document_model("model"), found.word_vectors.index

    def perplexity(shown, hidden):
        chances = w2v.embed(model, shown) @ np.load("model")["probabilities"].T
        logs = [math.log(chances[line, index(word)]) for line, words in enumerate(hidden) for word in words]
        return math.exp(-np.mean(logs))

    assert found.perplexity == pytest.approx(perplexity(lines[:-2], lines[:-2]), rel=1e-5)
    known = [[word for word in line if word != "unknown"] for line in tests]
    halves = [line[::2] for line in known], [line[1::2] for line in known]
    assert found.test_perplexity == pytest.approx(perplexity(*halves), rel=1e-5)

    def share(*words):
        return np.mean([set(words) <= set(line) for line in lines[:-2]])

    for topic in found.topics:
        pairs = itertools.combinations(list(topic.words)[:10], 2)
        npmi = [math.log(share(a, b) / share(a) / share(b), 1 / share(a, b)) for a, b in pairs]
        assert topic.coherence == pytest.approx(np.mean(npmi))


def test_any_number_of_threads_gives_the_same_bytes(monkeypatch):
    monkeypatch.setattr("w2v.models.lda.gibbs.SHORTEST_CHUNK", 100)
    monkeypatch.setattr("w2v.models.lda.gibbs.thread_count", lambda threads: threads)
    for name, options in {"one": {"threads": 1}, "many": {"threads": 8}, "other": {"seed": 2}}.items():
        w2v.lda(LINES, save_model=name, topics=9, epochs=15, **options)
    one, many, other = (np.load(name)["probabilities"].tobytes() for name in ("one", "many", "other"))
    assert one == many != other


@pytest.mark.parametrize(
    ("learn", "options"),
    [("lda", QUICK), ("lsa", {"size": 5}), ("lsa", {"size": 5, "weighting": "log-entropy"})],
)
def test_a_saved_model_gives_documents_their_vectors_again(learn, options, monkeypatch):
    monkeypatch.setattr("w2v.models.document_chunks.DocumentChunks.__init__.__defaults__", (50,))
    lines = ["", "rare", *(" ".join(f"W{word}" for word in line) for line in LINES), "w0_1 " * 300, ""]
    write("text", "\n".join([*lines, ""]))
    getattr(w2v, learn)("text", save_documents="lines.bin", save_model="model", lowercase=True, **options)
    saved, model = w2v.load("lines.bin"), w2v.load_document_model("model")
    assert list(saved) == [str(number + 1) for number in range(len(lines))]
    assert np.flatnonzero(~saved.matrix.any(axis=1)).tolist() == [0, 1, len(lines) - 1]
    assert (w2v.embed(model, lines) == saved.matrix).all()
    assert (w2v.embed(model, lines[7]) == saved.matrix[7]).all()
    assert not w2v.embed(model, ["", "unknown"]).any()
    nearest = saved.nearest("3", 1)[0].word
    assert lines[int(nearest) - 1][1] == lines[2][1]


def test_common_words_and_stop_words_are_left_out():
    lines = [["the", "the", "of", *line] for line in topic_lines(words=40, lines=600)]

    def left_out(**options):
        found = w2v.lda(lines, topics=2, epochs=1, **options)
        return {word for line in lines for word in line} - set(found.word_vectors), found.skipped_words

    assert left_out() == ({"the", "of"}, ["the", "of"])
    assert left_out(skip_common=0) == (set(), [])
    assert left_out(stop_words=["0_1", "absent"]) == ({"0_1"}, [])
    assert left_out(stop_words=["the"], skip_common=1) == ({"the", "of"}, ["of"])
    assert left_out(stop_words=["The", "of,"], lowercase=True, strip_punctuation=True) == ({"the", "of"}, [])
    assert left_out(stop_words=["the of"]) == (set(), [])


@pytest.mark.parametrize("prior", [1e-4, 1e3])
def test_extreme_settings_give_a_sound_model(prior):
    options = {"document_prior": prior, "word_prior": prior, "min_count": 1, "epochs": 20}
    found = w2v.lda([["a", "b"], ["b", "a", "c"]], topics=41, save_model="model", **options)
    assert np.isfinite([found.perplexity, found.coherence]).all()
    assert w2v.embed(w2v.load_document_model("model"), "a c").sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("", {}, "holds no text"),
        ("a b " * 9, {}, "a single document"),
        ("a a\n" * 9, {}, "two words at least"),
        ("a b\n" * 9, {"skip_common": 2}, "would be left"),
        ("a b\n" * 9, {"topics": 1}, "topics must be"),
        ("a b\n" * 9, {"test": [["a", "x"]]}, "nothing can be tested"),
        ("a b\n" * 9, {"test": "old.bin"}, "also an input"),
        ('{"id": 1, "text": "a b"}\n' * 9, {"id_field": "id", "save_documents": "d"}, "repeats the id '1'"),
    ],
)
def test_bad_input_is_refused_and_the_old_output_stays(text, options, message):
    write("old.bin", "old")
    with pytest.raises(w2v.W2VError, match=message):
        w2v.lda(write("text", text), "old.bin", **options)
    assert Path("old.bin").read_text() == "old"
    assert sorted(path.name for path in Path().iterdir()) == ["old.bin", "text"]


def test_the_command():
    write("text", as_text(LINES))
    write("stop", "0_0\r\n")
    found = w2v.lda("text", "call.bin", stop_words=["0_0"], test="text", top=2, **QUICK)
    command = "w2v lda text --topics 5 -iter 30 --stop-words stop --test text --top 2"
    result = shell(f"{command} -o command.bin")
    assert Path("command.bin").read_bytes() == Path("call.bin").read_bytes()
    words, share, coherence = found.topics[0]
    assert result.stdout.splitlines()[0] == f"1\t{share:.4f}\t{coherence:.4f}\t{' '.join(words)}"
    assert f"{found.test_perplexity:.1f} on the test text" in result.stderr
    *topics, scores = map(json.loads, shell(f"{command} --json").stdout.splitlines())
    assert (topics[0]["words"], scores["perplexity"]) == (words, found.perplexity)
    shell("w2v lda text -o -", status=2)
