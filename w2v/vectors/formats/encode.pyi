from typing import Literal

from w2v.arrays import Floats

def encode_rows(
    words: bytes | bytearray | None,
    rows: Floats,
    notation: Literal["binary", "text", "six decimals"],
    *,
    after_word: bytes = b" ",
    separator: bytes = b" ",
    end: bytes = b"\n",
) -> memoryview: ...
