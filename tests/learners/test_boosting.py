import numpy as np
import pytest
from numpy.random import default_rng
from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier
from sklearn.metrics import log_loss
from sklearn.tree import DecisionTreeClassifier

from pedlab.core.errors import PedlabError
from pedlab.learners.adaboost import AdaBoost, RealAdaBoost
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.learners.logitboost import LogitBoost

EXACT = {"feature_share": 1, "thinning": 0}


def balanced_weights(y):
    return np.where(y, 0.5 / y.sum(), 0.5 / (~y).sum())


def single_trees(model):
    for parts in zip(model.features, model.thresholds, model.leaves, strict=True):
        yield BoostedTrees(*(part[None] for part in parts))


def test_gini_adaboost_equals_scikit_learn(noisy):
    X, y, _, _ = noisy
    ours = AdaBoost(12, gini=True, **EXACT).fit(X, y, default_rng(0))
    theirs = AdaBoostClassifier(DecisionTreeClassifier(max_depth=2), n_estimators=12)
    theirs.fit(X, y, balanced_weights(y))
    assert np.abs(ours.leaves).max(axis=1) == pytest.approx(theirs.estimator_weights_ / 2, abs=1e-4)
    assert np.array_equal(ours.decision_function(X) > 0, theirs.predict(X))


def test_each_stump_has_the_least_weighted_error(noisy):
    X, y, _, _ = noisy
    weights, signs = balanced_weights(y), np.where(y, 1, -1)
    wrong = ((X[:, :, None] > np.arange(255)) != y[:, None, None]).reshape(len(X), -1)
    for stump in single_trees(AdaBoost(8, depth=1, **EXACT).fit(X, y, default_rng(0))):
        error = 0.5 - np.abs(weights @ wrong - 0.5).max()
        votes = stump.decision_function(X)
        assert np.abs(votes) == pytest.approx(0.5 * np.log((1 - error) / error), abs=1e-4)
        weights = weights * np.exp(-signs * votes)
        weights /= weights.sum()


def test_real_leaves_are_shrunk_log_ratios(noisy):
    X, y, _, _ = noisy
    weights = balanced_weights(y)
    for tree in single_trees(RealAdaBoost(5, shrinkage=0.3).fit(X, y, default_rng(0))):
        votes = tree.decision_function(X)
        for leaf in np.unique(votes):
            positive, negative = (weights[(votes == leaf) & of].sum() for of in (y, ~y))
            ratio = (positive + 0.5 / len(y)) / (negative + 0.5 / len(y))
            assert leaf == pytest.approx(0.15 * np.log(ratio), abs=1e-4)
        weights = weights * np.exp(np.where(y, -votes, votes))
        weights /= weights.sum()


def test_logitboost_predicts_as_well_as_scikit_learn(noisy):
    X, y, held_out, truth = noisy
    ours = LogitBoost(150, shrinkage=0.2, **EXACT).fit(X, y, default_rng(0))
    theirs = HistGradientBoostingClassifier(
        max_iter=150, max_depth=2, learning_rate=0.2, class_weight="balanced"
    ).fit(X, y)
    losses = [log_loss(truth, model.predict_proba(held_out)) for model in (ours, theirs)]
    assert losses[0] < 1.1 * losses[1]


@pytest.mark.parametrize("variant", [AdaBoost, RealAdaBoost, LogitBoost])
def test_thinning_and_coarse_bins_cost_little(noisy, variant):
    X, y, held_out, truth = noisy
    errors = [
        np.mean((learner.fit(X, y, default_rng(0)).decision_function(held_out) > 0) != truth)
        for learner in (variant(200, **EXACT), variant(200, feature_share=1, bins=32, thinning=2))
    ]
    assert errors[1] < errors[0] + 0.02 < 0.2


@pytest.mark.parametrize("variant", [AdaBoost, RealAdaBoost, LogitBoost])
@pytest.mark.parametrize("share", [1, 1 / 4])
def test_separable_data_stays_sound_over_2048_trees(variant, share):
    X = default_rng(0).integers(256, size=(300, 8), dtype=np.uint8)
    y = X[:, 3] > 200
    model = variant(2048, feature_share=share).fit(X, y, default_rng(0))
    assert np.abs(model.leaves).max() <= 5
    assert np.array_equal(model.decision_function(X) > 0, y)


def test_constant_features_give_no_opinion():
    X, y = np.full((10, 3), 7, np.uint8), np.arange(10) < 2
    model = AdaBoost(3).fit(X, y, default_rng(0))
    assert model.confidence(model.decision_function(X)) == pytest.approx(0.5)


def test_confidence_is_the_weighted_share_of_votes(noisy):
    X, y, _, _ = noisy
    model = AdaBoost(20).fit(X, y, default_rng(0))
    votes = np.array([tree.decision_function(X) for tree in single_trees(model)])
    share = np.maximum(votes, 0).sum(axis=0) / np.abs(votes).sum(axis=0)
    assert model.confidence(model.decision_function(X)) == pytest.approx(share, abs=1e-5)
    assert np.array_equal(model.shifted(0.4).decision_function(X) > 0, share > 0.4)


@pytest.mark.parametrize(
    "setting", [{"trees": 0}, {"depth": 8}, {"bins": 100}, {"feature_share": 0}, {"thinning": -1}]
)
def test_bad_settings_are_refused(setting):
    with pytest.raises(PedlabError):
        AdaBoost(**{"trees": 1} | setting)
