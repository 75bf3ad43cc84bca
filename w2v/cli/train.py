"""w2v train"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, c_option, c_switch, corpus_options, given, take_level, take_paths
from w2v.cli.progress import Reporter
from w2v.events import Progress
from w2v.inputs import list_files
from w2v.outputs import check_outputs, write_numbered
from w2v.training.settings import Settings


@click.command(cls=Command)
@c_option("output", "-o", type=PATH, help="Where the vectors go; - is stdout. A .gz name is compressed.")
@c_switch("binary", show_default="1 for a .bin name", help="Write binary, not text.")
@click.option("--no-eos", is_flag=True, help="Leave out the first row, </s>.")
@c_option("size", default=Settings.size, help="Numbers per vector.")
@c_option("window", default=Settings.window, help="The furthest context word.")
@c_switch("cbow", show_default="1", help="1 is CBOW, 0 is skip-gram.")
@click.option("--skipgram", is_flag=True, help="The same as -cbow 0.")
@c_option("negative", default=Settings.negative, help="Negative samples per word; 0 for none.")
@c_switch("hs", show_default="0", help="Hierarchical softmax, beside any negative samples.")
@c_option("sample", default=Settings.sample, help="Thin out words above this frequency; 0 for none.")
@c_option("alpha", type=float, show_default="0.05; skip-gram 0.025", help="The first learning rate.")
@c_option("iter", "--epochs", "epochs", default=Settings.epochs, help="Passes over the text.")
@click.option("--seed", default=Settings.seed, help="With one thread, a seed repeats byte for byte.")
@click.option("--max-vocab", type=int, metavar="N", help="Keep only the N most frequent words.")
@c_option("classes", default=0, type=click.IntRange(0), help="Write this many word classes, not vectors.")
@c_option("save-vocab", type=PATH, help="Write the words and their counts.")
@c_option("read-vocab", type=PATH, help="Take the words and their counts from such a file.")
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
    if options["output"] is None and options["save_vocab"] is None:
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
    save_vocab: str | None,
    **options: Any,
) -> None:
    if cbow and skipgram:
        raise click.UsageError("--skipgram contradicts -cbow 1")
    options = given(options) | {
        "skipgram": skipgram or cbow is False,
        "save_vocab": save_vocab,
        "progress": progress,
    }

    from w2v.training import run

    if output is None:
        run.count_words(paths, **options)
    elif classes:
        from w2v.analysis.clustering import cluster

        check_outputs([output, save_vocab], [*list_files(paths), options.get("read_vocab")])
        vectors = run.train(paths, eos=not no_eos, **options)
        write_numbered(output, vectors.words.joined(), cluster(vectors, classes).tolist())
    else:
        format = {None: None, True: "binary", False: text_format}[binary]
        run.train(paths, output, format=format, eos=not no_eos, **options)
