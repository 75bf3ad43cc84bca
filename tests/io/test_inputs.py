"""Compressed files, archives, and files that are not text."""

import bz2
import gzip
import io
import lzma
import random
import struct
import tarfile
import zipfile
from pathlib import Path

import pytest
from xopen import xopen

from helpers import write
from w2v import InputError
from w2v.io.inputs import list_files, open_source, open_sources, reading
from w2v.io.lines import read_lines

TEXT = b"the cat sleeps\n" * 50
FILES = {
    "d/a.txt": b"one\n",
    "d/.hidden": b"junk",
    "d/b.txt.gz": gzip.compress(b"two\n"),
    "e.txt": b"three\n",
}


def contents(path):
    return [source.read() for source in open_sources(path)]


def archive(name, files):
    if name.endswith((".zip", "x", ".ods")):
        with zipfile.ZipFile(name, "w") as packed:
            for member, data in files.items():
                packed.writestr(member, data)
    else:
        with xopen(name, "wb", threads=0) as file, tarfile.open(fileobj=file, mode="w|") as packed:
            for member, data in files.items():
                entry = tarfile.TarInfo(member)
                entry.size = len(data)
                packed.addfile(entry, io.BytesIO(data))
    return name


@pytest.mark.parametrize("compress", [bz2.compress, lzma.compress, gzip.compress])
def test_every_stream_is_read_or_the_damage_is_reported(compress):
    stream = compress(TEXT)
    assert contents(write("whole", stream + bytes(8) + stream + stream + bytes(4))) == [3 * TEXT]
    for at in (0, 20, len(stream) - 5):
        damaged = bytearray(stream)
        damaged[at] ^= 0x55
        with pytest.raises(InputError, match="damaged or cut off"):
            contents(write("damaged", stream + damaged + stream))


def test_zstandard_that_starts_with_a_skippable_frame():
    with xopen("a.zst", "wb", threads=0) as file:
        file.write(TEXT)
    frame = Path("a.zst").read_bytes()
    assert contents(write("b", 2 * (struct.pack("<III", 0x184D2A50, 4, len(frame)) + frame))) == [2 * TEXT]


@pytest.mark.parametrize(("offset", "value", "cause"), [(10, 9, "Deflate64"), (8, 1, "password")])
def test_a_zip_that_cannot_be_unpacked_says_why(offset, value, cause):
    data = bytearray(Path(archive("a.zip", {"a": TEXT})).read_bytes())
    data[data.index(b"PK\x01\x02") + offset] = value
    with pytest.raises(InputError, match=cause):
        contents(write("a.zip", data))


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.tar.gz", "a.tar.xz", "a.tar.zst"])
def test_members_are_read_all_or_by_name(name):
    assert contents(archive(name, FILES)) == [b"one\n", b"two\n", b"three\n"]
    assert contents(f"{name}:d") == [b"one\n", b"two\n"]
    assert contents(f"{name}:*.txt") == [b"one\n", b"three\n"]
    assert list(read_lines(f"{name}:a.txt")) == [(f"{name}:a.txt, line 1", "one")]
    assert list_files([f"{name}:e.txt"]) == [f"{name}:e.txt"]
    with pytest.raises(InputError, match=r"holds no f, but d/a.txt, d/b.txt.gz, e.txt"):
        contents(f"{name}:f")


@pytest.mark.parametrize("name", ["a.zip", "a.tar.bz2"])
def test_a_reader_of_one_file_gets_the_one_that_fits(name):
    archive(name, {"README.md": b"two\n", **FILES})
    with open_source(name, lambda source: source.head == b"two\n") as source:
        assert (source.name, source.suffix, source.read()) == (f"{name}:d/b.txt.gz", ".txt", b"two\n")
    with pytest.raises(InputError, match=f"d/a.txt, d/b.txt.gz, e.txt; pick one, as in {name}:d/a.txt"):
        list(read_lines(name))


def test_what_systems_leave_in_a_folder_is_not_read():
    litter = ["Thumbs.db", "Desktop.ini", "~$a.docx", "_SUCCESS", "_metadata", "_committed_17", ".a"]
    files = dict.fromkeys([*litter, "_a", "~b"], b"text")
    for name in files:
        write(f"folder/{name}", "text")
    assert [Path(path).name for path in list_files(["folder"])] == ["_a", "~b"]
    assert len(contents(archive("a.zip", files))) == 2


@pytest.mark.posix("a name on Windows cannot hold a colon")
def test_a_colon_may_be_part_of_a_name():
    write("a", "plain")
    assert contents(write("a:b", "colon")) == [b"colon"]
    with pytest.raises(InputError, match="not a zip or tar"):
        contents("a:c")


def test_a_tar_is_read_whole_or_not_at_all():
    data = Path(archive("a.tar", {"a": b"one", "b": b"two"})).read_bytes()
    assert contents(write("joined", data + data)) == [b"one", b"two"] * 2
    for damaged in (data[:514], data[:1024], data[:1100], data[:1024] + b"x" + data[1025:]):
        for saved in (damaged, gzip.compress(damaged)):
            with pytest.raises(InputError, match="damaged or cut off"):
                contents(write("damaged", saved))


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (lambda: archive("a.xlsx", {"xl/workbook.xml": b"<a/>"}), "an Excel workbook; save it as CSV"),
        (lambda: archive("a.docx", {"word/document.xml": b"<a/>"}), "a Word document"),
        (lambda: archive("a.ods", {"META-INF/manifest.xml": b"<a/>"}), "an OpenDocument file"),
        (lambda: archive("b.zip", {"a": Path(archive("a.zip", FILES)).read_bytes()}), "a zip inside"),
        (lambda: write("a", gzip.compress(b"%PDF-1.7\n" + TEXT)), "a PDF"),
        (lambda: write("a", random.Random(0).randbytes(1000)), "a binary file"),
    ],
)
def test_what_is_not_text_is_named(make, kind):
    with pytest.raises(InputError, match=kind):
        list(read_lines(make()))


def test_text_with_a_few_kinds_of_control_byte_is_text():
    assert len(list(read_lines(write("a", b"BZh\x01b\x02c \x1b[0m\n" * 100 + b"\0\n")))) == 101


def test_a_bug_is_not_reported_as_damage():
    with pytest.raises(KeyError), reading("a"):
        raise KeyError
    with pytest.raises(InputError, match="cannot read a: it is damaged"), reading("a", KeyError):
        raise KeyError
