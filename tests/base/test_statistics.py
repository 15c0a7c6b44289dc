import numpy as np
import pytest
from scipy.stats import binomtest, t, ttest_1samp

from hazari_ai._base.statistics import Estimate, half_width


@pytest.mark.parametrize("observations", [2, 3, 4, 5, 8, 32, 1000, 1001, 4096])
def test_an_interval_is_as_wide_as_students_t(observations):
    assert half_width(2, observations) == pytest.approx(
        2 * t.ppf(0.975, observations - 1), rel=1e-10
    )


def test_the_interval_of_a_mean_is_scipys():
    sample = np.array([3, 1, 4, 1, 5, 9, 2, 6])
    expected = ttest_1samp(sample, 0).confidence_interval()
    assert Estimate.of_means(sample).interval == pytest.approx(expected)
    assert (-Estimate.of_means(-sample)).interval == pytest.approx(expected)


@pytest.mark.parametrize("wins", [0, 3, 20])
def test_the_interval_of_a_share_is_wilsons(wins):
    expected = binomtest(wins, 20).proportion_ci(method="wilson")
    assert Estimate.of_share(wins / 20, 0, 20, 10**6).interval == pytest.approx(expected, abs=1e-5)
