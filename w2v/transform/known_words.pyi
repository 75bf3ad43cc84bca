from w2v.arrays import Numbers
from w2v.corpus.ids import Ids

def known_words(ids: Ids, numbers: Numbers, lines: int) -> tuple[Numbers, Numbers, int]: ...
