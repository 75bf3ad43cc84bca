"""Decides which fields of a table hold the text."""

import re
from typing import Any

from w2v.corpus.options import ALL_CELLS, CorpusOptions
from w2v.corpus.tables.delimited import DelimitedTable
from w2v.corpus.tables.table import Table
from w2v.errors import InputError, option
from w2v.io.inputs import listed

MOST_HEADING_WORDS = 5

_NUMBER_OR_DATE = re.compile(r"(?i)[-+\d\s.,:/etz]*\d[-+\d\s.,:/etz]*|true|false|")


def text_fields(table: Table, options: CorpusOptions) -> list[str]:
    """Those that the user named, or else the only one that can be meant."""
    keys = options.key_fields()
    for field in [*options.field, *keys]:
        if field != ALL_CELLS and field not in table.sample:
            raise InputError(f"{table.name} has no field {field!r}; {_choices(table, options)}")
    others = [field for field in table.sample if field not in keys]
    if ALL_CELLS in options.field and not isinstance(table, DelimitedTable):
        return others
    if options.field:
        return list(options.field)
    # Items are often numbers, so among events any field may be the one.
    candidates = others if options.group_by else [field for field in others if _is_text(table.sample[field])]
    if len(candidates) != 1 or _lacks_header(table, options):
        raise InputError(f"{table.name}: name the text with {option('field')}; {_choices(table, options)}")
    return candidates


def _is_text(values: list[Any]) -> bool:
    return any(
        isinstance(value, list) or (isinstance(value, str) and not _NUMBER_OR_DATE.fullmatch(value))
        for value in values
    )


def _lacks_header(table: Table, options: CorpusOptions) -> bool:
    """Whether what was taken for the header holds a number or a sentence, as a row of data would."""
    if options.no_header or not isinstance(table, DelimitedTable):
        return False
    return any(
        _NUMBER_OR_DATE.fullmatch(field) or len(field.split()) > MOST_HEADING_WORDS
        for field in table.sample
        if field
    )


def _choices(table: Table, options: CorpusOptions) -> str:
    choices = f"its fields are {listed([repr(field[:40]) for field in table.sample])}"
    if isinstance(table, DelimitedTable) and not options.no_header:
        return f"{choices} (if that row is data, add {option('no_header', True)})"
    return choices
