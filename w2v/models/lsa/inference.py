"""The vector of any document, once the axes are fixed: "folding in"."""

from dataclasses import dataclass

import numpy as np

from w2v.arrays import Floats, Ids
from w2v.corpus.model_file import ModelFile
from w2v.extras import require_extra
from w2v.models.lsa.settings import LsaSettings
from w2v.ragged import Ragged
from w2v.transform.document_model import DocumentModel

GREATEST_WEIGHT = 50  # above log(documents) for any corpus


@dataclass(frozen=True)
class FoldingIn:
    """Both arrays have a row for each word, and an unused one for the line end."""

    weighting: str
    weights: Floats
    axes: Floats

    def __call__(self, ids: Ids) -> Floats:
        """A row for each document. `ids` is overwritten."""
        from w2v.models.lsa.matrices import count_matrix, weigh  # it imports SciPy

        rows: Floats = weigh(count_matrix(ids, len(self.axes)), self.weights, self.weighting) @ self.axes
        return rows

    def arrays(self) -> dict[str, Floats]:
        """For a model file."""
        return {"weights": self.weights[1:], "axes": self.axes[1:]}


class Inference(DocumentModel):
    def __init__(self, file: ModelFile) -> None:
        require_extra("scipy", "lsa", "LSA")
        settings, words = file.settings(LsaSettings), len(file.vocabulary) - 1
        super().__init__(file, settings, settings.size)
        weights, axes = file.array("weights", (words,)), file.array("axes", (words, settings.size))
        if weights.min() < 0 or weights.max() > GREATEST_WEIGHT:
            raise file.damaged("it holds an impossible weight")
        self._fold_in = FoldingIn(settings.weighting, np.pad(weights, (1, 0)), np.pad(axes, ((1, 0), (0, 0))))

    def infer(self, bags: Ragged) -> Floats:
        return self._fold_in(bags.as_lines())
