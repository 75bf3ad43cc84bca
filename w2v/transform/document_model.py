"""Models that infer a vector for a new document."""

from abc import ABC, abstractmethod

from w2v.arrays import Floats
from w2v.corpus.model_file import ModelFile
from w2v.corpus.options import PREPROCESSING, CorpusOptions, TokenOptions
from w2v.errors import SettingError, option
from w2v.ragged import Ragged

HEADER = "w2v_document_model"


class DocumentModel(ABC):
    """What `w2v.load_document_model` gives, for `w2v.embed` and `w2v.embed_corpus`.

    A model's package has a subclass `Inference` in its `inference.py`, which is made from a `ModelFile`.
    """

    def __init__(self, file: ModelFile, settings: CorpusOptions, size: int) -> None:
        self.kind, self.name, self.size = file.kind, file.name, size
        self.vocabulary = file.vocabulary
        self._token_options = TokenOptions(**{name: getattr(settings, name) for name in PREPROCESSING})

    @abstractmethod
    def infer(self, bags: Ragged) -> Floats:
        """A finite row of `size` for each bag, whose numbers are places in `vocabulary`, from 1.

        A row depends on its bag alone, and an empty bag gives zeros. Several threads call this at once.
        """

    def token_options(self, given: TokenOptions) -> TokenOptions:
        """New text is split into words as the training text was."""
        for name in PREPROCESSING:
            if getattr(given, name) and getattr(given, name) != getattr(self._token_options, name):
                raise SettingError(f"{self.name} reads text as it was trained to; leave out {option(name)}")
        return self._token_options

    def __repr__(self) -> str:
        return f"<DocumentModel: {self.kind} of size {self.size}, with {len(self.vocabulary) - 1:,} words>"
