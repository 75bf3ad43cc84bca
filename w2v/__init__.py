"""Train, query and evaluate word vectors."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from w2v.errors import DivergedError, InputError, OutputError, SettingError, W2VError

if TYPE_CHECKING:
    from w2v.training.run import train as train
    from w2v.training.settings import Settings as Settings
    from w2v.vectors.vectors import Vectors as Vectors

__version__ = "0.1.0"

# Imported on first use, so that `w2v --help` does not wait for NumPy.
_MODULES = {
    "Settings": "w2v.training.settings",
    "Vectors": "w2v.vectors.vectors",
    "train": "w2v.training.run",
}

__all__ = ["DivergedError", "InputError", "OutputError", "SettingError", "W2VError"]
__all__ += _MODULES


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'w2v' has no attribute {name!r}")
    return getattr(import_module(_MODULES[name]), name)
