"""w2v score"""

from typing import TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.documents import refuse_text
from w2v.cli.options import PATH, given, json_option, setting_options, top_option
from w2v.cli.output import write_answers, write_json, write_rows
from w2v.cli.quiet import note
from w2v.corpus.options import TABLE_SETTINGS, CorpusOptions
from w2v.settings import build

if TYPE_CHECKING:
    from w2v.models.lm.model import Scores


@click.command(cls=Command)
@click.argument("model", type=PATH)
@click.argument("corpus", nargs=-1, type=PATH)
@click.option(
    "--next",
    "starts",
    multiple=True,
    metavar="TEXT",
    help="List the likely words after this start of a line, and score no text. It may be repeated.",
)
@top_option
@json_option
@setting_options(CorpusOptions, "encoding", "errors", "input_format", *TABLE_SETTINGS, "threads", "temp_dir")
def score(
    *,
    model: str,
    corpus: tuple[str, ...],
    starts: tuple[str, ...],
    top: int,
    as_json: bool,
    **reading: Any,
) -> None:
    """Print how likely each line of text is.

    MODEL comes from `w2v lm --save-model`. Without a CORPUS it reads stdin. Each line gets its natural
    log-probability and its number of tokens, both with the line's end. The perplexity goes to stderr.

    \b
    Examples:
      w2v score model.npz test.txt > scores.tsv
      w2v score model.npz --next "the cat sat on"
    """
    if starts and corpus:
        raise click.UsageError("give either a CORPUS to score, or --next")
    if not starts and given({"top": top}):
        raise click.UsageError("--top needs --next")
    refuse_text(corpus)
    options = build(CorpusOptions, given(reading))

    from w2v.corpus.text import Text
    from w2v.models.lm.model import Totals, load_language_model

    language_model, totals = load_language_model(model), Totals()
    if starts:
        write_answers([(start, language_model.next_words(start, top)) for start in starts], as_json)
        return
    for ids, lines in Text(corpus or ("-",), options, keeps_lines=True).documents(eager=True):
        scores = language_model.score(lines, threads=options.threads)
        _write_scores(scores, ids if options.has_ids else None, as_json)
        totals += scores.totals
    if totals.tokens:
        note(
            f"Perplexity {totals.perplexity:.2f} over {totals.tokens:,} tokens in {totals.lines:,} lines; "
            f"{totals.unknown_rate:.2%} of the words are unknown"
        )


def _write_scores(scores: "Scores", ids: list[str] | None, as_json: bool) -> None:
    labels = [{}] * len(scores.tokens) if ids is None else [{"id": each} for each in ids]
    lines = zip(labels, *(column.tolist() for column in scores), strict=True)
    if as_json:
        write_json(
            {**label, "log_probability": round(value, 4), "tokens": tokens, "unknown": unknown}
            for label, value, tokens, unknown in lines
        )
    else:
        write_rows([[*label.values(), f"{value:.4f}", str(tokens)] for label, value, tokens, _ in lines])
