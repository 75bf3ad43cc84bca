"""Phrases that were found, their file, and their use on new text."""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from w2v.corpus.options import PREPROCESSING, CorpusOptions
from w2v.corpus.text import Corpus, Text
from w2v.errors import InputError
from w2v.events import Progress, Reading, ignore
from w2v.io.inputs import PathLike
from w2v.io.lines import split_words
from w2v.io.outputs import committing, open_output
from w2v.io.rows import Row, number, read_rows
from w2v.parallel import thread_limit
from w2v.phrases.found import FoundPhrases, Phrase
from w2v.phrases.joining import MOST_WORDS, IdBlock, Joiner, Runs, apply_passes, as_text
from w2v.settings import build
from w2v.words import END_OF_LINE, Words

FORMAT = "w2v-phrases"
# The settings that each version can record. A table is written in the first version that can hold it.
VERSIONS = {"1": ("lowercase", "strip_punctuation"), "2": PREPROCESSING}
COLUMNS = ["pass", "phrase", "count", "score"]


class Phrases:
    """The phrases of each pass, and how the text was preprocessed before they were found."""

    def __init__(
        self,
        passes: Sequence[list[Phrase] | FoundPhrases],
        lowercase: bool = False,
        strip_punctuation: bool = False,
        segment: bool = False,
        language: str | None = None,
    ) -> None:
        self._passes = passes
        self.lowercase, self.strip_punctuation = lowercase, strip_punctuation
        self.segment, self.language = segment, language

    @cached_property
    def passes(self) -> list[list[Phrase]]:
        """The phrases of each pass, best first."""
        passes = [each.as_list() if isinstance(each, FoundPhrases) else each for each in self._passes]
        self._passes = passes  # which frees the corpus's words, and lets `save` see any edits
        return passes

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Phrases):
            return NotImplemented
        return (self.passes, self._preprocessing) == (other.passes, other._preprocessing)

    def __reduce__(self) -> tuple[Any, ...]:
        return Phrases, (self.passes,), self._preprocessing

    def apply(
        self,
        corpus: Corpus,
        output: PathLike,
        *,
        c_layout: bool = False,
        progress: Progress = ignore,
        **options: Any,
    ) -> None:
        """Writes `corpus` with the phrases joined, in one pass. The options are `train`'s for reading."""
        text = self._open(corpus, c_layout, options)
        with (
            committing([output], text.files),
            thread_limit(options.get("threads")),
            open_output(output) as stream,
        ):
            stream.writelines(self._join(text, c_layout, progress))

    def sentences(self, corpus: Corpus, **options: Any) -> Iterator[list[str]]:
        """The same as token lists, such as `train` takes."""
        text = self._open(corpus, False, options)
        rest = b""
        for block in self._join(text, False, ignore):
            *lines, rest = (rest + block).split(b"\n")
            yield from (split_words(line.decode("utf-8", "surrogateescape")) for line in lines)

    def save(self, path: PathLike) -> None:
        table = io.StringIO()
        writer = csv.writer(table, delimiter="\t", lineterminator="\n")
        settings = self._preprocessing
        version = next(version for version, names in VERSIONS.items() if set(settings) <= set(names))
        writer.writerow([FORMAT, version])
        writer.writerows([name, "yes" if value is True else value] for name, value in settings.items())
        writer.writerow(COLUMNS)
        for stage, phrases in enumerate(self._passes, 1):
            writer.writerows(
                (stage, text, count, score if score is None else f"{score:.6g}")
                for text, count, score in _rows(phrases)
            )
        with committing([path]), open_output(path) as stream:
            stream.write(table.getvalue().encode("utf-8", "surrogateescape"))

    @classmethod
    def load(cls, path: PathLike, errors: str = "strict") -> Self:
        signature, *rows = read_rows(path, errors=errors)
        if signature.cell(0) != FORMAT:
            raise InputError(f"{signature.place}: expected a phrase table, which starts with {FORMAT}")
        if signature.cell(1) not in VERSIONS:
            raise InputError(
                f"{signature.place}: this w2v reads phrase tables of version {' or '.join(VERSIONS)}"
            )
        passes: dict[int, list[Phrase]] = {}
        settings: dict[str, Any] = {}
        for row in rows:
            name, value = row.cell(0), row.cell(1)
            if name == "language" and value:
                settings[name] = value
            elif name in PREPROCESSING and value in ("yes", "no"):
                settings[name] = value == "yes"
            elif name.lower() != COLUMNS[0]:
                stage, phrase = _read_phrase(row)
                passes.setdefault(stage, []).append(phrase)
        return cls([passes[stage] for stage in sorted(passes)], **settings)

    @property
    def _preprocessing(self) -> dict[str, Any]:
        return {name: value for name in PREPROCESSING if (value := getattr(self, name))}

    def _open(self, corpus: Corpus, c_layout: bool, options: dict[str, Any]) -> Text:
        return open_text(corpus, replace(build(CorpusOptions, options), **self._preprocessing), c_layout)

    def _join(self, text: Text, c_layout: bool, progress: Progress) -> Iterator[memoryview]:
        words = Words([text.line_end])
        runs = (Runs.of([phrase.words for phrase in phrases], words) for phrases in self.passes)
        joiners = [Joiner.spelling(each, words) for each in runs]

        def blocks() -> Iterator[IdBlock]:
            tokens = 0
            for block in text.tokens():
                text.check_encoding(block.words.take(np.flatnonzero(block.counts >= text.options.min_count)))
                known = words.find_all(block.words)
                numbers = np.where(known < 0, ~np.arange(len(known), dtype=np.int32), known)
                yield IdBlock(numbers.take(block.ids), block.words)
                progress(Reading(tokens := tokens + int(block.counts[1:].sum())))

        return as_text(apply_passes(blocks(), joiners), words, c_layout, text.options.threads)


def _rows(phrases: list[Phrase] | FoundPhrases) -> Iterator[tuple[str, int | None, float | None]]:
    if isinstance(phrases, FoundPhrases):
        return phrases.rows()
    return ((" ".join(words), count, score) for words, count, score in phrases)


def _read_phrase(row: Row) -> tuple[int, Phrase]:
    """The count and the score only inform, so they may be missing."""
    stage, count, score = number(row.cell(0)), number(row.cell(2)), number(row.cell(3))
    words = tuple(split_words(row.cell(1)))
    if stage is None or stage % 1:
        raise InputError(f"{row.place}: expected the number of a pass, but found {row.cell(0)!r}")
    if not 2 <= len(words) <= MOST_WORDS or END_OF_LINE in words:
        raise InputError(f"{row.place}: a phrase is 2 to {MOST_WORDS} words with spaces between them")
    return int(stage), Phrase(words, None if count is None else int(count), score)


def open_text(corpus: Corpus, options: CorpusOptions, c_layout: bool) -> Text:
    """A literal </s> stays a token, so that lines stay as they are; word2phrase makes it a line end."""
    return Text(corpus, options, keeps_lines=not c_layout)
