from w2v.corpus.ids import IdFile
from w2v.models.word2vec.sampling import Sampling

class Windows:
    most_words: int
    def __init__(self, ids: IdFile, sampling: Sampling, chunk_length: int, strands: int) -> None: ...
    def draw(self, chunk: int, seed: int) -> list[tuple[int, list[int]]]: ...
