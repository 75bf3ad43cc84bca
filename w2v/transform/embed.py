"""One vector for each line of text."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice

import numpy as np

from w2v.arrays import Floats
from w2v.corpus.options import CorpusOptions
from w2v.corpus.text import Corpus, Documents, Text
from w2v.errors import InputError, SettingError, option
from w2v.io.inputs import PathLike
from w2v.parallel import ordered_map, thread_limit
from w2v.transform.bags import BagMaker, Bags, ExactBagMaker
from w2v.transform.document_model import DocumentModel
from w2v.transform.pooling import Pooling
from w2v.vectors.formats.base import Batch
from w2v.vectors.formats.writing import write_batches
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors
from w2v.words import Words, line_spans

BATCH_LINES = 2048  # whose vectors take a megabyte or two
INFERRED_TOGETHER = 2000  # words for a thread at a time: a few milliseconds of a model's work


class Embedder:
    """Embeds batches of lines. `bags.report()` warns of what was left out."""

    def __init__(
        self, source: Vectors | DocumentModel, options: CorpusOptions, *, pool: str, phrases: bool
    ) -> None:
        self.size = source.size
        self.bags: ExactBagMaker
        self._method: Pooling | DocumentModel
        if isinstance(source, DocumentModel):
            if phrases or pool != "mean":
                unwanted = option("phrases" if phrases else "pool")
                raise SettingError(
                    f"{unwanted} is for word vectors, and {source.name} is a model of documents"
                )
            self.bags = ExactBagMaker(source.vocabulary.words, source.reading_options(options))
            self._method = source
        else:
            self.bags = BagMaker(source, options, phrases)
            self._method = Pooling(source, self.bags.terms, pool)

    def __call__(self, lines: list[str]) -> Floats:
        """A row for each line."""
        return self.of_bags(self.bags(lines))

    def of_bags(self, bags: Bags) -> Floats:
        if isinstance(self._method, Pooling):
            return self._method(bags)
        rows = ordered_map(self._method.infer, bags.split(INFERRED_TOGETHER))
        return np.concatenate([np.zeros((0, self.size), np.float32), *rows])

    def table(self, batches: Iterable[Bags]) -> Table:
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
        has_ids = text.options.id_field is not None or text.options.group_by is not None
        documents = keyed_batches(text, Words()) if has_ids else _at_least_one(text)
        batches = (Batch(_as_text(ids), Table.of(self(lines))) for ids, lines in documents)
        write_batches(path, batches, self.size)


def document_batches(text: Text, eager: bool = False) -> Iterator[Documents]:
    for ids, lines in text.documents(eager):
        for start in range(0, len(lines), BATCH_LINES):
            batch = slice(start, start + BATCH_LINES)
            yield Documents(ids[batch], lines[batch])


def keyed_batches(text: Text, keys: Words) -> Iterator[Documents]:
    """For a result in which an id finds its document. The ids are added to `keys`, and must not repeat."""
    for documents in _at_least_one(text):
        before, ids = len(keys), _as_text(documents.ids)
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


def _as_text(ids: list[str]) -> bytes:
    return "\n".join([*ids, ""]).encode("utf-8", "surrogateescape")


def embed(
    vectors: Vectors | DocumentModel,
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
    """A row for each line or list of tokens: its known words pooled, or zeros if it has none.

    `pool` is "mean", "sum" or "sif". `phrases` first joins the longest runs that the vocabulary holds, such
    as mountain_view. A model from `load_document_model` takes neither, and infers each row.
    """
    options = _line_options(lowercase, strip_punctuation, segment, language)
    embedder = Embedder(vectors, options, pool=pool, phrases=phrases)
    remaining = map(as_line, [lines] if isinstance(lines, str) else lines)
    batches = iter(lambda: list(islice(remaining, BATCH_LINES)), [])
    with thread_limit(threads):
        matrix = np.concatenate([np.zeros((0, vectors.size), np.float32), *map(embedder, batches)])
    embedder.bags.report()
    return matrix


def embed_corpus(
    vectors: Vectors | DocumentModel,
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
    text, keys = Text(corpus, options, keeps_lines=True), Words()
    with thread_limit(threads):
        embedder = Embedder(vectors, options, pool=pool, phrases=phrases)
        table = embedder.table(embedder.bags(documents.lines) for documents in keyed_batches(text, keys))
    embedder.bags.report()
    return Vectors(keys, table)


@cache
def _line_options(
    lowercase: bool, strip_punctuation: bool, segment: bool, language: str | None
) -> CorpusOptions:
    """Checking the settings takes as long as embedding a sentence, which programs do one at a time."""
    return CorpusOptions(
        lowercase=lowercase, strip_punctuation=strip_punctuation, segment=segment, language=language
    )


def as_line(line: str | Sequence[str]) -> str:
    try:
        return line if isinstance(line, str) else " ".join(line)
    except TypeError as error:
        raise InputError(f"expected a line of text or a list of tokens, not {line!r:.60}") from error
