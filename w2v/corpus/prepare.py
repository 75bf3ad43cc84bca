"""Turns text into what every model trains on: a vocabulary, and the text as its ids."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import IO

import numpy as np

from w2v.arrays import Ids, Mask, Numbers
from w2v.corpus.hold_out import hold_out
from w2v.corpus.ids import IdFile, parse, restrict
from w2v.corpus.text import Text
from w2v.corpus.vocabulary import Vocabulary
from w2v.errors import InputError, option
from w2v.events import Counted, Progress
from w2v.io.inputs import PathLike


@dataclass(frozen=True)
class Prepared:
    vocabulary: Vocabulary
    ids: IdFile
    counts: Numbers  # of each word in `ids`, without </s>; a given vocabulary may say otherwise
    lines: int  # that hold a vocabulary word
    has_neighbour: Mask  # [word, 0]: on some line a word stands before it; [word, 1]: after it
    summary: Counted

    def require_pairs(self) -> None:
        if not self.has_neighbour.any():
            raise InputError(
                f"no line has two kept words ({self.describe()}); "
                f"put whole sentences on a line, join a table's rows with {option('group_by')}, "
                f"or lower {option('min_count')}"
            )

    def describe(self) -> str:
        counted = self.summary
        return (
            f"{counted.tokens:,} tokens, {counted.kept_tokens:,} of them of the {counted.words:,} words kept"
        )


def prepare(
    text: Text,
    file: IO[bytes],
    choose: Callable[[Vocabulary], Vocabulary],
    progress: Progress,
    unknown: str | None = None,
    held_out: PathLike | None = None,
) -> Prepared:
    """Writes the ids to `file`. `choose` makes the vocabulary from the counts of all the text's tokens.

    Other tokens are left out, or become the vocabulary's word `unknown`. With `held_out`, the lines are
    written there, and all else is done without the last token of each.
    """
    found, ids = parse(text, file, progress)
    if held_out is not None:
        found, ids = hold_out(held_out, found, ids)
    tokens, vocabulary = int(found.counts[1:].sum()), checked_vocabulary(text, found, choose)
    numbers = vocabulary.words.find_all(found.words)
    counts = kept_counts(found, numbers, len(vocabulary))
    kept_tokens = int(counts.sum())
    if unknown is not None:
        counts[vocabulary.words.find(unknown)] += tokens - kept_tokens
        numbers[numbers < 0] = vocabulary.words.find(unknown)
    ids, lines, has_neighbour = restrict(ids, numbers, len(vocabulary), text.keeps_lines)
    summary = Counted(tokens, kept_tokens, len(vocabulary) - 1, int(vocabulary.counts.sum()))
    progress(summary)
    return Prepared(vocabulary, ids, counts, lines, has_neighbour, summary)


def checked_vocabulary(
    text: Text, found: Vocabulary, choose: Callable[[Vocabulary], Vocabulary]
) -> Vocabulary:
    min_count, tokens = text.options.min_count, int(found.counts[1:].sum())
    vocabulary = choose(found)
    text.check_encoding(vocabulary.words)
    if not tokens:
        raise InputError(f"{text.name} holds no text: 0 tokens, 0 words")
    if len(vocabulary) == 1:
        raise InputError(
            f"no word occurs {min_count} times: {text.name} has {tokens:,} tokens of "
            f"{len(found) - 1:,} distinct words; lower {option('min_count')}"
        )
    return vocabulary


def kept_counts(found: Vocabulary, numbers: Ids, word_count: int) -> Numbers:
    """Each kept word's count, without the line end's. `numbers` has the found words' places among them."""
    counts = np.zeros(word_count, np.int64)
    counts[numbers[numbers > 0]] = found.counts[numbers > 0]
    return counts
