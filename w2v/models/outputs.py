"""The files that a model writes."""

from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats
from w2v.corpus.model_file import save_model_file
from w2v.corpus.options import CorpusOptions
from w2v.corpus.prepare import Prepared
from w2v.corpus.vocabulary import Vocabulary
from w2v.io.inputs import PathLike
from w2v.io.outputs import committing
from w2v.models.untrained import rows_to_write
from w2v.transform.document_model import HEADER
from w2v.vectors.formats.writing import check_not_terminal, check_words, committing_vectors, output_files
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors
from w2v.words import Words


@dataclass(frozen=True, kw_only=True)
class Outputs:
    """Each is None if it is not wanted. The first two are vector files, in `format` or by their suffixes."""

    words: PathLike | None = None
    documents: PathLike | None = None
    format: str | None = None
    vocabulary: PathLike | None = None
    model: PathLike | None = None
    checkpoint: PathLike | None = None

    @contextmanager
    def committing(self, inputs: Collection[PathLike]) -> Iterator[None]:
        """Fails at once if one cannot be written. They appear together when the block ends."""
        if self.model is not None:
            check_not_terminal(self.model)
        files = [*output_files(self.words, self.format), *output_files(self.documents, self.format)]
        with (
            committing_vectors(self.words, self.format, inputs),
            committing_vectors(self.documents, self.format, inputs),
            committing([*files, self.vocabulary, self.model, self.checkpoint], inputs),
        ):
            yield

    def check_words(self, words: Words) -> None:
        """Before the long work: fails if the format cannot hold one of them."""
        check_words(self.words, self.format, words)

    def check_documents(self, ids: Words) -> None:
        check_words(self.documents, self.format, ids)

    def save_words(self, vocabulary: Vocabulary, table: Table) -> Vectors:
        """`table` has a row for each word."""
        vectors = Vectors(vocabulary.words, table, counts=vocabulary.counts)
        if self.words is not None:
            vectors.save(self.words, self.format)
        self.save_vocabulary(vocabulary)
        return vectors

    def save_trained_words(self, corpus: Prepared, matrix: Floats) -> Vectors:
        """Leaves out the line end, and the words that are always alone on their line."""
        rows = rows_to_write(corpus.vocabulary.words, ~np.logical_or(*corpus.has_neighbour.T))[1:]
        return self.save_words(corpus.vocabulary.take(rows), Table.of(matrix[rows]))

    def save_vocabulary(self, vocabulary: Vocabulary) -> None:
        if self.vocabulary is not None:
            vocabulary.save(self.vocabulary)

    def save_documents(self, ids: Words, matrix: Floats) -> Vectors:
        vectors = Vectors(ids, Table.of(matrix))
        if self.documents is not None:
            vectors.save(self.documents, self.format)
        return vectors

    def save_document_model(
        self, kind: str, settings: CorpusOptions, vocabulary: Vocabulary, arrays: Mapping[str, NDArray[Any]]
    ) -> None:
        """`kind` is the model's package."""
        if self.model is not None:
            save_model_file(self.model, HEADER, kind, settings, vocabulary, arrays)


def without_line_end(vocabulary: Vocabulary) -> Vocabulary:
    return vocabulary.take(np.arange(1, len(vocabulary)))
