"""Corpora of many files."""

from pathlib import Path

import pandas as pd
import pytest

import w2v
from helpers import shell, write
from w2v.corpus.options import CorpusOptions
from w2v.corpus.text import Text


@pytest.fixture(autouse=True)
def folder(in_empty_folder):
    write("docs/a b.txt", "the cat\r\n\nsat")
    write("docs/empty.txt", "")
    write("docs/more/c.txt", "a dog\n")


def documents(corpus, **options):
    batches = Text(corpus, CorpusOptions(**options)).documents()
    return [
        (Path(name).as_posix(), line.split()) for batch in batches for name, line in zip(*batch, strict=True)
    ]


@pytest.mark.parametrize("corpus", ["docs", "docs/*", "docs/**", "**/*.txt"])
def test_each_file_is_one_document_named_by_its_path(corpus):
    assert documents(corpus, input_format="files") == [
        ("docs/a_b.txt", ["the", "cat", "sat"]),
        ("docs/empty.txt", []),
        ("docs/more/c.txt", ["a", "dog"]),
    ]


def test_files_are_searched_and_learned_as_documents():
    w2v.Vectors(["cat", "dog"], [[1, 0], [0, 1]]).save("v.bin")
    assert "c.txt" in shell("w2v search v.bin docs dog --input-format files --top 1").stdout
    w2v.doc2vec("docs", "documents.bin", input_format="files", min_count=1, size=2)
    assert Path(w2v.load("documents.bin").words[0]).name == "a_b.txt"


@pytest.mark.parametrize("input_format", [None, "files"])
def test_a_pattern_leaves_out_a_picture(input_format):
    write("docs/more/d.png", b"\x89PNG\r\n")
    with pytest.raises(w2v.InputError, match=r"d\.png is not text.*give a pattern"):
        documents("docs", input_format=input_format)
    assert documents("docs/**/*.txt", input_format=input_format)[-1][1] == ["a", "dog"]
    with pytest.raises(w2v.InputError, match=r"no file matches docs/\*\.md"):
        documents("docs/*.md")


def test_text_in_memory_is_not_taken_for_paths():
    with pytest.raises(w2v.SettingError, match="not a DataFrame"):
        documents(pd.DataFrame({"docs": ["a b"]}))
    with pytest.raises(w2v.InputError, match="if that is the text itself"):
        documents(["the cat sat"])
