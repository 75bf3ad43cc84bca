"""Vectors for new documents: training, with everything but the document held still."""

import numpy as np

from w2v.arrays import Floats
from w2v.corpus.model_file import ModelFile
from w2v.engine.merging import SharedMatrix
from w2v.engine.replica import HogwildReplica, Replica
from w2v.engine.schedule import LONGEST_CHUNK
from w2v.models.doc2vec.network import Network
from w2v.models.doc2vec.settings import Doc2vecSettings
from w2v.models.doc2vec.worker import infer
from w2v.ragged import Ragged
from w2v.transform.document_model import DocumentModel
from w2v.transform.pooling import remove_direction
from w2v.vectors.storage.table import Table


class Inference(DocumentModel):
    def __init__(self, file: ModelFile) -> None:
        settings, counts = file.settings(Doc2vecSettings), file.vocabulary.counts
        super().__init__(file, settings, settings.size)
        if settings.alpha is None:
            raise file.damaged("it has no learning rate")
        if (np.diff(counts[1:]) > 0).any():  # the Huffman tree relies on it
            raise file.damaged("its words are out of order")
        self._file, self._direction = file, file.array("direction", (settings.size,))
        self._network = Network(settings, counts)
        for name, rows in self._network.arrays().items():
            rows[:] = file.array(name, rows.shape)
        # Each epoch has the mean of the rates that it had in training.
        remaining = 1 - (np.arange(settings.epochs) + 0.5) / settings.epochs
        self._alphas = (settings.alpha * remaining).astype(np.float32)

    def infer(self, bags: Ragged) -> Floats:
        rows = np.zeros((len(bags), self.size), np.float32)
        architecture = self._network.architecture(_shared_rows, LONGEST_CHUNK, most_lines=1, is_frozen=True)
        infer(architecture, bags.items.astype(np.int32), bags.lengths, self._alphas, rows)
        with np.errstate(over="ignore", invalid="ignore"):
            remove_direction(rows, self._direction)
        if Table.of(rows).first_not_finite() is not None:
            raise self._file.damaged("it gives values that are not finite")
        return rows


def _shared_rows(matrix: SharedMatrix) -> Replica:
    """Nothing writes to them, so no row needs a private copy."""
    none = np.zeros(0, np.float32)
    return HogwildReplica(matrix.rows, none, none, workers=1, periods=np.zeros(0, np.int64))
