"""Which columns of a table hold the word and the vector. CSV, JSON Lines and Parquet share these rules."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple

from w2v.errors import InputError
from w2v.io.inputs import listed
from w2v.vectors.formats.lines import NUMBER

Kind = Literal["text", "integer", "decimal", "list", "other"]

WORD_NAMES = {"word", "words", "token", "term", "key"}
VECTOR_NAMES = {"vector", "vectors", "embedding", "embeddings"}
ID_NAMES = {"id", "item", "name", "label"}
ROW_NUMBER_NAMES = {"", "index", "row", "unnamed: 0", "__index_level_0__"}
COUNT_NAMES = {"count", "freq", "frequency", "rank", "scale"}


class Columns(NamedTuple):
    word: int | None
    values: list[int]  # one column of lists, or a column for each value


def list_items(cell: bytes) -> list[bytes]:
    return re.findall(rb"[^ ,\[\]{}\r\n]+", cell)


def kind_of_cell(cell: bytes) -> Kind:
    if NUMBER.fullmatch(cell := cell.strip()):
        return "integer" if cell.lstrip(b"-").isdigit() else "decimal"
    items = list_items(cell)
    is_list = len(items) > 1 or cell.startswith((b"[", b"{"))
    return "list" if is_list and items and all(map(NUMBER.fullmatch, items[:3])) else "text"


def kind_of_cells(cells: Iterable[bytes]) -> Kind:
    """That of most cells, so that a damaged value is reported, and does not hide its column."""
    kinds = [kind_of_cell(cell) for cell in cells if cell]
    if not kinds:
        return "other"
    votes = Counter[Kind]("decimal" if kind == "integer" else kind for kind in kinds)
    [(kind, _)] = votes.most_common(1)
    return "integer" if kind == "decimal" and "decimal" not in kinds else kind


def word_column(names: Sequence[str], kinds: Sequence[Kind], among: Iterable[int]) -> int | None:
    """The one named so; or the first of text; or one of ids; or, failing all, the row numbers."""

    def rank(column: int) -> tuple[bool, ...]:
        name = _plain(names[column])
        return name not in WORD_NAMES, kinds[column] != "text", name in ROW_NUMBER_NAMES

    usable = [c for c in among if kinds[c] not in ("list", "other") and _plain(names[c]) not in COUNT_NAMES]
    return min(usable, key=rank, default=None)


def find_columns(file_name: str, names: Sequence[str] | None, kinds: Sequence[Kind]) -> Columns:
    """`names` is None for a table without a header."""
    values = _list_column(file_name, names, kinds) or _numbered_columns(names or [], kinds)
    names = names or [""] * len(kinds)
    if values:
        return Columns(word_column(names, kinds, sorted(set(range(len(kinds))) - set(values))), values)
    # Any column of numbers may be a value, so it takes a name or the first place to be the word.
    could_be_word = [
        column
        for column, kind in enumerate(kinds)
        if kind == "text"
        or _plain(names[column]) in WORD_NAMES | ID_NAMES
        or (column, kind) == (0, "integer")
    ]
    word = word_column(names, kinds, could_be_word)
    values = [
        column
        for column, kind in enumerate(kinds)
        if kind in ("integer", "decimal")
        and column not in could_be_word
        and _plain(names[column]) not in (COUNT_NAMES | ROW_NUMBER_NAMES) - {""}
    ]
    after_word = [column for column in values if word is None or column > word]
    values = after_word or values
    return Columns(word, list(range(values[0], values[-1] + 1)) if values else [])


def _plain(name: str) -> str:
    return name.strip().lower()


def _list_column(file_name: str, names: Sequence[str] | None, kinds: Sequence[Kind]) -> list[int]:
    lists = [column for column, kind in enumerate(kinds) if kind == "list"]
    if names is None:
        return lists[-1:] if kinds.count("decimal") < 2 else []
    lists = [column for column in lists if _plain(names[column]) not in WORD_NAMES]
    lists = [column for column in lists if _plain(names[column]) in VECTOR_NAMES] or lists
    if len(lists) > 1:
        found = listed([names[column] for column in lists])
        raise InputError(f"{file_name} has several columns of vectors ({found}); name one of them 'vector'")
    return lists


def _numbered_columns(names: Sequence[str], kinds: Sequence[Kind]) -> list[int]:
    """The longest series of names such as 0, 1, 2 or V1, V2, V3."""
    series = defaultdict(list)
    for column, name in enumerate(map(_plain, names)):
        if name[-1:].isdigit() and name not in ROW_NUMBER_NAMES:
            series[name.rstrip("0123456789")].append(column)
    longest = max(series.values(), key=len, default=[])
    if len(longest) < 2 or not {"integer", "decimal"} & {kinds[column] for column in longest}:
        return []
    # Where all columns were numbered by default, the words are in the first.
    first, others = kinds[longest[0]], [kinds[column] for column in set(range(len(kinds))) - set(longest)]
    is_ids = first == "integer" and not others and kinds[longest[1]] == "decimal"
    return longest[1:] if is_ids or (first == "text" and "text" not in others) else longest
