from w2v.arrays import Ids
from w2v.words import Words

def spell(
    ids: Ids, words: Words, others: Words | None = None, in_line: bool = False, indent: bool = False
) -> memoryview: ...
