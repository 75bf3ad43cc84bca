"""The networks and losses, with random weights."""

import itertools

import numpy as np
import pytest

from w2v import kernel
from w2v.corpus.vocabulary import Vocabulary
from w2v.models.lm import dense
from w2v.models.lm.model import LanguageModel
from w2v.models.lm.networks import Dropout
from w2v.models.lm.settings import LmSettings
from w2v.models.lm.weights import Gradient, Optimiser, shapes
from w2v.words import Words

WORDS = ["</s>", "a", "<unk>", "b", "c", "d", "e"]
COUNTS = np.array([4, 9, 7, 5, 3, 2, 1])
NORMALISED = ["softmax", "hierarchical", "nce", "negative"]

every_network = pytest.mark.parametrize("network", ["feedforward", "recurrent"])
every_shape = pytest.mark.parametrize("shape", [{}, {"tied": False}, {"hidden": 3}], ids=str)


def random_model(network, loss="nce", **options):
    settings, random = LmSettings(model=network, loss=loss, size=5, **options), np.random.default_rng(0)
    weights = {
        name: random.normal(0, 0.5, shape).astype(np.float32) for name, shape in shapes(settings, 7).items()
    }
    return LanguageModel(settings, Vocabulary(Words(WORDS), COUNTS), weights)


@every_network
@every_shape
@pytest.mark.parametrize("loss", [*NORMALISED, "hinge"])
def test_the_gradient_is_the_numerical_one(network, shape, loss, monkeypatch):
    monkeypatch.setattr("w2v.models.lm.outputs.BLOCK_SCORES", 30)
    model = random_model(network, loss, **shape, **{} if loss in NORMALISED[:2] else {"negative": 3})
    words = np.random.default_rng(1).integers(7, size=(9, 2))
    state = model.network.forward(words[:2], model.network.first_state(2)).state
    words[5, 1] = 0  # a line ends within the batch

    def run():
        gradient = Gradient(model.weights)
        hidden, _, backward = model.network.forward(words[2:-1], state, Dropout(0.2, 1, 2))
        rows = gradient.words[model.settings.output_matrix]
        total, errors = model.output.train(hidden, words[3:].ravel(), rows, np.random.default_rng(2))
        backward(errors, gradient)
        return total, gradient

    def nudged(matrix, cell, by):
        old = matrix[cell]
        matrix[cell] += by
        total, matrix[cell] = run()[0], old
        return total

    found = {name: np.zeros_like(matrix) for name, matrix in model.weights.items()}
    for name, numbers, values in run()[1].parts():
        found[name][numbers] = values
    step = 1e-3 if loss == "hinge" else 1e-2  # a longer one would cross its corners
    for name, matrix in model.weights.items():
        cells = list(np.ndindex(matrix.shape))[:: matrix.size // 20 + 1]
        numerical = [
            (nudged(matrix, cell, step) - nudged(matrix, cell, -step)) / (2 * step) for cell in cells
        ]
        assert np.abs(numerical).max() > 0.2, name
        np.testing.assert_allclose([found[name][cell] for cell in cells], numerical, atol=0.02, rtol=0.01)


@every_network
@pytest.mark.parametrize("loss", NORMALISED)
def test_probabilities_sum_to_one_and_a_line_is_their_product(network, loss, monkeypatch):
    monkeypatch.setattr("w2v.models.lm.outputs.TILE_WORDS", 3)
    model, line, total = random_model(network, loss), ["b", "a", "e", "e", "c", "a"], 0
    for place, word in enumerate([*line, "</s>"]):
        following = dict(model.next_words(line[:place]))
        assert following.keys() == set(WORDS)
        assert sum(following.values()) == pytest.approx(1, abs=1e-5)
        total += np.log(following[word])
    assert model.score([line]).log_probabilities == pytest.approx([total], abs=1e-4)


@every_network
def test_a_line_scores_as_the_papers_formulas_say(network):
    model, ids = random_model(network, hidden=3), [0, 3, 1, 6, 6, 4, 1, 0]
    weights, total, hidden = model.weights, 0, np.zeros(3)
    vectors = weights["embeddings"].astype(np.float64)
    for place, target in enumerate(ids[1:]):
        if network == "recurrent":
            sums = vectors[ids[place]] @ weights["input_layer"] + hidden @ weights["recurrent_layer"]
        else:
            joined = vectors[[ids[max(place - back, 0)] for back in range(4)]].ravel()
            sums = joined @ np.vstack(np.hsplit(weights["input_layer"], 4))
        hidden = np.tanh(sums + weights["bias"][0])
        odds = COUNTS * np.exp(vectors @ (hidden @ weights["output_layer"]))
        total += np.log(odds[target] / odds.sum())
    assert model.score("b a e e c a").log_probabilities == pytest.approx([total], abs=1e-4)


@every_network
def test_no_prediction_sees_its_own_word_or_a_later_one(network):
    model = random_model(network)

    def states(ids):
        [(places, hidden)] = model._hidden_states(np.array([*ids, 0]))
        assert places.tolist() == list(range(7))
        return hidden

    for place in range(6):
        same, changed = states([1] * 6), states([1] * place + [3] * (6 - place))
        np.testing.assert_allclose(same[: place + 1], changed[: place + 1], atol=1e-6)
        assert np.abs(same[place + 1] - changed[place + 1]).max() > 0.01


@every_network
def test_a_line_scores_alike_alone_and_among_others(network, monkeypatch):
    for name, value in {"BATCH_LINES": 70, "SHARE_WORDS": 150, "BATCH_WORDS": 64}.items():
        monkeypatch.setattr(f"w2v.models.lm.model.{name}", value)
    model, random = random_model(network), np.random.default_rng(0)
    lengths = [*random.integers(9, size=80), 200, 0, 3]
    lines = [" ".join(random.choice([*WORDS[1:], "new"], length)) for length in lengths]
    together = model.score(lines, threads=2)
    alone = [model.score(line).log_probabilities[0] for line in lines]
    np.testing.assert_allclose(together.log_probabilities, alone, atol=1e-3)
    assert together.tokens.tolist() == [length + 1 for length in lengths]
    assert together.unknown.tolist() == [line.count("new") + line.count("<unk>") for line in lines]


def test_an_exploding_gradient_does_not_stall_later_steps():
    weights = {"bias": np.zeros((1, 4), np.float32)}
    optimiser, gradient = Optimiser(weights), Gradient(weights)
    for value in (1e8, 1):
        before, gradient.layers["bias"] = weights["bias"].copy(), np.full((1, 4), value, np.float32)
        optimiser.step(gradient, 1, 0.01)
        assert (before - weights["bias"] > 0.004).all()


@pytest.mark.parametrize(("name", "size"), list(itertools.product(kernel.USABLE, [3, 16, 53])))
def test_each_kernel_agrees_with_numpy(name, size, monkeypatch):
    monkeypatch.setenv("W2V_KERNEL", name)
    random = np.random.default_rng(size)
    one, other = random.normal(size=(2, 400, size)).astype(np.float32)
    places, numbers = random.integers(400, size=(2, 90))
    scores = dense.pair_scores(one, places, other, numbers)
    np.testing.assert_allclose(scores, np.sum(one[places] * other[numbers], axis=1), atol=1e-4)

    sums, expected = one.copy(), one.copy()
    dense.add_rows(sums, places, other, numbers, scores)
    np.add.at(expected, places, scores[:, None] * other[numbers])
    np.testing.assert_allclose(sums, expected, atol=1e-4)

    kept = dense.dropped(one, 0.25, 7)
    assert np.mean(kept == 0) == pytest.approx(0.25, abs=0.04)
    np.testing.assert_allclose(kept[kept != 0], one[kept != 0] / 0.75, rtol=1e-6)

    labels, slopes = np.sign(other[0]), one.copy()
    assert dense.logistic_loss(slopes, labels) == pytest.approx(
        np.logaddexp(0, -labels * one).sum(), rel=1e-4
    )
    np.testing.assert_allclose(slopes, -labels / (1 + np.exp(labels * one)), atol=1e-4)
    hinge = np.maximum(1 - one[:, :1] + one[:, 1:], 0).mean(axis=1).sum()
    assert dense.hinge_loss(one) == pytest.approx(hinge, rel=1e-5)
