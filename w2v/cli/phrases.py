"""w2v phrases"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.options import PATH, c_option, corpus_options, given, take_level, take_paths
from w2v.cli.progress import Reporter
from w2v.cli.queries import check_stdin
from w2v.events import Progress
from w2v.io.columns import read_words
from w2v.io.inputs import split_words
from w2v.io.outputs import check_outputs
from w2v.phrases.settings import DEFAULT_THRESHOLDS, PhraseSettings


@click.command(cls=Command)
@c_option("output", "-o", type=PATH, show_default="stdout", help="Where the text goes.")
@c_option(
    "threshold",
    "thresholds",
    type=float,
    multiple=True,
    show_default="100; npmi 0.5",
    help="Join pairs that score higher. Repeat it for more passes, and longer phrases.",
)
@click.option("--scoring", type=click.Choice(list(DEFAULT_THRESHOLDS)), show_default=PhraseSettings.scoring)
@click.option(
    "--connectors", type=PATH, help="A file of words, such as 'of', that may stand only inside a phrase."
)
@click.option("--save-table", type=PATH, help="Write the phrases, with counts and scores, as TSV.")
@click.option("--table", type=PATH, help="Join the phrases of such a table, and find no others.")
@corpus_options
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
    thresholds: tuple[float, ...],
    scoring: str | None,
    connectors: str | None,
    save_table: str | None,
    table: str | None,
    **options: Any,
) -> None:
    if table is not None and (thresholds or scoring or connectors or save_table):
        raise click.UsageError(
            "--table finds no phrases, so it takes no threshold, scoring, connectors or --save-table"
        )
    check_stdin(*paths, table, connectors)
    output = output or "-"
    check_outputs([output, save_table], [table, connectors])

    from w2v.phrases.find import find_phrases
    from w2v.phrases.table import Phrases

    if table is not None:
        Phrases.load(table, options["errors"]).apply(paths, output, progress=progress, **given(options))
        return
    if connectors is not None:
        lines = read_words(connectors, options["encoding"], options["errors"])
        options["connectors"] = [word for line in lines for word in split_words(line)]
    options |= {"thresholds": thresholds, "scoring": scoring}
    find_phrases(paths, output, save_table=save_table, progress=progress, **given(options))
