import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.linalg import orthogonal_procrustes

import w2v
from helpers import shell, unit, write
from w2v.vectors.search.edits import Spellings

COUNT = 1500
PAIRS = [(f"s{row}", f"t{row}") for row in range(COUNT)]
TRAIN, TEST = PAIRS[:500], PAIRS[500:]


def spaces(noise, size=20, source="s{}", target="t{}"):
    """The target is the source, rotated, shifted and blurred."""
    random = np.random.default_rng(0)
    matrix = random.normal(size=(COUNT, 20))
    rotation = np.linalg.qr(random.normal(size=(size, 20)))[0].T
    moved = matrix @ rotation + 0.1 + random.normal(0, noise, (COUNT, size))
    return [
        w2v.Vectors(list(map(name.format, range(COUNT))), rows)
        for name, rows in ((source, matrix), (target, moved))
    ]


@pytest.mark.parametrize("method", ["whitened", "procrustes", "least-squares"])
@pytest.mark.parametrize("retrieval", ["weighed", "csls", "cosine"])
def test_every_method_finds_the_map_between_two_sizes(method, retrieval):
    result = w2v.Translator.fit(*spaces(0.1, 26), TRAIN, method=method, retrieval=retrieval).test(TEST)
    assert (result.overall.at_1, result.coverage) == (100, 100)


@pytest.mark.parametrize("method", ["procrustes", "least-squares"])
@pytest.mark.parametrize("retrieval", ["csls", "cosine"])
def test_rankings_agree_with_a_direct_computation(method, retrieval):
    source, target = spaces(1)
    x, y = source.matrix, target.matrix
    if method == "procrustes":
        x, y = (unit(unit(rows) - unit(rows).mean(axis=0)) for rows in (x, y))
    matrix = (orthogonal_procrustes if method == "procrustes" else np.linalg.lstsq)(x[:500], y[:500])[0]
    cosines = unit(x @ matrix) @ unit(y).T
    scores = 2 * cosines - np.sort(cosines, axis=0)[-10:].mean(axis=0) * (retrieval == "csls")
    translator = w2v.Translator.fit(source, target, TRAIN, method=method, retrieval=retrieval)
    for row in range(600, 620):
        best, found = np.argsort(-scores[row])[:5], translator.translate(f"s{row}", 5)
        assert [translation.word for translation in found] == [f"t{column}" for column in best]
        assert [translation.score for translation in found] == pytest.approx(cosines[row, best], abs=1e-4)


def test_confidence_is_the_chance_of_being_right():
    translator = w2v.Translator.fit(*spaces(1.1), TRAIN, retrieval="csls")
    result, best = translator.test(TEST), translator.translate([word for word, _ in TEST], 1)
    assert 100 * np.mean([found[0].confidence for found in best]) == pytest.approx(result.overall.at_1, abs=6)
    assert result.bands[0].at_1 > result.bands[2].at_1 > result.bands[4].at_1
    sure = translator.test(TEST, min_confidence=0.5)
    assert sure.coverage < 80
    assert sure.overall.at_1 > result.overall.at_1 + 10


def test_spelling_and_refinement_help():
    def precision(noise, pairs, **options):
        return w2v.Translator.fit(*spaces(noise), pairs, retrieval="csls", **options).test(TEST).overall.at_1

    assert precision(1.2, TRAIN, spelling=True) > precision(1.2, TRAIN) + 20
    assert precision(0.6, TRAIN[:35], refine=True) > precision(0.6, TRAIN[:35]) + 5


def test_edit_distances():
    words = Spellings("kitten\nsitting\n\nżółw\nzolw\n")
    assert words.distances(np.int64([0, 0, 3, 1]), words, np.int64([1, 2, 4, 1])).tolist() == [3, 6, 3, 0]


def test_identical_words_align_two_spaces():
    translator = w2v.Translator.fit(*spaces(0.1, target="s{}"), None)
    assert translator.translate("s9")[0].word == "s9"
    with pytest.raises(w2v.InputError, match="share only 0 words"):
        w2v.Translator.fit(*spaces(0.1), None)


@pytest.mark.parametrize("layout", ["{} {}\n", "{}\t{}\r\n", "{},{}\r\n", '"{}";"{}"\n'])
def test_dictionaries_as_people_save_them(layout):
    rows = [("English", "Spanish"), *((a.upper(), b) for a, b in TRAIN)]
    with pytest.warns(
        w2v.W2VWarning, match="1 of 501 dictionary pairs|'S0' .* read as 's0'; 500 words"
    ) as told:
        saved = w2v.Translator.fit(
            *spaces(1), write("d", "\ufeff" + "".join(layout.format(*row) for row in rows))
        )
    assert len(told) == 2
    assert saved.translate("s700") == w2v.Translator.fit(*spaces(1), TRAIN).translate("s700")


def test_what_a_test_counts():
    translator = w2v.Translator.fit(*spaces(0.1), TRAIN)
    with pytest.warns(w2v.W2VWarning, match="1 of 3 test words"):
        result = translator.test(
            [("s1", "t1"), ("s600", "t5"), ("s600", "t600"), ("s601", "t7"), ("x", "t1")]
        )
    assert (result.coverage, result.overall.at_1) == (75, pytest.approx(200 / 3))


def test_a_line_with_more_words_is_ambiguous():
    with pytest.raises(w2v.InputError, match="line 3: more than two words"):
        w2v.Translator.fit(*spaces(1), write("d", "s1 t1\ns2 t2 0.5\nnew york nueva york\n"))


def test_a_cell_may_list_several_translations():
    lines = "".join(f"{word}\t{translation}, no such; word\n" for word, translation in TRAIN)
    with pytest.warns(w2v.W2VWarning, match="1,000 of 1,500 .* such as the target word 'no such'"):
        translator = w2v.Translator.fit(*spaces(1), write("d", lines))
    assert translator.translate("s600")[0].word == "t600"


def test_too_few_pairs():
    with pytest.raises(w2v.InputError, match=r"only 0 of 500 pairs .* other way round"):
        w2v.Translator.fit(*spaces(1), [pair[::-1] for pair in TRAIN])


def test_a_turned_dictionary_is_refused_even_if_enough_pairs_are_left():
    with pytest.raises(w2v.InputError, match=r"only 100 of 500 pairs .* 400 would .* other way round"):
        w2v.Translator.fit(*spaces(1), TRAIN[:100] + [pair[::-1] for pair in TRAIN[100:]])


def test_a_map_is_refused_with_other_vectors_or_damage():
    source, target = spaces(1)
    w2v.Translator.fit(source, target, TRAIN).save("map")
    for path, vectors, message in [
        ("map", spaces(0.9)[1], "other target vectors"),
        (write("cut", Path("map").read_bytes()[:-99]), target, "damaged"),
        (write("pickle", pickle.dumps({})), target, "not a map"),
    ]:
        with pytest.raises(w2v.InputError, match=message):
            w2v.Translator.load(path, source, vectors)


def test_the_command():
    for vectors, name in zip(spaces(0.3), ("a.bin", "b.txt"), strict=True):
        vectors.save(name)
    for pairs, name in ((TRAIN, "train"), (TEST, "test")):
        write(name, "".join(f"{a} {b}\n" for a, b in pairs))
    translate = "w2v translate a.bin b.txt"
    fitted = shell(
        f"{translate} s700 --dictionary train --spelling --save-map map --export x.bin y.bin"
    ).stdout
    assert fitted.startswith("s700\tt700\t0.9")
    assert shell(f"{translate} --map map", "s700\nunknown\n", status=1).stdout == fitted
    assert w2v.load("y.bin").nearest(w2v.load("x.bin")["s700"])[0].word == "t700"
    assert json.loads(shell(f"{translate} --map map --test test --json").stdout)["overall"]["at_5"] == 100
    assert "all\t1000\t100.0\t100.0" in shell(f"{translate} --map map --test test").stdout
    assert "one of" in shell(translate, status=2).stderr
    shell("w2v plot a.bin s700 s701 --map map --target b.txt -o both.svg")
    assert ">t701<" in Path("both.svg").read_text()


def cosines(vectors):
    return unit(vectors.matrix[:200]) @ unit(vectors.matrix[:200]).T


def as_version_1(path):
    with np.load(path) as parts:
        old = {name: parts[name] for name in parts if name not in ("pairs", "keeps_cosines")}
    with Path(path).open("wb") as file:
        np.savez(file, **old | {"w2v_map": 1})


@pytest.mark.parametrize(("method", "version"), [(None, 2), (None, 1), ("procrustes", 2)])
@pytest.mark.parametrize("step", [1, -1])  # the larger space on either side
def test_aligning_keeps_the_cosines_within_each_space(method, version, step):
    source, target = spaces(0.2, 26, target="s{}")[::step]
    w2v.Translator.fit(source, target, None, method=method, threads=1).save("map")
    if version == 1:
        as_version_1("map")
    aligned = w2v.Translator.load("map", source, target).aligned(threads=1)
    for before, after in zip((source, target), aligned, strict=True):
        np.testing.assert_allclose(cosines(after), cosines(before), atol=1e-5)
    assert [found[0].word for found in aligned[1].nearest(aligned[0].matrix, 1)] == list(source)


@pytest.mark.parametrize("method", ["whitened", "least-squares"])
def test_a_named_method_aligns_in_its_own_space(method):
    w2v.Translator.fit(*spaces(0.3), TRAIN, method=method, threads=1).save("map")
    translator = w2v.Translator.load("map", *spaces(0.3))
    source, target = translator.aligned()
    assert source["s700"] @ target["t700"] == pytest.approx(translator.translate("s700")[0].score, abs=1e-5)


def test_a_translator_can_be_pickled_and_reports_a_match_across_case():
    translator = w2v.Translator.fit(*spaces(0.3), TRAIN, spelling=True)
    with pytest.warns(w2v.W2VWarning, match="'S7' .* read as 's7'"):
        assert pickle.loads(pickle.dumps(translator)).translate("S7") == translator.translate("s7")
