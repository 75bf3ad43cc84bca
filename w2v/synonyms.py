"""What gensim and fastText call our settings, so that an error can name ours."""

from collections.abc import Callable, Collection
from typing import NamedTuple


class Synonym(NamedTuple):
    name: str
    value: object = None  # to show with the name, where theirs is not simply carried over
    note: str = ""


GENSIM = {
    "vector_size": Synonym("size"),
    "num_topics": Synonym("size"),
    "sg": Synonym("skipgram", True),
    "workers": Synonym("threads"),
    "iter": Synonym("epochs"),
    "max_final_vocab": Synonym("max_vocab"),
    "shrink_windows": Synonym("window_shape", "fixed", "to keep windows from shrinking"),
    "bucket": Synonym("buckets"),
    "sentences": Synonym("corpus"),
    "corpus_file": Synonym("corpus"),
    "corpus_iterable": Synonym("corpus"),
    "callbacks": Synonym("progress"),
    "compute_loss": Synonym("log", note="to record each epoch's loss"),
    "trim_rule": Synonym("keep_words", note="to keep rare words"),
    "threshold": Synonym("thresholds"),
    "connector_words": Synonym("connectors"),
    "topn": Synonym("top"),
    "binary": Synonym("format", "binary"),
}
FASTTEXT = {
    "input": Synonym("corpus"),
    "model": Synonym("skipgram", True, "for skip-gram"),
    "dim": Synonym("size"),
    "lr": Synonym("alpha"),
    "ws": Synonym("window"),
    "epoch": Synonym("epochs"),
    "neg": Synonym("negative"),
    "t": Synonym("sample"),
    "thread": Synonym("threads"),
    "minCount": Synonym("min_count"),
    "minn": Synonym("min_n"),
    "maxn": Synonym("max_n"),
    "loss": Synonym("hs", True, "for hierarchical softmax"),
    "pretrainedVectors": Synonym("init_vectors"),
    "saveOutput": Synonym("save_context"),
    "verbose": Synonym("debug"),
}
SYNONYMS = GENSIM | FASTTEXT
# The nearest of our names would mislead: min_alpha is not alpha.
WITHOUT_COUNTERPART = ("min_alpha", "cbow_mean", "max_vocab_size", "batch_words", "sorted_vocab", "hashfxn")
FASTTEXT_COMMANDS = {
    "skipgram": "train --skipgram --subwords",
    "cbow": "train --subwords",
    "nn": "distance",
    "analogies": "analogy",
    "print-word-vectors": "embed",
    "print-sentence-vectors": "embed",
}
# Every function that has settings takes these too, in its own signature.
ARGUMENTS = ("corpus", "progress")


def synonym(name: str, known: Collection[str], spell: Callable[[str, object], str]) -> str | None:
    """How to say another tool's `name` here, if it has a counterpart among the `known` settings."""
    ours = SYNONYMS.get(name)
    if ours is None or ours.name not in known:
        return None
    return f"{spell(ours.name, ours.value)} {ours.note}".rstrip()


def advice(name: str, known: Collection[str], spell: Callable[[str, object], str]) -> str:
    """The end of a message about an unknown keyword: our name for it, or the nearest one."""
    from difflib import get_close_matches

    if ours := synonym(name, [*known, *ARGUMENTS], spell):
        return f"; use {ours}"
    if name in WITHOUT_COUNTERPART:
        return "; w2v has no counterpart of it, so leave it out"
    if close := get_close_matches(name, known, n=1):
        return f"; did you mean {spell(close[0], None)}?"
    return ""
