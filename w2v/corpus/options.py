"""The settings shared by everything that reads a corpus."""

from dataclasses import dataclass, field, fields

from w2v.errors import SettingError
from w2v.io.inputs import PathLike, check_codec
from w2v.limits import MAX_THREADS, check_range
from w2v.parallel import usable_cores


@dataclass(frozen=True, kw_only=True)
class CorpusOptions:
    encoding: str = "utf-8"
    errors: str = "strict"
    lowercase: bool = False
    strip_punctuation: bool = False
    min_count: int = 5
    threads: int = field(default_factory=usable_cores)
    temp_dir: PathLike | None = None

    def __post_init__(self) -> None:
        check_codec(self.encoding, self.errors)
        check_range("min-count", self.min_count, 0)
        check_range("threads", self.threads, 1, MAX_THREADS)
        for switch in fields(self):
            if switch.type is bool and (value := getattr(self, switch.name)) not in (True, False):
                raise SettingError(f"{switch.name} must be True or False, not {value!r}")
