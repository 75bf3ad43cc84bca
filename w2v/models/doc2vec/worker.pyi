import numpy as np
from numpy.typing import NDArray

from w2v.arrays import Floats, Ids, Numbers
from w2v.corpus.ids import IdFile
from w2v.engine.replica import Replica
from w2v.engine.worker import Worker
from w2v.models.step import Step

class Dbow:
    def __init__(
        self, step: Step, thresholds: NDArray[np.uint32], strands: int, most_ids: int, most_lines: int
    ) -> None: ...

class Dm(Dbow):
    def __init__(
        self,
        step: Step,
        thresholds: NDArray[np.uint32],
        strands: int,
        most_ids: int,
        most_lines: int,
        replica: Replica,
        radius: int,
        trains_words: bool,
    ) -> None: ...

class DocumentWorker(Worker):
    def __init__(self, architecture: Dbow, ids: IdFile, first_lines: Numbers, documents: Floats) -> None: ...

def infer(architecture: Dbow, ids: Ids, lengths: Numbers, alphas: Floats, rows: Floats) -> None: ...
