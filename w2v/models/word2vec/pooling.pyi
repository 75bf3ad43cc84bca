from w2v.engine.replica import Replica
from w2v.models.word2vec.inputs import Inputs
from w2v.models.word2vec.ngram_rows import NgramRows
from w2v.models.word2vec.rates import InputRates, SubwordShares

class PooledInputs(Inputs):
    def __init__(
        self,
        own: Replica,
        rates: InputRates,
        most_words: int,
        ngrams: Replica,
        layout: NgramRows,
        shares: SubwordShares,
        size: int,
    ) -> None: ...
