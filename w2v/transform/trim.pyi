from w2v.arrays import Numbers
from w2v.words import Words

def trim(text: bytearray, spaced: bytes, count: int, words: Words) -> Numbers: ...
