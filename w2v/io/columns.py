"""Reads small tables of words. `_Table` finds their titles, header and columns, for every kind of table."""

import re
import warnings
from collections import Counter
from itertools import pairwise, product
from typing import NamedTuple

from w2v.errors import InputError, W2VWarning
from w2v.io.headings import PART_OF_SPEECH, Heading, are_default_names, heading, names_second_word
from w2v.io.inputs import PathLike
from w2v.io.lines import read_lines
from w2v.io.rows import Row, number, read_rows

MOST_TITLES = 10  # rows above the data
SAMPLED_ROWS = 1000  # enough to tell what a column holds
MOST_COLUMNS = 100  # that are looked at; a line of a lexicon may have thousands of words
MOST_TAGS = 50  # a tag set is closed and small: the Penn Treebank's has 45
PADDING = " \xa0\u2007\u202f\u3000\u200b\ufeff"  # what pasting from a web page leaves around a cell
BETWEEN_ALTERNATIVES = re.compile(r"(?<=\S)[,;] +(?=\S)")


class Pair(NamedTuple):
    first: str
    second: str
    rating: float | None = None


def read_words(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[str]:
    """One word to a line. It may hold anything, even spaces or a #."""
    lines = list(read_lines(path, encoding, errors))
    if len(lines) > 1 and heading(lines[0][1]) is Heading.WORD and len(lines[0][1]) > 2:
        # It is as likely to be meant as a word, so it stays.
        _warn(f"{lines[0][0]}: {lines[0][1]!r} is read as a word; if it is a header, delete it")
    return [line for _, line in lines]


def read_word_pairs(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[tuple[str, str]]:
    """Two words from each row. Columns of ids, tags, notes and numbers are ignored.

    A cell that lists several words, as in "casa, hogar", gives a pair for each.
    """
    pairs: list[tuple[str, str]] = []
    for first, second, _ in _Table(read_cells(path, encoding, errors)).pairs(rated=False):
        if " " in first or " " in second:
            pairs += product(BETWEEN_ALTERNATIVES.split(first), BETWEEN_ALTERNATIVES.split(second))
        else:
            pairs.append((first, second))
    return pairs


def read_rated_pairs(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[Pair]:
    """Likewise, with each pair's rating if the table has a column of them."""
    return _Table(read_cells(path, encoding, errors)).pairs(rated=True)


def read_sentence_pairs(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[Pair]:
    """Likewise, with two sentences on each row."""
    table = _SentenceTable(read_cells(path, encoding, errors))
    if not table.is_delimited:
        raise InputError(f"{table.rows[0].place}: expected two sentences with a tab between them")
    return table.pairs(rated=True)


def read_lexicon(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> list[list[str]]:
    """A word and its related words on each row."""
    return _Table(read_cells(path, encoding, errors), is_ragged=True).word_lists()


def read_cells(path: PathLike, encoding: str, errors: str) -> list[Row]:
    """The rows, without invisible padding around their cells. A cell of nothing else is a word."""
    rows = read_rows(path, encoding, errors)
    text = "".join(["".join(row.cells) for row in rows])
    if any(blank in text for blank in PADDING.strip(" ")):
        for row in rows:
            row.cells[:] = [cell.strip(PADDING) or cell for cell in row.cells]
            if len(row.cells) == 1 and not row.is_delimited:  # its spaces may all be no-break ones
                row.cells[:] = row.cells[0].split() or row.cells
    return rows


class _Column:
    """What the header and a sample of the cells say about one column."""

    def __init__(self, at: int, name: str | None, rows: list[Row]) -> None:
        self.at, self.name = at, name or ""
        self.heading = None if name is None else heading(name)
        self.cells = [cell for row in rows if (cell := row.cell(at))]
        self.numbers = [value for value in map(number, self.cells) if value is not None]
        self.is_numeric = bool(self.numbers) and 2 * len(self.numbers) >= len(self.cells)
        self.is_filled = 2 * len(self.cells) >= len(rows)

    @property
    def is_rising(self) -> bool:
        """Whole numbers that only rise, as row numbers do even after a filter."""
        is_whole = all(cell.isdecimal() for cell in self.cells)
        return is_whole and len(self.numbers) > 1 and all(a < b for a, b in pairwise(self.numbers))

    @property
    def is_counting(self) -> bool:
        """0, 1, 2 or 1, 2, 3, and so on."""
        return self.is_rising and len(self.numbers) > 2 and self.numbers[-1] <= len(self.numbers)

    @property
    def holds_tags(self) -> bool:
        distinct = set(self.cells)
        if self.heading is Heading.TAG or all(map(PART_OF_SPEECH.fullmatch, distinct)):
            return True
        return len(distinct) <= min(len(self.cells) // 2, MOST_TAGS)

    @property
    def holds_notes(self) -> bool:
        return 2 * sum(" " in cell for cell in self.cells) >= len(self.cells)


class _Table:
    """The rows below any titles and header, and their columns."""

    paired = "words"

    def __init__(self, rows: list[Row], is_ragged: bool = False) -> None:
        self.rows, self.is_ragged = rows, is_ragged
        sample = self._sample()
        self.is_delimited = 2 * sum(row.is_delimited for row in sample) > len(sample)
        # Of widths that are equally common the last counts, since titles come first.
        [(self.width, _)] = Counter(max(len(row.cells), 2) for row in reversed(sample)).most_common(1)
        self.header: Row | None = None
        self.columns = self._columns()
        self._find_header()

    def pairs(self, rated: bool) -> list[Pair]:
        first, second = self._word_columns(rated)
        rating = self._rating_column(first, second) if rated else None
        unexplained = [] if rating else self._unexplained_columns(first, second)
        known_width = len(self.columns) if rating else self.width
        is_plain = (first.at, second.at, rating) == (0, 1, None)
        pairs = []
        for at, row in enumerate(self.rows):
            cells = row.cells
            if len(cells) == 2 and cells[0] and is_plain:  # nearly every row of a long dictionary
                pairs.append(Pair(cells[0], cells[1]))
                continue
            value = number(row.cell(rating.at)) if rating else None
            pair = Pair(row.cell(first.at), row.cell(second.at), value)
            extra = [row.cell(column) for column in unexplained]
            if not row.is_delimited:
                extra += cells[known_width:]
            if not (pair.first and pair.second) or (rating and value is None):
                fault = f"expected two {self.paired}{' and a rating' if rating else ''}, but found {row}"
            elif any(cell and number(cell) is None for cell in extra):
                fault = (
                    "more than two words; give each pair a line and join phrases with _, "
                    "or add a header that names two columns word1 and word2"
                )
            else:
                pairs.append(pair)
                continue
            if pairs or self.header or not self._may_be_title(row) or at >= self._most_titles():
                raise InputError(f"{row.place}: {fault}")
            _warn_skipped(row, "a title")
        return pairs

    def word_lists(self) -> list[list[str]]:
        ignored = {column.at for column in self.columns if column.heading not in (None, Heading.WORD)}
        if not self.columns[0].cells or (self.columns[0].is_counting and self.width > 2):
            ignored.add(0)
        lists = []
        for row in self.rows:
            words = [cell for at, cell in enumerate(row.cells) if at not in ignored] if ignored else row.cells
            if words and not words[0]:
                raise InputError(f"{row.place}: expected a word in the first column, but found {row}")
            if words:
                lists.append(list(filter(None, words)) if "" in words else words)
        return lists

    def _sample(self) -> list[Row]:
        return self.rows[:SAMPLED_ROWS]

    def _most_titles(self) -> int:
        return min(MOST_TITLES, len(self.rows) - 1)

    def _columns(self) -> list[_Column]:
        rows = [row for row in self._sample() if self.is_ragged or not self._may_be_title(row)]
        rows = rows or self._sample()
        names = self._names(rows)
        count = min(max(len(names), *(len(row.cells) for row in rows), 2), MOST_COLUMNS)
        if self.is_ragged:
            count = max(len(names), 1)
        return [_Column(at, names[at] if at < len(names) else None, rows) for at in range(count)]

    def _names(self, rows: list[Row]) -> list[str]:
        """The header's cells, if each stands above its column."""
        if self.header is None:
            return []
        names = self.header.cells
        if len(names) == self.width - 1 and names[0] and _Column(0, None, rows).is_rising:
            return ["", *names]  # R's write.table gives the row numbers no cell in the header
        is_aligned = self.header.is_delimited or len(names) == self.width
        return names if is_aligned else []

    def _may_be_title(self, row: Row) -> bool:
        if row.is_delimited:
            return sum(map(bool, row.cells)) < 2
        return self.is_delimited or len(row.cells) != self.width

    def _find_header(self) -> None:
        """A header has usual names, or text above a column of numbers. Only titles may precede it."""
        found = None
        for at, row in enumerate(self.rows[: self._most_titles()]):
            if self._has_usual_names(row):
                found = at
                break
            if self._has_text_above_numbers(row):
                found = at
            elif not self._may_be_title(row) and (self.is_ragged or len(row.cells) >= self.width):
                break
        if found is None:
            return
        self.header = self.rows[found]
        for title in self.rows[:found]:
            _warn_skipped(title, "a title")
        if not (self._has_text_above_numbers(self.header) and any(map(heading, self.header.cells))):
            _warn_skipped(self.header, "a header")
        self.rows = self.rows[found + 1 :]
        self.columns = self._columns()

    def _has_usual_names(self, row: Row) -> bool:
        if are_default_names(row.cells):
            return row.cells[0] != "0" or not all(column.is_numeric for column in self.columns)
        if self._may_be_title(row) and not self.is_ragged and len(row.cells) != self.width - 1:
            return False
        headings = [heading(cell) for cell in row.cells]
        is_repeated = len({cell.lower() for cell in row.cells}) < len(row.cells)  # as "de de" in a dictionary
        if self.is_ragged and None in headings:
            return False
        return headings.count(Heading.WORD) >= 2 and not is_repeated

    def _has_text_above_numbers(self, row: Row) -> bool:
        if self.is_ragged or any(number(cell) is not None for cell in row.cells[:1] if row.is_delimited):
            return False
        return any(
            column.is_filled
            and (cell := row.cell(column.at))
            and number(cell) is None
            # The others are all numbers, but for titles and a few gaps. Ids such as 17 and B52 mix freely.
            and len(column.numbers) >= max(len(column.cells) - MOST_TITLES, len(column.cells) / 2)
            and (column.at > 1 or not any(map(str.isdigit, cell)) or heading(cell) is not None)
            for column in self.columns
        )

    def _word_columns(self, rated: bool) -> list[_Column]:
        """The first two, from the surest kind of which there are two: named, text, or numbers."""
        filled = [column for column in self.columns if column.is_filled]
        open_to_words = [column for column in filled if column.heading in (None, Heading.WORD)]
        named = [column for column in filled if column.heading is Heading.WORD]
        text = [column for column in open_to_words if not column.is_numeric]
        if len(text) > 2:  # whatever follows the words and their number is a remark
            numeric = (column.at for column in filled if column.is_numeric and column.at > text[1].at)
            end = next(numeric, len(self.columns))
            text = [column for column in text if column.at < end]
        untagged = [column for column in text if not column.holds_tags]
        if len(open_to_words) > 2 + rated and open_to_words[0].is_counting:
            del open_to_words[0]
        kinds = named, untagged, text, open_to_words, self.columns
        first, second = next(kind for kind in kinds if len(kind) >= 2)[:2]
        if self.header and Heading.RATING in (first.heading, second.heading):
            raise InputError(f"{self.header.place}: expected two columns of words, but found {self.header}")
        if names_second_word(first.name) and not names_second_word(second.name):
            return [second, first]
        passed_over = [column for column in filled if column.at < second.at and column is not first]
        if not self.header and any(first.is_numeric or not column.is_numeric for column in passed_over):
            _warn(
                f"{self.rows[0].place}: columns {first.at + 1} and {second.at + 1} are read as the "
                f"{self.paired}; to choose others, add a header that names them word1 and word2"
            )
        return [first, second]

    def _rating_column(self, *words: _Column) -> _Column | None:
        """The one so named; or the first column of numbers after the words, or else before them."""
        others = [column for column in self.columns if column not in words]
        if named := [column for column in others if column.heading is Heading.RATING]:
            return named[0]
        numeric = [column for column in others if column.is_numeric and column.heading is None]
        after = [column for column in numeric if column.at > words[0].at]
        before = [column for column in numeric if column.at < words[0].at and not column.is_rising]
        ranked = sorted(after + before[::-1], key=lambda column: column.is_counting)
        return next((column for column in ranked if column.is_filled), None)

    def _unexplained_columns(self, *words: _Column) -> list[int]:
        """Those that could hold further words, which would be lost."""
        return [
            column.at
            for column in self.columns
            if column not in words
            and not (column.name or column.heading or column.holds_tags or column.holds_notes)
        ]


class _SentenceTable(_Table):
    paired = "sentences"

    def _word_columns(self, rated: bool) -> list[_Column]:
        """Columns of sources and genres hold single words, and would pass for the pair."""
        prose = [column for column in self.columns if column.is_filled and column.holds_notes]
        if len(prose) > 2:
            _warn(
                f"{self.rows[0].place}: columns {prose[0].at + 1} and {prose[1].at + 1} are read as the "
                "sentences; to choose others, delete these"
            )
        return prose[:2] if len(prose) >= 2 else super()._word_columns(rated)


def _warn_skipped(row: Row, kind: str) -> None:
    _warn(f"{row.place}: {row} is skipped as {kind}; if it is not one, move it down")


def _warn(message: str) -> None:
    warnings.warn(message, W2VWarning, stacklevel=3)
