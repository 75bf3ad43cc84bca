"""w2v embed"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.documents import document_options, load_source, phrases_option, pool_option
from w2v.cli.options import PATH, given, vectors_options
from w2v.cli.output import shown, write_bytes
from w2v.cli.queries import check_stdin
from w2v.corpus.options import CorpusOptions
from w2v.settings import build


@click.command(cls=Command)
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="Write a vector file, keyed by the ids or line numbers. Its suffix gives the format.",
)
@pool_option
@phrases_option
@click.option("--label", is_flag=True, help="Put the line's text before its numbers.")
@vectors_options
@click.argument("corpus", nargs=-1, type=PATH)
@document_options
def embed(
    *,
    vectors: str,
    corpus: tuple[str, ...],
    output: str | None,
    limit: int | None,
    format: str | None,
    pool: str,
    phrases: bool,
    label: bool,
    **reading: Any,
) -> None:
    """Give a vector for each line of text, or each row of a table.

    VECTORS is word vectors, or a model of documents from --save-model. Without a CORPUS it reads stdin.
    Unknown words are left out, and a line without a known word gives zeros. With --id-field or --group-by,
    each vector follows its id.

    \b
    Examples:
      w2v embed vectors.bin sentences.txt > sentence-vectors.txt
      w2v embed vectors.bin posts.jsonl --field body --id-field id --pool sif -o posts.bin
      echo king | w2v embed vectors.bin --label
    """
    paths, options = corpus or ("-",), build(CorpusOptions, given(reading))
    check_stdin(vectors, *paths)
    has_ids = options.id_field is not None or options.group_by is not None
    if label and (has_ids or output is not None):
        raise click.UsageError("each vector already follows its id, so leave out --label")

    from w2v.corpus.text import Text
    from w2v.transform.embed import Embedder
    from w2v.vectors.formats.encode import encode_rows
    from w2v.vectors.formats.writing import committing_vectors

    text = Text(paths, options, keeps_lines=True)
    if output is not None:
        with committing_vectors(output, None, [vectors, *text.files]):
            embedder = Embedder(load_source(vectors, limit, format), options, pool=pool, phrases=phrases)
            embedder.save(text, output)
    else:
        embedder = Embedder(load_source(vectors, limit, format), options, pool=pool, phrases=phrases)
        for documents, rows in embedder.documents(text):
            labels = None
            if label or has_ids:
                names = documents.ids if has_ids else documents.lines
                labels = "\n".join(map(shown, names)).encode("utf-8", "surrogateescape")
            write_bytes(encode_rows(labels, rows, "text"))
    embedder.bags.report()
