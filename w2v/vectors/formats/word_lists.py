"""The second file of a format that holds only numbers: a word on each line."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from pathlib import Path

from w2v.errors import InputError
from w2v.io.inputs import PathLike
from w2v.io.lines import line_batches
from w2v.io.outputs import COMPRESSED_SUFFIXES, open_output
from w2v.vectors.formats.base import Batch, Content, Parsed, VectorOutput
from w2v.vectors.formats.columns import kind_of_cells, word_column
from w2v.vectors.formats.registry import FORMATS
from w2v.words import line_spans

SAMPLED_ROWS = 1000


def word_list_path(path: PathLike, format: str) -> Path:
    """vectors.metadata.tsv for vectors.tsv, and vectors.words.txt for any other format."""
    path = Path(path)
    path = path.with_suffix("") if path.suffix in COMPRESSED_SUFFIXES else path
    return path.with_suffix(FORMATS[format].word_list or ".words.txt")


@contextmanager
def writing_word_list(output: VectorOutput, format: str) -> Iterator[VectorOutput]:
    """The same output, whose words go to the list as its batches are taken."""
    with open_output(word_list_path(output.path, format)) as stream:

        def batches() -> Iterator[Batch]:
            for batch in output.batches:
                stream.write(batch.words)
                yield batch

        yield replace(output, batches=batches())


def with_words(content: Content, name: str, path: PathLike, may_have_columns: bool) -> Iterator[Parsed]:
    """Gives rows that are only numbers the words listed in `path`."""
    lines = list(chain.from_iterable(line_batches(path, errors="surrogateescape")))
    while lines and not lines[-1]:
        lines.pop()
    if may_have_columns and lines and "\t" in lines[0]:
        lines = _word_cells(lines)
    text = "".join(f"{line}\n" for line in lines).encode("utf-8", "surrogateescape")
    spans, count = line_spans(text), 0
    if content.count in (None, len(spans)):  # a header shows a mismatch even to a limited reading
        for parsed in content.rows:
            start, count = count, count + len(parsed.table)
            if count <= len(spans):
                yield Parsed(parsed.table, text, spans[start:count])
    if (count := count or content.count or 0) != len(spans):
        raise InputError(f"{name} has {count:,} rows, but {path} has {len(spans):,} words")


def _word_cells(lines: list[str]) -> list[str]:
    """Projector metadata of several columns comes with a header."""
    names = lines[0].split("\t")
    padding = "\t" * len(names)
    sample = [(line + padding).encode(errors="replace").split(b"\t") for line in lines[1:SAMPLED_ROWS]]
    kinds = [kind_of_cells([row[column] for row in sample]) for column in range(len(names))]
    column = word_column(names, kinds, range(len(names))) or 0
    return [(line + padding).split("\t")[column] for line in lines[1:]]
