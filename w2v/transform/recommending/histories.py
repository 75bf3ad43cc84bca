"""Reads users' histories as rows of a vector file."""

import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

from w2v.arrays import Mask, Numbers
from w2v.corpus.options import CorpusOptions
from w2v.corpus.text import Corpus, Documents, Text
from w2v.corpus.tokenise import tokenise
from w2v.errors import InputError, W2VWarning, option
from w2v.ragged import Ragged, line_lengths
from w2v.transform.lines import encoded
from w2v.words import END_OF_LINE, Words

# Any corpus; or lists of items, which may be numbers, by themselves or under their users' ids.
HistorySource = Corpus | Iterable[Iterable[str | int]] | Mapping[Any, Iterable[str | int]]

BATCH_USERS = 1 << 16  # enough for an index to pay for itself, and their vectors take only tens of MB
BATCH_CHARACTERS = 1 << 24


class Histories(Ragged):
    """The rows of some users' items, oldest first. An unknown item is -1."""

    def known(self) -> Self:
        return self.only(self.items >= 0)

    def ages(self) -> Numbers:
        """For each item, how many follow it in its history."""
        return np.repeat(np.cumsum(self.lengths), self.lengths) - np.arange(1, len(self.items) + 1)

    def distinct(self) -> Self:
        """Each user's items once, in no useful order. All must be known."""
        pairs = np.sort(self.owners << 32 | self.items)
        return type(self)(pairs & 0xFFFFFFFF, self.lengths).only(np.diff(pairs, prepend=-1) > 0)

    def padded(self) -> Numbers:
        """A line for each user, filled up with -1."""
        lines = np.full((len(self), self.lengths.max(initial=0)), -1)
        lines[self.owners, self.ages()] = self.items
        return lines

    def hold(self, items: Numbers) -> Mask:
        """Whether each user has seen their one of `items`."""
        return self.only(self.items == items[self.owners]).lengths > 0


class HistoryReader:
    """An item is an id, so it must be spelled exactly: ab-12 is neither AB-12, nor ab and 12."""

    def __init__(self, source: HistorySource, items: Words, options: CorpusOptions) -> None:
        self._given_users = list(map(str, source)) if isinstance(source, Mapping) else None
        self.text = Text(_as_corpus(source), options, keeps_lines=True)
        self._items = items
        self.users = self.events = self.unknown_events = 0
        self._first_unknown = ""

    def batches(self, eager: bool) -> Iterator[tuple[list[str], Histories]]:
        """Users' ids with their histories. With `eager`, a line from a pipe is handed on as it arrives."""
        batches = self.text.documents(eager=eager and bool(self.text.files))
        for users, lines in batches if eager else _enlarged(batches):
            if self._given_users is not None:
                users = self._given_users[self.users : self.users + len(lines)]
            histories = self._histories(lines)
            if not self.users:
                self._refuse_events(users, histories)
            self.users += len(lines)
            yield users, histories
        if self.text.files and not self.users:
            raise InputError(f"{self.text.name} holds no histories")

    def report(self) -> None:
        if self.unknown_events:
            message = (
                f"{self.unknown_events:,} of the {self.events:,} events in {self.text.name} were skipped, "
                f"because their items have no vector, such as {self._first_unknown[:60]!r}"
            )
            warnings.warn(message, W2VWarning, stacklevel=3)

    def _refuse_events(self, users: list[str], histories: Histories) -> None:
        """Unless it is grouped, a table of events would make a user of each row."""
        options = self.text.options
        names_each_user = options.has_ids and len(set(users)) == len(users)
        if options.field and not names_each_user and len(users) > 1 and histories.lengths.max() <= 1:
            raise InputError(
                f"each row of {self.text.name} has a single item; name the field of the user with "
                f"{option('group_by')}, or, if each row is a history of its own, with {option('id_field')}"
            )

    def _histories(self, lines: list[str]) -> Histories:
        names, _, ids = tokenise(self.text.preprocess(encoded(lines)), "\n")  # name 0 is the line end
        name_rows = self._items.find_all(names).astype(np.int64)
        name_rows[name_rows == self._items.find(END_OF_LINE)] = -1
        events = ids[ids != 0]
        rows = name_rows[events]
        self.events += len(rows)
        self.unknown_events += int(np.count_nonzero(rows < 0))
        if self.unknown_events and not self._first_unknown:
            self._first_unknown = names[int(events[np.argmax(rows < 0)])]
        return Histories(rows, line_lengths(ids))


def _as_corpus(source: Any) -> Corpus:
    if isinstance(source, Mapping):
        return map(_spelled, source.values())
    if isinstance(source, str) or not isinstance(source, Iterable):
        path: Corpus = source
        return path
    lists: Iterable[Any] = (
        _spelled(each) if isinstance(each, Iterable) and not isinstance(each, str) else each
        for each in source
    )
    return lists


def _spelled(history: Any) -> Sequence[str]:
    """Whole numbers become text. Anything else is left for `Text` to refuse: 7.0 may or may not mean 7."""
    if isinstance(history, str | bytes) or not isinstance(history, Iterable):
        raise InputError(f"a history is a list of items, not {history!r:.60}")
    return [str(item) if isinstance(item, int | np.integer) else item for item in history]


def _enlarged(batches: Iterable[Documents]) -> Iterator[Documents]:
    joined, characters = Documents([], []), 0
    for users, lines in batches:
        joined.ids.extend(users)
        joined.lines.extend(lines)
        characters += sum(map(len, lines))
        if len(joined.ids) >= BATCH_USERS or characters >= BATCH_CHARACTERS:
            yield joined
            joined, characters = Documents([], []), 0
    if joined.ids:
        yield joined
