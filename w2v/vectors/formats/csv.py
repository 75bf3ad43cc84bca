"""Tables as data frames, spreadsheets and databases save them, with any of the usual delimiters.

What is written has the columns word and vector, the second as PostgreSQL's pgvector reads it: "[1,2,3]".
"""

from collections.abc import Iterable, Iterator

import numpy as np

from w2v.arrays import Floats, Numbers
from w2v.errors import InputError
from w2v.io.lines import MAX_UNBROKEN_BYTES
from w2v.vectors.formats.base import Batch, Content, VectorInput, VectorOutput, check_size
from w2v.vectors.formats.cells import parse_cells, split_row
from w2v.vectors.formats.columns import list_items
from w2v.vectors.formats.csv_layout import find_layout, without_empty_end
from w2v.vectors.formats.encode import encode_rows
from w2v.vectors.formats.lines import line_blocks, parse_blocks, value_fault
from w2v.vectors.formats.parse import PADDING


def read(file: VectorInput) -> Content:
    if not (layout := find_layout(file)):
        raise InputError(f"{file.name} is not a vector file: it has no rows with a word and numbers")
    size, counts = sum(layout.counts), np.array(layout.counts)
    check_size(file.name, size)

    def parse(block: bytearray) -> tuple[Numbers, Floats, int, int]:
        word = -1 if layout.word is None else layout.word
        return parse_cells(block, len(block) - len(PADDING), layout.delimiter, word, counts)

    def fault(rest: bytes) -> str:
        cells = without_empty_end(split_row(rest, 0, layout.delimiter)[0])
        if len(cells) != len(counts):
            return f"expected {len(counts)} cells, but found {len(cells)}"
        chosen = [cell.strip() for cell, count in zip(cells, counts, strict=True) if count]
        return value_fault(list_items(chosen[0]) if len(chosen) == 1 else chosen, size)

    blocks = _whole_rows(line_blocks(file, layout.start))
    return Content(
        size, parse_blocks(file, layout.start, blocks, parse, fault), has_words=layout.word is not None
    )


def write(output: VectorOutput) -> None:
    def encode(batch: Batch) -> memoryview:
        words = b'"' + batch.words.replace(b'"', b'""').replace(b"\n", b'\n"')
        matrix = batch.table.matrix()
        return encode_rows(words, matrix, "text", after_word=b'","[', separator=b",", end=b']"\n')

    output.write_rows(encode, header=b"word,vector\n")


def unfit_word(words: bytes | bytearray) -> None:
    """Quotes protect any."""


def _whole_rows(blocks: Iterable[bytearray]) -> Iterator[bytearray]:
    """Joins blocks that were cut at a line end inside quotes, as NumPy prints a long vector."""
    held = bytearray()
    for block in blocks:
        held += block
        # While the count is odd, the last quote opens a cell. Its row is held back.
        end = len(held) if held.count(b'"') % 2 == 0 else held.rfind(b"\n", 0, held.rfind(b'"')) + 1
        if len(held) - end > MAX_UNBROKEN_BYTES:  # it was a stray one
            end = len(held)
        if end:
            yield held[:end]
            del held[:end]
    if held:
        yield held
