import dataclasses

import numpy as np
import pandas as pd
import pytest
from scipy.stats import bootstrap
from sklearn.calibration import calibration_curve
from sklearn.metrics import brier_score_loss

from pedlab import PedlabError
from pedlab.evaluation.bootstrap import estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.probabilities import brier_score, d_ece, laece, reliability_bins
from pedlab.evaluation.summary import PROBABILITY_METRICS, summarise

IMAGES, EACH = 80, 6


@pytest.fixture
def matches():
    random = np.random.default_rng(0)
    probability = np.sort(random.random(IMAGES * EACH))[::-1]
    image = random.permutation(np.repeat(np.arange(IMAGES), EACH))
    hit = random.random(len(image)) < probability**2
    people = np.bincount(image[hit], minlength=IMAGES) + random.integers(2, size=IMAGES)
    return Matches(np.arange(len(image)), image, probability, probability, hit, people)


def test_brier_score_and_interval_agree_with_scikit_learn_and_scipy(matches):
    brier = estimate(brier_score, matches)
    assert brier.value == pytest.approx(brier_score_loss(matches.hit, matches.probability))
    per_image = np.bincount(matches.image, (matches.probability - matches.hit) ** 2) / EACH
    expected = bootstrap([per_image], np.mean, method="percentile", random_state=0)
    assert brier.interval == pytest.approx(expected.confidence_interval, abs=0.003)


def test_introspective_mse_is_twice_brier_over_confident_detections_and_misses(matches):
    confident = matches.probability > 0.5
    labels, probability = matches.hit[confident].tolist(), matches.probability[confident].tolist()
    missed = matches.people.sum() - sum(labels)
    summary = summarise(matches)
    assert summary["introspective_mse"].value == pytest.approx(
        2 * brier_score_loss(labels + [True] * missed, probability + [0] * missed)
    )
    assert summary["introspective_mse_detections_only"].value == pytest.approx(
        2 * brier_score_loss(labels, probability)
    )


def test_bins_and_calibration_error_agree_with_scikit_learn(matches):
    precision, probability = calibration_curve(matches.hit, matches.probability, n_bins=10)
    counts = np.histogram(matches.probability, 10, (0, 1))[0]
    bins = reliability_bins(matches)
    np.testing.assert_allclose(bins["precision"], precision)
    np.testing.assert_allclose(bins["probability"], probability)
    np.testing.assert_array_equal(bins["detections"], counts)
    assert bins["precision"].between(bins["low"], bins["high"]).all()
    assert summarise(matches)["calibration_error"].value == pytest.approx(
        np.average(np.abs(precision - probability)[1:], weights=counts[1:])
    )


@pytest.mark.filterwarnings("error")
def test_no_detections_leave_undefined_what_needs_them():
    none = np.empty(0, int)
    matches = Matches(none, none, none, none / 1, none > 0, people=np.array([1, 0]))
    summary = summarise(matches)
    assert (summary["lamr"].interval, summary["introspective_mse"].value) == ((1, 1), 2)
    assert np.isnan([summary["brier"].value, *summary["brier"].interval]).all()
    assert reliability_bins(matches).empty


def test_metrics_of_probabilities_need_probabilities(matches):
    assert list(summarise(matches)) == ["lamr", *PROBABILITY_METRICS]
    assert list(summarise(dataclasses.replace(matches, probability=None))) == ["lamr"]
    with pytest.raises(PedlabError, match="between 0 and 1"):
        summarise(dataclasses.replace(matches, probability=matches.probability + 1))


def plain_ece(probability, target, bins):
    """Bins are closed on the right, as in the toolkit of Kuzucu et al. (2024)."""
    table = pd.DataFrame({"p": probability, "target": target}).query("p >= 0.3")
    groups = table.groupby(pd.cut(table["p"], np.linspace(0, 1, bins + 1)), observed=True)
    return np.average((groups["p"].mean() - groups["target"].mean()).abs(), weights=groups.size())


@pytest.mark.parametrize("digits", [1, 2, 9])
def test_d_ece_and_laece_follow_their_definitions(matches, digits):
    probability = matches.probability.round(digits)
    iou = matches.hit * np.random.default_rng(1).uniform(0.5, 1, len(probability))
    matches = dataclasses.replace(matches, probability=probability, iou=iou)
    assert estimate(d_ece, matches).value == pytest.approx(plain_ece(probability, matches.hit, 10))
    assert estimate(laece, matches).value == pytest.approx(plain_ece(probability, iou, 25))
