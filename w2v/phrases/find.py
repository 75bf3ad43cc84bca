"""Counts pairs of words, and keeps those that occur together far more often than by chance."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from w2v.corpus.ids import parse
from w2v.corpus.text import Corpus
from w2v.errors import InputError
from w2v.events import PhrasesFound, Progress, ignore
from w2v.io.inputs import PathLike
from w2v.io.outputs import check_outputs, open_output, scratch_file
from w2v.phrases.joining import Block, Joiner, Phrase, apply_passes, as_text
from w2v.phrases.scan import TAIL, Role, list_pairs
from w2v.phrases.settings import PhraseSettings
from w2v.phrases.table import Phrases, open_text
from w2v.phrases.tally import Counts, Keys, tally
from w2v.vectors.search.lookup import Lookup
from w2v.words import END_OF_LINE, Words


def find_phrases(
    corpus: Corpus,
    output: PathLike | None = None,
    *,
    save_table: PathLike | None = None,
    c_layout: bool = False,
    progress: Progress = ignore,
    **options: Any,
) -> Phrases:
    """Finds the phrases of anything that `train` reads, and with `output` writes the text with them joined.

    The options are `thresholds` (one for each pass), `scoring`, `connectors`, and `train`'s for reading.
    `c_layout` writes as word2phrase does, with a space before each line.
    """
    settings = PhraseSettings(**options)
    text = open_text(corpus, settings, c_layout)
    check_outputs([output, save_table], text.files)
    with scratch_file(settings.temp_dir) as file:
        found, ids = parse(text, file, progress)
        words, counts = found.words, found.counts
        if len(words) == 1:
            raise InputError(f"{text.name} holds no text: 0 tokens, 0 words")
        text.check_encoding(found.most_frequent(settings.min_count).words)
        passes: list[list[Phrase]] = []
        joiners: list[Joiner] = []

        def blocks() -> Iterable[Block]:
            return apply_passes(((block, words) for block in ids.blocks()), joiners)

        for number, threshold in enumerate(settings.passes, 1):
            if joiners:
                counts = np.zeros(len(words), np.int64)
                for block, _ in blocks():
                    np.add.at(counts, block, 1)
            finder = _Pass(words, counts, settings, threshold)
            passes.append(finder.run(blocks()))
            progress(
                PhrasesFound(
                    number, finder.tokens, int(np.count_nonzero(counts[1:])), finder.pairs, len(passes[-1])
                )
            )
            joiners.append(Joiner(passes[-1], words))
        if output is not None:
            with open_output(output) as stream:
                stream.writelines(as_text(blocks(), words, c_layout, settings.threads))
    phrases = Phrases(passes, settings.lowercase, settings.strip_punctuation)
    if save_table is not None:
        phrases.save(save_table)
    return phrases


class _Pass:
    def __init__(self, words: Words, counts: Counts, settings: PhraseSettings, threshold: float) -> None:
        self.words, self.counts, self.settings, self.threshold = words, counts, settings, threshold
        self.tokens, self.pairs = int(counts[1:].sum()), 0
        self.tails = Words()

    def run(self, blocks: Iterable[Block]) -> list[Phrase]:
        """The phrases, by falling score."""
        phrases = []
        with scratch_file(self.settings.temp_dir) as file:
            for pairs, found in tally(
                self._keys(blocks), self.tokens, self._select, file, self.settings.threads
            ):
                self.pairs += pairs
                phrases += found
        return sorted(phrases, key=lambda phrase: (-(phrase.score or 0), phrase.words))

    def _keys(self, blocks: Iterable[Block]) -> Iterator[Keys]:
        roles = np.full(len(self.words), Role.WORD, np.uint8)
        if self.settings.connectors:
            lookup = Lookup(self.words.take(np.arange(1, len(self.words))))  # word 0 may be a line feed
            roles[[1 + lookup.find(word) for word in self.settings.connectors]] = Role.CONNECTOR
        roles[[0, max(self.words.find(END_OF_LINE), 0)]] = Role.BARRIER
        waiting = np.zeros(0, np.int32)
        for ids, _ in blocks:
            ids = np.concatenate([waiting, ids])
            keys, settled = list_pairs(ids, roles, self.tails)
            waiting = ids[settled:]
            yield keys

    def _select(self, keys: Keys, together: Counts) -> tuple[int, list[Phrase]]:
        frequent = together >= self.settings.min_count
        first, second = np.divmod(keys[frequent].astype(np.int64), 1 << 32)
        together, last = together[frequent], second.copy()
        last[second >= TAIL] = [self._after_first(tail)[-1] for tail in second[second >= TAIL].tolist()]
        scores = self._score(together, self.counts[first], self.counts[last])
        columns = (column[scores > self.threshold].tolist() for column in (first, second, together, scores))
        return len(keys), [
            Phrase(tuple(self.words[word] for word in (start, *self._after_first(rest))), count, score)
            for start, rest, count, score in zip(*columns, strict=True)
        ]

    def _after_first(self, second: int) -> list[int]:
        if second < TAIL:
            return [second]
        return memoryview(self.tails.joined(second - TAIL, second - TAIL + 1)[:-1]).cast("i").tolist()

    def _score(self, together: Counts, first: Counts, last: Counts) -> NDArray[np.float64]:
        by_chance = first.astype(np.float64) * last
        if self.settings.scoring == "npmi":  # Bouma, 2009
            scores = np.log(together * float(self.tokens) / by_chance) / np.log(self.tokens / together)
        else:  # Mikolov et al., 2013
            scores = (together - self.settings.min_count) * float(self.tokens) / by_chance
        return np.asarray(scores)
