"""The topics of any document, once the topics' words are fixed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats, Ids
from w2v.corpus.model_file import ModelFile
from w2v.models.lda.documents import expected_counts
from w2v.models.lda.sampler import ROW_MULTIPLE
from w2v.models.lda.settings import GREATEST_PRIOR, LEAST_PRIOR, LdaSettings
from w2v.ragged import Ragged, line_lengths
from w2v.transform.document_model import DocumentModel

LEAST_PROBABILITY = 1e-24  # below any that training gives, and its product with an alpha is still a float32


class TopicMixer:
    """`probabilities` has p(word | topic), in a row for each word and an unused one for the line end."""

    def __init__(self, probabilities: Floats, alphas: Floats) -> None:
        self.size = len(alphas)
        self.probabilities, self._alphas = padded(probabilities), padded(alphas)

    def arrays(self) -> dict[str, Floats]:
        """For a model file."""
        return {"probabilities": self.probabilities[1:, : self.size], "alphas": self._alphas[: self.size]}

    def mixtures(self, ids: Ids) -> Floats:
        """p(topic | document). For a document without words it is the prior's."""
        counts = expected_counts(sorted_in_documents(ids), self.probabilities, self._alphas)
        weights = (counts + self._alphas)[:, : self.size]
        mixtures: Floats = weights / weights.sum(axis=1, keepdims=True)
        return mixtures


class Inference(DocumentModel):
    def __init__(self, file: ModelFile) -> None:
        settings = file.settings(LdaSettings)
        super().__init__(file, settings, settings.topics)
        probabilities = file.array("probabilities", (len(file.vocabulary) - 1, settings.topics))
        alphas = file.array("alphas", (settings.topics,))
        if probabilities.min() < LEAST_PROBABILITY or probabilities.max() > 1:
            raise file.damaged("it holds an impossible probability")
        if alphas.min() < np.float32(LEAST_PRIOR) or alphas.max() > GREATEST_PRIOR:
            raise file.damaged("it holds an impossible prior")
        self._mixer = TopicMixer(np.pad(probabilities, ((1, 0), (0, 0))), alphas)

    def infer(self, bags: Ragged) -> Floats:
        ids = bags.as_lines()
        return as_vectors(self._mixer.mixtures(ids), ids)


def as_vectors(mixtures: Floats, ids: Ids) -> Floats:
    """A document without words gets zeros, as from every model, so that it is near no other."""
    mixtures[line_lengths(ids) == 0] = 0
    return mixtures


def sorted_in_documents(ids: Ids) -> Ids:
    """Each document's words in rising order, and then its 0."""
    is_end = ids == 0
    documents = np.cumsum(is_end) - is_end
    keys = np.sort(documents << 32 | (ids - 1).view(np.uint32))
    return keys.astype(np.int32) + 1


def padded(values: NDArray[Any]) -> NDArray[Any]:
    """With zeros after the last topic, as the loops over topics need."""
    topics = values.shape[-1]
    result = np.zeros((*values.shape[:-1], topics + -topics % ROW_MULTIPLE), values.dtype)
    result[..., :topics] = values
    return result
