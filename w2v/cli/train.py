"""w2v train"""

import re
from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.models import model_options, vector_format
from w2v.cli.options import PATH, c_option, c_switch, corpus_options, given, take_level, take_paths
from w2v.cli.progress import Reporter
from w2v.cli.queries import check_stdin, listed_words
from w2v.events import Progress
from w2v.io.inputs import list_files
from w2v.io.outputs import check_outputs, write_numbered
from w2v.models.word2vec.presets import PRESETS
from w2v.models.word2vec.settings import DIRECTIONS, WINDOW_SHAPES, Settings

SECONDS = {"s": 1, "m": 60, "h": 3600}
RUN_OPTIONS = ("checkpoint", "checkpoint_every", "resume", "save_context", "save_model", "log", "eval")


def _seconds(text: str) -> float:
    if not (time := re.fullmatch(r"(\d+\.?\d*|\.\d+)([smh]?)", text)):
        raise ValueError(f"{text!r} is not a time such as 90s, 5m or 2h")
    return float(time[1]) * SECONDS[time[2] or "m"]


@click.command(cls=Command)
@model_options
@click.option(
    "--preset", type=click.Choice(list(PRESETS)), help="Tuned settings, which other options override."
)
@click.option("--no-eos", is_flag=True, help="Leave out the first row, </s>.")
@c_option("window", default=Settings.window, help="The furthest context word.")
@c_switch("cbow", show_default="1", help="1 is CBOW, 0 is skip-gram.")
@click.option("--skipgram", is_flag=True, help="The same as -cbow 0.")
@c_option("negative", default=Settings.negative, help="Negative samples per word; 0 for none.")
@c_switch("hs", show_default="0", help="Hierarchical softmax, beside any negative samples.")
@c_option("sample", default=Settings.sample, help="Thin out words above this frequency; 0 for none.")
@c_option("alpha", type=float, show_default="0.05; skip-gram 0.025", help="The first learning rate.")
@c_option("iter", "--epochs", "epochs", default=Settings.epochs, help="Passes over the text.")
@c_option("classes", default=0, type=click.IntRange(0), help="Write this many word classes, not vectors.")
@c_option("read-vocab", type=PATH, help="Take the words and their counts from such a file.")
@click.option("--keep-words", type=PATH, help="Words, one to a line, that -min-count does not drop.")
@click.option(
    "--window-shape",
    type=click.Choice(WINDOW_SHAPES),
    default=Settings.window_shape,
    help="A random radius up to -window, always -window, or the whole line.",
)
@click.option(
    "--direction", type=click.Choice(DIRECTIONS), default=Settings.direction, help="Where the context lies."
)
@click.option(
    "--ns-exponent", default=Settings.ns_exponent, help="Negatives are drawn by count to this power."
)
@click.option(
    "--subwords/--no-subwords", help="Build each word from its character n-grams, as fastText does."
)
@click.option("--min-n", default=Settings.min_n, help="The shortest n-gram.")
@click.option("--max-n", default=Settings.max_n, help="The longest n-gram.")
@click.option("--buckets", default=Settings.buckets, help="The rows that n-grams are hashed to.")
@click.option(
    "--word-share",
    default=Settings.word_share,
    help="This much of each update goes to the word's own row alone.",
)
@click.option(
    "--save-model", type=PATH, help="Write a fastText .bin; with --subwords it answers for unseen words."
)
@click.option(
    "--add-context", default=Settings.add_context, help="Add this much of each word's context vector."
)
@click.option("--deterministic", is_flag=True, help="Repeat byte for byte with the same number of threads.")
@click.option(
    "--checkpoint", type=PATH, help="Save the whole state after each epoch, on time, and on Ctrl-C."
)
@click.option(
    "--checkpoint-every", type=_seconds, metavar="TIME", show_default="10m", help="Such as 90s, 5m or 2h."
)
@click.option("--resume", is_flag=True, help="Carry on from --checkpoint, if it exists.")
@click.option("--continue-from", type=PATH, help="Train a checkpoint's model on new text, and add its words.")
@click.option("--init-vectors", type=PATH, help="Start from these vectors, for the words that they have.")
@click.option("--freeze", is_flag=True, help="Leave those vectors exactly as they are.")
@click.option("--save-context", type=PATH, help="Also write the output vectors.")
@click.option("--log", type=PATH, help="Write each epoch's loss, rate and speed as JSON Lines.")
@click.option(
    "--eval",
    type=PATH,
    metavar="QUESTIONS",
    help="Score these analogies after each epoch ('words': bundled).",
)
@corpus_options
def train(**options: Any) -> None:
    """Learn word vectors from text.

    CORPUS is files, folders or - for stdin, plain or compressed, with a sentence or document on each line.

    \b
    Examples:
      w2v train corpus.txt -o vectors.bin
      w2v train books/ -o vectors.bin --lowercase --strip-punctuation
      w2v train -train corpus.txt -output vectors.bin -cbow 0 -size 200 -binary 1
    """
    if not any(
        options[name] for name in ("output", "save_vocab", "checkpoint", "save_context", "save_model")
    ):
        raise click.UsageError("name a file for the vectors with -o, or for the words with -save-vocab")
    with Reporter(take_level(options)) as progress:
        run_training(take_paths(options), progress, "text", **options)


def run_training(
    paths: list[str],
    progress: Progress,
    text_format: str,
    *,
    output: str | None,
    binary: bool | None,
    no_eos: bool,
    cbow: bool | None,
    skipgram: bool,
    classes: int,
    keep_words: str | None,
    **options: Any,
) -> None:
    if cbow and skipgram:
        raise click.UsageError("--skipgram contradicts -cbow 1")
    inputs = [keep_words, *map(options.get, ("read_vocab", "init_vectors", "continue_from", "eval"))]
    check_stdin(*paths, *inputs)
    kept = listed_words(keep_words, options["encoding"], options["errors"])
    options = given(options) | {"keep_words": kept or (), "progress": progress}
    if skipgram or cbow is not None:
        options["skipgram"] = not cbow

    from w2v.evaluate.analogies import bundled_questions
    from w2v.models.word2vec import train as run
    from w2v.transform.clustering import cluster
    from w2v.vectors.formats.writing import output_files

    format = vector_format(binary, text_format)
    # The library cannot check the two files that only this command knows of: the word list and the classes.
    outputs = [
        *([output] if classes else output_files(output, format)),
        *output_files(options.get("save_context"), format),
        *map(options.get, ("save_vocab", "save_model", "checkpoint", "log")),
    ]
    check_outputs(outputs, [*list_files(paths), *inputs])
    if options.get("eval") == "words":
        options["eval"] = bundled_questions()
    if output is None and not any(name in options for name in RUN_OPTIONS):
        run.count_words(paths, **options)
        return
    vectors = run.train(paths, None if classes else output, format=format, eos=not no_eos, **options)
    if classes and output is not None:
        write_numbered(output, vectors.words.joined(), cluster(vectors, classes).tolist())
