"""Finds the phrases of a corpus, pass by pass."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from w2v.corpus.ids import parse
from w2v.corpus.options import PREPROCESSING
from w2v.corpus.text import Corpus, Text
from w2v.errors import InputError
from w2v.events import PhrasesFound, Progress, ignore
from w2v.io.inputs import PathLike
from w2v.io.outputs import committing, open_output, scratch_file
from w2v.parallel import ahead, thread_limit
from w2v.phrases.found import FoundPhrases
from w2v.phrases.joining import IdBlock, Joiner, apply_passes, as_text
from w2v.phrases.scoring import Pass
from w2v.phrases.settings import PhraseSettings
from w2v.phrases.table import Phrases, open_text
from w2v.settings import build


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
    settings = build(PhraseSettings, options)
    text = open_text(corpus, settings, c_layout)
    with committing([output, save_table], text.files), thread_limit(options.get("threads")):
        passes = _find(text, settings, output, c_layout, progress)
        phrases = Phrases(passes, **{name: getattr(settings, name) for name in PREPROCESSING})
        if save_table is not None:
            phrases.save(save_table)
    return phrases


def _find(
    text: Text, settings: PhraseSettings, output: PathLike | None, c_layout: bool, progress: Progress
) -> list[FoundPhrases]:
    with scratch_file(settings.temp_dir) as file:
        vocabulary, ids = parse(text, file, progress)
        words, counts = vocabulary.words, vocabulary.counts
        if len(words) == 1:
            raise InputError(f"{text.name} holds no text: 0 tokens, 0 words")
        text.check_encoding(vocabulary.most_frequent(settings.min_count).words)
        passes: list[FoundPhrases] = []
        joiners: list[Joiner] = []

        def blocks() -> Iterable[IdBlock]:
            """The text with the phrases that are known so far."""
            return apply_passes((IdBlock(block, words) for block in ids.blocks()), joiners)

        for number, threshold in enumerate(settings.passes, 1):
            if joiners:
                counts = np.zeros(len(words), np.int64)
                for block in blocks():
                    np.add.at(counts, block.ids, 1)
            scorer = Pass(words, counts, settings, threshold)
            passes.append(found := scorer.run(blocks()))
            distinct_words = int(np.count_nonzero(counts[1:]))
            progress(PhrasesFound(number, scorer.tokens, distinct_words, scorer.pairs, len(found.scores)))
            joiners.append(Joiner.spelling(found.runs, words))
        if output is not None:
            with open_output(output) as stream:
                stream.writelines(as_text(ahead(iter(blocks())), words, c_layout, settings.threads))
    return passes
