"""The one place that decides a run's settings."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from w2v.corpus.prepare import Prepared
from w2v.engine.checkpoint import Checkpoint
from w2v.models.word2vec.presets import fitted_names, preset_options
from w2v.models.word2vec.sampling import Sampling
from w2v.models.word2vec.settings import Settings
from w2v.version import __version__

# Ids in planted groups were all found once each had met 650 context words, and hardly any at 160.
NEEDED_PAIRS = 1000
MOST_EPOCHS = 100  # a word that occurs too seldom for that is only learned by heart


@dataclass(frozen=True)
class Request:
    """Where settings come from. The given ones win, then a preset's, and then an earlier model's."""

    given: dict[str, Any]
    preset: str | None
    inherited: dict[str, Any]
    resumed: Checkpoint | None = None

    def resolve(self, corpus: Prepared | None = None) -> tuple[Settings, dict[str, Any]]:
        """The settings, and those among them that were fitted to the corpus.

        Without a `corpus`, they serve to read it, and to find a contradiction before any work.
        """
        fitted = self._fit(corpus)
        if self.resumed:
            # A run goes on as it began, though a later release may have tuned its presets anew.
            kept = fitted_names(self.preset) if self.resumed.release == __version__ else fitted
            fitted |= {name: self.resumed.settings.get(name, fitted[name]) for name in fitted.keys() & kept}
        settings = Settings(**self.inherited | fitted | self.given)
        return replace(settings, alpha=settings.first_alpha), fitted

    def _fit(self, corpus: Prepared | None) -> dict[str, Any]:
        if self.preset:
            tokens = corpus.summary.tokens if corpus else 0
            line_length = corpus.summary.kept_tokens / max(corpus.lines, 1) if corpus else 0
            return preset_options(self.preset, tokens, self.given, self.inherited, line_length)
        if "epochs" in self.given:
            return {}
        settings = Settings(**self.inherited | self.given)
        if (
            corpus is None
            or self.resumed  # its checkpoint has the epochs
            or not corpus.has_neighbour.any()
            or settings.continue_from
            or settings.init_vectors
        ):
            return {"epochs": settings.epochs}
        return {"epochs": max(settings.epochs, _needed_epochs(corpus, settings))}


def _needed_epochs(corpus: Prepared, settings: Settings) -> int:
    """So many that the words of three quarters of the text each meet NEEDED_PAIRS context words."""
    sampling = Sampling.of(corpus, settings)
    rising = np.sort(sampling.survivors)
    typical = rising[np.searchsorted(np.cumsum(rising), rising.sum() / 4)]
    return min(math.ceil(NEEDED_PAIRS / (typical * sampling.contexts)), MOST_EPOCHS)
