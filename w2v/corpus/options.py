"""The settings shared by everything that reads a corpus."""

from dataclasses import dataclass

from w2v.io.inputs import PathLike, check_codec
from w2v.limits import MAX_THREADS
from w2v.parallel import usable_cores
from w2v.settings import COMMON, READING, RUNNING, Declared, computed_setting, setting


@dataclass(frozen=True, kw_only=True)
class CorpusOptions(Declared):
    encoding: str = setting("utf-8", "The encoding of the text.", group=READING, metavar="NAME")
    errors: str = setting(
        "strict",
        "What to do with bytes that are not valid in the encoding: "
        "strict (stop), replace, ignore, or surrogateescape (keep them).",
        group=READING,
        metavar="NAME",
    )
    lowercase: bool = setting(False, "Lower-case the text.", group=READING, inherited=True)
    strip_punctuation: bool = setting(
        False, "Read punctuation, except _, as a space.", group=READING, inherited=True
    )
    min_count: int = setting(
        5, "Leave out words that occur fewer than N times.", group=COMMON, c_name="min-count"
    )
    threads: int = computed_setting(
        usable_cores,
        "Number of threads.",
        low=1,
        high=MAX_THREADS,
        group=RUNNING,
        c_name="threads",
        shown_default="the usable cores",
    )
    temp_dir: PathLike | None = setting(
        None,
        "The folder for temporary files, such as the parsed text.",
        group=RUNNING,
        shown_default="TMPDIR",
        recorded=False,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        check_codec(self.encoding, self.errors)
