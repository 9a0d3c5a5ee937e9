import numpy as np
import pytest
from scipy.special import expit

from pedlab.calibration.unlabelled import fit_despite_unlabelled


@pytest.mark.parametrize("labelled", [0.7, 0.85, 1.0])
def test_the_true_curve_and_share_are_recovered(labelled):
    rng = np.random.default_rng(0)
    scores = rng.uniform(0, 100, 20_000)
    truth = expit(0.15 * scores - 6)
    platt, share = fit_despite_unlabelled(scores, rng.random(len(scores)) < labelled * truth)
    assert share == pytest.approx(labelled, abs=0.015)
    assert abs(platt.predict_proba(scores) - truth).max() < 0.03
