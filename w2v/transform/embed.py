"""One vector for each line of text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice

import numpy as np

from w2v.arrays import Floats
from w2v.corpus.options import CorpusOptions
from w2v.corpus.text import Corpus, Documents, Text
from w2v.errors import InputError
from w2v.io.inputs import PathLike
from w2v.limits import check_choice
from w2v.parallel import thread_limit
from w2v.transform.bags import BagMaker
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors
from w2v.words import Words

BATCH_LINES = 2048  # whose vectors take a megabyte or two


class Embedder:
    """Embeds batches of lines. `bags.report()` warns of what was left out."""

    def __init__(self, vectors: Vectors, options: CorpusOptions, *, pool: str, phrases: bool) -> None:
        check_choice("pool", pool, ("mean", "sum"))
        self.bags, self.pool = BagMaker(vectors, options, phrases), pool

    def __call__(self, lines: list[str]) -> Floats:
        """A row for each line."""
        numbers, counts = self.bags(lines)
        terms = self.bags.terms
        if terms.subwords is None:
            sums = terms.table.sums(numbers, counts)
        else:
            distinct, places = np.unique(numbers, return_inverse=True)
            sums = terms[distinct].sums(places, counts)
        if self.pool == "mean":
            sums /= np.maximum(counts, 1)[:, None]
        return sums

    def documents(self, text: Text) -> Iterator[tuple[Documents, Floats]]:
        """Batches of documents with their vectors. A line from a pipe is answered as it arrives."""
        for ids, lines in text.documents(eager=True):
            for start in range(0, len(lines), BATCH_LINES):
                batch = slice(start, start + BATCH_LINES)
                yield Documents(ids[batch], lines[batch]), self(lines[batch])


def embed(
    vectors: Vectors,
    lines: str | Iterable[str] | Iterable[Sequence[str]],
    *,
    pool: str = "mean",
    phrases: bool = False,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    threads: int | None = None,
) -> Floats:
    """A row for each line or list of tokens: the mean or sum of its known words, or zeros if it has none.

    `phrases` first joins the longest runs that the vocabulary holds, such as mountain_view.
    """
    options = _line_options(lowercase, strip_punctuation, segment, language)
    embedder = Embedder(vectors, options, pool=pool, phrases=phrases)
    remaining = map(_as_line, [lines] if isinstance(lines, str) else lines)
    batches = iter(lambda: list(islice(remaining, BATCH_LINES)), [])
    with thread_limit(threads):
        matrix = np.concatenate([np.zeros((0, vectors.size), np.float32), *map(embedder, batches)])
    embedder.bags.report()
    return matrix


def embed_corpus(
    vectors: Vectors,
    corpus: Corpus,
    *,
    pool: str = "mean",
    phrases: bool = False,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = None,
    field: str | Sequence[str] = (),
    id_field: str | None = None,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = None,
    time_format: str | None = None,
    temp_dir: PathLike | None = None,
    threads: int | None = None,
) -> Vectors:
    """Like `embed`, for the lines of files or the rows of tables.

    The keys of the result are the `id_field`, the `group_by` key, or else the line's number from 1.
    """
    options = CorpusOptions(
        lowercase=lowercase,
        strip_punctuation=strip_punctuation,
        segment=segment,
        language=language,
        encoding=encoding,
        errors=errors,
        input_format=input_format,
        field=[field] if isinstance(field, str) else field,
        id_field=id_field,
        no_header=no_header,
        group_by=group_by,
        order_by=order_by,
        time_format=time_format,
        temp_dir=temp_dir,
    )
    embedder, text = (
        Embedder(vectors, options, pool=pool, phrases=phrases),
        Text(corpus, options, keeps_lines=True),
    )
    keys, values = Words(), bytearray()
    with thread_limit(threads):
        for documents, rows in embedder.documents(text):
            for key in documents.ids:
                if key in keys:
                    raise InputError(f"{text.name}: document {len(keys) + 1:,} repeats the id {key!r}")
                keys.add(key)
            values += rows.data
    if not keys:
        raise InputError(f"{text.name} holds no documents")
    embedder.bags.report()
    return Vectors(keys, Table.of(np.frombuffer(values, np.float32).reshape(-1, vectors.size)))


@cache
def _line_options(
    lowercase: bool, strip_punctuation: bool, segment: bool, language: str | None
) -> CorpusOptions:
    """Checking the settings takes as long as embedding a sentence, which programs do one at a time."""
    return CorpusOptions(
        lowercase=lowercase, strip_punctuation=strip_punctuation, segment=segment, language=language
    )


def _as_line(line: str | Sequence[str]) -> str:
    try:
        return line if isinstance(line, str) else " ".join(line)
    except TypeError as error:
        raise InputError(f"expected a line of text or a list of tokens, not {line!r:.60}") from error
