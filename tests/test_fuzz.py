"""Seeded damage to every kind of file. A reader gives a sound result or one of our errors, in little memory.

scripts/fuzz runs many more rounds, under the sanitisers.
"""

import contextlib
import gzip
import os
import random
import re
import shutil
import traceback
import tracemalloc
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import w2v
from damage import (
    damaged,
    damaged_json_lines,
    damaged_npy,
    damaged_npz,
    damaged_parquet,
    damaged_safetensors,
)
from helpers import as_text, topic_lines, write
from w2v.corpus.normalise import Normaliser
from w2v.corpus.options import CorpusOptions
from w2v.corpus.text import Text
from w2v.corpus.tokenise import tokenise
from w2v.io import columns

ROUNDS = int(os.environ.get("W2V_FUZZ_ROUNDS", 40))
LINES = topic_lines(lines=40)
SMALL = {"size": 3, "min_count": 1, "threads": 1, "epochs": 2, "sample": 0}
VECTORS = w2v.Vectors(
    [f"{topic}_{word}" for topic in range(5) for word in range(10)],
    np.random.default_rng(0).standard_normal((50, 3)),
)
DAMAGE = {
    ".jsonl": damaged_json_lines,
    ".npy": damaged_npy,
    ".npz": damaged_npz,
    ".parquet": damaged_parquet,
    ".safetensors": damaged_safetensors,
}


def fuzz(path, *uses, damage=None):
    """Reports the first failure at each place in the code, with the file that caused it."""
    whole, rng, refused, failures = Path(path).read_bytes(), random.Random(path), 0, {}
    damage = damage or DAMAGE.get(Path(path).suffix, damaged)
    with warnings.catch_warnings(action="ignore"):
        for use in uses:
            use()
        tracemalloc.start()
        for _ in range(ROUNDS):
            data = damage(whole, rng)
            for use in uses:
                Path(path).unlink()  # it may still be mapped
                write(path, data)
                try:
                    use()
                except w2v.W2VError:
                    refused += 1
                except Exception as error:
                    place = tuple(traceback.extract_tb(error.__traceback__)[-1])
                    if failures.setdefault(place, error) is error:
                        error.add_note(f"with {write(f'{len(failures)}-{Path(path).name}', data).resolve()}")
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    if failures:
        raise ExceptionGroup(path, list(failures.values()))
    assert peak < 100e6
    assert refused > 0


def test_the_tokeniser():
    rng, normalisers = random.Random(0), [Normaliser(True, True), Normaliser(True, False)]
    for _ in range(10 * ROUNDS):
        data = damaged(as_text(LINES[: rng.randrange(1, 5)]).encode(), rng)
        exact = np.frombuffer(data, np.uint8).copy()  # with nothing after it, so that any overrun is seen
        for text in (exact, *(np.array(normalise(exact)) for normalise in normalisers)):
            words, _, ids = tokenise(text)
            expected = re.findall(rb"[^ \t\r\n]+", text.tobytes())
            found = [words[number].encode("utf-8", "surrogateescape") for number in ids if number]
            assert found == [token for token in expected if token != b"</s>"]


@pytest.mark.parametrize(
    "name",
    "v.bin v.bin.gz v.txt v.glove v.npy v.tsv v.csv v.jsonl v.parquet v.safetensors".split(),  # noqa: SIM905
)
def test_vector_files(name):
    (w2v.Vectors(VECTORS.words[:3], VECTORS.matrix[:3]) if name == "v.parquet" else VECTORS).save(name)
    fuzz_vectors(name)


def test_subword_models():
    w2v.train(LINES, subwords=True, buckets=20, save_model="model", **SMALL)
    fuzz_vectors("model")


@pytest.mark.parametrize(
    ("name", "dtype"), [("v.safetensors", "float16"), ("v.safetensors", "int8"), ("v.parquet", "int8")]
)
def test_rounded_vectors(name, dtype):
    w2v.Vectors(VECTORS.words[:3], VECTORS.matrix[:3]).save(name, dtype=dtype)
    fuzz_vectors(name)


def test_the_matrix_of_a_model2vec_folder():
    VECTORS.save("folder", "model2vec")
    fuzz_vectors("folder/model.safetensors")


def test_word_lists():
    VECTORS.save("v.tsv")
    write("v.metadata.tsv", "count\tword\n" + "".join(f"7\t{word}\n" for word in VECTORS))
    fuzz("v.metadata.tsv", lambda: w2v.load("v.tsv"))


@pytest.mark.parametrize("header", [",word,0,1\n", 'id;"word";x;y\n', "\tword\tV1\tV2\n"])
def test_tables_of_vectors(header):
    delimiter = re.search(r"[,;\t]", header)[0]
    rows = [delimiter.join([str(row), f'"w""{row}"', "0.25", f"-{row}.5"]) + "\n" for row in range(12)]
    write("table", header + "".join(rows))
    fuzz_vectors("table")


def fuzz_vectors(name):
    def use():
        vectors = w2v.load(name, threads=1)
        assert np.isfinite(vectors.matrix).all()
        assert all(abs(score) < 1.01 for _, score in vectors.nearest(vectors.matrix[0]))
        with contextlib.suppress(w2v.UnknownWordError):
            assert np.isfinite(vectors["unseen"]).all()

    fuzz(name, use, lambda: w2v.convert(name, os.devnull, threads=1), lambda: w2v.load(name, limit=1))


def read_corpus(name, **options):
    for batch in Text(name, CorpusOptions(threads=1, **options)).documents():
        assert len(batch.ids) == len(batch.lines)


@pytest.mark.parametrize("name", ["a.csv", "a.tsv", "a.jsonl", "a.parquet"])
def test_tables_as_corpora(name):
    times = ["2024-01-02 03:04", "2024-01-01 00:00", "2023-05-06 07:08"]
    frame = pd.DataFrame({"user": [1, 2, 1], "time": times, "text": ['a "b", c', "d\ne", "é"]})
    match name:
        case "a.parquet":
            frame.to_parquet(name)
        case "a.jsonl":
            frame.assign(text=frame.text.str.split()).to_json(name, orient="records", lines=True)
        case _:
            frame.to_csv(name, sep="\t" if name == "a.tsv" else ",", index=False)
    fuzz(
        name,
        lambda: read_corpus(name, field="text", id_field="user"),
        lambda: read_corpus(name, field="*"),
        lambda: read_corpus(name, field="text", group_by="user", order_by="time"),
        lambda: read_corpus(name, group_by="user", order_by="time", time_format="%Y-%m-%d %H:%M"),
    )


@pytest.mark.parametrize("format", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_archives(format):
    write("files/README", "a b\n")
    VECTORS.save("files/v.txt.zst")
    name = Path(shutil.make_archive("a", format, "files")).name

    def damage(data, rng):
        if format == "gztar":
            return gzip.compress(damaged(gzip.decompress(data), rng))
        return damaged(data[::-1], rng)[::-1] if format == "zip" else damaged(data, rng)  # its index is last

    fuzz(name, lambda: read_corpus(name), lambda: w2v.load(name, threads=1), damage=damage)


@pytest.mark.parametrize("separator", [",", "\t", " "])
def test_small_tables_of_words(separator):
    frame = pd.DataFrame(
        {"word1": VECTORS.words[:6], "word2": VECTORS.words[6:12], "score": np.arange(6) / 4}
    )
    frame.to_csv("pairs", sep=separator)
    readers = columns.read_words, columns.read_word_pairs, columns.read_rated_pairs, columns.read_lexicon
    fuzz("pairs", *(lambda read=read: read("pairs") for read in readers))


def test_phrase_tables():
    w2v.find_phrases(LINES, save_table="table", thresholds=[30, 30], min_count=1, lowercase=True)
    fuzz("table", lambda: list(w2v.Phrases.load("table").sentences(LINES[:5], threads=1)))


def test_checkpoints():
    def stop(event):
        if isinstance(event, w2v.events.EpochEnded) and event.epoch == 2:
            raise KeyboardInterrupt

    options = SMALL | {"subwords": True, "buckets": 20}
    with pytest.raises(KeyboardInterrupt):
        w2v.train(LINES, checkpoint="state.npz", progress=stop, **options)

    def resume():
        w2v.train(LINES, checkpoint=shutil.copy("state.npz", "copy"), resume=True, **options)

    fuzz("state.npz", resume, lambda: w2v.train(LINES, continue_from="state.npz", epochs=1, threads=1))


def test_maps():
    w2v.Translator.fit(VECTORS, VECTORS, None).save("map.npz")

    def use():
        for found in w2v.Translator.load("map.npz", VECTORS, VECTORS).translate("1_1"):
            assert np.isfinite([found.score, found.confidence]).all()

    fuzz("map.npz", use)


@pytest.mark.parametrize(
    ("learn", "options"),
    [
        ("lda", {"topics": 3, "epochs": 2}),
        ("lsa", {"size": 3}),
        ("doc2vec", {"size": 3, "epochs": 2}),
        ("doc2vec", {"size": 3, "epochs": 2, "dm": True, "hs": True}),
    ],
)
def test_document_models(learn, options):
    getattr(w2v, learn)(LINES, save_model="model.npz", min_count=1, **options)

    def use():
        model = w2v.load_document_model("model.npz")
        assert np.isfinite(w2v.embed(model, [*LINES[:5], []], threads=1)).all()

    fuzz("model.npz", use)


@pytest.mark.parametrize(
    "options", [{"model": "recurrent"}, {"model": "feedforward", "loss": "hierarchical"}], ids=str
)
def test_language_models(options):
    w2v.lm(LINES, save_model="model.npz", size=4, epochs=1, min_count=1, threads=1, **options)

    def use():
        model = w2v.load_language_model("model.npz")
        assert not np.isnan(model.score([*LINES[:2], ["unseen"]], threads=1).perplexity)
        assert all(0 <= probability <= 1.01 for _, probability in model.next_words("1_1"))

    fuzz("model.npz", use)
