import json
import statistics
from pathlib import Path

import numpy as np
import pytest
from scipy import stats
from scipy.spatial.distance import cosine

import w2v
from helpers import shell, unit, write
from w2v.evaluate.bias.weat import published_tests

WORDS = [f"w{row}" for row in range(400)]
RUNS = [w2v.Vectors(WORDS, np.random.default_rng(seed).normal(size=(400, 20))) for seed in range(3)]
VECTORS = RUNS[0]
A, B = WORDS[100:105], WORDS[105:108]
PAIRS = [("w0", "w1"), ("w2", "w3")]


def scores(vectors, words):
    """s(w, A, B) of the paper."""

    def closeness(word, others):
        return statistics.mean(1 - float(cosine(vectors[word], vectors[other])) for other in others)

    return [closeness(word, A) - closeness(word, B) for word in words]


def effect_size(vectors, x, y):
    first, second = scores(vectors, x), scores(vectors, y)
    return (statistics.mean(first) - statistics.mean(second)) / statistics.stdev(first + second)


def mean_difference(x, y, axis):
    return x.mean(axis) - y.mean(axis)


@pytest.mark.parametrize(("sizes", "tolerance"), [((6, 6), 1e-9), ((9, 3), 1e-9), ((20, 25), 0.015)])
def test_the_test_follows_the_paper_and_scipy(sizes, tolerance):
    x, y = WORDS[: sizes[0]], WORDS[50:][: sizes[1]]
    [result] = w2v.bias(VECTORS, groups=(x, y), attributes=(A, B))
    assert result.effect_size == pytest.approx(effect_size(VECTORS, x, y), abs=1e-5)
    samples = scores(VECTORS, x), scores(VECTORS, y)
    expected = stats.permutation_test(samples, mean_difference, alternative="greater", random_state=0)
    assert result.p_value == pytest.approx(expected.pvalue, abs=tolerance)
    assert (result.coverage, result.spread, result.interval) == (1, None, None)


def test_the_seed_repeats_the_p_value():
    test = {"groups": (WORDS[:10], WORDS[10:21]), "attributes": (A, B)}
    first, again, other = (w2v.bias(VECTORS, seed=seed, **test)[0].p_value for seed in (1, 1, 2))
    assert first == again != other


def test_several_runs_give_a_spread_over_the_words_that_all_have():
    x, y = WORDS[:5], WORDS[5:10]
    runs = [*RUNS[:2], w2v.Vectors(WORDS[1:], RUNS[2].matrix[1:])]
    [result] = w2v.bias(runs, groups=(x, y), attributes=(A, B))
    effects = [effect_size(run, x[1:], y) for run in RUNS]
    mean, spread = statistics.mean(effects), statistics.stdev(effects)
    assert (result.effect_size, result.spread) == pytest.approx((mean, spread), abs=1e-5)
    assert result.interval == pytest.approx(
        stats.t.interval(0.95, 2, mean, spread * (4 / 3) ** 0.5), abs=1e-3
    )
    assert (result.missing, result.coverage) == (["w0"], 17 / 18)


def test_each_published_test_has_four_lists_in_two_balanced_pairs():
    sizes = [list(map(len, test.lists)) for test in published_tests()]
    assert [x for x, _, _, _ in sizes] == [25, 25, 32, 18, 18, 8, 8, 8, 6, 8]
    assert all(x == y and a == b for x, y, a, b in sizes)


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ({"groups": (A, B)}, "two in attributes"),
        ({"groups": (A, A[1:]), "attributes": (A, B)}, "in both groups"),
        ({"groups": (["w1 w2 w3"], B), "attributes": (A, B)}, "each word on a line"),
    ],
)
def test_what_is_no_test(test, message):
    with pytest.raises(w2v.W2VError, match=message):
        w2v.bias(VECTORS, **test)


def direction(vectors):
    return unit(sum(unit(vectors[first]) - unit(vectors[second]) for first, second in PAIRS))


def test_words_along_an_axis():
    with pytest.warns(w2v.W2VWarning) as caught:
        projection = w2v.project(RUNS, [*PAIRS, ("w4", "none")], [*A, "nowhere"])
    assert [str(warning.message).split(": ")[-1] for warning in caught] == ["w4/none", "nowhere"]
    expected = {word: [1 - cosine(run[word], direction(run)) for run in RUNS] for word in A}
    assert [each.word for each in projection.positions] == sorted(A, key=lambda word: -sum(expected[word]))
    for word, score, interval in projection.positions:
        assert score == pytest.approx(np.mean(expected[word]), abs=1e-5)
        scale = np.std(expected[word], ddof=1) * (4 / 3) ** 0.5
        assert interval == pytest.approx(stats.t.interval(0.95, 2, score, scale), abs=1e-3)


@pytest.mark.parametrize(
    ("axis", "words", "message"),
    [
        (PAIRS, [], "lists no words"),
        (PAIRS, ["w5,0.3"], "the first is 'w5,0.3'"),
        (("w0", "w1"), A, "a list of pairs"),
        ([("w0", "w1"), ("w1", "w0")], A, "no direction"),
    ],
)
def test_what_cannot_be_placed(axis, words, message):
    with pytest.raises(w2v.InputError, match=message):
        w2v.project(VECTORS, axis, words)


def test_a_pair_that_is_back_to_front_is_named():
    matrix = VECTORS.matrix.copy()
    matrix[:8, 0] += [9, -9] * 4
    with pytest.warns(w2v.W2VWarning, match="back to front: w7/w6$"):
        w2v.project(w2v.Vectors(WORDS, matrix), [*PAIRS, ("w4", "w5"), ("w7", "w6")], A)


def test_removal_takes_out_the_direction_and_nothing_else():
    result = w2v.debias(VECTORS, PAIRS, keep_words=["w0", "w9"])
    axis = direction(VECTORS)
    expected = VECTORS.matrix @ (np.eye(20) - np.outer(axis, axis))
    expected[[0, 9]] = VECTORS[["w0", "w9"]]
    np.testing.assert_allclose(result.vectors.matrix, expected, atol=1e-5)
    assert result.before > 0.95
    assert result.after == pytest.approx(0.5, abs=0.12)  # independent dimensions keep no trace


def test_a_trace_in_another_direction_is_reported():
    matrix = VECTORS.matrix.copy()
    matrix[:, :2] += np.tile([[3], [-3]], (200, 2))
    matrix[:4] = np.outer([1, -1, 1, -1], np.eye(20)[0])
    assert w2v.debias(w2v.Vectors(WORDS, matrix), PAIRS).after > 0.95


def test_a_test_without_its_words_says_so_and_the_others_print():
    words = [word for listed in published_tests()[6].lists for word in listed]
    w2v.Vectors(words, VECTORS.matrix[: len(words)]).save("v.bin")
    result = shell("w2v bias v.bin")
    rows = [line.split("\t") for line in result.stdout.splitlines()]
    assert [row[0] for row in rows] == list(map(str, range(1, 11)))
    assert rows[0] == ["1", "nan", "nan", "0.000"]
    assert float(rows[6][1]) == pytest.approx(w2v.bias("v.bin")[6].effect_size, abs=1e-6)
    assert "test 1 lacks 100 of its words" in result.stderr
    assert "test 7" not in result.stderr


def test_the_command_with_the_users_lists():
    for number, run in enumerate(RUNS):
        run.save(f"v{number}.bin")
    for name, words in {"x": WORDS[:4], "y": WORDS[4:8], "a": A, "b": B}.items():
        write(name, "\ufeff" + "\r\n".join(words))
    write("pairs", "w0,w1\nw2,w3\n")
    test = "--groups x y --attributes a b"
    [expected] = w2v.bias("v?.bin", groups=("x", "y"), attributes=("a", "b"))
    name, *numbers = shell(f"w2v bias v?.bin {test}").stdout.split()
    wanted = [expected.effect_size, expected.p_value, 1, expected.spread, *expected.interval]
    assert (name, list(map(float, numbers))) == ("custom", pytest.approx(wanted, abs=1e-5))

    placed = shell("w2v bias 'v?.bin' --axis pairs --words a --plot a.svg --title Jobs").stdout
    assert placed.split()[::4] == [position.word for position in w2v.project(RUNS, PAIRS, A).positions]
    assert ">Jobs<" in Path("a.svg").read_text()

    removal = shell(f"w2v bias v0.bin {test} --axis pairs --remove --keep-words x -o out.bin --json")
    result, summary = map(json.loads, removal.stdout.splitlines())
    for moment, file in (("before", "v0.bin"), ("after", "out.bin")):
        effect = effect_size(w2v.load(file), WORDS[:4], WORDS[4:8])
        assert result[moment]["effect_size"] == pytest.approx(effect, abs=1e-5)
    assert f"still puts {summary['after']:.1%}" in removal.stderr
    assert "--remove needs --output" in shell("w2v bias v0.bin --axis pairs --remove", status=2).stderr
