"""One vector for each line of text."""

from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from functools import lru_cache
from itertools import chain
from typing import Any

import numpy as np

from w2v.arrays import Floats, slices
from w2v.corpus.text import Corpus, Documents, Text
from w2v.errors import InputError, SettingError, option
from w2v.io.inputs import PathLike
from w2v.parallel import ordered_map, thread_limit
from w2v.ragged import Ragged
from w2v.settings import build
from w2v.transform.bags import BagMaker, ExactBagMaker
from w2v.transform.document_model import DocumentModel
from w2v.transform.lines import Line, batched, encoded
from w2v.transform.pooling import Pooling
from w2v.transform.settings import EmbedCorpusSettings, EmbedSettings
from w2v.transform.sources import loaded
from w2v.vectors.formats.base import Batch
from w2v.vectors.formats.writing import write_batches
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors
from w2v.words import Words, line_spans

BATCH_LINES = 2048  # whose vectors take a megabyte or two
INFERRED_TOGETHER = 2000  # words for a thread at a time: a few milliseconds of a model's work


class Embedder:
    """Embeds batches of lines. `bags.report()` warns of what was left out."""

    def __init__(self, source: Vectors | DocumentModel, settings: EmbedSettings) -> None:
        self.size = source.size
        self.bags: ExactBagMaker
        self._method: Pooling | DocumentModel
        if isinstance(source, Vectors):
            self.bags = BagMaker(source, settings, settings.phrases)
            self._method = Pooling(source, self.bags.terms, settings.pool)
        elif settings.phrases or settings.pool != EmbedSettings.pool:
            unwanted = option("phrases" if settings.phrases else "pool")
            raise SettingError(f"{unwanted} is for word vectors, and {source.name} is a model of documents")
        else:
            self.bags = ExactBagMaker(source.vocabulary.words, source.token_options(settings))
            self._method = source

    def __call__(self, lines: list[str]) -> Floats:
        """A row for each line."""
        return self.of_bags(self.bags(lines))

    def of_bags(self, bags: Ragged) -> Floats:
        if isinstance(self._method, Pooling):
            return self._method(bags)
        rows = ordered_map(self._method.infer, bags.split(INFERRED_TOGETHER))
        return np.concatenate([np.zeros((0, self.size), np.float32), *rows])

    def table(self, batches: Iterable[Ragged]) -> Table:
        """The rows of all the batches. They are gathered in place, so they are never in memory twice."""
        values = bytearray()
        for bags in batches:
            values += self.of_bags(bags).data
        return Table.of(np.frombuffer(values, np.float32).reshape(-1, self.size))

    def documents(self, text: Text) -> Iterator[tuple[Documents, Floats]]:
        """Batches of documents with their vectors. A line from a pipe is answered as it arrives."""
        for documents in document_batches(text, eager=True):
            yield documents, self(documents.lines)

    def save(self, text: Text, path: PathLike) -> None:
        """Writes the documents as a vector file. Memory holds one batch, and any ids to check for repeats."""
        documents = keyed_batches(text, Words()) if text.options.has_ids else _at_least_one(text)
        batches = (Batch(encoded(ids), Table.of(self(lines))) for ids, lines in documents)
        write_batches(path, batches, self.size, temp_dir=text.options.temp_dir)


def document_batches(text: Text, eager: bool = False) -> Iterator[Documents]:
    for ids, lines in text.documents(eager):
        for batch in slices(len(lines), BATCH_LINES):
            yield Documents(ids[batch], lines[batch])


def keyed_batches(text: Text, keys: Words) -> Iterator[Documents]:
    """For a result in which an id finds its document. The ids are added to `keys`, and must not repeat."""
    for documents in _at_least_one(text):
        before, ids = len(keys), encoded(documents.ids)
        if not (is_new := keys.add_spans(ids, line_spans(ids))).all():
            place = int(np.argmin(is_new))
            raise InputError(
                f"{text.name}: document {before + place + 1:,} repeats the id {documents.ids[place]!r}"
            )
        yield documents


def _at_least_one(text: Text) -> Iterator[Documents]:
    batches = document_batches(text)
    if (first := next(batches, None)) is None:
        raise InputError(f"{text.name} holds no documents")
    yield from chain([first], batches)


def embed(
    vectors: Vectors | DocumentModel | PathLike,
    lines: str | Iterable[Line],
    *,
    threads: int | None = None,
    **options: Any,
) -> Floats:
    """A row for each line or list of tokens: its known words pooled, or zeros if it has none.

    `pool` is "mean", "sum" or "sif". `phrases` first joins the longest runs that the vocabulary holds, such
    as mountain_view. A model from `load_document_model` takes neither, and infers each row.
    """
    # Programs embed one sentence at a time, which takes less time than checking settings or setting a limit.
    embedder = Embedder(loaded(vectors), _remembered(EmbedSettings, **options))
    with nullcontext() if threads is None else thread_limit(threads):
        parts = list(map(embedder, batched(lines, BATCH_LINES)))
    embedder.bags.report()
    return np.concatenate(parts or [np.zeros((0, embedder.size), np.float32)])


@lru_cache
def _remembered(cls: type[EmbedSettings], **options: Any) -> EmbedSettings:
    return build(cls, options)


def embed_corpus(vectors: Vectors | DocumentModel | PathLike, corpus: Corpus, **options: Any) -> Vectors:
    """Like `embed`, for the lines of files or the rows of tables.

    The keys of the result are the `id_field`, the `group_by` key, or else the line's number from 1.
    """
    settings = build(EmbedCorpusSettings, options)
    text, keys = Text(corpus, settings, keeps_lines=True), Words()
    with thread_limit(options.get("threads")):
        embedder = Embedder(loaded(vectors), settings)
        table = embedder.table(embedder.bags(documents.lines) for documents in keyed_batches(text, keys))
    embedder.bags.report()
    return Vectors(keys, table)
