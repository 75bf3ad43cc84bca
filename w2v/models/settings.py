"""The settings that several models have."""

from dataclasses import dataclass

from w2v.corpus.options import CorpusOptions
from w2v.errors import SettingError, option
from w2v.io.inputs import PathLike
from w2v.limits import LEAST_MEMORY, MAX_SIZE, MAX_WORDS
from w2v.settings import COMMON, RUNNING, VOCABULARY, Declared, setting

MONITORING = "Checkpoints and monitoring"  # a heading in --help


@dataclass(frozen=True, kw_only=True)
class LearningOptions(CorpusOptions):
    max_vocab: int | None = setting(
        None, "Keep only the N most frequent words.", low=1, high=MAX_WORDS, group=VOCABULARY
    )
    seed: int = setting(
        1, "The random seed. With one thread, the same seed gives the same bytes.", group=RUNNING
    )


@dataclass(frozen=True, kw_only=True)
class ModelOptions(LearningOptions):
    size: int = setting(
        100, "Dimensions of each vector.", low=1, high=MAX_SIZE, group=COMMON, c_name="size", inherited=True
    )


@dataclass(frozen=True, kw_only=True)
class CountBasedOptions(ModelOptions):
    memory: int = setting(
        1 << 30,
        "Memory for counting word pairs; what does not fit goes to disk.",
        low=LEAST_MEMORY,
        unit="bytes",
        group=RUNNING,
        c_name="memory",
        shown_default="1G",
    )


@dataclass(frozen=True, kw_only=True)
class CheckpointOptions(Declared):
    checkpoint: PathLike | None = setting(
        None,
        "Save the state of training here: after each epoch, at intervals, and on Ctrl-C.",
        group=MONITORING,
    )
    checkpoint_every: float = setting(
        600.0,
        "The time between checkpoints, such as 90s, 5m or 2h.",
        unit="seconds",
        group=MONITORING,
        shown_default="10m",
    )
    resume: bool = setting(
        False, "Carry on from the checkpoint, if it exists.", needs="checkpoint", group=MONITORING
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.checkpoint == "-":
            raise SettingError(f"name a file for the state with {option('checkpoint')}")
