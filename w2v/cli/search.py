"""w2v search"""

import os
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from typing import IO, TYPE_CHECKING, Any

import click

from w2v.cli.base import Command
from w2v.cli.documents import document_options, load_source
from w2v.cli.options import PATH, given, json_option, setting_options, top_option, vectors_options
from w2v.cli.output import complain, write_answers, write_json, write_rows
from w2v.cli.queries import Typed, check_stdin, query_batches
from w2v.errors import InputError
from w2v.io.outputs import scratch_file
from w2v.transform.settings import EmbedSettings

if TYPE_CHECKING:
    from w2v.corpus.text import Documents
    from w2v.transform.document_search.index import DocumentIndex, Hit

OPENING_BYTES = 80  # of a document, to show on a terminal
POT_BACKENDS = ("PYTORCH", "JAX", "TENSORFLOW", "CUPY")


@click.command(cls=Command)
@click.option(
    "--method",
    type=click.Choice(["sif", "mean", "wmd"]),
    show_default="sif",
    help="Rank by the cosine of the texts' mean word vectors (sif gives frequent words less weight), "
    "or by the word mover's distance (wmd), which is slower.",
)
@click.option(
    "--like",
    metavar="ID",
    multiple=True,
    help="Find documents like the one with this id or line number. It may be repeated.",
)
@top_option
@json_option
@setting_options(EmbedSettings, "phrases")
@vectors_options
@click.argument("corpus", type=PATH)
@click.argument("queries", metavar="[QUERY]...", nargs=-1)
@document_options
def search(
    *,
    vectors: str,
    limit: int | None,
    format: str | None,
    corpus: str,
    queries: tuple[str, ...],
    like: tuple[str, ...],
    top: int,
    as_json: bool,
    **options: Any,
) -> None:
    """Find the documents that are most like a text.

    VECTORS is word vectors, or a model of documents from --save-model. Each line or row of CORPUS is a
    document. Without a QUERY or --like, each line of stdin is a query.

    \b
    Examples:
      w2v search vectors.bin posts.txt "launching a satellite"
      w2v search vectors.bin posts.jsonl --field body --id-field id --like 1042 --method wmd
    """
    check_stdin(vectors, corpus, None if queries or like else "-")
    for backend in POT_BACKENDS:  # or POT would import each one that is installed
        os.environ.setdefault(f"POT_BACKEND_DISABLE_{backend}", "1")

    from w2v.transform.document_search.index import DocumentIndex, check_method
    from w2v.vectors.vectors import Vectors

    check_method(options["method"])
    source = load_source(vectors, limit, format)
    with ExitStack() as stack:
        is_table = sys.stdout.isatty() and not as_json
        openings = stack.enter_context(scratch_file(options["temp_dir"])) if is_table else None
        results = Results(as_json, "distance" if options["method"] == "wmd" else "cosine", openings)
        index = DocumentIndex(source, corpus, on_read=results.keep_openings, **given(options))
        for key in like:
            try:
                results.show(index, key, index.like(key, top))
            except InputError as error:
                results.fail(error)
        if queries or not like:
            words = source.words if isinstance(source, Vectors) else source.vocabulary.words
            for batch in query_batches(queries, words, options["encoding"], options["errors"]):
                texts = [text for line in batch if (text := line.strip(" \t\r"))]
                for text, hits in zip(texts, index.search(texts, top), strict=True):
                    results.show(index, text, hits)
                if isinstance(batch, Typed):  # a miss at the prompt is no failure
                    results.failed = False
    sys.exit(int(results.failed))


class Results:
    """Writes the answers. For a terminal, the file `openings` holds the start of each document."""

    def __init__(self, as_json: bool, score_name: str, openings: IO[bytes] | None) -> None:
        self.as_json, self.score_name, self.openings, self.failed = as_json, score_name, openings, False

    def keep_openings(self, documents: "Documents") -> None:
        if self.openings:
            starts = (line[:OPENING_BYTES].encode("utf-8", "replace") for line in documents.lines)
            self.openings.write(b"".join(start[:OPENING_BYTES].ljust(OPENING_BYTES) for start in starts))

    def show(self, index: "DocumentIndex", query: str, hits: Sequence["Hit"]) -> None:
        if not hits:
            self.fail(f"nothing is like {query[:60]!r}: it has no known word, or no other document has one")
        elif self.as_json:
            records = [{"id": hit.id, "score": round(hit.score, 6)} for hit in hits]
            write_json([{"query": query, "results": records}])
        elif self.openings:
            rows = [
                (f"  {hit.id}", f"{hit.score:6.3f}", _opening(self.openings, index.ids.find(hit.id)))
                for hit in hits
            ]
            write_rows([(query[:OPENING_BYTES],)])
            write_rows(rows, ("  id", self.score_name, "text"))
        else:
            write_answers([(query, hits)], as_json=False)

    def fail(self, reason: object) -> None:
        complain(reason)
        self.failed = True


def _opening(file: IO[bytes], document: int) -> str:
    file.seek(document * OPENING_BYTES)
    return file.read(OPENING_BYTES).decode("utf-8", "ignore").replace("\t", " ").rstrip()
