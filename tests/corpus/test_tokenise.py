import re
import string
import unicodedata
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from w2v.corpus.normalise import Normaliser
from w2v.corpus.tokenise import tokenise

pieces = st.sampled_from([b" ", b"\t", b"\n", b"\r", b"\r\n", b"</s>", b"a", b"\0", b"\xa0", b"word" * 5])
texts = st.lists(pieces | st.binary(max_size=12), max_size=60).map(b"".join)
lower, strip = Normaliser(True, False), Normaliser(False, True)


@given(texts)
def test_it_agrees_with_a_regular_expression(text):
    found = re.findall(rb"\r\n|[\r\n]|[^ \t\r\n]+", text)
    expected = [
        "</s>" if token[0] in b"\r\n" else token.decode("utf-8", "surrogateescape") for token in found
    ]
    words, counts, ids = tokenise(text)
    assert [words[number] for number in ids] == expected
    assert counts.tolist() == [Counter(expected)[word] for word in words]


def test_every_character_is_normalised_as_python_would():
    characters = [
        chr(point) for point in range(0x110000) if not 0xD800 <= point < 0xE000 and chr(point) != "İ"
    ]
    text = " ".join(characters)
    assert bytes(lower(text.encode())).decode() == text.lower()
    marks = {c for c in characters if unicodedata.category(c)[0] in "PZ" or c in string.punctuation} - {"_"}
    marks |= set("\v\f\x85\u200b")
    assert bytes(strip(text.encode())).decode() == text.translate(dict.fromkeys(map(ord, marks), " "))


def test_letters_that_depend_on_their_place():
    assert bytes(lower("ΟΔΟΣ ΣΟΦΟΣ. İzmir".encode())).decode() == "οδος σοφος. izmir"


def test_a_literal_line_end_is_not_punctuation():
    assert bytes(strip(b"a, </s> <s>b</s>")).split() == [b"a", b"</s>", b"s", b"b"]


@given(st.lists(st.sampled_from([0x80, 0xC0, 0xC1, 0xE0, 0xF0, 0xFF, 0x61])).map(bytes))
def test_stray_bytes_pass_through(text):
    assert bytes(lower(text)) == text
