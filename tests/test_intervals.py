import numpy as np
import pytest
from scipy import stats

from w2v.intervals import margins, student_t


@pytest.mark.parametrize("degrees", [1, 2, 4, 8, 30, 1000])
def test_the_quantile_is_scipys(degrees):
    assert student_t(degrees) == pytest.approx(stats.t.ppf(0.975, degrees), rel=1e-5)


def test_an_interval_from_bootstrap_runs_holds_the_truth_19_times_in_20():
    random = np.random.default_rng(0)
    corpora = random.normal(size=20_000)  # the truth is 0
    runs = corpora + random.normal(size=(5, len(corpora)))
    assert np.mean(np.abs(runs.mean(axis=0)) < margins(runs)) == pytest.approx(0.95, abs=0.005)
