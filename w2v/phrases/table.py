"""Phrases that were found, their file, and their use on new text."""

import csv
import io
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from w2v.corpus.options import CorpusOptions
from w2v.corpus.text import Corpus, Text
from w2v.errors import InputError
from w2v.events import Progress, Reading, ignore
from w2v.io.inputs import PathLike, split_words
from w2v.io.outputs import check_outputs, open_output
from w2v.io.rows import number, read_rows
from w2v.phrases.joining import MOST_WORDS, Block, Joiner, Phrase, apply_passes, as_text
from w2v.words import END_OF_LINE, Words

SIGNATURE = ["w2v-phrases", "1"]  # the format and its version
COLUMNS = ["pass", "phrase", "count", "score"]
SWITCHES = ("lowercase", "strip_punctuation")


@dataclass(frozen=True)
class Phrases:
    """The phrases of each pass, and how the text was normalised before they were found."""

    passes: list[list[Phrase]]
    lowercase: bool = False
    strip_punctuation: bool = False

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
        check_outputs([output], text.files)
        with open_output(output) as stream:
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
        writer.writerows([SIGNATURE, *([name, "yes"] for name in SWITCHES if getattr(self, name)), COLUMNS])
        for stage, phrases in enumerate(self.passes, 1):
            for words, count, score in phrases:
                writer.writerow([stage, " ".join(words), count, score if score is None else f"{score:.6g}"])
        with open_output(path) as stream:
            stream.write(table.getvalue().encode("utf-8", "surrogateescape"))

    @classmethod
    def load(cls, path: PathLike, errors: str = "strict") -> Self:
        (place, signature, _), *rows = read_rows(path, errors=errors)
        if signature != SIGNATURE:
            raise InputError(f"{place}: expected a phrase table, which starts with {' '.join(SIGNATURE)}")
        passes: dict[int, list[Phrase]] = {}
        switches = {}
        for place, fields, _ in rows:
            fields = [*fields, ""]
            if fields[0] in SWITCHES and fields[1] in ("yes", "no"):
                switches[fields[0]] = fields[1] == "yes"
            elif fields[0].lower() != COLUMNS[0]:
                stage, phrase = _read_phrase(place, fields)
                passes.setdefault(stage, []).append(phrase)
        return cls([passes[stage] for stage in sorted(passes)], **switches)

    def _open(self, corpus: Corpus, c_layout: bool, options: dict[str, Any]) -> Text:
        switches: dict[str, Any] = {name: True for name in SWITCHES if getattr(self, name)}
        return open_text(corpus, replace(CorpusOptions(**options), **switches), c_layout)

    def _join(self, text: Text, c_layout: bool, progress: Progress) -> Iterator[memoryview]:
        words = Words([text.line_end])
        joiners = [Joiner(phrases, words) for phrases in self.passes]

        def blocks() -> Iterator[Block]:
            tokens = 0
            for block in text.tokens():
                text.check_encoding(block.words.take(np.flatnonzero(block.counts >= text.options.min_count)))
                known = words.find_all(block.words)
                yield (
                    np.where(known < 0, ~np.arange(len(known), dtype=np.int32), known).take(block.ids),
                    block.words,
                )
                progress(Reading(tokens := tokens + int(block.counts[1:].sum())))

        return as_text(apply_passes(blocks(), joiners), words, c_layout, text.options.threads)


def _read_phrase(place: str, fields: list[str]) -> tuple[int, Phrase]:
    """The count and the score only inform, so they may be missing."""
    stage, _, count, score = map(number, [*fields, "", ""][:4])
    words = tuple(split_words(fields[1]))
    if stage is None or stage % 1:
        raise InputError(f"{place}: expected the number of a pass, but found {fields[0]!r}")
    if not 2 <= len(words) <= MOST_WORDS or END_OF_LINE in words:
        raise InputError(f"{place}: a phrase is 2 to {MOST_WORDS} words with spaces between them")
    return int(stage), Phrase(words, None if count is None else int(count), score)


def open_text(corpus: Corpus, options: CorpusOptions, c_layout: bool) -> Text:
    """A literal </s> stays a token, so that lines stay as they are; word2phrase makes it a line end."""
    return Text(corpus, options, keeps_lines=not c_layout)
