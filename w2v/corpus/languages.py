"""Notices text whose language needs a setting that was not given."""

import re

SAMPLE_BYTES = 1 << 18

_CHINESE_OR_JAPANESE = "\u3040-\u30ff\u3400-\u9fff\U00020000-\U0003ffff"
_SOUTHEAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"  # Thai, Lao, Burmese, Khmer
_UNSPACED = f"[{_CHINESE_OR_JAPANESE}{_SOUTHEAST_ASIAN}]"


def is_unsegmented(block: bytes | bytearray) -> bool:
    """Whether this is prose in a script without spaces, so that its tokens are clauses and not words."""
    if block.isascii():
        return False
    text = block[:SAMPLE_BYTES].decode(errors="ignore")
    characters = _unspaced_characters(text)
    if characters < len(text) / 10:  # a character is worth 3 or 4 letters, so this is a quarter of the text
        return False
    tokens = re.findall(r"[^ \t\r\n]+", text)
    clauses = list(filter(_is_clause, tokens))
    if _unspaced_characters("".join(clauses)) < characters / 2:
        return False
    # Sequences of long names, as of products, have no commas, have several to a line, and repeat them.
    has_punctuation = len(re.findall(f"{_UNSPACED}[，。、；！？,.;!?]", text)) > len(clauses) / 4
    has_one_to_a_line = len(tokens) < 1.5 * len(re.findall(r"[^\r\n]+", text))
    never_repeats = len(set(clauses)) > 0.9 * len(clauses)
    return has_punctuation or has_one_to_a_line or never_repeats


def is_turkish(block: bytes | bytearray) -> bool:
    """Whether this has both I and the dotless ı, which is one letter in 20 in Turkish and Azerbaijani."""
    sample = block[:SAMPLE_BYTES]
    return sample.count("ı".encode()) > len(sample) / 100 and b"I" in sample


def _unspaced_characters(text: str) -> int:
    return sum(map(len, re.findall(f"{_UNSPACED}+", text)))


def _is_clause(token: str) -> bool:
    """Chinese words seldom pass 4 characters, and Thai ones 15. Ids, phrases and URLs are exempt."""
    if re.match(r"\w+://|/|[^，。]*_[^，。]*$", token):
        return False
    alphabetic = len(re.findall(f"[{_SOUTHEAST_ASIAN}\u30a0-\u30ff]", token))  # katakana spells sounds too
    return _unspaced_characters(token) - alphabetic > 4 or alphabetic > 15
