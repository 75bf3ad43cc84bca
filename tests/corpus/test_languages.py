"""Segmenting, lower case by language, and text that needs them."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from icu4py.breakers import WordBreaker

import w2v
from helpers import as_text, write
from w2v import InputError, W2VWarning
from w2v.corpus.options import CorpusOptions
from w2v.corpus.preprocess import preprocessor
from w2v.corpus.text import Text

segment = preprocessor(CorpusOptions(segment=True))


def tokens(content, **options):
    blocks = Text(write("text", content), CorpusOptions(**options)).tokens()
    return " ".join(block.words[number] for block in blocks for number in block.ids).removesuffix(" </s>")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("我们喜欢学习中文。\r\n你好！", "我们 喜欢 学习 中文 </s> 你好"),
        ("私は東京に行く。", "私 は 東京 に 行く"),
        ("ฉันรักภาษาไทย", "ฉัน รัก ภาษา ไทย"),
        ("“Don't”, 3.14\xa0col·lecció—new_york 👍🏽!", "Don't 3.14 col·lecció new_york 👍🏽"),
        ("«\u202fchat\u202f» chat\u202f? chat\u3000chat\u200bchat", "chat chat chat chat chat"),
        ("a </s> b</s>\n...\nc", "a </s> b s </s> </s> c"),
    ],
)
def test_segmenting(text, expected):
    assert tokens(text, segment=True) == expected


@given(st.text("ab1'.,_ \n中文学习のカタ한국ไทย。", max_size=40))
def test_the_words_are_those_of_the_library_s_own_iterator(text):
    expected = [word for word in WordBreaker(text, "") if any(map(str.isalnum, word))]
    found = bytes(segment(text.encode())).decode()
    assert [word for word in found.split() if word.strip("_")] == expected
    assert found.count("\n") == text.count("\n")


def test_segmenting_does_not_hide_a_wrong_encoding():
    with pytest.raises(InputError, match="not UTF-8"):
        w2v.train(write("text", "café au lait\n".encode("latin-1") * 5), segment=True)


def test_turkish_lower_case():
    text = "Işık IŞIK İzmir, Irmak"
    assert tokens(text, lowercase=True, language="tr", strip_punctuation=True) == "ışık ışık izmir ırmak"
    with pytest.warns(W2VWarning, match="seems to be Turkish"):
        tokens(text, lowercase=True)


def test_special_spaces_separate_words_when_punctuation_is_stripped():
    text = "chat\xa0! chat\u202f? «\xa0chat\xa0» chat\u3000chat"
    assert tokens(text, strip_punctuation=True) == "chat chat chat chat chat"


def chinese(rng, length):
    return "".join(chr(0x4E00 + rng.randrange(3000)) for _ in range(length))


def test_unsegmented_text_is_refused():
    rng = random.Random(0)
    clauses = as_text([chinese(rng, 9) for _ in range(4)] for _ in range(50))
    for text in (
        "我们喜欢学习中文，你们呢。 他们也很喜欢学习。\n" * 50,
        clauses,
        "ฉันรักภาษาไทยมากที่สุดในโลก\n" * 9,
    ):
        with pytest.raises(InputError, match=r"must be segmented: add .*segment"):
            tokens(text, strip_punctuation=True)
    assert tokens(clauses, input_format="text").startswith(clauses[:20])


@pytest.mark.parametrize(
    "token",
    [
        lambda rng: chinese(rng, rng.choice([1, 2, 2, 4])) + rng.choice(["", "", " ，"]),
        lambda rng: f"{rng.getrandbits(256):x}",
        lambda rng: f"https://example.org/wiki/{chinese(rng, 12)}",
        lambda rng: f"{chinese(rng, 8)}_{rng.randrange(99)}",
        lambda rng: chinese(random.Random(rng.randrange(100)), 10),
        lambda rng: rng.choice(["コンピューター", "インターネット", "の"]),
    ],
    ids=["segmented", "hashes", "URLs", "ids", "names of products", "katakana"],
)
def test_long_tokens_are_not_taken_for_unsegmented_text(token):
    rng = random.Random(0)
    text = as_text([token(rng) for _ in range(5)] for _ in range(100))
    assert tokens(text).replace("</s>", "").split() == text.split()


@pytest.mark.parametrize("options", [{}, {"lowercase": True}, {"segment": True}])
def test_the_file_in_another_encoding_is_named(options):
    write("texts/a.txt", "Café 院 au lait\n" * 5)
    write("texts/b.txt", "Café au lait\n".encode("latin-1") * 5)
    write("texts/c.txt", "thé au lait\n" * 5)
    with pytest.raises(InputError, match=r"^texts[/\\]b\.txt is not UTF-8"):
        w2v.train("texts", **options)
