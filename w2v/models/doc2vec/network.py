"""All of a doc2vec model but its documents: the rows of the words, and how they are put together."""

import math

import numpy as np

from w2v.arrays import Doubles, Floats, Numbers
from w2v.engine.executors import Replicate
from w2v.engine.matrices import zero_rows
from w2v.engine.merging import SharedMatrix
from w2v.models.doc2vec.settings import Doc2vecSettings
from w2v.models.doc2vec.worker import Dbow, Dm
from w2v.models.loss_tables import alias_table, huffman_paths
from w2v.models.losses import HierarchicalSoftmax, Loss, NegativeSampling
from w2v.models.step import Step
from w2v.models.word2vec.sampling import keep_probabilities, noise_distribution

# The examples of a step are often of one document and share their negatives, so their changes add up. On
# newsgroup posts, four diverged at twice the default rate; two were stable at four times it.
EXAMPLES = 2
STRANDS = 8  # examples that share their negatives, as for CBOW


class Network:
    """`counts` has each word's tokens, and `chunks` says into how many chunks they are cut."""

    def __init__(self, settings: Doc2vecSettings, counts: Numbers, chunks: int = 1) -> None:
        self.settings, self.matrices = settings, dict[str, SharedMatrix]()
        keep = keep_probabilities(counts, settings.sample)
        self._thresholds = (keep * 2**31).astype(np.uint32)
        visits = counts * keep / chunks

        def add(name: str, visits: Doubles, updates_per_visit: float) -> None:
            self.matrices[name] = SharedMatrix(
                zero_rows(len(counts), settings.size), visits, updates_per_visit
            )

        if settings.dm:
            add("inputs", visits, 1)
        if settings.hs:
            self._paths = starts, steps = huffman_paths(counts)
            node_visits = np.bincount(steps >> 1, np.repeat(visits, np.diff(starts)), len(counts))
            add("nodes", node_visits.astype(np.float64), 1)
        if settings.negative:
            noise = noise_distribution(counts, settings.ns_exponent)
            self._noise_table = alias_table(noise)
            add("outputs", visits + noise * (visits.sum() * settings.negative / STRANDS), STRANDS)
        path_length = math.log2(len(counts)) + 1 if settings.hs else 0  # at most, in the mean
        self.chance_loss = math.log(2) * (1 + settings.negative + path_length)

    def arrays(self) -> dict[str, Floats]:
        """The matrices without their padding, in place."""
        return {name: matrix.rows[:, : self.settings.size] for name, matrix in self.matrices.items()}

    def architecture(self, replicate: Replicate, most_ids: int, most_lines: int, is_frozen: bool) -> Dbow:
        """For one thread. If it `is_frozen`, it trains only documents."""
        settings, losses = self.settings, list[Loss]()
        replicas = {name: replicate(matrix) for name, matrix in self.matrices.items()}
        if settings.hs:
            losses.append(HierarchicalSoftmax(replicas["nodes"], *self._paths, most_ids))
        if settings.negative:
            losses.append(
                NegativeSampling(
                    replicas["outputs"], self._noise_table, settings.negative, STRANDS, 1, most_ids
                )
            )
        step = Step(losses, settings.size, EXAMPLES, averages=True, freezes_outputs=is_frozen)
        parts = step, self._thresholds, STRANDS, most_ids, most_lines
        return Dm(*parts, replicas["inputs"], settings.window, not is_frozen) if settings.dm else Dbow(*parts)
