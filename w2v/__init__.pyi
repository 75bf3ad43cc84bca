# Written by scripts/generate-stub. Do not edit it; run that again, also to settle a merge conflict.

from collections.abc import Iterable

from w2v import events as events
from w2v.arrays import Floats
from w2v.corpus.text import Corpus
from w2v.engine.executors import Executor
from w2v.errors import DivergedError as DivergedError
from w2v.errors import InputError as InputError
from w2v.errors import OutputError as OutputError
from w2v.errors import SettingError as SettingError
from w2v.errors import UnknownWordError as UnknownWordError
from w2v.errors import W2VError as W2VError
from w2v.errors import W2VWarning as W2VWarning
from w2v.evaluate.analogies import compute_accuracy as compute_accuracy
from w2v.evaluate.bias.axis import project as project
from w2v.evaluate.bias.removal import debias as debias
from w2v.evaluate.bias.weat import bias as bias
from w2v.evaluate.similarity import Similarity
from w2v.events import Progress
from w2v.io.inputs import PathLike
from w2v.models.document_models import load_document_model as load_document_model
from w2v.models.lda.train import Topics as Topics
from w2v.models.lm.model import LanguageModel as LanguageModel
from w2v.models.lm.model import load_language_model as load_language_model
from w2v.models.word2vec.settings import Settings as Settings
from w2v.phrases.table import Phrases as Phrases
from w2v.plotting.drawing import plot as plot
from w2v.plotting.drawing import plot_change as plot_change
from w2v.plotting.projection import plot_projection as plot_projection
from w2v.transform.clustering import cluster as cluster
from w2v.transform.comparison.compare import Comparison as Comparison
from w2v.transform.comparison.compare import compare as compare
from w2v.transform.document_model import DocumentModel as DocumentModel
from w2v.transform.document_search.index import DocumentIndex as DocumentIndex
from w2v.transform.document_search.index import Hit as Hit
from w2v.transform.lines import Line
from w2v.transform.recommending.evaluation import RecommendationScores
from w2v.transform.recommending.histories import HistorySource
from w2v.transform.recommending.recommender import Recommendation as Recommendation
from w2v.transform.retrofit import retrofit as retrofit
from w2v.transform.translation.translator import Translator as Translator
from w2v.vectors.convert import convert as convert
from w2v.vectors.describe import describe as describe
from w2v.vectors.search.neighbours import Neighbour as Neighbour
from w2v.vectors.search.neighbours import Neighbours as Neighbours
from w2v.vectors.vectors import Vectors as Vectors
from w2v.vectors.vectors import load as load

__version__: str
__all__ = [
    "Comparison",
    "DivergedError",
    "DocumentIndex",
    "DocumentModel",
    "Hit",
    "InputError",
    "LanguageModel",
    "Neighbour",
    "Neighbours",
    "OutputError",
    "Phrases",
    "Recommendation",
    "SettingError",
    "Settings",
    "Topics",
    "Translator",
    "UnknownWordError",
    "Vectors",
    "W2VError",
    "W2VWarning",
    "bias",
    "cluster",
    "compare",
    "compute_accuracy",
    "convert",
    "debias",
    "describe",
    "distill",
    "doc2vec",
    "embed",
    "embed_corpus",
    "events",
    "find_phrases",
    "glove",
    "lda",
    "lm",
    "load",
    "load_document_model",
    "load_language_model",
    "lsa",
    "plot",
    "plot_change",
    "plot_projection",
    "project",
    "recommend",
    "retrofit",
    "score_recommendations",
    "similarity",
    "train",
]

def train(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    progress: Progress = ...,
    executor: type[Executor] | None = None,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    min_count: int = 5,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    max_vocab: int | None = None,
    seed: int = 1,
    size: int = 100,
    window: int = 5,
    skipgram: bool = False,
    negative: int = 5,
    hs: bool = False,
    loss: str = "negative",
    sample: float = 0.001,
    alpha: float | None = ...,
    epochs: int = ...,
    read_vocab: PathLike | None = None,
    keep_words: Iterable[str] = (),
    keep_untrained: bool = False,
    window_shape: str = "shrink",
    direction: str = "both",
    ns_exponent: float = 0.75,
    subwords: bool = False,
    min_n: int = 3,
    max_n: int = 6,
    buckets: int = 2000000,
    word_share: float = 0.0,
    add_context: float = 0.0,
    deterministic: bool = False,
    resample: bool = False,
    init_vectors: PathLike | None = None,
    freeze: bool = False,
    continue_from: PathLike | None = None,
    checkpoint: PathLike | None = None,
    checkpoint_every: float = 600.0,
    resume: bool = False,
    preset: str | None = None,
    format: str | None = None,
    eos: bool = True,
    save_vocab: PathLike | None = None,
    save_context: PathLike | None = None,
    save_model: PathLike | None = None,
    hold_out: PathLike | None = None,
    log: PathLike | None = None,
    eval: PathLike | None = None,
    mpi: bool = False,
    mpi_local: bool = False,
    mpi_memory: int = 536870912,
) -> Vectors:
    """Trains word vectors on a path, a list of paths, or an iterable of token lists, which is read once.

    With `output` they are also saved, as by `Vectors.save`. Any option overrides a `preset`, which is "fast",
    "best", "documents" or "items". `executor` replaces the way in which workers are driven.

    With `mpi`, every rank must make this call. Rank 0 gets the written file, and the others None.
    """

def glove(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ...,
    executor: type[Executor] = ...,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    min_count: int = 5,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    max_vocab: int | None = None,
    seed: int = 1,
    size: int = 100,
    memory: int = 1073741824,
    window: int = 10,
    x_max: float = 10.0,
    alpha: float = 0.05,
    epochs: int = 15,
) -> Vectors:
    """Trains GloVe on anything that `train` reads. Each vector is the sum of a word's two rows."""

def lsa(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    save_documents: PathLike | None = None,
    save_model: PathLike | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ...,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    min_count: int = 5,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    max_vocab: int | None = None,
    seed: int = 1,
    size: int = 100,
    memory: int = 1073741824,
    weighting: str = "tf-idf",
    window: int | None = None,
) -> Vectors:
    """The truncated SVD, U S V', of the words' weights in each line, or with `window` of their PPMI.

    Words get U S, or with `window` U sqrt(S). Lines get V S, under their ids or their numbers from 1.
    With the file `save_model`, `embed` gives the same for new lines.
    """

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
    progress: Progress = ...,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    min_count: int = 5,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    max_vocab: int | None = None,
    seed: int = 1,
    topics: int = 50,
    epochs: int = 200,
    document_prior: float | None = ...,
    word_prior: float | None = ...,
    skip_common: int | None = ...,
    stop_words: Iterable[str] = (),
) -> Topics:
    """Finds the topics of a corpus in which each line is a document, and gives the `top` words of each.

    `output` gets the words' vectors. `test` is other documents, on which to measure the perplexity.
    """

def doc2vec(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    save_model: PathLike | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ...,
    executor: type[Executor] = ...,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    min_count: int = 5,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    max_vocab: int | None = None,
    seed: int = 1,
    size: int = 100,
    epochs: int = 20,
    dm: bool = False,
    window: int = 5,
    negative: int = 5,
    hs: bool = False,
    sample: float = 0.0001,
    ns_exponent: float = 0.5,
    alpha: float | None = ...,
) -> Vectors:
    """Trains a vector for each line, row or list of tokens. The keys are the ids, or the numbers from 1.

    A document without a kept word gets zeros. `load_document_model` opens the file `save_model`, from which
    `embed` infers vectors for new documents.
    """

def distill(
    model: PathLike,
    corpus: Corpus | None = None,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    progress: Progress = ...,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    min_count: int = 5,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    max_vocab: int | None = None,
    seed: int = 1,
    method: str | None = ...,
    size: int | None = ...,
    each_use: str | None = None,
    layers: int | Iterable[int] = (),
    max_stretches: int = 100000,
    words: Iterable[str] | None = None,
    device: str | None = ...,
    precision: str | None = ...,
) -> Vectors:
    """A vector for each word of the corpus, or of `words`, from a Hugging Face model or a folder with one.

    With `each_use`, there is a vector for each use of that word instead.
    """

def lm(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    format: str | None = None,
    save_vocab: PathLike | None = None,
    progress: Progress = ...,
    checkpoint: PathLike | None = None,
    checkpoint_every: float = 600.0,
    resume: bool = False,
    valid: PathLike | None = None,
    save_model: PathLike | None = None,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    min_count: int = 5,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    max_vocab: int | None = None,
    seed: int = 1,
    size: int = 200,
    model: str = "recurrent",
    loss: str = "nce",
    epochs: int = 15,
    hidden: int | None = ...,
    window: int = 4,
    tied: bool = True,
    negative: int = 64,
    bptt: int = 16,
    dropout: float = 0.2,
    alpha: float = 0.003,
) -> Vectors:
    """Trains a neural language model on anything that `train` reads, and returns its input embeddings.

    `save_model` keeps the whole network, for `load_language_model`.
    """

def find_phrases(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    save_table: PathLike | None = None,
    c_layout: bool = False,
    progress: Progress = ...,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    min_count: int = 5,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    thresholds: float | Iterable[float] = ...,
    scoring: str = "word2phrase",
    connectors: Iterable[str] = (),
) -> Phrases:
    """Finds the phrases of anything that `train` reads, and with `output` writes the text with them joined.

    The options are `thresholds` (one for each pass), `scoring`, `connectors`, and `train`'s for reading.
    `c_layout` writes as word2phrase does, with a space before each line.
    """

def similarity(
    vectors: Vectors | DocumentModel | PathLike,
    pairs: PathLike | Iterable[tuple[str, str] | tuple[str, str, float | None]],
    *,
    sentences: bool = False,
    encoding: str = "utf-8",
    errors: str = "strict",
    threads: int | None = None,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    pool: str = "mean",
    phrases: bool = False,
) -> Similarity:
    """Scores a file of pairs, or (word, word) or (word, word, rating) tuples. Unknown pairs are left out.

    With `sentences`, each side is a text, which is embedded as by `embed`, with its options.
    A sentence without a known word is not left out: its pair counts with the cosine 0.
    """

def embed(
    vectors: Vectors | DocumentModel | PathLike,
    lines: str | Iterable[Line],
    *,
    threads: int | None = None,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    pool: str = "mean",
    phrases: bool = False,
) -> Floats:
    """A row for each line or list of tokens: its known words pooled, or zeros if it has none.

    `pool` is "mean", "sum" or "sif". `phrases` first joins the longest runs that the vocabulary holds, such
    as mountain_view. A model from `load_document_model` takes neither, and infers each row.
    """

def embed_corpus(
    vectors: Vectors | DocumentModel | PathLike,
    corpus: Corpus,
    *,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    pool: str = "mean",
    phrases: bool = False,
) -> Vectors:
    """Like `embed`, for the lines of files or the rows of tables.

    The keys of the result are the `id_field`, the `group_by` key, or else the line's number from 1.
    """

def recommend(
    vectors: Vectors | PathLike,
    histories: HistorySource,
    *,
    among: Iterable[str] | None = None,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    top: int = 10,
    decay: float = 0.7,
    repeats: bool = False,
    approximate: bool = False,
    recall: float | None = ...,
) -> list[Recommendation]:
    """The `top` items for each history: only new ones, unless `repeats` is set. Recent items count more.

    `histories` are files, lists of items with the oldest first, or a mapping from users to such lists.
    Unknown items are skipped, and a user without a known one gets the most frequent items.
    """

def score_recommendations(
    vectors: Vectors | PathLike,
    sequences: HistorySource,
    *,
    among: Iterable[str] | None = None,
    lowercase: bool = False,
    strip_punctuation: bool = False,
    segment: bool = False,
    language: str | None = None,
    encoding: str = "utf-8",
    errors: str = "strict",
    input_format: str | None = ...,
    field: str | Iterable[str] = ...,
    id_field: str | None = ...,
    no_header: bool = False,
    group_by: str | None = None,
    order_by: str | None = ...,
    time_format: str | None = ...,
    threads: int = ...,
    temp_dir: PathLike | None = ...,
    top: int = 10,
    decay: float = 0.7,
    repeats: bool = False,
    approximate: bool = False,
    recall: float | None = ...,
) -> RecommendationScores:
    """Recommends from all but the last item of each sequence, and looks for that one among the `top`.

    The vectors must not have been trained on those items: `train(hold_out=...)` writes such sequences.
    """
