"""Train, query and evaluate word vectors."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from w2v.errors import (
    DivergedError,
    InputError,
    OutputError,
    SettingError,
    UnknownWordError,
    W2VError,
    W2VWarning,
)

if TYPE_CHECKING:
    from w2v.evaluate.analogies import compute_accuracy as compute_accuracy
    from w2v.evaluate.similarity import similarity as similarity
    from w2v.models.glove.train import glove as glove
    from w2v.models.lsa.train import lsa as lsa
    from w2v.models.word2vec.settings import Settings as Settings
    from w2v.models.word2vec.train import train as train
    from w2v.phrases.find import find_phrases as find_phrases
    from w2v.phrases.table import Phrases as Phrases
    from w2v.plotting.drawing import plot as plot
    from w2v.transform.clustering import cluster as cluster
    from w2v.transform.embed import embed as embed
    from w2v.transform.retrofit import retrofit as retrofit
    from w2v.transform.translation.translator import Translator as Translator
    from w2v.vectors.convert import convert as convert
    from w2v.vectors.describe import describe as describe
    from w2v.vectors.vectors import Vectors as Vectors
    from w2v.vectors.vectors import load as load

__version__ = "0.1.0"

# Imported on first use, so that `w2v --help` does not wait for NumPy.
_MODULES = {
    "Settings": "w2v.models.word2vec.settings",
    "Vectors": "w2v.vectors.vectors",
    "compute_accuracy": "w2v.evaluate.analogies",
    "convert": "w2v.vectors.convert",
    "describe": "w2v.vectors.describe",
    "embed": "w2v.transform.embed",
    "load": "w2v.vectors.vectors",
    "similarity": "w2v.evaluate.similarity",
    "cluster": "w2v.transform.clustering",
    "find_phrases": "w2v.phrases.find",
    "Phrases": "w2v.phrases.table",
    "Translator": "w2v.transform.translation.translator",
    "plot": "w2v.plotting.drawing",
    "train": "w2v.models.word2vec.train",
    "glove": "w2v.models.glove.train",
    "lsa": "w2v.models.lsa.train",
    "retrofit": "w2v.transform.retrofit",
}

__all__ = [
    "DivergedError",
    "InputError",
    "OutputError",
    "SettingError",
    "UnknownWordError",
    "W2VError",
    "W2VWarning",
]
__all__ += _MODULES


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'w2v' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
