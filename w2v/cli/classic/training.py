"""word2vec and word2phrase"""

from typing import Any

import click

from w2v.cli.classic.base import ClassicCommand, require_file
from w2v.cli.options import take_level, take_paths
from w2v.cli.output import write
from w2v.cli.phrases import phrases, run_phrases
from w2v.cli.train import run_training, train
from w2v.events import Counted, Event, PhrasesFound, Progress, Training
from w2v.parallel import usable_cores

C_EPOCHS = 5  # however small the corpus


@click.command(cls=ClassicCommand, params=list(train.params), defaults={"binary": False})
def word2vec(**options: Any) -> None:
    """Learn word vectors from text: `w2v train`, with the C tool's output.

    As in the C tool, -iter is 5 however small the corpus, and any bytes are text.

    \b
    Example:
      word2vec -train corpus.txt -output vectors.bin -size 200 -binary 1
    """
    paths, progress = _start(options)
    require_file(options["read_vocab"], "Vocabulary file not found", 1)
    defaults: dict[str, Any] = {"keep_untrained": True}
    if options["preset"] is None:
        defaults["epochs"] = C_EPOCHS
    run_training(paths, progress, "c-text", defaults, **options)


@click.command(cls=ClassicCommand, params=list(phrases.params))
def word2phrase(**options: Any) -> None:
    """Join words that belong together: `w2v phrases`, with the C tool's output.

    \b
    Example:
      word2phrase -train corpus.txt -output phrased.txt -threshold 100
    """
    if options["output"] is None:
        raise click.UsageError("name a file for the text with -output")
    run_phrases(*_start(options), c_layout=True, **options)


def _start(options: dict[str, Any]) -> tuple[list[str], Progress]:
    paths, level, threads = take_paths(options), take_level(options), options["threads"] or usable_cores()
    for path in paths:
        write(f"Starting training using file {path}\n")
        require_file(path, "ERROR: training data file not found!", 1)

    def report(event: Event) -> None:
        match event:
            case Counted() if level >= 1:
                write(f"Vocab size: {event.words + 1}\nWords in train file: {event.total_count}\n")
            case PhrasesFound() if level >= 1:
                write(f"\nVocab size (unigrams + bigrams): {event.words + event.pairs}\n")
                write(f"Words in train file: {event.tokens}\n")
            case Training() if level >= 2:
                write(
                    f"\rAlpha: {event.alpha:f}  Progress: {100 * event.fraction:.2f}%  "
                    f"Words/thread/sec: {event.words_per_second / threads / 1000:.2f}k  "
                )

    return paths, report
