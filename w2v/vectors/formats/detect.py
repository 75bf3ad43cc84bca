"""The file formats, and how to tell them apart."""

import codecs
import re
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from w2v.errors import InputError
from w2v.io.inputs import PathLike
from w2v.io.outputs import COMPRESSED_SUFFIXES
from w2v.limits import MAX_SIZE, MAX_WORDS

READABLE = ("binary", "text", "glove", "npy", "tsv", "fasttext")
WRITABLE = ("binary", "text", "glove", "npy", "tsv", "c-text")
BY_SUFFIX = {".bin": "binary", ".glove": "glove", ".npy": "npy", ".tsv": "tsv"}
WORD_LIST_SUFFIXES = {"npy": ".words.txt", "tsv": ".metadata.tsv"}  # these formats hold only the numbers

FOREIGN = {
    rb"\x80[\x02-\x05]": "a pickle, which is never opened; export it with gensim's save_word2vec_format",
    rb"\xff\xfe|\xfe\xff": "UTF-16; save it as UTF-8",
    rb"\x89HDF": "an HDF5 file",
    rb"\x89PNG|\xff\xd8\xff": "a picture",
    rb"%PDF-": "a PDF",
    rb"SQLite format": "an SQLite database",
    rb"(?i)\s*<(!doctype|html)": "a web page; a download may have failed",
    rb"version https://git-lfs": "a Git LFS pointer; fetch the real file",
    rb'\{\s*"': "JSON",
}
NUMBER = re.compile(rb"(?i)[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)")
LINE = re.compile(rb"[ \t\r\n]*([^\r\n]*)(?:\r\n?|\n|$)")
CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")


@dataclass(frozen=True)
class Layout:
    format: str
    size: int
    count: int | None = None  # what the header says
    start: int = 0  # the first row's byte offset


def word_list_path(path: PathLike, format: str) -> Path:
    """vectors.words.txt for vectors.npy, and vectors.metadata.tsv for vectors.tsv."""
    path = Path(path)
    path = path.with_suffix("") if path.suffix in COMPRESSED_SUFFIXES else path
    return path.with_suffix(WORD_LIST_SUFFIXES[format])


def lacks_words(head: bytes) -> bool:
    """Whether this is a bare matrix: every line starts with a number, and not all are whole, as ids are."""
    firsts = re.findall(rb"(?m)^([^ \t\r\n]+)[ \t]", head[: 1 << 16])
    return all(map(NUMBER.fullmatch, firsts)) and any(b"." in first for first in firsts)


def detect(head: bytes, name: str, format: str | None) -> Layout:
    """The layout of a word2vec, GloVe or TSV file, from bytes that cover at least its first row."""
    start = len(codecs.BOM_UTF8) * head.startswith(codecs.BOM_UTF8)
    first, after = _fields(head, start)
    if not first:
        raise InputError(f"{name} is empty")
    second, _ = _fields(head, after)
    is_header = len(first) in (2, 3) and all(field.isdigit() and len(field) < 99 for field in first)
    if format is None and is_header:
        size = int(first[1])
        sample = head[after : after + 4096]
        is_text = _is_plain_text(sample) or (_values(second) >= size and not CONTROL.search(b"".join(second)))
        # Rows of whole numbers under a numeric word look like a header.
        if not (is_text and len(first) == len(second) and b"".join(second).isdigit() and first[1:] != [b"1"]):
            format = "text" if is_text else "binary"
    if format in ("binary", "text"):
        if not is_header:
            raise InputError(f"{name} has no word2vec header, which gives the number of words and their size")
        layout = Layout(format, int(first[1]), int(first[0]), after)
    else:
        layout = Layout(format or "glove", len(first) if format == "tsv" else _values(first), None, start)
        if format is None:
            _check_kind(head, name, layout.size)
    if not 1 <= layout.size <= MAX_SIZE:
        raise InputError(f"{name} has vectors of size {layout.size:,}; the limits are 1 and {MAX_SIZE:,}")
    if (layout.count or 0) > MAX_WORDS:
        raise InputError(f"{name}: the header claims {layout.count:,} words; the limit is {MAX_WORDS:,}")
    return layout


def _fields(head: bytes, start: int) -> tuple[list[bytes], int]:
    """The fields of the next line that is not blank, and the offset after it."""
    line = LINE.match(head, start)
    assert line
    return re.findall(rb"[^ \t]+", line[1]), line.end()


def _values(fields: list[bytes]) -> int:
    """How many numbers end the row. The first field is always part of the word."""
    return len(list(takewhile(NUMBER.fullmatch, reversed(fields[1:]))))


def _is_plain_text(sample: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeDecodeError:
        return False
    return not CONTROL.search(sample)


def _check_kind(head: bytes, name: str, size: int) -> None:
    for magic, kind in FOREIGN.items():
        if re.match(magic, head):
            raise InputError(f"{name} is not a vector file: it is {kind}")
    if not size:
        raise InputError(
            f"{name} is not a vector file: its first line is neither a header nor a word with numbers"
        )
