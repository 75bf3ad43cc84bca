"""Reads the field that events are sorted by, which holds times or numbers."""

import math
import re
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from w2v.corpus.tables.cells import NOTHING, as_keys
from w2v.corpus.tables.table import BadRow
from w2v.errors import option
from w2v.io.arrow import numbers_of

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_LARGEST_ROUNDED = math.nextafter(2.0**63, 0)  # the last float that is an int64


class SortKeys(NamedTuple):
    """A value is rounded + remainder, since a float alone cannot tell 19-digit numbers apart.

    Times count nanoseconds since 1970, and are UTC unless they name a zone.
    """

    kind: str | None  # "times" or "numbers"; None if every cell is empty
    rounded: NDArray[np.float64]  # NaN for an empty cell
    remainder: NDArray[np.int16]


def sort_keys(column: pa.Array, field: str, time_format: str | None) -> SortKeys:
    kind = column.type
    is_number = pa.types.is_floating(kind) or pa.types.is_signed_integer(kind)
    if pa.types.is_timestamp(kind) or (is_number and time_format is None):
        with suppress(pa.ArrowInvalid):  # nanoseconds reach only from 1678 to 2261
            return _of_typed(column)
    strings = as_keys(column, field)
    strings = pc.if_else(pc.equal(strings, NOTHING), pa.nulls(len(strings), pa.string()), strings)
    if time_format is not None and not pa.types.is_temporal(kind):
        with suppress(pa.ArrowInvalid):
            times = pc.strptime(strings, time_format, "s", error_is_null=True)
            if times.null_count == strings.null_count:
                return _of_typed(times)
        return _one_by_one(_values(strings), field, time_format)  # Python knows more codes, such as %f
    strings = pc.replace_substring(strings, " UTC", "Z")  # as BigQuery writes
    first = strings.drop_null()[:1]
    for target in (pa.int64(), pa.float64(), pa.timestamp("ns"), pa.timestamp("ns", "UTC")):
        with suppress(pa.ArrowInvalid, UnicodeDecodeError):
            first.cast(target)  # a failing cast of the whole column is slow
            if not pa.types.is_timestamp(target) or _fit_nanoseconds(strings):
                return _of_typed(strings.cast(target))
    return _one_by_one(_values(strings), field)


def _fit_nanoseconds(times: pa.Array) -> bool:
    """Older versions of Arrow let a time such as 9999-12-31 overflow without a word."""
    earliest, latest = (end.as_py() for end in pc.min_max(times).values())
    return bool(earliest >= "1678" and latest < "2262")


def _of_typed(column: pa.Array) -> SortKeys:
    is_time = pa.types.is_timestamp(column.type)
    if is_time:
        column = column.cast(pa.timestamp("ns", column.type.tz)).cast(pa.int64())
    rounded = numbers_of(column.cast(pa.float64(), safe=False), null=math.nan)
    remainder = np.zeros(len(column), np.int16)
    if pa.types.is_integer(column.type):  # below 2^63, floats are at most 1,024 apart
        rounded = np.minimum(rounded, _LARGEST_ROUNDED)
        remainder[:] = numbers_of(column.cast(pa.int64())) - np.nan_to_num(rounded).astype(np.int64)
    kind = "times" if is_time else "numbers"
    return SortKeys(None if np.isnan(rounded).all() else kind, rounded, remainder)


def _values(strings: pa.Array) -> list[str | None]:
    return [value and value.decode(errors="replace") for value in strings.view(pa.binary()).to_pylist()]


def _one_by_one(values: list[str | None], field: str, time_format: str | None = None) -> SortKeys:
    """For a mix of spellings, and to find the cell at fault."""
    column_kind, rounded, remainder = None, np.full(len(values), np.nan), np.zeros(len(values), np.int16)
    for index, value in enumerate(values):
        if value is None:
            continue
        try:
            kind, exact = _parse(value, time_format)
        except (ValueError, re.error):  # strptime raises the second for a code that is repeated
            raise BadRow(index, f"{field} is {value[:40]!r}, which {_misfit(time_format)}") from None
        if kind != (column_kind := column_kind or kind):
            raise BadRow(index, f"{field} is {value!r}, but earlier rows hold {column_kind}")
        rounded[index] = exact
        if isinstance(exact, int) and abs(exact) < 1 << 64:
            remainder[index] = exact - int(rounded[index])
    return SortKeys(column_kind, rounded, remainder)


def _parse(value: str, time_format: str | None) -> tuple[str, int | float]:
    if time_format is not None:
        return "times", _nanoseconds(datetime.strptime(value, time_format))
    if re.fullmatch(r"[-+]?\d{1,30}", value):
        return "numbers", int(value)
    with suppress(ValueError):
        return "numbers", float(value)
    return "times", _nanoseconds(datetime.fromisoformat(re.sub(r"^(\d{4})/(\d\d)/", r"\1-\2-", value)))


def _nanoseconds(time: datetime) -> int:
    since_epoch = time.replace(tzinfo=time.tzinfo or UTC) - _EPOCH
    return 1000 * (since_epoch // timedelta(microseconds=1))


def _misfit(time_format: str | None) -> str:
    if time_format is not None:
        return f"does not fit {option('time_format', time_format)}"
    return (
        "is neither a number nor a time such as 2024-12-31 23:59; "
        f"say how times are written, as in {option('time_format', '%d/%m/%Y')}"
    )
