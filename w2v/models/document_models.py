"""Opens a saved model of documents, of any kind."""

from importlib import import_module

from w2v.corpus.model_file import ModelFile
from w2v.errors import InputError
from w2v.io.inputs import PathLike
from w2v.transform.document_model import HEADER, DocumentModel

KINDS = ("doc2vec", "lda", "lsa")


def load_document_model(path: PathLike) -> DocumentModel:
    """Opens what `doc2vec`, `lda` or `lsa` wrote to `save_model`. Pass it to `embed` in place of vectors."""
    file = ModelFile(path, HEADER, "a model of documents")
    if file.kind not in KINDS:
        raise InputError(f"{path} is a model of the kind {file.kind!r:.40}; upgrade w2v to read it")
    model: DocumentModel = import_module(f"w2v.models.{file.kind}.inference").Inference(file)
    return model
