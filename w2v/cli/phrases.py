"""w2v phrases"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, c_option, corpus_arguments, given, setting_options, take_level, take_paths
from w2v.cli.progress import Reporter
from w2v.cli.queries import check_stdin
from w2v.events import Progress
from w2v.io.columns import read_words
from w2v.io.lines import split_words
from w2v.io.outputs import committing
from w2v.phrases.settings import PhraseSettings


@click.command(cls=Command)
@c_option(
    "output",
    "-o",
    type=PATH,
    show_default="stdout",
    help="Write the text, with its phrases joined, to this file.",
)
@click.option("--save-table", type=PATH, help="Write the phrases to this TSV file, with counts and scores.")
@click.option("--table", type=PATH, help="Join the phrases of a saved table, and find no others.")
@setting_options(PhraseSettings)
@corpus_arguments
def phrases(**options: Any) -> None:
    """Join words that belong together: new york -> new_york.

    CORPUS is read as by `w2v train`.

    \b
    Examples:
      w2v phrases corpus.txt -o phrased.txt --threshold 200 --threshold 100 --save-table phrases.tsv
      w2v phrases more.txt --table phrases.tsv | w2v train - -o vectors.bin
    """
    with Reporter(take_level(options)) as progress:
        run_phrases(take_paths(options), progress, **options)


def run_phrases(
    paths: list[str],
    progress: Progress,
    *,
    output: str | None,
    save_table: str | None,
    table: str | None,
    **options: Any,
) -> None:
    settings = given(options)
    connectors = settings.get("connectors")
    if table is not None and (save_table or settings.keys() & {"thresholds", "scoring", "connectors"}):
        raise click.UsageError(
            "--table finds no phrases, so it takes no threshold, scoring, connectors or --save-table"
        )
    check_stdin(*paths, table, connectors)
    output = output or "-"

    from w2v.phrases.find import find_phrases
    from w2v.phrases.table import Phrases

    with committing([output, save_table], [table, connectors]):
        if table is not None:
            Phrases.load(table, options["errors"]).apply(paths, output, progress=progress, **settings)
            return
        if connectors is not None:
            lines = read_words(connectors, options["encoding"], options["errors"])
            settings["connectors"] = [word for line in lines for word in split_words(line)]
        find_phrases(paths, output, save_table=save_table, progress=progress, **settings)
