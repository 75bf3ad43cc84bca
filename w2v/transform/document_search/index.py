"""A corpus that has been read once, to be searched many times."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, TypedDict, Unpack, overload

from w2v.corpus.text import Corpus, Documents, Text
from w2v.errors import InputError, SettingError, option
from w2v.extras import require_extra
from w2v.io.inputs import PathLike
from w2v.limits import check_choice, check_range
from w2v.parallel import thread_limit
from w2v.ragged import Ragged
from w2v.settings import build
from w2v.transform.bags import BagMaker, ExactBagMaker
from w2v.transform.document_model import DocumentModel
from w2v.transform.document_search.cosines import Cosines
from w2v.transform.document_search.wmd import WordMovers
from w2v.transform.embed import BATCH_LINES, Embedder, keyed_batches
from w2v.transform.lines import Line, batched
from w2v.transform.settings import EmbedCorpusSettings
from w2v.transform.sources import loaded
from w2v.vectors.vectors import Vectors
from w2v.words import Words

METHODS = ("sif", "mean", "wmd")


class Hit(NamedTuple):
    id: str
    score: float  # the cosine; or with "wmd" the distance, so that lower is closer


class Reading(TypedDict, total=False):
    """The settings that say how documents are read, spelled out for editors."""

    lowercase: bool
    strip_punctuation: bool
    segment: bool
    language: str | None
    encoding: str
    errors: str
    input_format: str | None
    field: str | Sequence[str]
    id_field: str | None
    no_header: bool
    group_by: str | None
    order_by: str | None
    time_format: str | None
    temp_dir: PathLike | None


def check_method(method: str | None) -> None:
    if method is not None:
        check_choice("method", method, METHODS)
    if method == "wmd":
        require_extra("ot", "wmd", option("method", "wmd"), package="POT")


class DocumentIndex:
    """Searches the lines of files, the rows of tables, or lists of tokens, read as by `embed_corpus`.

    `method` is "sif" (the default) or "mean", for the cosine of the pooled word vectors, or "wmd", for the
    word mover's distance. A model from `load_document_model` takes none, and infers the vectors.
    A document without a known word is never found. `on_read` is given each batch of ids and texts.
    """

    def __init__(
        self,
        vectors: Vectors | DocumentModel | PathLike,
        corpus: Corpus,
        *,
        method: str | None = None,
        phrases: bool = False,
        threads: int | None = None,
        on_read: Callable[[Documents], object] = lambda documents: None,
        **reading: Unpack[Reading],
    ) -> None:
        check_method(method)
        if not isinstance(vectors, DocumentModel):
            pool = "mean" if method == "mean" else "sif"
        elif method is None:
            pool = EmbedCorpusSettings.pool
        else:
            raise SettingError(f"{option('method')} is for word vectors, and not for a model of documents")
        if "pool" in reading:
            raise SettingError(f"there is no setting pool; use {option('method')}")
        settings = build(EmbedCorpusSettings, {**reading, "pool": pool, "phrases": phrases})
        text = Text(corpus, settings, keeps_lines=True)
        self.ids, self._name, self._threads = Words(), text.name, threads

        def batches() -> Iterator[Ragged]:
            for documents in keyed_batches(text, self.ids):
                on_read(documents)
                yield self._bags(documents.lines)

        self._bags: ExactBagMaker
        self._ranker: Cosines | WordMovers
        with thread_limit(threads):
            source = loaded(vectors)
            if method == "wmd" and isinstance(source, Vectors):
                self._bags = bags = BagMaker(source, settings, phrases)
                self._ranker = WordMovers(bags.terms, batches())
            else:
                embedder = Embedder(source, settings)
                self._bags = embedder.bags
                self._ranker = Cosines(embedder, batches())
        if self._bags.empty_lines == len(self.ids):
            raise InputError(f"no document of {text.name} has a word of the vocabulary")
        self._bags.report("documents have no known word")

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<DocumentIndex: {len(self):,} documents>"

    @overload
    def search(self, query: str, top: int = 10) -> list[Hit]: ...  # type: ignore[overload-overlap]
    @overload
    def search(self, query: Iterable[Line], top: int = 10) -> list[list[Hit]]: ...
    def search(self, query: str | Iterable[Line], top: int = 10) -> list[Hit] | list[list[Hit]]:
        """The nearest documents to a text, best first. One without a known word gets none.

        A list of texts, or of lists of tokens, gives a list for each.
        """
        check_range("top", top, 1)
        answers: list[list[Hit]] = []
        with thread_limit(self._threads):
            for lines in batched(query, BATCH_LINES):
                answers += map(self._named, self._ranker.search(self._bags(lines), top))
        self._bags.report("queries have no known word")
        return answers[0] if isinstance(query, str) else answers

    def like(self, id: str | int, top: int = 10) -> list[Hit]:
        """The nearest other documents to the one with this id, or line number from 1."""
        check_range("top", top, 1)
        if (document := self.ids.find(str(id))) < 0:
            raise InputError(f"{self._name} has no document {str(id)!r}; its first is {self.ids[0]!r}")
        with thread_limit(self._threads):
            return self._named(self._ranker.like(document, top))

    def _named(self, found: list[tuple[int, float]]) -> list[Hit]:
        return [Hit(self.ids[document], score) for document, score in found]
