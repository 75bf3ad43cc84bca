"""The analogy test, counted as the C tool counts it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from importlib import import_module
from itertools import chain
from pathlib import Path

import numpy as np

from w2v.errors import InputError
from w2v.io.columns import read_cells
from w2v.io.inputs import PathLike, display_name
from w2v.parallel import thread_limit
from w2v.transform.sources import loaded
from w2v.vectors.search.exact import search_combined
from w2v.vectors.search.terms import Terms
from w2v.vectors.vectors import Vectors

# Those of questions-words.txt and questions-phrases.txt. The others there start with "gram".
SEMANTIC_SECTIONS = {
    *("capital-common-countries", "capital-world", "currency", "city-in-state", "family"),
    *("newspapers", "ice_hockey", "basketball", "airlines", "people-companies"),
}


@dataclass(frozen=True)
class Score:
    correct: int = 0
    seen: int = 0  # questions whose four words all have vectors
    total: int = 0

    @classmethod
    def sum(cls, scores: Iterable["Score"]) -> "Score":
        total = cls()
        for score in scores:
            total = cls(total.correct + score.correct, total.seen + score.seen, total.total + score.total)
        return total

    @property
    def accuracy(self) -> float:
        """In percent of the questions seen, and 0 if there were none."""
        return 100 * self.correct / max(self.seen, 1)

    @property
    def coverage(self) -> float:
        return 100 * self.seen / max(self.total, 1)


@dataclass(frozen=True)
class Accuracy:
    sections: list[tuple[str, Score]]

    @property
    def total(self) -> Score:
        return Score.sum(score for _, score in self.sections)

    @property
    def semantic(self) -> Score | None:
        """None unless the sections are named as Google's, since nothing else tells the two kinds apart."""
        return self.split()[0] if self._has_google_sections else None

    @property
    def syntactic(self) -> Score | None:
        return self.split()[1] if self._has_google_sections else None

    def split(self) -> tuple[Score, Score]:
        """The sections whose names do not start with "gram", and those whose names do."""
        return (
            Score.sum(score for name, score in self.sections if not _is_syntactic(name)),
            Score.sum(score for name, score in self.sections if _is_syntactic(name)),
        )

    @property
    def _has_google_sections(self) -> bool:
        return all(_is_syntactic(name) or name.lower() in SEMANTIC_SECTIONS for name, _ in self.sections)


Questions = list[tuple[str, list[list[str]]]]  # each section's name, and its questions of four words


def bundled_questions() -> Path:
    return Path(str(import_module("w2v.data").__file__)).with_name("questions-words.txt")


def read_questions(path: PathLike, encoding: str = "utf-8", errors: str = "strict") -> Questions:
    if Path(path) == bundled_questions():  # whatever the encoding of the user's own files
        encoding = "utf-8"
    sections: Questions = []
    for row in read_cells(path, encoding, errors):
        words = row.cells if all(row.cells) else list(filter(None, row.cells))
        if words[0] == ":" or (words[0].startswith(":") and len(words) != 4):
            sections.append((" ".join(words)[1:].strip(), []))
        elif len(words) == 4:
            if not sections:
                sections.append(("questions", []))
            sections[-1][1].append(words)
        else:
            raise InputError(f"{row.place}: expected four words or ': section', but found {row}")
    if not any(questions for _, questions in sections):
        raise InputError(f"{display_name(path)} holds no questions")
    return sections


def compute_accuracy(
    vectors: Vectors | PathLike,
    questions: PathLike | Questions | None = None,
    *,
    method: str = "add",
    case_sensitive: bool = False,
    encoding: str = "utf-8",
    errors: str = "strict",
    threads: int | None = None,
) -> Accuracy:
    """Scores "a is to b as c is to d" on a file of questions, or on the bundled one.

    Case is ignored unless `case_sensitive`: a word means the first row that spells it, and an answer is
    right in any case. To test among the first 30,000 words, load the vectors with that limit.
    """
    if questions is None or isinstance(questions, str | os.PathLike):
        questions = read_questions(questions or bundled_questions(), encoding, errors)
    vectors = loaded(vectors)
    # A test among the first words keeps to them, so that its score can be compared.
    subwords = vectors.subwords
    is_whole = subwords is not None and len(vectors) >= len(subwords.words) - 1  # but for </s>
    terms = Terms(
        vectors.table, vectors.lookup, subwords if is_whole else None, "exact" if case_sensitive else "folded"
    )
    words = list(chain.from_iterable(question for _, section in questions for question in section))
    known = {word: terms.find(word) for word in set(words)}
    rows = np.fromiter(map(known.__getitem__, words), np.int64).reshape(-1, 4)
    seen = (rows.min(axis=1) >= 0) & (rows[:, 3] < len(vectors))  # only a row can be the answer
    asked = rows[seen]

    with thread_limit(threads):
        found = search_combined(terms, asked[:, 1:3], asked[:, :1], 1, method)
    answers = found.rows[:, 0].tolist()
    spelled = {row: terms.find_row(vectors.words[row]) for row in set(answers)}
    correct = np.zeros_like(seen)
    correct[seen] = (np.array([spelled[row] for row in answers]) == asked[:, 3]) & (found.scores[:, 0] > 0)

    sections, start = [], 0
    for name, section in questions:
        part, start = slice(start, start + len(section)), start + len(section)
        sections.append((name, Score(int(correct[part].sum()), int(seen[part].sum()), len(section))))
    return Accuracy(sections)


def _is_syntactic(section: str) -> bool:
    return section.lower().startswith("gram")
