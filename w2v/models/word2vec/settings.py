"""What to train, and how the run is kept. The defaults are the C tool's."""

from collections.abc import Collection
from dataclasses import dataclass

from w2v.errors import SettingError, option
from w2v.io.inputs import PathLike
from w2v.limits import LEAST_MEMORY, MAX_BUCKETS, MAX_NEGATIVE, MAX_NGRAM, MAX_WINDOW, check_range
from w2v.models.settings import MONITORING, CheckpointOptions, ModelOptions
from w2v.models.word2vec.presets import PRESETS
from w2v.settings import COMMON, OUTPUTS, RUNNING, VOCABULARY, setting

SUBWORDS = "Subwords"
CLUSTER = "Several machines"
WARM_START = "Starting from earlier vectors"


@dataclass(frozen=True, kw_only=True)
class Settings(ModelOptions):
    """The settings of `train` that shape the model."""

    window: int = setting(
        5,
        "Context words lie up to N words away.",
        low=1,
        high=MAX_WINDOW,
        group=COMMON,
        c_name="window",
        inherited=True,
    )
    skipgram: bool = setting(
        False, "Train skip-gram, not CBOW: slower, and better for rare words.", group=COMMON, inherited=True
    )
    negative: int = setting(
        5, "Negative samples for each word; 0 for none.", high=MAX_NEGATIVE, c_name="negative", inherited=True
    )
    hs: bool = setting(
        False, "Use hierarchical softmax, beside any negative samples.", c_name="hs", inherited=True
    )
    loss: str = setting(
        "negative",
        "What the negative samples are for: negative sampling, noise-contrastive estimation, or a ranking.",
        choices=("negative", "nce", "hinge"),
        inherited=True,
    )
    sample: float = setting(
        1e-3,
        "Subsample words that make up more than this share of the text; 0 keeps all.",
        c_name="sample",
        inherited=True,
    )
    alpha: float | None = setting(
        None, "The starting learning rate.", low=1e-9, c_name="alpha", shown_default="0.05; skip-gram 0.025"
    )
    epochs: int = setting(
        5,
        "Passes over the text.",
        low=1,
        group=COMMON,
        c_name="iter",
        shown_default="at least 5; more for a small corpus",
    )
    read_vocab: PathLike | None = setting(
        None,
        "Take the words and their counts from a saved vocabulary.",
        group=VOCABULARY,
        c_name="read-vocab",
    )
    keep_words: Collection[str] = setting((), "Words to keep however rare they are.", group=VOCABULARY)
    # It changes only the vocabulary, which a resumed run compares anyway.
    keep_untrained: bool = setting(
        False, "Keep words that training never reaches, as the C tool does.", python_only=True, recorded=False
    )
    window_shape: str = setting(
        "shrink",
        "The context: a random distance up to the window, the full window, or the whole line.",
        choices=("shrink", "fixed", "line"),
        inherited=True,
    )
    direction: str = setting(
        "both",
        "The side of a word on which its context lies.",
        choices=("both", "left", "right"),
        inherited=True,
    )
    ns_exponent: float = setting(
        0.75,
        "Draw negative samples in proportion to their count to this power.",
        low=-10,
        high=10,
        inherited=True,
    )
    subwords: bool = setting(
        False,
        "Build each word from its character n-grams, as fastText does. It helps rare and unseen words.",
        group=SUBWORDS,
        negatable=True,
        inherited=True,
    )
    min_n: int = setting(
        3,
        "Characters in the shortest n-gram.",
        low=1,
        high=MAX_NGRAM,
        needs="subwords",
        group=SUBWORDS,
        inherited=True,
    )
    max_n: int = setting(
        6,
        "Characters in the longest n-gram.",
        low=1,
        high=MAX_NGRAM,
        needs="subwords",
        group=SUBWORDS,
        inherited=True,
    )
    buckets: int = setting(
        2_000_000,
        "Size of the hash table of n-grams.",
        low=1,
        high=MAX_BUCKETS,
        needs="subwords",
        group=SUBWORDS,
        inherited=True,
    )
    word_share: float = setting(
        0.0,
        "Favour meaning over spelling, from 0 (as fastText) to 1 (ignore spelling).",
        high=1.0,
        needs="subwords",
        group=SUBWORDS,
        inherited=True,
    )
    add_context: float = setting(
        0.0,
        "Mix in the context vectors, which brings related words (coffee, cup) closer. 0.5 is a good start.",
        high=100.0,
        inherited=True,
    )
    deterministic: bool = setting(
        False, "Give the same bytes on every run with the same seed and number of threads.", group=RUNNING
    )
    resample: bool = setting(
        False,
        "Train on a bootstrap sample of the lines, drawn by the seed. Several such runs give error bars.",
        group=RUNNING,
    )
    init_vectors: PathLike | None = setting(
        None, "Start each word from its vector in this file, if it has one.", group=WARM_START
    )
    freeze: bool = setting(
        False,
        "Keep the initial vectors as they are, and train only the other words.",
        needs="init_vectors",
        group=WARM_START,
    )
    continue_from: PathLike | None = setting(
        None, "Train this checkpoint's model further on new text, adding the new words.", group=WARM_START
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("max_n", self.max_n, self.min_n, MAX_NGRAM)
        if self.add_context and (self.freeze or not self.negative):
            raise SettingError(
                f"{option('add_context')} needs negative sampling, and would change frozen vectors"
            )
        if self.freeze and self.subwords:
            raise SettingError(
                f"words share their n-grams, so none can be frozen with {option('subwords', True)}"
            )
        if self.init_vectors is not None and self.continue_from is not None:
            raise SettingError(f"start from either {option('init_vectors')} or {option('continue_from')}")
        if self.loss != "negative" and (self.hs or not self.negative):
            raise SettingError(
                f"{option('loss', self.loss)} needs negative samples, and no {option('hs', True)}"
            )
        if not (self.negative or self.hs):
            raise SettingError(
                f"with {option('negative', 0)} there is nothing to learn from; "
                f"raise it, or add {option('hs', True)}"
            )

    @property
    def usual_alpha(self) -> float:
        return 0.025 if self.skipgram else 0.05

    @property
    def first_alpha(self) -> float:
        if self.alpha is not None:
            return self.alpha
        # At the full rate, a model that is continued forgets much of what its first text taught it.
        return self.usual_alpha / (1 if self.continue_from is None else 5)


@dataclass(frozen=True, kw_only=True)
class RunOptions(CheckpointOptions):
    """The other keywords of `train`: which preset to start from, what to write, and how to watch the run."""

    preset: str | None = setting(
        None,
        "Start from tuned settings, which any other option overrides: fast or best for word vectors, "
        "documents for searching texts, items for recommending.",
        choices=PRESETS,
        group=COMMON,
    )
    format: str | None = setting(
        None, "The format of the vector files, as for `Vectors.save`.", python_only=True
    )
    eos: bool = setting(True, "Leave out the vector of </s>, the end of a line.", group=OUTPUTS)
    save_vocab: PathLike | None = setting(
        None, "Write the words and their counts.", group=OUTPUTS, c_name="save-vocab"
    )
    save_context: PathLike | None = setting(None, "Write the context (output) vectors.", group=OUTPUTS)
    save_model: PathLike | None = setting(
        None, "Write a fastText .bin model. With subwords, it has vectors for unseen words.", group=OUTPUTS
    )
    hold_out: PathLike | None = setting(
        None,
        "Leave the last item of each sequence out of training, and write the sequences here, "
        "for `w2v recommend --test`.",
        group=OUTPUTS,
    )
    log: PathLike | None = setting(
        None, "Write each epoch's loss, learning rate and speed as JSON Lines.", group=MONITORING
    )
    eval: PathLike | None = setting(
        None,
        "Score this file of analogies after each epoch; 'words' means the bundled ones.",
        group=MONITORING,
        metavar="QUESTIONS",
    )
    mpi: bool = setting(
        False, "Train one model on all the processes that mpiexec or srun started.", group=CLUSTER
    )
    mpi_local: bool = setting(
        False,
        "Each machine has its own part of the text under the same path, and reads all of it.",
        needs="mpi",
        group=CLUSTER,
    )
    mpi_memory: int = setting(
        512 << 20,
        "Memory on each rank for the rows that it is training. More of it means less traffic.",
        low=LEAST_MEMORY,
        unit="bytes",
        needs="mpi",
        group=CLUSTER,
        shown_default="512M",
    )
