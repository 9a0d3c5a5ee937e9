import numpy as np
import pytest
from imblearn.under_sampling import TomekLinks
from scipy.spatial.distance import cdist

from pedlab.core.errors import PedlabError
from pedlab.training.fairtrain.distances import Rows, nearest
from pedlab.training.fairtrain.tomek import tomek_negatives


def test_distances_are_exact_at_the_extremes():
    X = np.random.default_rng(0).choice(np.array([0, 1, 254, 255], np.uint8), size=(30, 2640))
    X[0], X[1] = 0, 255
    distances = Rows(X[:9]).squared_distances(Rows(X))
    assert np.array_equal(distances, cdist(X[:9], X, "sqeuclidean"))


def test_nearest_skips_the_row_itself_and_keeps_to_its_bound():
    X = np.array([[0], [3], [3], [10]], np.uint8)
    rows = np.arange(4)
    assert np.array_equal(nearest(X, rows, rows), [[1, 2, 1, 1], [9, 0, 0, 49]])
    assert nearest(X, rows, rows, within=np.full(4, 9))[0].tolist() == [-1, 2, 1, -1]


@pytest.mark.parametrize(("count", "width"), [(60, 12), (2500, 600), (400, 1100)])
def test_links_equal_imbalanced_learn(count, width):
    rng = np.random.default_rng(count)
    X = rng.random((count, 6)) @ rng.normal(0, 30, (6, width)) + 128
    X, y = np.clip(X, 0, 255).astype(np.uint8), rng.random(count) < 0.45
    oracle = TomekLinks(sampling_strategy=[0])
    oracle.fit_resample(X.astype(float), y.astype(int))
    removed = np.setdiff1d(np.arange(count), oracle.sample_indices_)
    assert len(removed) > 0
    assert np.array_equal(tomek_negatives(X, y), removed)


def test_distant_classes_have_no_links():
    X = np.array([[0], [1], [200], [201]], np.uint8)
    assert len(tomek_negatives(X, X[:, 0] > 100)) == 0


def test_one_class_is_refused():
    with pytest.raises(PedlabError, match="both classes"):
        tomek_negatives(np.zeros((3, 2), np.uint8), np.ones(3, bool))
