import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from pedlab import PedlabError, storage
from pedlab.calibration.platt import Platt


def sample(seed, gap=2.0):
    random = np.random.default_rng(seed)
    labels = np.arange(300) < random.integers(3, 200)
    return random.normal(gap * labels), labels


@pytest.mark.parametrize("gap", [0, 1, 3, 50])
@pytest.mark.parametrize("seed", range(3))
def test_agrees_with_logistic_regression_on_smoothed_targets(seed, gap):
    scores, labels = sample(seed, gap)
    hits, misses = labels.sum(), (~labels).sum()
    target = np.where(labels, (hits + 1) / (hits + 2), 1 / (misses + 2))
    oracle = LogisticRegression(C=1e12, tol=1e-10, solver="newton-cholesky").fit(
        np.tile(scores, 2)[:, None], np.repeat([1, 0], len(scores)), np.append(target, 1 - target)
    )
    np.testing.assert_allclose(
        Platt.fit(scores, labels).predict_proba(scores),
        oracle.predict_proba(scores[:, None])[:, 1],
        atol=1e-6,
    )


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("scale", "shift"), [(1e200, 0), (1e-200, 0), (1, 1e8)])
def test_the_units_of_scores_do_not_matter(scale, shift):
    scores, labels = sample(0)
    plain, moved = Platt.fit(scores, labels), scale * scores + shift
    np.testing.assert_allclose(
        Platt.fit(moved, labels).predict_proba(moved), plain.predict_proba(scores), atol=1e-6
    )
    assert plain.predict_proba([-1e300, 1e300]).tolist() == [0, 1]


def test_equal_scores_give_the_base_rate():
    platt = Platt.fit(np.full(1000, 7.0), np.arange(1000) < 200)
    assert platt.predict_proba([7.0]) == pytest.approx(0.2, abs=0.001)


@pytest.mark.parametrize(
    ("scores", "labels"),
    [([], []), ([1, 2], [1, 1]), ([1, 2], [0, 0]), ([1, np.nan], [0, 1]), ([1], [0, 1])],
)
def test_unusable_input_is_refused(scores, labels):
    with pytest.raises(PedlabError, match="Platt scaling needs"):
        Platt.fit(scores, labels)


def test_survives_saving(tmp_path):
    platt = Platt.fit(*sample(0))
    storage.save(platt, tmp_path / "platt.h5")
    assert storage.load(tmp_path / "platt.h5", Platt) == platt
