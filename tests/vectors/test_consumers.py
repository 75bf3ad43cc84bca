"""The heavy systems that load what `convert` writes."""

import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import pytest

import w2v
from helpers import ROOT, unit

pytestmark = pytest.mark.heavy

WORDS = ["cat", "dog", "don't", "u.s.", "new_york", "hot dog", "żółw", "हिन्दी", '"', "\\.", "[unk]"]
MATRIX = np.random.default_rng(0).standard_normal((len(WORDS), 7), np.float32)
TEXTS = {
    "cat": ["cat"],
    "Cat, DOG!": ["cat", "dog"],
    "don't unknown cat": ["don't", "cat"],
    "the U.S. and new_york.": ["u.s.", "new_york"],
    "hot dog żółw हिन्दी": ["hot dog", "żółw", "हिन्दी"],
    "cat " * 600 + "dog " * 600: ["cat", "dog"],
}
MEANS = np.array([MATRIX[list(map(WORDS.index, words))].mean(axis=0) for words in TEXTS.values()])


@pytest.fixture(autouse=True)
def source(in_empty_folder, monkeypatch):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    w2v.Vectors(["</s>", *WORDS], np.vstack([np.ones(7), MATRIX])).save("v.txt")


@pytest.mark.parametrize(("dtype", "tolerance"), [("float32", 1e-4), ("float16", 1e-2), ("int8", 2e-2)])
def test_model2vec_and_sentence_transformers(dtype, tolerance):
    from model2vec import StaticModel
    from sentence_transformers import SentenceTransformer

    w2v.convert("v.txt", "model", to="model2vec", dtype=dtype)
    folder = str(Path("model").resolve())
    np.testing.assert_allclose(StaticModel.from_pretrained(folder).encode(list(TEXTS)), MEANS, atol=tolerance)
    # It counts unknown tokens in the mean, which changes only the length.
    encoded = SentenceTransformer(folder, device="cpu").encode(list(TEXTS))
    np.testing.assert_allclose(unit(encoded), unit(MEANS), atol=tolerance)


def test_a_vocabulary_with_capitals_keeps_them():
    from model2vec import StaticModel

    w2v.Vectors(["Bush", "bush", "[UNK]"], MATRIX[:3]).save("model", "model2vec")
    encoded = StaticModel.from_pretrained(Path("model").resolve()).encode(["Bush", "bush other", "[UNK]"])
    np.testing.assert_allclose(encoded, MATRIX[:3], atol=1e-6)


@pytest.fixture
def psql():
    """Runs SQL on a new server, which listens only on a Unix socket in its own folder."""
    with tempfile.TemporaryDirectory() as folder:  # pytest's folders are too deep for a socket's name
        as_owner = {"cwd": folder, "check": True, "stdout": subprocess.DEVNULL, "timeout": 60}
        if os.geteuid() == 0:  # PostgreSQL does not run as root
            shutil.chown(folder, "nobody")
            as_owner["user"] = "nobody"
        control = ["pg_ctl", "-D", "data", "-w"]
        subprocess.run(["initdb", "-D", "data", "-U", "w2v", "-E", "UTF8", "--no-locale", "-N"], **as_owner)
        subprocess.run([*control, "-l", "log", "-o", f"-k {folder} -p 5432 -h ''", "start"], **as_owner)
        client = [
            "psql",
            "-h",
            folder,
            "-p",
            "5432",
            "-U",
            "w2v",
            "-d",
            "postgres",
            "-XqAt",
            "-vON_ERROR_STOP=1",
        ]
        try:
            yield lambda sql: subprocess.check_output(client, input=sql.encode(), timeout=60).decode()
        finally:
            subprocess.run([*control, "-m", "immediate", "stop"], **as_owner)


def test_postgresql_loads_csv_as_the_manual_says(psql):
    w2v.convert("v.txt", "vectors.csv")
    manual = (ROOT / "docs" / "formats.md").read_text("utf-8").partition("```sql\n")[2].partition("```")[0]
    nearest = psql(manual.replace("vector(100)", "vector(7)")).splitlines()
    assert nearest == ["cat", *(word for word, _ in w2v.load("v.txt").nearest("cat", 4))]
    stored = json.loads(psql("SELECT json_object_agg(word, vector::real[]) FROM words"))
    np.testing.assert_array_equal(np.float32([stored[word] for word in WORDS]), MATRIX)
    assert len(stored) == len(WORDS)
