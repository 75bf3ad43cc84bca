"""Decides which fields of a table are read."""

import re
from typing import Any, NamedTuple

from w2v.corpus.options import ALL_CELLS, CorpusOptions
from w2v.corpus.tables.delimited import DelimitedTable
from w2v.corpus.tables.table import TableFile
from w2v.errors import InputError, option
from w2v.io.inputs import listed

MOST_HEADING_WORDS = 5
_PARTITIONED = "a folder's name is not read as one, so save the table without partitioning it by this field"

_NUMBER_OR_DATE = re.compile(r"(?i)(?=\D*\d)[-+\d\s.,:/etz]*|true|false|")
_PRINTED_LIST = re.compile(r"""(?s)\[(['"].*['"]|\d+, [\d, ]+|)\]""")  # as pandas saves a list in a CSV file
_WHOLE_FLOAT = re.compile(r"-?\d+\.0")  # as pandas saves a column of ids from which one is missing
_ROUNDED = re.compile(r"\d[.,]\d{1,5}E\+\d\d")  # as Excel saves a number of 12 digits or more


class Fields(NamedTuple):
    """What each chosen field is for, in the table's own spelling."""

    texts: list[str]
    id: str | None
    group: str | None
    order: str | None
    whole_floats: list[str]  # those in which 12.0 stands for 12

    def all(self) -> list[str]:
        return [*self.texts, *(key for key in (self.id, self.group, self.order) if key is not None)]


def choose_fields(table: TableFile, options: CorpusOptions) -> Fields:
    """The text is in the fields that the user named, or else in the only one that can be meant."""

    def spelled(name: str) -> str:
        if name == ALL_CELLS or name in table.sample:
            return name
        matches = [field for field in table.sample if field.casefold() == name.casefold()]
        if len(matches) != 1:
            remedy = _PARTITIONED if f"{name}=" in table.name else _choices(table, options)
            raise InputError(f"{table.name} has no field {name!r}; {remedy}")
        return matches[0]

    texts = list(map(spelled, options.field))
    keys = [
        key if key is None else spelled(key) for key in (options.id_field, options.group_by, options.order_by)
    ]
    others = [field for field in table.sample if field not in keys]
    if ALL_CELLS in texts and not isinstance(table, DelimitedTable):
        texts = others
    elif not texts:
        # Items are often numbers, so among events any field may be the one.
        texts = others if options.group_by else [field for field in others if _is_text(table.sample[field])]
        if len(texts) != 1 or _lacks_header(table, options):
            texts = []
    if not texts:
        raise InputError(f"{table.name}: name the text with {option('field')}; {_choices(table, options)}")
    for field in texts:
        if _all_match(_PRINTED_LIST, table.sample.get(field, [])) and not options.strip_punctuation:
            raise InputError(
                f"{table.name}: {field} holds lists that were saved as text; save the table as JSON Lines or "
                f"Parquet, or drop the brackets and quotes with {option('strip_punctuation', True)}"
            )
    id_field, group, order = keys
    chosen = [field for field in (*texts, *keys) if field in table.sample]
    for field in chosen:
        if field not in texts or group is not None:  # prose may hold any number
            _check_not_rounded(table, field)
    whole_floats = [field for field in chosen if _all_match(_WHOLE_FLOAT, table.sample[field])]
    return Fields(texts, id_field, group, order, whole_floats)


def _check_not_rounded(table: TableFile, field: str) -> None:
    for value in table.sample[field]:
        if isinstance(value, str) and _ROUNDED.fullmatch(value):
            raise InputError(
                f"{table.name}: {field} holds {value}, a long number that a spreadsheet has rounded; "
                "use the original file, or import that column as text"
            )


def _all_match(pattern: re.Pattern[str], values: list[Any]) -> bool:
    values = list(filter(None, values))
    return bool(values) and all(isinstance(value, str) and pattern.fullmatch(value) for value in values)


def _is_text(values: list[Any]) -> bool:
    return any(
        isinstance(value, list) or (isinstance(value, str) and not _NUMBER_OR_DATE.fullmatch(value))
        for value in values
    )


def _lacks_header(table: TableFile, options: CorpusOptions) -> bool:
    """Whether what was taken for the header holds a number or a sentence, as a row of data would."""
    if options.no_header or not isinstance(table, DelimitedTable):
        return False
    return any(
        _NUMBER_OR_DATE.fullmatch(field) or len(field.split()) > MOST_HEADING_WORDS
        for field in table.sample
        if field
    )


def _choices(table: TableFile, options: CorpusOptions) -> str:
    choices = f"its fields are {listed([repr(field[:40]) for field in table.sample])}"
    if isinstance(table, DelimitedTable) and not options.no_header:
        return f"{choices} (if that row is data, add {option('no_header', True)})"
    return choices
