"""What the formats that are lines of text have in common."""

import codecs
import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import NamedTuple

from w2v.arrays import Floats, Numbers
from w2v.errors import InputError, W2VWarning
from w2v.io.inputs import BLOCK_BYTES
from w2v.io.lines import cut_blocks
from w2v.limits import MAX_WORDS
from w2v.parallel import ordered_map
from w2v.vectors.formats.base import Parsed, VectorInput, check_size
from w2v.vectors.formats.parse import PADDING, parse_lines
from w2v.vectors.storage.table import Table

NUMBER = re.compile(rb"(?i)[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)")
_LINE = re.compile(rb"[ \t\r\n]*([^\r\n]*)(?:\r\n?|\n|$)")
_HEADER = re.compile(rb"(\d{1,98})[ \t]+(\d{1,98})([ \t]+\d{1,98})?[ \t]*")  # DL4J adds a third number


class Header(NamedTuple):
    """The first line of word2vec's two formats."""

    words: int
    size: int
    end: int  # the first row's byte offset


def text_start(head: bytes) -> int:
    return len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0


def next_line(head: bytes, start: int | None = None) -> tuple[bytes, int]:
    """The first line from `start` on that is not blank, and the offset after it."""
    line = _LINE.match(head, text_start(head) if start is None else start)
    assert line
    return line[1], line.end()


def fields(line: bytes) -> list[bytes]:
    return re.findall(rb"[^ \t]+", line)


def count_values(line: bytes) -> int:
    """How many numbers end the line. The first field is always part of the word."""
    return len(list(takewhile(NUMBER.fullmatch, reversed(fields(line)[1:]))))


def values_after_tab(line: bytes) -> int:
    """How many values follow a tab that ends the word, as in "route 66<tab>0.1 0.2". Otherwise 0."""
    word, _, rest = line.partition(b"\t")
    values = fields(rest)
    # In "cat 0.1<tab>0.2<tab>0.3" the tabs only separate the values.
    ends_in_value = count_values(word) > 0 and b"." in fields(word)[-1]
    if ends_in_value and rest.strip().count(b"\t") == len(values) - 1:
        return 0
    return len(values) if all(map(NUMBER.fullmatch, values)) else 0


def find_header(head: bytes) -> Header | None:
    line, end = next_line(head)
    found = _HEADER.fullmatch(line)
    return Header(int(found[1]), int(found[2]), end) if found else None


def read_header(file: VectorInput) -> Header:
    if not (header := find_header(file.head)):
        raise InputError(
            f"{file.name} has no word2vec header, which gives the number of words and their size"
        )
    check_size(file.name, header.size)
    if header.words > MAX_WORDS:
        raise InputError(f"{file.name}: the header claims {header.words:,} words; the limit is {MAX_WORDS:,}")
    return header


def line_blocks(file: VectorInput, start: int) -> Iterator[bytearray]:
    return cut_blocks(file.pieces(start), b"\n", BLOCK_BYTES, file.name)


def parsed_lines(file: VectorInput, start: int, size: int, has_words: bool = True) -> Iterator[Parsed]:
    """Lines of fields between blanks: a word, unless there are none, and `size` values."""
    tab_ends_word = has_words and values_after_tab(next_line(file.head, start)[0]) == size

    def fault(rest: bytes) -> str:
        line = rest.splitlines()[0]
        if tab_ends_word and b"\t" in line:
            return value_fault(fields(line.partition(b"\t")[2]), size)
        return value_fault(fields(line)[1:] if has_words else fields(line), size)

    def parse(block: bytearray) -> tuple[Numbers, Floats, int, int]:
        return parse_lines(block, size, has_words, tab_ends_word)

    return parse_blocks(file, start, line_blocks(file, start), parse, fault)


def parse_blocks(
    file: VectorInput,
    start: int,
    blocks: Iterable[bytearray],
    parse: Callable[[bytearray], tuple[Numbers, Floats, int, int]],
    fault: Callable[[bytes], str],
) -> Iterator[Parsed]:
    """Runs `parse` on all threads. `fault` says what is wrong with the line that starts its argument."""

    def run(block: bytearray) -> tuple[bytearray, Parsed, int, int]:
        block += PADDING
        spans, rows, lines, bad = parse(block)
        return block, Parsed(Table.of(rows), block, spans), lines, bad

    line = 1 + len(file.head[text_start(file.head) : start].splitlines())
    for block, parsed, lines, bad in ordered_map(run, blocks):
        yield parsed  # first, because a limit may end the reading before the bad line
        line += lines
        if bad >= 0:
            raise InputError(f"{file.name}, line {line}: {fault(bytes(block[bad:]))}")
        if block[-len(PADDING) - 1] not in b'\r\n \t"':  # only the last block can end so
            warnings.warn(f"{file.name} has no final line end; was it cut off?", W2VWarning, stacklevel=2)


def value_fault(values: list[bytes], size: int) -> str:
    if len(values) != size:
        return f"expected {size} values, but found {len(values)}"
    wrong = next((value for value in values if not NUMBER.fullmatch(value)), b" ".join(values))
    return f"{wrong[:40].decode(errors='replace')!r} is not a number"


def unfit_word(words: bytes | bytearray) -> bytes | None:
    """One that would be read back as something else from a line that goes on with blanks and numbers."""
    if any(blank in words for blank in (b" ", b"\t", b"\r")):
        for word in words.split(b"\n")[:-1]:
            first, *others = word.replace(b"\t", b" ").split(b" ")
            ends_badly = others and (not others[-1] or NUMBER.fullmatch(others[-1]))
            if b"\r" in word or not first or ends_badly:
                return bytes(word)
    return None
