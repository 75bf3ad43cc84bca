from typing import IO

from w2v.arrays import Floats
from w2v.engine.worker import Worker

class GloveWorker(Worker):
    def __init__(
        self, file: IO[bytes], length: int, chunk_length: int, words: Floats, contexts: Floats, size: int
    ) -> None: ...
