from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from pedlab import PedlabError
from pedlab.calibration.calibration import METHODS, Calibration
from pedlab.calibration.calibration_set import CalibrationSet
from pedlab.calibration.height_platt import HeightPlatt
from pedlab.calibration.isotonic import Isotonic
from pedlab.evaluation.matching import Matches
from pedlab.storage import load, save


def examples(count):
    random = np.random.default_rng(0)
    scores, heights = random.normal(size=count), random.uniform(20, 300, count)
    return scores, heights, random.random(count) < expit(2 * scores + np.log(heights) - 5)


def test_isotonic_agrees_with_scikit_learn_beyond_its_knots_too():
    scores, _, hits = examples(300)
    oracle, grid = (
        IsotonicRegression(out_of_bounds="clip").fit(scores, hits),
        np.arange(-9, 9, 0.01),
    )
    np.testing.assert_allclose(Isotonic.fit(scores, hits).predict_proba(grid), oracle.predict(grid))
    assert Isotonic.fit([1, 1], [0, 1]).predict_proba([0, 2]).tolist() == [0.5, 0.5]
    with pytest.raises(PedlabError, match="rising"):
        Isotonic(np.array([0.0, 1]), np.array([0.9, 0.1]))


def test_the_height_variant_agrees_with_logistic_regression():
    scores, heights, hits = examples(20_000)
    terms = np.column_stack([scores, np.log(heights)])
    expected = LogisticRegression(C=1e9, tol=1e-8).fit(terms, hits).predict_proba(terms)[:, 1]
    fitted = HeightPlatt.fit(scores, hits, heights)
    np.testing.assert_allclose(fitted.predict_proba(scores, heights), expected, atol=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_probabilities_are_fitted_on_their_logit_and_saved(tmp_path, method):
    scores, heights, hits = examples(500)
    save(Calibration.fit(expit(scores), hits, heights, method), tmp_path / "c.h5")
    saved = load(tmp_path / "c.h5", Calibration)
    expected = METHODS[method].fit(scores, hits, heights).predict_proba(scores, heights)
    np.testing.assert_allclose(saved.predict_proba(expit(scores), heights), expected, atol=1e-9)
    assert np.isfinite(saved.predict_proba(np.array([0.0, 1]), np.zeros(2))).all()
    with pytest.raises(PedlabError, match=r"0\.\.1"):
        saved.predict_proba(scores, heights)


@pytest.mark.parametrize("method", METHODS)
def test_a_group_is_judged_without_its_own_labels(method):
    scores, heights, hits = examples(400)
    image, group = np.arange(400) % 40, np.arange(40) // 4
    matches = Matches(np.arange(400), image, scores, None, hits, np.ones(40), group=group)
    own = group[image] == 0
    before, after = (
        CalibrationSet(replace(matches, hit=labels), heights, (-9, 9)).cross_validate(method)
        for labels in (hits, hits ^ own)
    )
    np.testing.assert_array_equal(before.probability[own], after.probability[own])
    assert (before.probability[~own] != after.probability[~own]).any()


def test_the_height_method_needs_heights_and_scales_them_itself():
    scores, heights, hits = examples(300)
    fitted = Calibration.fit(scores, hits, heights / 2, "height")
    np.testing.assert_array_equal(
        replace(fitted, height_scale=0.5).predict_proba(scores, heights),
        fitted.predict_proba(scores, heights / 2),
    )
    with pytest.raises(PedlabError, match="height for each score"):
        fitted.predict_proba(scores)


def test_a_warm_start_reaches_the_same_curve(monkeypatch):
    scores, heights, hits = examples(5000)
    cold = HeightPlatt.fit(scores, hits, heights)
    monkeypatch.setattr("pedlab.calibration.platt._MANY", 100)
    assert vars(HeightPlatt.fit(scores, hits, heights)) == pytest.approx(vars(cold))


def detector(kind, count, seed=0):
    """Scores and hits: a network's 0..1, the same cut at 0.5, margins or boosted sums."""
    random = np.random.default_rng(seed)
    logit = random.normal(-1, 2, count)
    hits = random.random(count) < expit(logit)
    if kind == "cut":
        return expit(logit[logit > 0]), hits[logit > 0]
    boosted = 8 * np.logaddexp(0, 3 * logit + 4)
    return {"network": expit(logit), "margin": logit, "boosted": boosted}[kind], hits


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(
    ("fitted", "applied"),
    [
        ("cut", "network"),
        ("boosted", "network"),
        ("margin", "network"),
        ("margin", "boosted"),
        ("boosted", "margin"),
    ],
)
def test_scores_far_outside_those_seen_are_refused(method, fitted, applied):
    scores, hits = detector(fitted, 1000)
    calibration = Calibration.fit(scores, hits, np.full(len(hits), 90), method)
    others, _ = detector(applied, 200, seed=1)
    with pytest.raises(PedlabError, match="fitted on scores from"):
        calibration.predict_proba(others, np.full(200, 90))
    unbounded = replace(calibration, score_range=None)  # as in files that store no range
    assert len(unbounded.predict_proba(others, np.full(200, 90))) == 200


@pytest.mark.parametrize("kind", ["network", "cut", "margin", "boosted"])
def test_the_same_detector_is_never_refused(kind):
    for seed in range(20):
        calibration = Calibration.fit(*detector(kind, 200, seed))
        for count in (0, 1, 5, 30, 20_000):
            scores, _ = detector(kind, count, seed + 100)
            assert calibration.predict_proba(scores).shape == scores.shape
