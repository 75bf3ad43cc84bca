"""w2v embed"""

from typing import Any

import click

from w2v.cli.base import Command
from w2v.cli.documents import document_options, load_source, refuse_text
from w2v.cli.help import grouped
from w2v.cli.options import PATH, c_option, given, setting_options, vectors_options
from w2v.cli.output import shown, write_bytes
from w2v.cli.queries import check_stdin
from w2v.settings import COMMON, build
from w2v.transform.settings import EmbedCorpusSettings, EmbedSettings


@click.command(cls=Command)
@grouped(
    COMMON,
    c_option(
        "output",
        "-o",
        type=PATH,
        help="Write a vector file, keyed by the ids or line numbers. Its suffix gives the format.",
    ),
    click.option("--label", is_flag=True, help="Put the line's text before its numbers."),
)
@setting_options(EmbedSettings, "pool", "phrases")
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
    label: bool,
    **options: Any,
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
    paths, settings = corpus or ("-",), build(EmbedCorpusSettings, given(options))
    check_stdin(vectors, *paths)
    refuse_text(corpus)
    if label and (settings.has_ids or output is not None):
        raise click.UsageError("each vector already follows its id, so leave out --label")

    from w2v.corpus.text import Text
    from w2v.transform.embed import Embedder
    from w2v.vectors.formats.encode import encode_rows
    from w2v.vectors.formats.writing import committing_vectors

    text = Text(paths, settings, keeps_lines=True)
    if output is not None:
        with committing_vectors(output, None, [vectors, *text.files]):
            embedder = Embedder(load_source(vectors, limit, format), settings)
            embedder.save(text, output)
    else:
        embedder = Embedder(load_source(vectors, limit, format), settings)
        for documents, rows in embedder.documents(text):
            labels = None
            if label or settings.has_ids:
                names = documents.ids if settings.has_ids else documents.lines
                labels = "\n".join(map(shown, names)).encode("utf-8", "surrogateescape")
            write_bytes(encode_rows(labels, rows, "text"))
    embedder.bags.report()
