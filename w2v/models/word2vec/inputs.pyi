from w2v.engine.replica import Replica
from w2v.models.word2vec.rates import InputRates

class Inputs:
    def __init__(self, replica: Replica, rates: InputRates, most_words: int) -> None: ...
