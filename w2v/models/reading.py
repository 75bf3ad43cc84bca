"""The first step of the models in which the line end is no word: GloVe, LSA, LDA and doc2vec."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from w2v.corpus.prepare import Prepared, prepare
from w2v.corpus.text import Text
from w2v.corpus.vocabulary import Vocabulary
from w2v.events import Progress
from w2v.io.outputs import scratch_file
from w2v.models.settings import LearningOptions
from w2v.words import END_OF_LINE, Words


@contextmanager
def read_text(
    text: Text,
    options: LearningOptions,
    progress: Progress,
    left_out: Callable[[Vocabulary], Words] | None = None,
) -> Iterator[Prepared]:
    """`left_out` picks, from all the tokens with their counts, those that are not to be words."""

    def choose(found: Vocabulary) -> Vocabulary:
        counts = found.counts.copy()
        counts[max(found.words.find(END_OF_LINE), 0)] = 0  # where it does not end a line, it is still no word
        if left_out is not None:
            numbers = found.words.find_all(left_out(found))
            counts[numbers[numbers > 0]] = 0
        return Vocabulary(found.words, counts).most_frequent(options.min_count, options.max_vocab)

    with scratch_file(options.temp_dir) as file:
        prepared = prepare(text, file, choose, progress)
        prepared.require_pairs()
        yield prepared
