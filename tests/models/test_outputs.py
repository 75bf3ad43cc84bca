from pathlib import Path

import pytest

import w2v
from helpers import topic_lines

LINES = topic_lines(lines=50)
CALLS = {
    "train": lambda **options: w2v.train(LINES, size=4, epochs=1, **options),
    "glove": lambda **outputs: w2v.glove(LINES, size=4, epochs=1, **outputs),
    "lsa": lambda **outputs: w2v.lsa(LINES, size=4, **outputs),
    "lda": lambda **outputs: w2v.lda(LINES, topics=4, epochs=1, **outputs).word_vectors,
    "doc2vec": lambda **outputs: w2v.doc2vec(LINES, size=4, epochs=1, **outputs),
    "lm": lambda **outputs: w2v.lm(LINES, size=4, epochs=1, **outputs),
}


@pytest.mark.parametrize("model", CALLS)
def test_a_format_that_is_a_folder_gets_one_only_from_a_run_that_succeeds(model):
    with pytest.raises(w2v.InputError):
        CALLS[model](output="folder", format="model2vec", min_count=999)
    assert not any(Path().iterdir())
    vectors = CALLS[model](output="folder", format="model2vec")
    assert vectors.matrix[-1].tobytes() in Path("folder", "model.safetensors").read_bytes()


@pytest.mark.parametrize("model", ["lsa", "lda"])
def test_two_outputs_cannot_share_a_name(model):
    with pytest.raises(w2v.OutputError, match="also another output"):
        CALLS[model](output="v.bin", save_documents="v.bin", min_count=999)
