"""fastText's model file: a header, the words with their counts, the input rows and the output rows."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from w2v.arrays import Numbers, slices
from w2v.errors import InputError
from w2v.io.inputs import BLOCK_BYTES, PathLike, reading
from w2v.io.outputs import open_output
from w2v.limits import MAX_NGRAM, MAX_SIZE
from w2v.vectors.formats.base import Content, Parsed, VectorInput
from w2v.vectors.formats.recognise import refuse_other_kinds
from w2v.vectors.formats.scan import scan_entries
from w2v.vectors.storage.table import Table
from w2v.vectors.subwords import Ngrams, Subwords
from w2v.words import Words, line_spans

MAGIC = (793712314).to_bytes(4, "little")
VERSION = 12
HIERARCHICAL_SOFTMAX, NEGATIVE_SAMPLING = 1, 2
CBOW, SKIPGRAM, SUPERVISED = 1, 2, 3

HEADER = struct.Struct("<4s13id3i2q")
ENTRY = struct.Struct("<xqb")  # after a word: a NUL, its count, and whether it is a label
MATRIX = struct.Struct("<?2q")  # whether it is quantised, and its shape


class Header(NamedTuple):
    magic: bytes
    version: int
    size: int
    window: int
    epochs: int
    min_count: int
    negative: int
    word_ngrams: int
    loss: int
    model: int
    buckets: int
    min_n: int
    max_n: int
    rate_updates: int
    sample: float
    entries: int
    words: int
    labels: int
    tokens: int
    pruned: int  # -1, unless it is quantised


class Recipe(NamedTuple):
    """What the header says of the training."""

    window: int
    epochs: int
    min_count: int
    negative: int
    skipgram: bool
    sample: float


def read(file: VectorInput) -> Content:
    refuse_other_kinds(file)
    model = _map_model(file)
    return Content(model.size, _composed_rows(model), len(model.words), subwords=model)


def check_storable(words: Words) -> None:
    if b"\0" in words.joined():
        word = next(word for word in words if "\0" in word)
        raise InputError(f"a fastText model cannot hold the word {word!r}")


def write_model(
    path: PathLike, model: Subwords, counts: Numbers, outputs: Table | None, recipe: Recipe
) -> None:
    """`outputs` are the rows of negative sampling. Without any, zeros stand in."""
    words, size = len(model.words), model.size
    header = Header(
        MAGIC,
        VERSION,
        size,
        recipe.window,
        min(recipe.epochs, 2**31 - 1),
        min(recipe.min_count, 2**31 - 1),
        recipe.negative,
        word_ngrams=1,
        loss=NEGATIVE_SAMPLING if recipe.negative else HIERARCHICAL_SOFTMAX,
        model=SKIPGRAM if recipe.skipgram else CBOW,
        **model.ngrams._asdict(),
        rate_updates=100,
        sample=recipe.sample,
        entries=words,
        words=words,
        labels=0,
        tokens=int(counts.sum()),
        pruned=-1,
    )
    entries = zip(model.words.joined().split(b"\n")[:-1], counts.tolist(), strict=True)
    step = BLOCK_BYTES // (4 * size)
    with open_output(path) as stream:
        stream.write(HEADER.pack(*header))
        stream.writelines(word + ENTRY.pack(count, 0) for word, count in entries)
        stream.write(MATRIX.pack(False, len(model.table), size))
        for rows in slices(len(model.table), step):
            stream.write(model.table[rows].values().data)
        stream.write(MATRIX.pack(False, words, size))
        for rows in slices(words, step):
            if outputs is None:
                stream.write(bytes(4 * size * (rows.stop - rows.start)))
            else:
                stream.write(outputs[rows].values().data)


def _composed_rows(model: Subwords) -> Iterator[Parsed]:
    start = 0
    for rows in model.word_vectors(np.arange(len(model.words))):
        text = model.words.joined(start, start + len(rows))
        yield Parsed(Table.of(rows), text, line_spans(text))
        start += len(rows)


def _map_model(file: VectorInput) -> Subwords:
    data, name = file.mapped(), file.name
    with reading(name, ValueError, OverflowError, struct.error):
        header = Header._make(HEADER.unpack_from(data.data))
        if header.magic != MAGIC or header.version not in (11, VERSION):
            raise InputError(f"{name} is not a fastText model of version 11 or {VERSION}")
        if not (1 <= header.size <= MAX_SIZE and 0 <= header.words <= header.entries and header.buckets >= 0):
            raise ValueError("its header is impossible")
        if header.max_n > MAX_NGRAM:
            raise InputError(f"{name} has n-grams of {header.max_n:,} characters; the limit is {MAX_NGRAM}")
        spans, at = scan_entries(data, HEADER.size, header.entries, ENTRY.size)
        if header.pruned >= 0 or MATRIX.unpack_from(data.data, at)[0]:
            raise InputError(f"{name} is a quantised fastText model; use the .bin file that it was made from")
        _, rows, size = MATRIX.unpack_from(data.data, at)
        start = at + MATRIX.size
        if len(spans) < header.entries or (rows, size) != (header.words + header.buckets, header.size):
            raise ValueError("its rows do not match its header")
        _, output_rows, _ = MATRIX.unpack_from(data.data, start + 4 * rows * size)
        if (needed := start + 4 * (rows + output_rows) * size + MATRIX.size) != len(data):
            raise ValueError(f"it has {len(data):,} bytes, and should have {needed:,}")
        words, spans = Words(), spans[: header.words]
        words.expect(len(spans))
        if (spans[:, 0] == spans[:, 1]).any() or not words.add_spans(data, spans).all():
            raise ValueError("a word is empty or repeated")
        if words.joined().count(b"\n") != len(words):
            raise ValueError("a word holds a line feed")
    # Classifiers of version 11 were trained without n-grams, whatever their header says.
    max_n = 0 if (header.version, header.model) == (11, SUPERVISED) else header.max_n
    ngrams = Ngrams(header.min_n, max_n, header.buckets)
    return Subwords(
        words, ngrams, Table(data, start + 4 * size * np.arange(rows), size, mapping=file.mapping)
    )
