"""Reads input as text: in UTF-8, and in blocks or lines."""

import codecs
from collections.abc import Iterable, Iterator
from itertools import chain

from w2v.errors import InputError, SettingError, option
from w2v.io.inputs import PathLike, Source, display_name, open_source
from w2v.io.signatures import is_binary, known_kind

MAX_UNBROKEN_BYTES = 16 << 20


def check_codec(encoding: str, errors: str) -> None:
    try:
        "".encode(encoding)
        codecs.lookup_error(errors)
    except LookupError as error:
        raise SettingError(str(error)) from error


def encoding_hint() -> str:
    return f"save it as UTF-8, or name its encoding with {option('encoding')} (such as latin-1 or utf-16)"


def require_text(source: Source, encoding: str = "utf-8") -> None:
    """Refuses a binary file, by the name of its format where that is known."""
    if kind := known_kind(source.head):
        raise InputError(f"{source.name} is not text: it is {kind}")
    is_wide = codecs.lookup(encoding).name.startswith(("utf-16", "utf-32"))
    if not is_wide and is_binary(source.head):
        raise InputError(f"{source.name} is a binary file, or is not {encoding}; if text, {encoding_hint()}")


def utf8_blocks(source: Source, encoding: str, errors: str, eager: bool = False) -> Iterator[bytes]:
    """The text as UTF-8 without a BOM, cut anywhere. With `eager`, each block is what has arrived.

    Under the defaults bytes pass unchecked, so that the caller decides which stray ones matter.
    """
    blocks: Iterator[bytes] = iter(source.read_available if eager else source.read, b"")
    if codecs.lookup(encoding).name != "utf-8" or errors not in ("strict", "surrogateescape"):
        texts = codecs.iterdecode(blocks, encoding, errors)
        blocks = (text.encode("utf-8", "surrogateescape") for text in texts)
    try:
        first = next(blocks, b"")
        if errors == "strict" and first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise InputError(f"{source.name} is not UTF-8; {encoding_hint()}")
        yield first.removeprefix(codecs.BOM_UTF8)
        yield from blocks
    except UnicodeError as error:
        raise InputError(f"{source.name} is not {encoding} ({error}); {encoding_hint()}") from error


def cut_blocks(pieces: Iterable[bytes], separators: bytes, least: int, name: str) -> Iterator[bytearray]:
    """Regroups the bytes into blocks of at least `least`, that end after a CR or one of `separators`."""
    block = bytearray()
    for piece in pieces:
        block += piece
        if len(block) < least:
            continue
        # A CR in last place may be half of a CRLF.
        end = 1 + max(map(block.rfind, separators))
        end = max(end, 1 + block.rfind(b"\r", end, -1))
        if len(block) - end > MAX_UNBROKEN_BYTES:
            missing = "space" if b" " in separators else "line end"
            raise InputError(
                f"{name} has over {MAX_UNBROKEN_BYTES >> 20} MB without a {missing}: is it text?"
            )
        if end:
            rest = block[end:]
            del block[end:]
            yield block
            block = rest
    if block:
        yield block


def count_lines(block: bytes | bytearray) -> int:
    """The number of line ends."""
    count = block.count(b"\n")
    return count + block.count(b"\r") - block.count(b"\r\n") if b"\r" in block else count


def split_lines(text: str) -> list[str]:
    """Only LF, CRLF and CR end a line, unlike in `str.splitlines`."""
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\n").split("\n")


def decoded_lines(block: bytearray, errors: str, name: str, lines_before: int) -> list[str]:
    try:
        return split_lines(block.decode("utf-8", errors))
    except UnicodeDecodeError as error:
        number = lines_before + len(block[: error.end].splitlines())
        raise InputError(f"{name}, line {number} is not UTF-8; {encoding_hint()}") from error


def line_batches(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> Iterator[list[str]]:
    """Every line of one text file, without its end, in batches of what has arrived."""
    check_codec(encoding, errors)
    with open_source(path) as source:
        require_text(source, encoding)
        count = 0
        for block in cut_blocks(utf8_blocks(source, encoding, errors, eager=True), b"\n", 1, source.name):
            lines = decoded_lines(block, errors, source.name, count)
            count += len(lines)
            yield lines


def read_lines(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> Iterator[tuple[str, str]]:
    """Yields ("file, line N", text) for each line that is not blank, trimmed."""
    name = display_name(path)
    for number, line in enumerate(chain.from_iterable(line_batches(path, encoding, errors)), 1):
        if text := line.strip(" \t"):
            yield f"{name}, line {number}", text


def split_words(line: str) -> list[str]:
    """Only spaces and tabs separate words. A no-break space, say, is part of one."""
    return list(filter(None, line.replace("\t", " ").split(" ")))
