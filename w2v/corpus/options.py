"""The settings shared by everything that reads a corpus."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from w2v.errors import SettingError, option
from w2v.io.inputs import PathLike
from w2v.io.lines import check_codec
from w2v.limits import MAX_THREADS
from w2v.parallel import usable_cores
from w2v.settings import COMMON, READING, RUNNING, Declared, computed_setting, declarations, setting

TABLES = "Reading tables"  # a heading in --help

INPUT_FORMATS = ("text", "files", "jsonl", "csv", "tsv", "parquet")
ALL_CELLS = "*"  # as a field

TABLE_SETTINGS = ("field", "id_field", "no_header", "group_by", "order_by", "time_format")


@dataclass(frozen=True, kw_only=True)
class TokenOptions(Declared):
    """What changes the tokens of a line. Whatever reads new text for a trained model must repeat these."""

    lowercase: bool = setting(False, "Lower-case the text.", group=READING, inherited=True)
    strip_punctuation: bool = setting(
        False, "Read punctuation, except _, and no-break spaces as spaces.", group=READING, inherited=True
    )
    segment: bool = setting(
        False,
        "Find words by Unicode's rules and dictionaries, and drop punctuation. "
        "Chinese, Japanese and Thai need it.",
        group=READING,
        inherited=True,
    )
    language: str | None = setting(
        None,
        "Lower-case and segment by the rules of this language, such as tr for Turkish.",
        group=READING,
        metavar="CODE",
        inherited=True,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.language is not None and not re.fullmatch(r"[a-zA-Z]{2,3}([-_][a-zA-Z0-9]+)*", self.language):
            raise SettingError(f"{option('language')} takes a code, such as tr, not {self.language!r}")


PREPROCESSING = tuple(declarations(TokenOptions))


@dataclass(frozen=True, kw_only=True)
class CorpusOptions(TokenOptions):
    encoding: str = setting("utf-8", "The encoding of the text.", group=READING, metavar="NAME")
    errors: str = setting(
        "strict",
        "What to do with bytes that are not valid in the encoding: "
        "strict (stop), replace, ignore, or surrogateescape (keep them).",
        group=READING,
        metavar="NAME",
    )

    # A resumed run compares the parsed text itself, so how it was laid out is not recorded.
    input_format: str | None = setting(
        None,
        "The format of the corpus. With text, any file is read as prose. "
        "With files, each file is one document, named by its path.",
        choices=INPUT_FORMATS,
        group=TABLES,
        shown_default="by its suffix or content",
        recorded=False,
    )
    field: Sequence[str] = setting(
        (),
        "The field of a table that holds the text; a.b is a nested one. It may be repeated. "
        "'*' takes each cell of a row as one token.",
        group=TABLES,
        metavar="NAME",
        shown_default="the only text field",
        recorded=False,
    )
    id_field: str | None = setting(
        None,
        "The field of a table that names each document in the output.",
        group=TABLES,
        metavar="NAME",
        shown_default="the row's number",
        recorded=False,
    )
    no_header: bool = setting(
        False,
        "The first row of a CSV or TSV file is data, and its fields are called 1, 2 and so on.",
        group=TABLES,
        recorded=False,
    )
    group_by: str | None = setting(
        None,
        "Make one sequence of the rows of a table that share this field, such as a user. "
        "Each cell of --field is one token.",
        group=TABLES,
        metavar="NAME",
        recorded=False,
    )
    order_by: str | None = setting(
        None,
        "Sort the rows of each group by this field, which holds times or numbers.",
        needs="group_by",
        group=TABLES,
        metavar="NAME",
        shown_default="the file's order",
        recorded=False,
    )
    time_format: str | None = setting(
        None,
        "How the times of --order-by are written, such as '%d/%m/%Y %H:%M'.",
        needs="order_by",
        group=TABLES,
        metavar="FORMAT",
        shown_default="ISO 8601",
        recorded=False,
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
        if self.id_field is not None and self.group_by is not None:
            raise SettingError(f"a group is named by {option('group_by')}, so leave out {option('id_field')}")
        if ALL_CELLS in self.field and len(self.field) > 1:
            raise SettingError(f"{option('field', ALL_CELLS)} takes every cell, so name no other field")
        if self.input_format in ("text", "files") and (given := self.table_settings()):
            raise SettingError(
                f"{option(given[0])} is for tables, not for {option('input_format', self.input_format)}"
            )

    @property
    def has_ids(self) -> bool:
        """Whether the documents have names. Otherwise they are numbered."""
        return self.id_field is not None or self.group_by is not None or self.input_format == "files"

    def named_fields(self) -> set[str]:
        """The fields that a table must have."""
        names = (*self.field, self.id_field, self.group_by, self.order_by)
        return {name for name in names if name is not None and name != ALL_CELLS}

    def table_settings(self) -> list[str]:
        """The names of those that were given."""
        return [name for name in TABLE_SETTINGS if getattr(self, name) not in (None, False, ())]
