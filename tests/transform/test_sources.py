"""Every function that takes vectors takes the path of a file too."""

import numpy as np
import pytest

import w2v
from helpers import write
from w2v.settings import declarations
from w2v.transform.document_search.index import Reading
from w2v.transform.settings import DocumentOptions

WORDS = [f"w{number}" for number in range(30)]
VECTORS = w2v.Vectors(WORDS, np.random.default_rng(0).normal(size=(30, 4)))
LINES, PAIRS = [WORDS[:3], WORDS[3:9]], [("w0", "w1")]
CALLS = {
    "embed": lambda vectors: w2v.embed(vectors, LINES).tolist(),
    "embed_corpus": lambda vectors: w2v.embed_corpus(vectors, LINES).matrix.tolist(),
    "DocumentIndex": lambda vectors: w2v.DocumentIndex(vectors, LINES).search("w1"),
    "similarity": lambda vectors: w2v.similarity(vectors, PAIRS),
    "compute_accuracy": lambda vectors: w2v.compute_accuracy(vectors, [("all", [WORDS[:4]])]),
    "cluster": lambda vectors: w2v.cluster(vectors, 3).tolist(),
    "recommend": lambda vectors: w2v.recommend(vectors, LINES),
    "score_recommendations": lambda vectors: w2v.score_recommendations(vectors, LINES),
    "retrofit": lambda vectors: w2v.retrofit(vectors, synonyms=PAIRS).matrix.tolist(),
    "debias": lambda vectors: w2v.debias(vectors, PAIRS).vectors.matrix.tolist(),
    "Translator": lambda vectors: w2v.Translator.fit(vectors, vectors, None).translate("w1"),
    "plot": lambda vectors: [
        label.get_position() for label in w2v.plot(vectors, pairs=write("pairs", "w0 w1\n")).axes[0].texts
    ],
}


@pytest.mark.parametrize("name", CALLS)
def test_a_path_gives_what_the_vectors_give(name):
    VECTORS.save("v.bin")
    np.testing.assert_equal(CALLS[name]("v.bin"), CALLS[name](VECTORS))


def test_settings_that_would_do_nothing_are_refused():
    for call in (w2v.embed, w2v.embed_corpus, w2v.DocumentIndex, w2v.recommend, w2v.similarity):
        with pytest.raises(w2v.SettingError, match="no setting min_count"):
            call(VECTORS, LINES, min_count=2)
    with pytest.raises(w2v.SettingError, match="no setting pool; use method"):
        w2v.DocumentIndex(VECTORS, LINES, pool="sum")


def test_editors_know_every_keyword_of_an_index():
    assert {*Reading.__annotations__, "threads"} == declarations(DocumentOptions).keys()
