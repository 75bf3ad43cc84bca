"""What makes noise-contrastive estimation of negative sampling."""

import numpy as np

from w2v.arrays import Doubles, Floats


def nce_offsets(frequencies: Doubles, noise: Doubles, negatives: int) -> Floats:
    """What to add to each word's score before the logistic loss.

    The model is probability = frequency * exp(score), and a word is the target and not one of the noise words
    with the odds probability / (negatives * noise). A word that is never drawn gets 0.
    """
    is_drawn = (frequencies > 0) & (noise > 0)
    odds = np.divide(frequencies, negatives * noise, out=np.ones(len(noise)), where=is_drawn)
    return np.log(odds).astype(np.float32)
