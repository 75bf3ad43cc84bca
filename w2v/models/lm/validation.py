"""Scores held-out text after each epoch, and steers training by its perplexity."""

import math
from collections.abc import Sequence
from dataclasses import replace

from w2v.corpus.text import Text
from w2v.engine.schedule import Schedule
from w2v.errors import InputError
from w2v.events import EpochEnded
from w2v.models.lm.model import LanguageModel

PATIENCE = 3  # epochs in a row without a new best, after which training stops


def read_held_out(text: Text) -> list[str]:
    lines = [line for documents in text.documents() for line in documents.lines if line.strip()]
    if not lines:
        raise InputError(f"{text.name} holds no text to validate on")
    return lines


class Validation:
    """An epoch that sets no new best halves the rate. `best` keeps the weights of the best one."""

    def __init__(
        self, lines: list[str], model: LanguageModel, schedule: Schedule, history: Sequence[EpochEnded]
    ) -> None:
        self.lines, self.model, self.schedule = lines, model, schedule
        self.best = {name: matrix.copy() for name, matrix in model.weights.items()}
        self.lowest, self.setbacks = math.inf, 0
        for ended in history:
            if ended.perplexity is not None:
                self._record(ended.perplexity)

    def review(self, ended: EpochEnded) -> EpochEnded:
        perplexity = self.model.score(self.lines).perplexity
        self._record(perplexity)
        if not self.setbacks:
            for name, matrix in self.model.weights.items():
                self.best[name][:] = matrix
        return replace(
            ended, perplexity=perplexity, fraction=1 if self.setbacks >= PATIENCE else ended.fraction
        )

    def _record(self, perplexity: float) -> None:
        if perplexity < self.lowest:
            self.lowest, self.setbacks = perplexity, 0
        else:
            self.setbacks += 1
            self.schedule.alpha /= 2
