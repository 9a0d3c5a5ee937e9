from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit
from sklearn.isotonic import IsotonicRegression
from sklearn.linear_model import LogisticRegression

from pedlab import PedlabError
from pedlab.calibration.calibration import METHODS, Calibration
from pedlab.calibration.conformal import conformal_threshold
from pedlab.calibration.cross_validation import cross_validate, folds_of
from pedlab.calibration.height_platt import HeightPlatt
from pedlab.calibration.isotonic import Isotonic
from pedlab.core.scenes import Scene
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
    fitted = HeightPlatt.fit(scores, heights, hits)
    np.testing.assert_allclose(fitted.predict_proba(scores, heights), expected, atol=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_probabilities_are_fitted_on_their_logit_and_saved(tmp_path, method):
    scores, heights, hits = examples(500)
    save(Calibration.fit(method, expit(scores), heights, hits, True), tmp_path / "c.h5")
    saved = load(tmp_path / "c.h5", Calibration)
    expected = Calibration.fit(method, scores, heights, hits, False).predict_proba(scores, heights)
    np.testing.assert_allclose(saved.predict_proba(expit(scores), heights), expected, atol=1e-9)
    assert np.isfinite(saved.predict_proba(np.array([0.0, 1]), np.zeros(2))).all()
    with pytest.raises(PedlabError, match=r"0\.\.1"):
        saved.predict_proba(scores, heights)


@pytest.mark.parametrize("method", METHODS)
def test_a_fold_never_sees_its_own_labels(method):
    scores, heights, hits = examples(400)
    folds = folds_of([Scene(str(n), None, str(n // 2)) for n in range(40)])
    assert (folds[::2] == folds[1::2]).all()
    matches = Matches(np.arange(400), np.arange(400) % 40, scores, None, hits, np.ones(40))
    held = folds[matches.image] == 0
    before, after = (
        cross_validate(method, replace(matches, hit=labels), heights, folds, False)
        for labels in (hits, hits ^ held)
    )
    np.testing.assert_array_equal(before[held], after[held])
    assert (before[~held] != after[~held]).any()


def simulate(random, images):
    """People in one image are alike in difficulty, and one in twenty is never found."""
    people = random.poisson(2, images)
    image = np.repeat(np.arange(images), people)
    score = random.normal(size=images)[image] + random.normal(size=len(image))
    row = np.flatnonzero(random.random(len(image)) > 0.05)
    row = row[np.argsort(-score[row])]
    return Matches(row, image[row], score[row], None, np.ones(len(row), bool), people)


@pytest.mark.parametrize(("images", "level"), [(25, 0.35), (200, 0.2)])
def test_the_conformal_bound_holds_and_is_tight(images, level):
    random = np.random.default_rng(0)
    future = simulate(random, 200_000)
    found = np.cumsum(1 / future.people[future.image]) / np.count_nonzero(future.people)
    thresholds = [conformal_threshold(simulate(random, images), level) for _ in range(2000)]
    risk = np.mean(1 - found[np.searchsorted(-future.score, np.negative(thresholds))])
    assert level - 3 / images < risk <= level


def test_a_level_out_of_reach_is_refused():
    perfect = Matches(*[np.arange(9)] * 2, -np.arange(9.0), None, np.ones(9, bool), np.ones(9))
    assert conformal_threshold(perfect, 0.1) == -8
    with pytest.raises(PedlabError, match=r"0\.1 at best"):
        conformal_threshold(perfect, 0.09)
