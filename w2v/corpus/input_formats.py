"""Tells a table from plain text."""

import codecs
import json
import re

from w2v.corpus.options import CorpusOptions
from w2v.errors import InputError, option
from w2v.extras import require_extra
from w2v.io.inputs import Source
from w2v.io.lines import require_text
from w2v.io.signatures import PARQUET

BY_SUFFIX = {
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".csv": "csv",
    ".tsv": "tsv",
    ".parquet": "parquet",
    ".pq": "parquet",
}

_FIRST_KEY = r'\{\s*"(?:[^"\\\n]|\\.)*"\s*:'


def input_format(source: Source, options: CorpusOptions, is_one_of_several: bool = False) -> str:
    """One of INPUT_FORMATS. What is neither text nor a table is refused, unless the user called it text."""
    if options.input_format == "files":
        _require_text(source, options, is_one_of_several)
        return "files"
    if options.input_format == "text" or not source.head:
        return "text"
    is_parquet = re.match(PARQUET, source.head)
    format = options.input_format or ("parquet" if is_parquet else BY_SUFFIX.get(source.suffix))
    if format != "parquet":
        _require_text(source, options, is_one_of_several)
    if format in (None, "jsonl") and _is_json_lines(source, options.encoding):
        format = "jsonl"
    if format is not None:
        require_extra("pyarrow", "tables", f"reading {source.name}")
    elif given := options.table_settings():
        raise InputError(
            f"{option(given[0])} is for tables, and {source.name} is not named like one; "
            f"give its format, as in {option('input_format', 'csv')}"
        )
    return format or "text"


def _require_text(source: Source, options: CorpusOptions, is_one_of_several: bool) -> None:
    try:
        require_text(source, options.encoding)
    except InputError as error:
        if not is_one_of_several:
            raise
        raise InputError(f"{error}. To leave it out, give a pattern, such as 'FOLDER/**/*.txt'") from error


def _is_json_lines(source: Source, encoding: str) -> bool:
    """Refuses JSON of another layout, whose keys and escapes are no more prose than those of JSON Lines."""
    head = codecs.getincrementaldecoder(encoding)("replace").decode(source.head).lstrip("\ufeff \t\r\n")
    if not head.startswith(("{", "[")):
        return False
    first, *later = re.split(r"[\r\n]", head, maxsplit=1)
    is_named_json = source.suffix == ".json"
    if re.match(_FIRST_KEY, first) and not (is_named_json and later and not _is_json(first)):
        return True  # if the row is broken, its reader will say so
    if re.match(r'\[\s*("|\d+\s*,)', first) and _is_json(first) and "".join(later).lstrip().startswith("["):
        return True  # lists of tokens
    if not is_named_json and not re.match(rf"(\[\s*)?{_FIRST_KEY}", head):
        return False
    raise InputError(
        f"{source.name} is JSON, but not one object to a line; convert it, as with `jq -c '.[]'`, "
        f"or read it as prose with {option('input_format', 'text')}"
    )


def _is_json(line: str) -> bool:
    try:
        json.loads(line, strict=False)
    except (ValueError, RecursionError):
        return False
    return True
