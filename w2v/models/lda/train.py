"""Latent Dirichlet allocation (Blei, Ng and Jordan, 2003), from end to end."""

import math
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from typing import IO, Any

import numpy as np

from w2v.arrays import Doubles, Floats, Ids
from w2v.corpus.ids import parse, restrict
from w2v.corpus.prepare import Prepared
from w2v.corpus.text import Corpus, Text
from w2v.errors import InputError, option
from w2v.events import Progress, Working, ignore
from w2v.io.inputs import PathLike
from w2v.io.outputs import scratch_file
from w2v.limits import check_range
from w2v.models.document_chunks import DocumentChunks, stacked
from w2v.models.lda.documents import log_likelihood
from w2v.models.lda.gibbs import GibbsSampler
from w2v.models.lda.inference import TopicMixer, as_vectors
from w2v.models.lda.left_out import LeftOut
from w2v.models.lda.scores import held_out_perplexity
from w2v.models.lda.settings import LdaSettings
from w2v.models.lda.topics import Topic, describe
from w2v.models.outputs import Outputs, without_line_end
from w2v.models.reading import read_text
from w2v.parallel import thread_limit, usable_memory
from w2v.settings import build
from w2v.vectors.storage.table import Table
from w2v.vectors.vectors import Vectors

MOST_COUNT = 2**31 - 1  # of one word
TABLE_COPIES = 8  # of words by topics, in float32s, when the counts become probabilities


@dataclass(frozen=True, eq=False)
class Topics:
    """What `lda` found. Dimension k of a word's or a document's vector is the share of `topics[k]` in it."""

    topics: list[Topic]  # the largest first
    word_vectors: Vectors
    skipped_words: list[str]  # the commonest
    perplexity: float  # of the training text
    test_perplexity: float | None

    @property
    def coherence(self) -> float:
        """The mean of the topics'."""
        return sum(topic.coherence for topic in self.topics) / len(self.topics)

    def __repr__(self) -> str:
        return f"<Topics: {len(self.topics):,} over {len(self.word_vectors):,} words>"


def lda(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    top: int = 10,
    test: Corpus | None = None,
    format: str | None = None,
    save_documents: PathLike | None = None,
    save_model: PathLike | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ignore,
    **options: Any,
) -> Topics:
    """Finds the topics of a corpus in which each line is a document, and gives the `top` words of each.

    `output` gets the words' vectors. `test` is other documents, on which to measure the perplexity.
    """
    settings = build(LdaSettings, options)
    check_range("top", top, 1)
    text = Text(corpus, settings, keeps_lines=True)
    test_text = None if test is None else Text(test, settings, keeps_lines=True)
    outputs = Outputs(
        words=output, documents=save_documents, format=format, vocabulary=save_vocab, model=save_model
    )
    inputs = [*text.files, *(test_text.files if test_text else ())]
    with thread_limit(settings.threads), outputs.committing(inputs), ExitStack() as stack:
        left_out = LeftOut(settings)
        prepared = stack.enter_context(read_text(text, settings, progress, left_out))
        _check_corpus(prepared, settings)
        vocabulary = without_line_end(prepared.vocabulary)
        outputs.check_words(vocabulary.words)
        chunks, test_chunks = DocumentChunks(prepared.ids), None
        if save_documents is not None:
            names = text.document_ids(chunks.documents)
            outputs.check_documents(names)
            _check_memory(chunks.documents, settings, "the documents' vectors")
        if test_text is not None:
            test_file = stack.enter_context(scratch_file(settings.temp_dir))
            test_chunks = _read_test(test_text, test_file, prepared)

        with scratch_file(settings.temp_dir) as topic_file:
            sampler = GibbsSampler(prepared, settings, topic_file)
            mixer, counts = sampler.run(progress)
        documents = _TrainingDocuments(mixer, chunks, progress)
        if save_documents is None:
            documents.score()
        else:
            outputs.save_documents(names, stacked(documents.vectors(), len(names), settings.topics))
        word_vectors = outputs.save_words(vocabulary, _topic_shares(counts, sampler.beta))
        outputs.save_document_model("lda", settings, prepared.vocabulary, mixer.arrays())
        return Topics(
            describe(mixer, counts, top, prepared, chunks),
            word_vectors,
            left_out.commonest,
            math.exp(-documents.log_likelihood / prepared.summary.kept_tokens),
            None if test_chunks is None else held_out_perplexity(mixer, test_chunks),
        )


class _TrainingDocuments:
    """Their topics are inferred as a saved model would, so old and new documents can be compared."""

    def __init__(self, mixer: TopicMixer, chunks: DocumentChunks, progress: Progress) -> None:
        self.mixer, self.chunks, self.progress = mixer, chunks, progress
        self.log_likelihood = 0.0  # of those so far

    def vectors(self) -> Iterator[Floats]:
        for done, (vectors, likelihood) in enumerate(self.chunks.map(self._infer), 1):
            self.log_likelihood += likelihood
            self.progress(Working("Scoring", done, len(self.chunks.spans)))
            yield vectors

    def score(self) -> None:
        for _ in self.vectors():
            pass

    def _infer(self, ids: Ids) -> tuple[Floats, float]:
        vectors = as_vectors(self.mixer.mixtures(ids), ids)
        return vectors, log_likelihood(ids, self.mixer.probabilities, vectors)


def _check_corpus(corpus: Prepared, settings: LdaSettings) -> None:
    if corpus.lines < 2:
        raise InputError("the text is a single document; put each document on a line of its own")
    if corpus.summary.words < 2:
        raise InputError(f"topics need two words at least ({corpus.describe()}); lower {option('min_count')}")
    if corpus.counts.max() > MOST_COUNT:
        raise InputError(f"a word occurs over {MOST_COUNT:,} times; raise {option('skip_common')}")
    _check_memory(
        TABLE_COPIES * len(corpus.vocabulary), settings, f"the topics of {corpus.summary.words:,} words"
    )


def _check_memory(rows: int, settings: LdaSettings, what: str) -> None:
    if (needed := 4 * rows * settings.topics) > usable_memory():
        raise InputError(
            f"{what} need {needed / 1e9:,.1f} GB, and this process may use {usable_memory() / 1e9:,.1f} GB; "
            f"lower {option('topics')}"
        )


def _read_test(text: Text, file: IO[bytes], corpus: Prepared) -> DocumentChunks:
    """Without the words that the topics lack."""
    found, ids = parse(text, file, ignore)
    text.check_encoding(found.most_frequent(text.options.min_count).words)
    known = restrict(
        ids, corpus.vocabulary.words.find_all(found.words), len(corpus.vocabulary), keeps_lines=True
    )
    if not known.has_neighbour.any():
        raise InputError(f"no line of {text.name} has two words of the vocabulary, so nothing can be tested")
    return DocumentChunks(known.ids)


def _topic_shares(counts: Doubles, beta: float) -> Table:
    """p(topic | word)."""
    weights = counts[1:].astype(np.float32) + np.float32(beta)
    weights /= weights.sum(axis=1, keepdims=True)
    return Table.of(weights)
