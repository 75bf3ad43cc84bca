from w2v.arrays import Floats, Numbers

PADDING: bytes

def parse_lines(
    text: bytes | bytearray, size: int, has_words: bool = True, tab_ends_word: bool = False
) -> tuple[Numbers, Floats, int, int]: ...
