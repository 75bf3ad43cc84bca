"""The three ways from an encoder to one vector for each word."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from w2v.arrays import Doubles, Floats, Numbers
from w2v.models.distill.fitting import fit
from w2v.ragged import Ragged

if TYPE_CHECKING:
    from w2v.models.distill.encoder import Encoder

# A word's weight is a / (a + its share of the text), as in SIF. This a was the best of those from
# 1e-4 to 3e-3 on the dev file of the STS Benchmark.
SMOOTHING = 3e-4
# The mean of a few words holds their meaning too, so a short list is centred with some of the model's pieces.
LEAST_CENTRED = 1000


class Material(NamedTuple):
    """Every word that is wanted or that a stretch has, and the stretches in numbers of those words."""

    pieces: Ragged
    frequencies: Doubles  # shares of the corpus's tokens
    stretches: Ragged


def word_vectors(encoder: "Encoder", method: str, material: Material) -> Floats:
    """Centred, and shorter for frequent words, so that a plain mean of them is a good vector for a text."""
    pieces, frequencies, stretches = material
    vectors = _alone(encoder, pieces, pooled=encoder.pooling is not None and method != "context")
    if method == "context":
        vectors = _in_context(encoder, pieces, stretches, vectors)
    vectors *= SMOOTHING / (SMOOTHING + frequencies[:, None]) / _typical_length(vectors)
    if method == "fit":
        no_groups = np.full(len(stretches.items), -1)
        directions = encoder.encode(pieces, stretches, no_groups, 0, "Encoding stretches").stretches
        if encoder.pooling is None:  # only a sentence encoder was trained to spread them about the origin
            directions -= directions.mean(axis=0)
        vectors = fit(vectors, stretches, directions, encoder.progress)
    return vectors


def default_layers(count: int, purpose: str, is_sentence_encoder: bool) -> range:
    """Among `count` layers above the embeddings, which are layer 0. `purpose` is a method or "each use".

    A sentence encoder was trained on its last. In a model such as BERT the low layers know most about a word
    alone, and the high ones about its context.
    """
    if is_sentence_encoder:
        return range(count, count + 1)
    if purpose == "each use":
        return range(max(count - 3, 1), count + 1)
    return range(count + 1) if purpose == "context" else range(count // 3 + 1)


def _alone(encoder: "Encoder", pieces: Ragged, pooled: bool) -> Floats:
    """The encoder's vector for each word as a whole input if `pooled`, or else the mean of its own pieces."""
    count, is_readable = len(pieces), encoder.can_read(pieces)
    extra = _spread_pieces(encoder, max(LEAST_CENTRED - count, 0))
    pieces = Ragged(np.append(pieces.items, extra), np.append(pieces.lengths, np.ones_like(extra)))
    numbers = np.arange(len(pieces))
    groups, group_count = (np.full_like(numbers, -1), 0) if pooled else (numbers, len(numbers))
    encoded = encoder.encode(pieces, Ragged.singles(numbers), groups, group_count, "Encoding words")
    vectors = encoded.stretches if pooled else encoded.groups
    vectors -= vectors.mean(axis=0, dtype=np.float64, where=encoder.can_read(pieces)[:, None])
    vectors = vectors[:count]
    vectors[~is_readable] = 0
    return vectors


def _spread_pieces(encoder: "Encoder", count: int) -> Numbers:
    return np.linspace(0, len(encoder.tokeniser) - 1, count).astype(np.int64)


def _in_context(encoder: "Encoder", pieces: Ragged, stretches: Ragged, alone: Floats) -> Floats:
    """The word alone counts as one more use, so a word that no stretch has gets a vector too."""
    means = encoder.encode(pieces, stretches, stretches.items, len(pieces), "Encoding stretches").groups
    uses = np.bincount(stretches.items, minlength=len(pieces)) * encoder.can_read(pieces)
    means -= means.mean(axis=0, dtype=np.float64, where=uses[:, None] > 0)
    shares = (uses / (uses + 1)).astype(np.float32)[:, None]
    return shares * means + (1 - shares) * alone


def _typical_length(vectors: Floats) -> float:
    return float(np.sqrt(np.einsum("ij,ij->i", vectors, vectors).mean()))
