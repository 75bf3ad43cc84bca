"""Small tables as people, spreadsheets, pandas and R save them."""

import warnings

import pytest

from helpers import write
from w2v import InputError, W2VWarning
from w2v.io.columns import read_lexicon, read_rated_pairs, read_word_pairs

RATED = [("cat", "dog", 9.5), ("dog", "fish", 6.0), ("fish", "stone", 4.0), ("pond", "cat", 7.5)]
PAIRS = [(first, second) for first, second, _ in RATED]

pytestmark = pytest.mark.filterwarnings("ignore::w2v.W2VWarning")


def table(top, layout, rows=RATED):
    """In the layout, {a} and {b} are the words, {r} the rating, {c} that with a comma, {n} the row number."""
    lines = [
        layout.format(a=a, b=b, r=r, c=str(r).replace(".", ","), n=n, odd=2 * n + 7)
        for n, (a, b, r) in enumerate(rows, 1)
    ]
    return write("table", "\n".join([top, *lines]))


@pytest.mark.parametrize(
    ("top", "layout"),
    [
        ("id,word1,word2,score", "{n},{a},{b},{r}"),
        ("id,word1,word2,score", "p{n},{a},{b},{r}"),
        (",word1,word2,score", "{n},{a},{b},{r}"),
        ("\tword1\tword2\tscore", "{odd}\t{a}\t{b}\t{r}"),
        (",0,1,2", "{n},{a},{b},{r}"),
        ("0,1,2", "{a},{b},{r}"),
        ('"","left","right","how close"', '"{n}","{a}","{b}",{r}'),
        ('"V1" "V2" "V3"', '"{n}" "{a}" "{b}" {r}'),
        ('"word1" "word2" "score"', '"{n}" "{a}" "{b}" {r}'),
        ("left\tright\tcloseness", "{n}\t{a}\t{b}\t{r}"),
        ('"";"a";"b";"x"', '"{n}";"{a}";"{b}";{c}'),
        ("", "{n} {a} {b} {r}"),
        ("", "{r},{a},{b}"),
        ("", "{a},{r},{b}"),
        ("", "{odd},{r},{a},{b}"),
        ("", "{a},{b},{n},{r}"),
        ("score,word2,raters,word1", "{r},{b},{odd},{a}"),
        ("word1\tword2\tPOS\tconc(w1)\tSimLex999", "{a}\t{b}\tN\t{odd}\t{r}"),
        ("", "noun\t{a}\t{b}\t{r}"),
        ("", '{a}\t{b}\t{r}\t" Look " she said'),
        ("", '{a}\t{b}\t"open\t{r}'),
        ("a,b,score,note", '{a},{b},{r},"two\nlines"'),
        ("", "{a} {b} {c}"),
        ("", "{a}\t{b}\xa0\t\u200b{r}"),
        ("", "{a} | {b} | {r}"),
        ("", "\t{a}\t{b}\t{r}"),
        ("Word 1 Word 2 Human (mean)", "{a} {b} {r}"),
        ("#word1\tword2\tscore", "{a}\t{b}\t{r}"),
        ("My pairs\n\nRated in May, by us\nword1,word2,score", "{a},{b},{r}"),
        ("Ratings of 2024;;\n;;\nleft;right;closeness", "{a};{b};{c}"),
        ("Four pairs of words, rated", "{a} {b} {r}"),
        ("sep=;\n# a comment\n###", "{a};{b};{r}"),
    ],
)
def test_rated_pairs(top, layout):
    path = table(top, layout)
    assert read_rated_pairs(path) == RATED
    assert read_word_pairs(path) == PAIRS


@pytest.mark.parametrize(
    ("top", "layout"),
    [
        ("id,en,es", "{n},{a},{b}"),
        ("English,Spanish", "{a},{b}"),
        ("en es", "{a} {b}"),
        ("word1\tword2", "{a}\t{b}"),
        ("target,source", "{b},{a}"),
        (",0,1", "{n},{a},{b}"),
        ("V1,V2", "{a},{b}"),
        ('"x" "y"', '"{n}" "{a}" "{b}"'),
        ("", "{n},{a},{b}"),
        ("", "{a}\t{b}\tnoun"),
        ("", "{a} {b} noun"),
        ("", "{a}\tnoun\t{b}"),
        ("", "{a}\t{b}\tsee note {a}"),
        ("source,gloss,target", "{a},x{a},{b}"),
        ("My dictionary\nsource,target", "{a},{b}"),
        ("A list of animals", "{a} {b}"),
    ],
)
def test_pairs_without_ratings(top, layout):
    path = table(top, layout)
    assert read_word_pairs(path) == PAIRS
    assert read_rated_pairs(path) == [(*pair, None) for pair in PAIRS]


@pytest.mark.parametrize(
    "rows",
    [
        [("#cats", "#dogs", 9.0), ("#dogs", "fish", 2.0), ("fish", "#cats", 4.0)],
        [("101", "205", 9.0), ("7", "101", 2.0), ("205", "33", 4.0)],
        [("1", "205", 9.0), ("2", "101", 2.0), ("3", "33", 4.0)],
        [("B52", "205", 9.0), ("7", "101", 2.0), ("205", "33", 4.0)],
        [("1", "one", 9.0), ("5", "five", 2.0), ("3", "three", 4.0)],
        [("cat", "dog", 9.0), ("cat", "fish", 2.0), ("cat", "stone", 4.0)],
        [("de", "de", 9.0), ("word", "term", 2.0), ("\xa0", '"', 4.0)],
    ],
)
@pytest.mark.parametrize("layout", ["{a}\t{b}\t{r}", "{a} {b} {r}"])
def test_words_that_look_like_something_else(rows, layout):
    with warnings.catch_warnings(action="error"):
        assert read_rated_pairs(table("", layout, rows)) == rows
        assert read_rated_pairs(table("id,item1,item2,score", "{n},{a},{b},{r}", rows[:2])) == rows[:2]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,b,1\nc,d,\ne,f,2\n", "line 2: expected two words and a rating"),
        ("word1,word2,score\na,b,high\n", "line 2: expected two words and a rating"),
        ("word2,score\na,1\nb,2\n", "line 1: expected two columns of words"),
        ("a,b\n,d\ne,f\n", "line 2: expected two words"),
        ("a b\nnew york ny\ne f\n", "line 2: more than two words"),
        ("cat,gato,gata\ndog,perro,perra\n", "line 1: more than two words"),
    ],
)
def test_a_doubtful_row_is_named(text, message):
    with pytest.raises(InputError, match=message):
        read_rated_pairs(write("table", text))


def test_a_skipped_title_is_named():
    with pytest.warns(W2VWarning, match="line 1: 'Our ratings' is skipped as a title"):
        read_rated_pairs(table("Our ratings\na,b,closeness", "{a},{b},{r}"))


@pytest.mark.parametrize(
    ("top", "layout"),
    [
        ("", "{a} {b} #tag"),
        ("", "{a}\xa0{b}\xa0#tag"),
        (",word,related1,related2", "{n},{a},{b},#tag"),
        ("", "{n}\t{a}\t{b}\t#tag"),
        ("A lexicon\nword;pos;synonym;synonym 2", "{a};noun;{b}\xa0;#tag;;"),
        ("", "{a},{b},,#tag"),
    ],
)
def test_a_lexicon(top, layout):
    assert read_lexicon(table(top, layout)) == [[*pair, "#tag"] for pair in PAIRS]


def test_a_cell_with_several_translations_gives_a_pair_for_each():
    write("table", "about\tcerca de, sobre; unos\ncat\tgato\n1,000\tmil\n")
    second = ["cerca de", "sobre", "unos"]
    assert read_word_pairs("table") == [
        *(("about", word) for word in second),
        ("cat", "gato"),
        ("1,000", "mil"),
    ]
