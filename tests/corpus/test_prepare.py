"""Text as people save it."""

import zipfile
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from xopen import xopen

from helpers import as_text, prepared, topic_lines, write
from w2v import InputError
from w2v.corpus.vocabulary import Vocabulary

LINES = [*topic_lines(lines=40), ["café", "a\xa0b", "語" * 40]]
CLEAN = as_text(LINES)


def read(corpus, **options):
    result = prepared(corpus, **options)
    return " ".join(result.vocabulary.words[number] for block in result.ids.blocks() for number in block)


EXPECTED = CLEAN.replace("\n", " </s> ").strip()


@pytest.fixture(params=[7, 1 << 20], ids=["tiny blocks", "one block"])
def block_size(request, monkeypatch):
    monkeypatch.setattr("w2v.corpus.text.BLOCK_BYTES", request.param)
    monkeypatch.setattr("w2v.io.inputs.Source.read.__defaults__", (request.param,))
    monkeypatch.setattr("w2v.corpus.ids.BLOCK_IDS", request.param)


@pytest.mark.parametrize(
    "text",
    [CLEAN, CLEAN[:-1], "\ufeff" + CLEAN, CLEAN.replace(" ", "\t "), CLEAN.replace("\n", " </s> ")[:-6]]
    + [CLEAN.replace("\n", end) for end in ("\r\n", "\r")],
    ids=["clean", "no final newline", "BOM", "tabs", "literal </s>", "CRLF", "CR"],
)
def test_line_ends_and_spacing(text, block_size):
    assert read(write("text", text)) == EXPECTED
    assert prepared("text").vocabulary.counts[0] == len(LINES)


def test_blank_lines(block_size):
    assert read(write("text", "\n" + CLEAN.replace("\n", "\n \n\n"))) == EXPECTED


def pack(suffix):
    if suffix == "zip":
        with zipfile.ZipFile("text.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("./b.txt", as_text(LINES[9:]))
            archive.writestr("__MACOSX/._a.txt", "junk")
            archive.writestr("a.txt", as_text(LINES[:9])[:-1])
    else:
        with xopen(f"text.{suffix}", "wb", threads=0) as file:
            file.write(CLEAN.encode())
    return Path(f"text.{suffix}")


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst", "zip"])
def test_archives_under_any_name_whole_and_cut(suffix):
    packed = pack(suffix)
    assert read(packed) == EXPECTED
    assert read(write("wrong.gz", packed.read_bytes())) == read(write("plain.xz", CLEAN)) == EXPECTED
    with pytest.raises(InputError, match="damaged or cut off"):
        read(write(packed, packed.read_bytes()[:-30]))


def test_zip_members_that_share_a_name_are_all_read():
    with zipfile.ZipFile("text.zip", "w") as archive:
        archive.writestr("a.txt", as_text(LINES[:9]))
        archive.writestr("./a.txt", as_text(LINES[9:]))
    assert read("text.zip") == EXPECTED


def test_files_folders_and_token_lists():
    files = [write("texts/a", as_text(LINES[:9])[:-1]), write("texts/b/c d", "\ufeff" + as_text(LINES[9:]))]
    write("texts/.DS_Store", "junk")
    assert read(files) == read("texts") == read(iter(LINES)) == EXPECTED


@pytest.mark.parametrize("encoding", ["latin-1", "utf-16", "utf-16-le", "utf-16-be"])
def test_other_encodings(encoding, block_size):
    path = write("text", ("café au lait\n" * 5).encode(encoding))
    with pytest.raises(InputError, match="name its encoding"):
        read(path)
    assert read(path, encoding=encoding) == " ".join(["café au lait </s>"] * 5)


def test_stray_bytes_under_min_count_are_harmless():
    assert read(write("text", b"a b \xff\0 a b\n"), min_count=2) == "a b a b </s>"


def test_raw_prose():
    path = write("text", "“Él dijo—¡Hola, New_York!”")
    assert read(path, lowercase=True, strip_punctuation=True) == "él dijo hola new_york </s>"


@pytest.mark.parametrize("threads", [1, 2, 8])
def test_counts_are_exact_and_ties_keep_their_order(threads, monkeypatch):
    monkeypatch.setattr("w2v.corpus.text.BLOCK_BYTES", 1000)
    lines = [list(map(str, line)) for line in np.random.default_rng(0).zipf(1.3, (2000, 10))]
    expected = Counter(token for line in lines for token in line).most_common(500)
    vocabulary = prepared(lines, threads=threads, max_vocab=500).vocabulary
    assert list(zip(vocabulary.words, vocabulary.counts, strict=True)) == [("</s>", 2000), *expected]


@pytest.mark.parametrize(
    ("sentences", "message"),
    [
        ([["a"], "b c"], "sentence 2"),
        ([["a", 1]], "sentence 1"),
        ([["new york"]], "'new york'"),
        ([], "0 tokens"),
    ],
)
def test_bad_token_lists(sentences, message):
    with pytest.raises(InputError, match=message):
        read(sentences)


def test_a_file_without_spaces_is_refused():
    with pytest.raises(InputError, match="without a space"):
        read(write("text", "x" * (18 << 20)))


def test_a_vocabulary_file_is_sorted_and_gets_its_first_row():
    vocabulary = Vocabulary.read(write("vocab", "\ufeffb 7\r\n\r\nc 1\r\na\t5000000000\r\n")).most_frequent(2)
    assert (vocabulary.words, vocabulary.counts.tolist()) == (["</s>", "a", "b"], [0, 5_000_000_000, 7])


@pytest.mark.parametrize("content", ["a 1\nb\n", "a 1\nb -2\n", "a 1\na 2\n"])
def test_a_bad_vocabulary_file_names_the_line(content):
    with pytest.raises(InputError, match="vocab, line 2"):
        Vocabulary.read(write("vocab", content))
