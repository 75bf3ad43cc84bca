"""What the commands that work on documents share."""

import os
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from w2v.cli.help import grouped
from w2v.cli.options import PATH, setting_options
from w2v.corpus.options import PREPROCESSING, TABLE_SETTINGS, CorpusOptions
from w2v.errors import InputError
from w2v.settings import OUTPUTS

if TYPE_CHECKING:
    from w2v.transform.document_model import DocumentModel
    from w2v.vectors.vectors import Vectors

document_options = setting_options(
    CorpusOptions, *PREPROCESSING, "encoding", "errors", "input_format", *TABLE_SETTINGS, "temp_dir"
)
document_outputs = grouped(
    OUTPUTS,
    click.option(
        "--save-documents",
        type=PATH,
        help="Write a vector for each line of the text, under its id or number.",
    ),
    click.option(
        "--save-model", type=PATH, help="Write the model, with which `w2v embed` reads new documents."
    ),
)


def refuse_text(paths: Iterable[str]) -> None:
    """Other commands take their queries as arguments, so users try that here too."""
    for path in paths:
        is_like_path = re.search(r"[/\\*?[]|\.\w+$", path)
        if path != "-" and not is_like_path and not os.path.lexists(path):
            raise InputError(f"there is no file {path[:60]!r}; to give the words themselves, pipe them in")


def load_source(path: str, limit: int | None, format: str | None) -> "Vectors | DocumentModel":
    """Word vectors, or a saved model of documents."""
    from w2v.corpus.model_file import is_model_file
    from w2v.models.document_models import load_document_model
    from w2v.transform.document_model import HEADER
    from w2v.vectors.vectors import load

    if path == "-" or not is_model_file(path, HEADER):
        return load(path, limit=limit, format=format)
    if limit is not None or format is not None:
        raise click.UsageError(
            f"--limit and --format are for vector files, and {path} is a model of documents"
        )
    return load_document_model(path)
