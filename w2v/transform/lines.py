"""Lines of text as Python callers give them: each a string, or a list of tokens."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from w2v.errors import InputError

Line = str | Sequence[str]


def as_string(line: Line) -> str:
    try:
        return line if isinstance(line, str) else " ".join(line)
    except TypeError as error:
        raise InputError(f"expected a line of text or a list of tokens, not {line!r:.60}") from error


def batched(lines: str | Iterable[Line], count: int) -> Iterator[list[str]]:
    """A bare string is one line."""
    remaining = map(as_string, [lines] if isinstance(lines, str) else lines)
    while batch := list(islice(remaining, count)):
        yield batch


def encoded(lines: Iterable[str]) -> bytes:
    """For the tokeniser. Each gets a line end, and a line end within it becomes a space."""
    text = "".join([line.replace("\r", " ").replace("\n", " ") + "\n" for line in lines])
    return text.encode("utf-8", "surrogateescape")
