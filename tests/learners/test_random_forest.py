import numpy as np
import pytest
from numpy.random import default_rng
from sklearn.ensemble import RandomForestClassifier

from pedlab.core.errors import PedlabError
from pedlab.learners.random_forest import ForestGrid, RandomForest


def test_errors_match_scikit_learn(noisy):
    X, y, held_out, truth = noisy
    ours = RandomForest(60, max_depth=12).fit(X, y, default_rng(0))
    theirs = RandomForestClassifier(60, max_depth=12, oob_score=True, random_state=0).fit(X, y)
    error = np.mean((ours.decision_function(held_out) > 0) != truth)
    assert error == pytest.approx(1 - theirs.score(held_out, truth), abs=0.015)
    assert ours.out_of_bag_error == pytest.approx(1 - theirs.oob_score_, abs=0.02)
    assert np.abs(ours.predict_proba(held_out) - theirs.predict_proba(held_out)).mean() < 0.07


def test_out_of_bag_error_sees_through_memorised_noise(noisy):
    X, _, _, _ = noisy
    y = default_rng(1).random(len(X)) < 0.5
    forest = RandomForest(25, max_depth=40).fit(X, y, default_rng(0))
    assert np.mean((forest.decision_function(X) > 0) != y) < 0.01
    assert forest.out_of_bag_error == pytest.approx(0.5, abs=0.05)


def test_the_trees_are_the_same_without_the_out_of_bag_error(noisy):
    X, y, held_out, _ = noisy
    full, quick = (RandomForest(5, out_of_bag=on).fit(X, y, default_rng(0)) for on in (True, False))
    assert np.array_equal(full.decision_function(held_out), quick.decision_function(held_out))
    assert np.isnan(quick.out_of_bag_error)


def test_a_threshold_lies_midway_between_the_classes():
    y = np.arange(40) < 20
    X = np.where(y, 200, 100).astype(np.uint8)[:, None]
    forest = RandomForest(3).fit(X, y, default_rng(0))
    assert forest.predict_proba(np.array([[149], [151]], np.uint8))[:, 1].tolist() == [0, 1]


def test_limits_hold(noisy):
    X, y, _, _ = noisy
    forest = RandomForest(1, max_depth=4, features_per_tree=2).fit(X, y, default_rng(0))
    splits = forest.features[forest.thresholds < 255]
    assert 4 <= len(splits) <= 15
    assert len(set(splits)) <= 2


def test_the_grid_takes_the_least_out_of_bag_error(noisy):
    X, y, _, _ = noisy
    settings, forest = ForestGrid((20,), (1, 10, 2), (6,)).choose(X, y, default_rng(0))
    assert settings == RandomForest(20, 10, 6)
    assert len(forest.roots) == 20


def test_bad_settings_are_refused():
    with pytest.raises(PedlabError):
        RandomForest(5, features_per_node=0)
    with pytest.raises(PedlabError):
        ForestGrid((), (1,), (1,))
