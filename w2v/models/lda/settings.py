"""The settings of latent Dirichlet allocation."""

from collections.abc import Collection
from dataclasses import dataclass

from w2v.models.settings import LearningOptions
from w2v.settings import COMMON, VOCABULARY, setting

MAX_TOPICS = 10_000
# Beyond these, float32 would lose either the prior or the counts.
LEAST_PRIOR, GREATEST_PRIOR = 1e-4, 1e3


@dataclass(frozen=True, kw_only=True)
class LdaSettings(LearningOptions):
    topics: int = setting(50, "The number of topics.", low=2, high=MAX_TOPICS, group=COMMON)
    epochs: int = setting(
        200, "Sweeps of the Gibbs sampler over the text.", low=1, group=COMMON, c_name="iter"
    )
    document_prior: float | None = setting(
        None,
        "The prior count of each topic in a document (alpha). Lower gives a document fewer topics.",
        low=LEAST_PRIOR,
        high=GREATEST_PRIOR,
        shown_default="learned for each topic",
    )
    word_prior: float | None = setting(
        None,
        "The prior count of each word in a topic (beta). Lower gives a topic fewer words.",
        low=LEAST_PRIOR,
        high=GREATEST_PRIOR,
        shown_default="learned",
    )
    skip_common: int | None = setting(
        None,
        "Leave out the N commonest words, which would head every topic.",
        group=VOCABULARY,
        shown_default="100, or 1% of a smaller vocabulary; 0 with --stop-words",
    )
    stop_words: Collection[str] = setting(
        (),
        "Words to leave out, which are lower-cased and split as the text is.",
        group=VOCABULARY,
        recorded=False,
    )
