"""What holds for every learner and its model."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.random import default_rng

from pedlab.core.errors import PedlabError
from pedlab.learners.adaboost import AdaBoost, RealAdaBoost
from pedlab.learners.logitboost import LogitBoost
from pedlab.learners.random_forest import RandomForest
from pedlab.storage import load, save

LEARNERS = [AdaBoost(20), RealAdaBoost(9, depth=4), LogitBoost(9, depth=1), RandomForest(7, 7)]


@pytest.fixture(params=LEARNERS, ids=lambda learner: type(learner).__name__)
def learner(request):
    return request.param


@pytest.fixture
def model(learner, noisy):
    return learner.fit(*noisy[:2], default_rng(0))


@pytest.mark.parametrize("count", [0, 1, 63, 4096, 20_001])
def test_every_layout_scores_alike(model, count):
    X = default_rng(count).integers(256, size=(count, 21), dtype=np.uint8)
    scores = model.decision_function(X)
    assert scores.shape == (count,)
    assert np.array_equal(model.decision_function(np.asfortranarray(X)), scores)
    assert np.array_equal(model.decision_function(X[::2]), scores[::2])


def test_windows_are_read_in_place(model):
    rng = default_rng(1)
    buffer = rng.integers(256, size=1000, dtype=np.uint8)
    starts, offsets = rng.integers(500, size=70), rng.integers(500, size=21)
    copied = buffer[starts[:, None] + offsets]
    assert np.array_equal(model.score_at(buffer, starts, offsets), model.decision_function(copied))


def test_reads_outside_the_buffer_are_refused(model):
    buffer, offsets = np.zeros(100, np.uint8), np.arange(21)
    for start in (-1, 99):
        with pytest.raises(PedlabError, match="outside"):
            model.score_at(buffer, np.array([start]), offsets)
    with pytest.raises(PedlabError, match="outside"):
        model.score_runs(buffer, np.array([0]), offsets, 100)
    with pytest.raises(PedlabError, match="reads feature"):
        model.decision_function(np.zeros((2, 3), np.uint8))


def test_the_seed_alone_decides_the_model(learner, model, noisy):
    X, y, held_out, _ = noisy
    scores = model.decision_function(held_out)
    again = learner.fit(np.asfortranarray(X), y, default_rng(0))
    assert np.array_equal(again.decision_function(held_out), scores)
    assert not np.array_equal(learner.fit(X, y, default_rng(1)).decision_function(held_out), scores)


def test_a_saved_model_scores_the_same(model, noisy, tmp_path):
    save(model, tmp_path / "model.h5")
    loaded = load(tmp_path / "model.h5", type(model))
    assert np.array_equal(loaded.predict_proba(noisy[2]), model.predict_proba(noisy[2]))


def test_unusable_training_sets_are_refused(learner, noisy):
    X, y, _, _ = noisy
    for bad in [(X[:0], y[:0]), (X[y], y[y]), (X / 2, y), (X, y.astype(int)), (X, y[1:])]:
        with pytest.raises(PedlabError):
            learner.fit(*bad, default_rng(0))


def test_damaged_models_are_refused(noisy):
    boosted, forest = (one.fit(*noisy[:2], default_rng(0)) for one in (LEARNERS[0], LEARNERS[-1]))
    for model, name, value in [
        (boosted, "leaves", boosted.leaves * np.nan),
        (boosted, "leaves", boosted.leaves[:, :3]),
        (boosted, "features", -boosted.features),
        (boosted, "thresholds", boosted.thresholds[1:]),
        (forest, "left", forest.left + 1),
        (forest, "left", np.zeros_like(forest.left)),
        (forest, "roots", forest.roots + 10_000),
        (forest, "thresholds", np.zeros_like(forest.thresholds)),
        (forest, "features", -forest.features),
    ]:
        with pytest.raises(PedlabError):
            replace(model, **{name: value})
