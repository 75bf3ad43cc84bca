"""w2v train"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.help import grouped
from w2v.cli.models import output_options, vector_format
from w2v.cli.options import (
    c_option,
    c_switch,
    corpus_arguments,
    given,
    setting_options,
    take_level,
    take_paths,
)
from w2v.cli.progress import Reporter
from w2v.cli.queries import check_stdin, listed_words
from w2v.errors import SettingError
from w2v.events import Progress
from w2v.io.outputs import committing, write_numbered
from w2v.models.word2vec.settings import RunOptions, Settings
from w2v.settings import MODEL, OUTPUTS

OTHER_RESULTS = ("checkpoint", "save_context", "save_model")  # each is reason enough to train
WATCHING = ("checkpoint_every", "resume", "log", "eval")
INPUTS = ("read_vocab", "init_vectors", "continue_from", "eval")


@click.command(cls=Command)
@output_options
@setting_options(RunOptions)
@setting_options(Settings)
@grouped(MODEL, c_switch("cbow", show_default="1", help="The architecture: 1 is CBOW, 0 is skip-gram."))
@grouped(
    OUTPUTS,
    c_option(
        "classes",
        default=0,
        type=click.IntRange(0),
        show_default=False,
        metavar="N",
        help="Write N word classes (k-means clusters) in place of vectors.",
    ),
)
@corpus_arguments
def train(**options: Any) -> None:
    """Learn word vectors from text.

    CORPUS is files, folders or - for stdin, plain or compressed, with a sentence or document on each line.

    \b
    Examples:
      w2v train corpus.txt -o vectors.bin
      w2v train books/ -o vectors.bin --lowercase --strip-punctuation
      w2v train -train corpus.txt -output vectors.bin -cbow 0 -size 200 -binary 1
    """
    if not any(options[name] for name in ("output", "save_vocab", *OTHER_RESULTS)):
        raise click.UsageError("name a file for the vectors with -o, or for the words with -save-vocab")
    with Reporter(take_level(options)) as progress:
        run_training(take_paths(options), progress, "text", {}, **options)


def run_training(
    paths: list[str],
    progress: Progress,
    text_format: str,
    defaults: dict[str, Any],
    *,
    output: str | None,
    binary: bool | None,
    eos: bool,
    cbow: bool | None,
    skipgram: bool,
    classes: int,
    keep_words: str | None,
    **options: Any,
) -> None:
    """`text_format` is what -binary 0 writes. `defaults` stand in for options that were not typed."""

    def check_and_read_words() -> list[str] | None:
        if cbow and skipgram:
            raise SettingError("--skipgram contradicts -cbow 1")
        if classes and options.get("mpi"):
            raise SettingError("--classes does not work with --mpi")
        check_stdin(*paths, keep_words, *map(options.get, INPUTS))
        return listed_words(keep_words, options["encoding"], options["errors"])

    if options.get("mpi"):
        from w2v.engine.cluster.ranks import on_first_rank

        kept = on_first_rank(check_and_read_words)
    else:
        kept = check_and_read_words()
    options = defaults | given(options) | {"keep_words": kept or (), "progress": progress}
    if skipgram or cbow is not None:
        options["skipgram"] = not cbow

    from w2v.evaluate.analogies import bundled_questions
    from w2v.models.word2vec import train as library

    if options.get("eval") == "words":
        options["eval"] = bundled_questions()
    with committing([], [keep_words]):
        if output is None and not any(name in options for name in (*OTHER_RESULTS, *WATCHING)):
            library.count_words(paths, **options)
            return
        options |= {"format": vector_format(binary, text_format), "eos": eos}
        if classes and output is not None:
            _write_classes(paths, output, classes, options)
        elif options.get("mpi"):
            library.train_on_cluster(paths, output, **options)
        else:
            library.train(paths, output, **options)


def _write_classes(paths: list[str], output: str, classes: int, options: dict[str, Any]) -> None:
    from w2v.models.word2vec.train import train
    from w2v.transform.clustering import cluster

    # The library does not know of this output, so it is declared beside those that it could clash with.
    with committing([output, *map(options.get, ("save_vocab", "hold_out", "log", *OTHER_RESULTS))]):
        vectors = train(paths, **options)
        write_numbered(output, vectors.words.joined(), cluster(vectors, classes).tolist())
