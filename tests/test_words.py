import pickle

from hypothesis import given
from hypothesis import strategies as st

from w2v.words import Words

words = st.binary(min_size=1, max_size=20).map(lambda data: data.decode("utf-8", "surrogateescape"))


@given(st.lists(words), st.lists(words))
def test_it_numbers_words_as_a_dict_does(first, second):
    table, numbers = Words(first), {word: at for at, word in enumerate(dict.fromkeys(first))}
    other = Words(second + first[::2])
    assert list(table) == list(numbers)
    assert [table.find(word) for word in other] == [numbers.get(word, -1) for word in other]
    assert table.find_all(other).tolist() == [numbers.get(word, -1) for word in other]
    assert table.find_all(other, add=True).tolist() == [
        numbers.setdefault(word, len(numbers)) for word in other
    ]


def test_it_keeps_its_words_as_it_grows():
    names = [f"{'long-prefix-' * (i % 3)}{i}" for i in range(100_000)]
    table = Words(names)
    assert [table.find(name) for name in names] == list(range(len(names)))
    assert table.take([5, 3]) == [names[5], names[3]]
    assert (table[-1], table[2:4]) == (names[-1], names[2:4])


def test_words_can_be_pickled():
    words = ["a", "żółw", "stray\udcff", "two\nlines"]
    assert pickle.loads(pickle.dumps(Words(words))) == words
