"""A floor under what the defaults learn from real text."""

import w2v
from helpers import SAMPLE


def test_default_training_on_the_sample_answers_analogies():
    score = w2v.compute_accuracy(w2v.train(SAMPLE)).total
    assert score.seen > 8000
    # Seeds and threads give 9.3 to 9.8%. Two epochs give 3%.
    assert score.accuracy > 8.5
