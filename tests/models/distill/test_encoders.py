"""Distilling from real and tiny models, against what transformers and sentence-transformers compute."""

import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from itertools import islice
from lzma import open as open_xz
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import SAMPLE, shell, unit, write
from w2v.events import Working, ignore
from w2v.ragged import Ragged

pytestmark = pytest.mark.heavy

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
BERT = "google-bert/bert-base-uncased"
SPECIAL = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
PIECES = [*SPECIAL, "a", "the", "cat", "dog", "play", "new", "york", "##s", "##ful", "[", "]", "sep"]
LINES = [line.split() for line in ["the cats play", "a playful dog", "the new_york dogs play a cat"]]
EXACT = {"precision": "float32", "device": "cpu", "min_count": 1}


@pytest.fixture(scope="module", params=["ernie"])
def tiny(request, tmp_path_factory):
    """A folder with a random model of two layers, which reads 14 pieces at a time."""
    import torch
    import transformers

    shape = {"vocab_size": len(PIECES), "max_position_embeddings": 16, "pad_token_id": 0}
    if request.param == "ernie":
        sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
        config, maker = transformers.ErnieConfig(**shape, **sizes), transformers.ErnieForMaskedLM
    else:
        sizes = {"d_model": 16, "encoder_layers": 2, "decoder_layers": 1, "decoder_start_token_id": 0}
        config, maker = transformers.MarianConfig(**shape, **sizes), transformers.MarianMTModel
    folder = tmp_path_factory.mktemp(request.param)
    torch.manual_seed(0)
    maker(config).save_pretrained(folder)
    transformers.BertTokenizer({piece: row for row, piece in enumerate(PIECES)}).save_pretrained(folder)
    return folder


def hidden_states(folder, text):
    """[layer, piece], with [CLS] and [SEP]."""
    import transformers

    model = transformers.AutoModel.from_pretrained(folder)
    model = model.get_encoder() if model.config.is_encoder_decoder else model
    pieces = transformers.AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt").input_ids
    return np.array(
        [each[0].detach().numpy() for each in model(pieces, output_hidden_states=True).hidden_states]
    )


def pooled(model, lines, precision="float32"):
    from w2v.models.distill.encoder import Encoder
    from w2v.models.distill.loading import load

    encoder = Encoder(load(str(model), "cpu", precision), lambda count: [count], ignore)
    words = " ".join(lines).split()
    stretches = Ragged(np.arange(len(words)), np.array([len(line.split()) for line in lines]))
    return encoder.encode(encoder.pieces(words), stretches, np.full(len(words), -1), 0, "").stretches


def cosine(vectors, first, second):
    return unit(vectors[first]) @ unit(vectors[second])


@pytest.mark.parametrize("tiny", ["ernie", "marian"], indirect=True)
def test_a_use_is_the_mean_of_its_pieces_in_the_sum_of_the_layers(tiny):
    vectors = w2v.distill(tiny, LINES, each_use="playful", layers=[1, -1], **EXACT)
    expected = hidden_states(tiny, "a playful dog")[1:, 2:4].sum(axis=0).mean(axis=0)
    assert list(vectors) == ["a_[playful]_dog"]
    np.testing.assert_allclose(vectors.matrix[0], expected, atol=1e-4)


def test_words_and_phrases_alone(tiny):
    """Centring and scaling leave the directions between the words."""
    vectors = w2v.distill(tiny, words=["cats", "new york", "[SEP]", "cats"], layers=2, **EXACT)
    expected = np.array(
        [hidden_states(tiny, text)[2, 1:-1].mean(0) for text in ("cats", "new york", "[ sep ]")]
    )
    assert list(vectors) == ["cats", "new_york", "[SEP]"]
    np.testing.assert_allclose(
        unit(np.diff(vectors.matrix, axis=0)), unit(np.diff(expected, axis=0)), atol=1e-4
    )


def test_context_averages_the_uses_and_the_word_alone(tiny):
    lines = ["the cat play", "a dog", "cat a dog"]
    vectors = w2v.distill(tiny, [line.split() for line in lines], method="context", layers=2, **EXACT)
    first, second, third, cat, dog = (hidden_states(tiny, text)[2] for text in [*lines, "cat", "dog"])
    expected = (first[2] + third[1] + cat[1]) - (second[2] + third[3] + dog[1])
    np.testing.assert_allclose(unit(vectors["cat"] - vectors["dog"]), unit(expected), atol=1e-4)


def test_a_long_input_is_cut_and_not_truncated(tiny):
    halves = ["cat " * 10, "dog " * 10]
    expected = np.mean([hidden_states(tiny, half)[2].mean(axis=0) for half in halves], axis=0)
    np.testing.assert_allclose(pooled(tiny, ["".join(halves)])[0], expected, atol=1e-4)


@pytest.mark.parametrize("mode", ["cls", "max", "lasttoken", "mean"])
def test_pooling_is_that_of_sentence_transformers(tiny, mode):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(str(tiny), device="cpu")
    model[1].pooling_mode = mode
    model.save("model", create_model_card=False)
    lines = ["the cats play", "a dog"]
    np.testing.assert_allclose(pooled("model", lines), model.encode(lines), atol=1e-4)


@pytest.mark.parametrize("method", ["word", "context", "fit"])
def test_each_method_writes_the_vocabulary_alike_on_any_threads(tiny, method):
    events = []
    w2v.distill(tiny, LINES, "v.bin", method=method, size=4, threads=2, progress=events.append, **EXACT)
    alone, saved = w2v.distill(tiny, LINES, method=method, size=4, threads=1, **EXACT), w2v.load("v.bin")
    assert list(saved) == ["the", "play", "a", "cats", "playful", "dog", "new_york", "dogs", "cat"]
    assert saved.size == 4
    np.testing.assert_allclose(saved.matrix, alone.matrix, atol=1e-6)
    last = [event for event in events if isinstance(event, Working) and event.task == "Encoding words"][-1]
    assert last.done == last.total


def test_max_stretches_bounds_the_work(tiny):
    events = []
    w2v.distill(tiny, [["a", "cat"]] * 5000, method="fit", max_stretches=7, progress=events.append)
    assert {event.total for event in events if getattr(event, "task", "") == "Encoding stretches"} == {14}


def test_listed_words_are_read_among_the_unlisted(tiny):
    options = {"words": ["Cat", "york"], "method": "context", "layers": 2, **EXACT}
    first, second = (w2v.distill(tiny, [[word, "cat"]], **options) for word in ("the", "a"))
    assert (list(first), first.counts.tolist()) == (["Cat", "york"], [1, 0])
    assert cosine(first, "Cat", "york") != pytest.approx(cosine(second, "Cat", "york"), abs=1e-5)
    with pytest.raises(w2v.InputError, match="none of the listed words"):
        w2v.distill(tiny, [["dog"]], **options)


@pytest.mark.parametrize("method", ["word", "context", "fit"])
def test_words_that_the_model_cannot_read_are_left_out(tiny, method):
    with pytest.warns(w2v.W2VWarning, match="2 of 4 words .* such as 'แมว'"):
        vectors = w2v.distill(tiny, [["cat", "แมว", "dog"], ["\u200b"]], method=method, **EXACT)
    assert list(vectors) == ["cat", "dog"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"layers": [3]}, "has 0 to 2"),
        ({"size": 17}, "at most the model's 16"),
        ({"device": "abacus"}, "PyTorch cannot use device='abacus'"),
        ({"device": "cuda:99"}, "PyTorch cannot use"),
        ({"min_count": 9}, "no word occurs 9 times"),
        ({"words": ["แมว"]}, "choose a model for their language"),
    ],
)
def test_what_the_model_or_the_corpus_cannot_give(tiny, options, message):
    with pytest.raises(w2v.W2VError, match=message):
        w2v.distill(tiny, LINES, "v.bin", **options)
    assert not Path("v.bin").exists()


def change_config(**changes):
    write("model/config.json", json.dumps(json.loads(Path("model/config.json").read_text()) | changes))


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda: Path("model/config.json").unlink(), "has no config.json"),
        (lambda: Path("model/model.safetensors").unlink(), "no file named model.safetensors"),
        (lambda: os.truncate("model/model.safetensors", 100), "cannot load the model"),
        (lambda: [path.unlink() for path in Path("model").glob("tokenizer*")], "has no tokeniser"),
        (lambda: change_config(num_hidden_layers=3), "lacks 16 of its weights"),
        (lambda: change_config(model_type="own", auto_map={"AutoConfig": "own.Config"}), "never runs"),
        (lambda: shutil.rmtree("model"), "no such folder"),
        (lambda: (shutil.rmtree("model"), write("model", "a corpus")), "that is a file"),
    ],
)
def test_an_unfit_folder(tiny, damage, message):
    shutil.copytree(tiny, "model")
    write("model/own.py", "open('ran', 'w')")
    damage()
    with pytest.raises(w2v.InputError, match=message):
        w2v.distill(Path("model").resolve(), words=["cat"])
    assert not Path("ran").exists()


class EmptyHub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(401)
        self.send_header("X-Error-Code", "RepoNotFound")
        self.end_headers()

    do_GET = do_HEAD


def test_an_unknown_model_and_no_network():
    write("words", "cat\n")
    with HTTPServer(("127.0.0.1", 0), EmptyHub) as hub:
        line = (
            f"HF_HOME=cache HF_ENDPOINT=http://127.0.0.1:{hub.server_port} w2v distill a/b --words words -o v"
        )
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        unknown = shell(line, status=1).stderr
        hub.shutdown()
    assert unknown.endswith("nor a public model of that name on Hugging Face\n")
    unreachable = shell(line, status=1).stderr
    assert "cannot be reached" in unreachable
    assert unknown.count("\n") == unreachable.count("\n") == 1


def test_the_command(tiny):
    write("text", "The cats play.\nA dog plays, the cats play!\n")
    options = "--lowercase --strip-punctuation --layers -2,-1 --each-use play"
    result = shell(f"w2v distill {tiny} - -o uses.txt {options} < text")
    assert result.stderr.startswith("Read 9 tokens, kept 2;")
    assert result.stderr.count("\n") == 1
    found = shell("w2v distance uses.txt 'the_cats_[play]'").stdout
    assert found.split("\t")[1] == "plays_the_cats_[play]"


def test_minilm_encodes_as_sentence_transformers_does():
    from sentence_transformers import SentenceTransformer

    lines = ["A man isn't playing the harpsichord.", "Żółw, 3.14!", "cat"]
    expected = SentenceTransformer(MINILM, device="cpu").encode(lines)
    np.testing.assert_allclose(unit(pooled(MINILM, lines)), expected, atol=1e-5)
    assert (unit(pooled(MINILM, lines, "bfloat16")) * expected).sum(axis=1).min() > 0.999


def test_the_fit_brings_unseen_text_nearer_the_encoder_and_model2vec_agrees():
    from model2vec import StaticModel

    with open_xz(SAMPLE, "rt", encoding="utf-8") as sample:
        lines = [line.split()[:10] for line in islice(sample, 800)]
    seen, unseen = lines[::2] + lines[1::4], [" ".join(line) for line in lines[3::4] if line]
    expected = unit(pooled(MINILM, unseen, None))
    scores = {}
    for method in ("word", None):
        vectors = w2v.distill(MINILM, seen, words=" ".join(unseen).split(), method=method)
        scores[method] = (unit(w2v.embed(vectors, unseen)) * expected).sum(axis=1).mean()
    assert scores[None] > scores["word"] + 0.02 > 0.5
    vectors.save("static", "model2vec")
    theirs = StaticModel.from_pretrained(Path("static").resolve()).encode(unseen)
    np.testing.assert_allclose(theirs, w2v.embed(vectors, unseen), atol=1e-5)


def test_bert_tells_the_senses_apart():
    lines = [
        "the children play football in the park",
        "they play tennis every sunday",
        "shakespeare wrote the play for the theatre",
        "the actors rehearsed a new play on the stage",
    ]
    uses = unit(w2v.distill(BERT, [line.split() for line in lines], each_use="play").matrix)
    assert (uses @ uses.T).argsort()[:, -2].tolist() == [1, 0, 3, 2]


@pytest.mark.parametrize("model", [BERT, "google-t5/t5-small"])
def test_related_words_are_nearest(model):
    words = ["cat", "dog", "monday", "friday", "france", "germany"]
    vectors = w2v.distill(model, words=words)
    assert [vectors.nearest(word, 1)[0].word for word in words] == [words[row ^ 1] for row in range(6)]
