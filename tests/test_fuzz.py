"""Seeded damage to every kind of file. A reader gives a sound result or one of our errors, in little memory.

scripts/fuzz runs many more rounds, under the sanitisers.
"""

import contextlib
import io
import json
import os
import random
import re
import tracemalloc
import warnings
import zipfile
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import as_text, topic_lines, write
from w2v.corpus.normalise import Normaliser
from w2v.corpus.tokenise import tokenise

ROUNDS = int(os.environ.get("W2V_FUZZ_ROUNDS", 150))
LINES = topic_lines(lines=40)
SMALL = {"size": 3, "min_count": 1, "threads": 1, "epochs": 2, "sample": 0}
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r -.e9<\x80\xc3\xf0\xff"),
    *(
        b"\xff\xff\xff\x7f",
        b"\xff" * 8,
        b"\0" * 8,
        b"\0\0\xc0\x7f",
        b"999999999",
        b"9" * 30,
        b"1e999",
        b"nan",
    ),
    *(b"</s>", "Σ".encode(), "İȺ".encode(), b"\xef\xbb\xbf"),
]
SUFFIXES = [".bin", ".bin.gz", ".txt", ".glove", ".npy", ".tsv", ".csv", ".jsonl", ".parquet", ".safetensors"]
VALUES = [None, -1, 0, 1, 2**31, 2**70, 0.5, float("nan"), "x", [], {}, True]


def damaged(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = int(len(data) * rng.random() ** rng.choice([1, 4]))  # headers most often
        piece = rng.choice([*PIECES, rng.randbytes(1), rng.randbytes(4)])
        match rng.randrange(8):
            case 0:
                del data[at:]
            case 1:
                del data[at : at + rng.randrange(1, 20)]
            case 2:
                data[at:at] = piece
            case _:
                data[at : at + len(piece)] = piece
    return bytes(data)


def damaged_archive(data, rng):
    """Mostly inside a part, with the zip's checksums put right, or those would catch nearly everything."""
    if rng.random() < 0.2:
        return damaged(data, rng)
    parts, out = dict(np.load(io.BytesIO(data))), io.BytesIO()
    victim = rng.choice(list(parts))
    if "state" in parts and rng.random() < 0.6:
        victim, state = None, json.loads(parts["state"].tobytes())
        section = rng.choice([state, state["settings"], state["position"], state["corpus"]])
        section[rng.choice(list(section))] = rng.choice(VALUES)
        parts["state"] = np.frombuffer(json.dumps(state).encode(), np.uint8)
    elif victim == "w2v_document_model" and rng.random() < 0.8:
        header = json.loads(parts[victim].tobytes())
        section = rng.choice([header, *[header["settings"]] * 3])
        section[rng.choice(list(section))] = rng.choice(VALUES)
        parts[victim], victim = np.frombuffer(json.dumps(header).encode(), np.uint8), None
    with zipfile.ZipFile(out, "w") as archive:
        for name, array in parts.items():
            np.save(part := io.BytesIO(), array)
            archive.writestr(
                f"{name}.npy", damaged(part.getvalue(), rng) if name == victim else part.getvalue()
            )
    return out.getvalue()


def fuzz(path, damage, *uses):
    whole, rng, refused = Path(path).read_bytes(), random.Random(path), 0
    for use in uses:
        use()
    tracemalloc.start()
    try:
        for _ in range(ROUNDS):
            data = damage(whole, rng)
            for use in uses:
                Path(path).unlink()  # it may still be mapped
                write(path, data)
                try:
                    with warnings.catch_warnings(action="ignore"):
                        use()
                except w2v.W2VError:
                    refused += 1
        assert tracemalloc.get_traced_memory()[1] < 100e6
    finally:
        tracemalloc.stop()
    assert 0 < refused < ROUNDS * len(uses)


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


@pytest.mark.parametrize("name", [*(f"v{suffix}" for suffix in SUFFIXES), "model"])
def test_vector_and_model_files(name):
    w2v.train(LINES, subwords=True, buckets=20, save_model="model", **SMALL).save(
        name.replace("model", "v.bin")
    )
    fuzz_vectors(name)


@pytest.mark.parametrize("dtype", ["float16", "int8"])
def test_rounded_vectors(dtype):
    w2v.train(LINES, **SMALL).save("v.bin")
    w2v.convert("v.bin", "v.safetensors", dtype=dtype)
    fuzz_vectors("v.safetensors")


@pytest.mark.parametrize("header", [",word,0,1\n", 'id;"word";x;y\n', "\tword\tV1\tV2\n"])
def test_tables_of_vectors(header):
    delimiter = re.search(r"[,;\t]", header)[0]
    rows = [delimiter.join([str(row), f'"w""{row}"', "0.25", f"-{row}.5"]) + "\n" for row in range(12)]
    write("table", header + "".join(rows))
    fuzz_vectors("table")


def fuzz_vectors(name):
    def use():
        vectors = w2v.load(name)
        assert np.isfinite(vectors.matrix).all()
        vectors.nearest(vectors.matrix[:1])
        with contextlib.suppress(w2v.UnknownWordError):
            assert np.isfinite(vectors["unseen"]).all()

    fuzz(name, damaged, use, lambda: w2v.convert(name, "/dev/null"), lambda: w2v.load(name, limit=1))


def test_checkpoints():
    def stop(event):
        if isinstance(event, w2v.events.EpochEnded) and event.epoch == 2:
            raise KeyboardInterrupt

    options = SMALL | {"subwords": True, "buckets": 20}
    with pytest.raises(KeyboardInterrupt):
        w2v.train(LINES, checkpoint="state", progress=stop, **options)

    def resume():
        w2v.train(LINES, checkpoint=write("copy", Path("state").read_bytes()), resume=True, **options)

    fuzz(
        "state", damaged_archive, resume, lambda: w2v.train(LINES, continue_from="state", epochs=1, threads=1)
    )


def test_maps():
    vectors = w2v.train(LINES, **SMALL)
    w2v.Translator.fit(vectors, vectors, None).save("map")

    def use():
        for found in w2v.Translator.load("map", vectors, vectors).translate("1_1"):
            assert np.isfinite([found.score, found.confidence]).all()

    fuzz("map", damaged_archive, use)


@pytest.mark.parametrize(
    ("learn", "options"),
    [
        ("lda", {"topics": 3, "epochs": 2}),
        ("lsa", {"size": 3}),
        ("doc2vec", {"size": 3, "epochs": 2, "dm": True, "hs": True}),
    ],
)
def test_document_models(learn, options):
    getattr(w2v, learn)(LINES, save_model="model", min_count=1, **options)

    def use():
        assert np.isfinite(w2v.embed(w2v.load_document_model("model"), [*LINES, []])).all()

    fuzz("model", damaged_archive, use)
