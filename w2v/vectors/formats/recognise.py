"""Tells the formats apart by their content."""

import codecs
import re

from w2v.errors import InputError
from w2v.io.signatures import known_kind
from w2v.vectors.formats.base import VectorInput
from w2v.vectors.formats.lines import NUMBER, count_values, fields, find_header, next_line
from w2v.vectors.formats.registry import FORMATS

SAMPLE_BYTES = 1 << 16
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_OTHER_KINDS = {
    rb"\x80[\x02-\x05]": "a pickle, which is never opened; export it with gensim's save_word2vec_format",
    rb"\xff\xfe|\xfe\xff": "UTF-16; save it as UTF-8",
    rb"(?i)\s*<(!doctype|html)": "a web page; a download may have failed",
    rb'\s*\[\s*(\{\s*"|\[\s*[-\d"])': "JSON, and not JSON Lines with a word and a vector on each line",
    # Without a magic number it starts with its settings: a size, five small numbers, a loss and a model.
    rb"(?s)..\0\0(...\0){5}[\1-\3]\0\0\0[\1-\3]\0\0\0": (
        "probably a fastText model from before May 2017; use the .vec file that came with it"
    ),
}


def by_magic(head: bytes) -> str | None:
    return next(
        (name for name, format in FORMATS.items() if format.magic and re.match(format.magic, head)), None
    )


def refuse_other_kinds(file: VectorInput) -> None:
    head = file.source.head
    kinds = (kind for pattern, kind in _OTHER_KINDS.items() if re.match(pattern, head))
    if kind := next(kinds, None) or known_kind(head):
        raise InputError(f"{file.name} is not a vector file: it is {kind}")


def recognise(file: VectorInput, has_word_list: bool = False) -> str:
    """A suffix counts only where the content cannot decide, as in a file of nothing but numbers."""
    if format := by_magic(file.source.head):
        return format
    refuse_other_kinds(file)
    first, _ = next_line(file.head)
    if not first:
        raise InputError(f"{file.name} is empty")
    if file.source.suffix == ".tsv" and has_word_list:
        return "tsv"
    if format := _word2vec_format(file.head):
        return format
    if re.match(rb'\{\s*("[^"]*"\s*:|$)', first):
        return "jsonl"
    if file.source.suffix == ".glove":
        return "glove"
    if _lacks_words(file.head):
        return "tsv"
    from w2v.vectors.formats.csv_layout import find_layout  # most files are known before this

    if layout := find_layout(file):
        return "glove" if layout.is_plain else "csv"
    return "csv" if file.source.suffix == ".csv" and not count_values(first) else "glove"


def _word2vec_format(head: bytes) -> str | None:
    if not (header := find_header(head)):
        return None
    first, second = fields(next_line(head)[0]), next_line(head, header.end)[0]
    is_text = _is_plain_text(head[header.end : header.end + 4096]) or (
        count_values(second) >= header.size and not _CONTROL.search(second)
    )
    if not is_text:
        return "binary"
    # Rows of whole numbers under a numeric word look like a header, and so does a data frame's "0 1 2".
    is_row = len(first) == len(fields(second)) and b"".join(fields(second)).isdigit() and first[1:] != [b"1"]
    return None if is_row or first in ([b"0", b"1"], [b"0", b"1", b"2"]) else "text"


def _is_plain_text(sample: bytes) -> bool:
    try:
        codecs.getincrementaldecoder("utf-8")().decode(sample)
    except UnicodeDecodeError:
        return False
    return not _CONTROL.search(sample)


def _lacks_words(head: bytes) -> bool:
    """Whether this is a bare matrix: every line starts with a number, and not all are whole, as ids are."""
    firsts = re.findall(rb"(?m)^([^ \t\r\n]+)[ \t]", head[:SAMPLE_BYTES])
    is_numbers = all(map(NUMBER.fullmatch, firsts)) and any(b"." in first for first in firsts)
    return is_numbers and fields(next_line(head)[0])[:2] != [b"0", b"1"]
