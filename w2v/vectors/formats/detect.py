from w2v.vectors.formats.registry import READABLE as READABLE
