"""w2v lda"""

from typing import TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.documents import document_outputs
from w2v.cli.help import grouped
from w2v.cli.models import output_options, save_vocab_option, vector_format
from w2v.cli.options import (
    PATH,
    corpus_arguments,
    given,
    json_option,
    setting_options,
    take_level,
    take_paths,
)
from w2v.cli.output import write_json, write_rows
from w2v.cli.progress import Reporter
from w2v.cli.queries import check_stdin, listed_words
from w2v.cli.quiet import note
from w2v.io.outputs import committing
from w2v.models.lda.settings import LdaSettings
from w2v.printable import printable
from w2v.settings import COMMON

if TYPE_CHECKING:
    from w2v.models.lda.train import Topics

SHOWN_SKIPPED = 5  # of the commonest words, in the summary


@click.command(cls=Command)
@output_options
@grouped(
    COMMON,
    click.option(
        "--top", default=10, type=click.IntRange(1), metavar="N", help="Words to print of each topic."
    ),
    click.option("--test", type=PATH, help="Also measure the perplexity of the documents in this file."),
    json_option,
)
@document_outputs
@save_vocab_option
@setting_options(LdaSettings)
@corpus_arguments
def lda(*, binary: bool | None, stop_words: str | None, as_json: bool, **options: Any) -> None:
    """Find the topics of documents, by latent Dirichlet allocation.

    CORPUS is read as by `w2v train`, and each line is a document. Each topic is printed with its share of the
    text, its coherence and its words. A word's or a document's vector holds its shares of the topics.

    \b
    Examples:
      w2v lda posts.txt --topics 50 --lowercase --strip-punctuation
      w2v lda posts.txt -o words.bin --save-documents posts.bin --save-model topics.npz
    """
    level, paths = take_level(options), take_paths(options)
    check_stdin(*paths, stop_words, options["test"])
    if "-" in map(options.get, ("output", "save_documents", "save_model", "save_vocab")):
        raise click.UsageError("the topics are printed on stdout, so name a file in place of -")
    listed = listed_words(stop_words, options["encoding"], options["errors"]) or ()

    from w2v.models.lda import train as library

    with Reporter(level) as progress, committing([], [stop_words]):
        format = vector_format(binary)
        found = library.lda(paths, format=format, stop_words=listed, progress=progress, **given(options))
    if level:
        note(_summary(found))
    if as_json:
        _write_json(found)
    else:
        rows = [
            (str(number), f"{topic.share:.4f}", f"{topic.coherence:.4f}", " ".join(topic.words))
            for number, topic in enumerate(found.topics, 1)
        ]
        write_rows(rows, ("topic", "share", "coherence", "words"))


def _summary(found: "Topics") -> str:
    summary = f"Perplexity {found.perplexity:,.1f} on the training text"
    if found.test_perplexity is not None:
        summary += f" and {found.test_perplexity:,.1f} on the test text"
    summary += f"; coherence {found.coherence:.4f}"
    if skipped := found.skipped_words:
        examples = printable(" ".join(skipped[:SHOWN_SKIPPED]))
        summary += f"\nLeft out {len(skipped):,} of the commonest words (--skip-common), such as: {examples}"
    return summary


def _write_json(found: "Topics") -> None:
    write_json({"topic": number, **topic._asdict()} for number, topic in enumerate(found.topics, 1))
    write_json([{name: getattr(found, name) for name in ("perplexity", "test_perplexity", "coherence")}])
