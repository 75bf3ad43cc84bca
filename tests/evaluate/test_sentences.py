import numpy as np
import pytest
from scipy.stats import spearmanr

import w2v
from helpers import shell, write

pytestmark = pytest.mark.filterwarnings("ignore::w2v.W2VWarning")

VECTORS = w2v.Vectors(["a", "cat", "dog", "runs"], [[0.1, 0.1, 0], [3, 0, 0], [2, 1, 0], [0, 0, 1]])
PAIRS = [
    ("A cat runs.", "A dog runs.", 3.5),
    ('"Cat," a dog', "a cat, a dog", 5.0),
    ("runs", "a cat", 1.0),
    ("quite unknown", "a dog", 2.0),
]


def cosine(first, second):
    first, second = (VECTORS[words.split()].mean(axis=0) for words in (first, second))
    return first @ second / np.linalg.norm(first) / np.linalg.norm(second)


COSINES = [cosine("a cat runs", "a dog runs"), cosine("cat a dog", "a cat a dog"), 0]


def test_the_mean_keeps_the_words_lengths_and_an_unknown_sentence_counts_as_0():
    result = w2v.similarity(VECTORS, PAIRS, sentences=True)
    assert result.cosines[:3] == pytest.approx(COSINES, abs=1e-6)
    assert (result.cosines[3], result.covered) == (None, 3)
    assert result.spearman == pytest.approx(spearmanr([*COSINES, 0], [pair[2] for pair in PAIRS]).statistic)


@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("", "{0}\t{1}\t{2}"),
        ("", "{2}\t{0}\t{1}"),
        ("", "captions\tvideos\t2012test\t0001\t{2}\t{0}\t{1}"),
        ("source1\tsource2\tsentence1\tsentence2\tscore\n", "none\tnone\t{0}\t{1}\t{2}"),
        ("sentence1,sentence2,score\n", '"{3}","{1}",{2}'),
    ],
)
def test_the_sentences_are_found_among_other_columns(header, row):
    rows = [row.format(*pair, pair[0].replace('"', '""')) + "\n" for pair in PAIRS]
    read = w2v.similarity(VECTORS, write("pairs", header + "".join(rows)), sentences=True)
    assert read == w2v.similarity(VECTORS, PAIRS, sentences=True)


def test_a_quotation_may_span_both_sentences():
    write("pairs", 'runs\ta cat\t1\n"A cat runs.\tA dog runs."\t4\nruns\ta cat\t2\n')
    assert w2v.similarity(VECTORS, "pairs", sentences=True).cosines[1] == pytest.approx(COSINES[0])


def test_what_is_refused():
    with pytest.raises(w2v.InputError, match="line 1: expected two sentences with a tab"):
        w2v.similarity(VECTORS, write("pairs", "a cat a dog 3\n"), sentences=True)
    with pytest.raises(w2v.SettingError, match="pool needs sentences=True"):
        w2v.similarity(VECTORS, [("cat", "dog")], pool="sif")


def test_the_command_prints_the_cosines_of_unrated_pairs():
    VECTORS.save("v.bin")
    result = shell("w2v similarity v.bin --sentences", "A cat runs.\tA dog runs.\nx y\ta dog\n", status=1)
    assert result.stdout == f"A cat runs.\tA dog runs.\t{COSINES[0]:.6f}\n"
    assert "one of 'x y' and 'a dog' has no known word" in result.stderr
