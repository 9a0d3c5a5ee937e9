import numpy as np
import pytest

from pedlab.datasets.inria import Inria
from pedlab.detection.detector import Detector
from pedlab.detection.nms import ThresholdNms
from pedlab.detection.rejectors import EdgeFilter, Rejectors
from pedlab.detection.tables import detect_scenes
from pedlab.evaluation.matching import match
from pedlab.evaluation.miss_rate import lamr
from pedlab.features.edges import Edges
from pedlab.features.hog import Hog
from pedlab.features.joined import Joined
from pedlab.learners.adaboost import AdaBoost
from pedlab.learners.random_forest import RandomForest
from pedlab.papers.fairtrain.rejector_studies import count_survivors, lamr_by_threshold
from pedlab.training.fairtrain.selection import InstanceSelection

FEATURES = Joined((Hog(), Edges()))


@pytest.mark.parametrize("learner", [AdaBoost(5), AdaBoost(5, depth=4), RandomForest(5)], ids=str)
@pytest.mark.parametrize(("by_vote", "mean_score"), [(False, False), (True, False), (False, True)])
def test_the_scan_keeps_what_every_stage_accepts(random_trees, learner, by_vote, mean_score):
    rng = np.random.default_rng(0)
    maps = rng.integers(0, 256, (4, 20, 37), np.uint8)
    pattern = np.ravel_multi_index(np.indices((2, 3, 3)), maps.shape).ravel()
    offsets = np.append(pattern, np.array([2, 3]) * 20 * 37).astype(np.int32)
    starts = np.add.outer(np.arange(18) * 37, np.arange(35)).ravel()
    X = maps.take(starts[:, None] + offsets)
    stages = tuple(random_trees(4, 2, 18, seed) for seed in (1, 2))
    final = learner.fit(X[:, :18].copy(), X[:, 0] > 128, rng)

    passes = (X[:, -2] >= 60) & (X[:, -1] >= 30)
    for stage in stages:
        votes = stage.confidence(stage.decision_function(X))
        passes &= (votes if by_vote else stage.predict_proba(X)[:, 1]) >= 0.3
    assert 0 < passes.mean() < 0.7
    cascade = Rejectors(EdgeFilter(60, 30), stages, final, 0.3, by_vote, mean_score)
    ranking = (*stages, final) if mean_score else (final,)
    scores = np.mean([model.decision_function(X[passes]) for model in ranking], axis=0)
    np.testing.assert_allclose(
        cascade.scan(maps, offsets, (18, 35)), (starts[passes], scores), atol=1e-6
    )


def test_the_edge_filter_drops_its_share_at_the_least_cost():
    rng = np.random.default_rng(0)
    people, background = rng.integers(3, 12, (60, 2), np.uint8), rng.integers(0, 12, (200, 2))
    kept = [
        EdgeFilter(a, b).keeps(*people.T).mean()
        for a, b in np.ndindex(13, 13)
        if EdgeFilter(a, b).keeps(*background.T).mean() <= 0.4
    ]
    fitted = EdgeFilter.fit(people, background, 0.6)
    assert fitted.keeps(*background.T).mean() <= 0.4
    assert fitted.keeps(*people.T).mean() == max(kept)


@pytest.fixture(scope="module")
def dataset(tiny_inria):
    return Inria().read(tiny_inria)


@pytest.fixture(scope="module")
def pool(dataset):
    return InstanceSelection(400, 3, 0.6).select(dataset.train, FEATURES, np.random.default_rng(0))


def detector_at(pool, threshold):
    rng = np.random.default_rng(0)
    first, final = (AdaBoost(trees).fit(pool.X, pool.samples.labels, rng) for trees in (8, 16))
    return Detector(
        FEATURES, Rejectors(pool.edge_filter, (first,), final, threshold), ThresholdNms()
    )


def test_selection_gives_sets_of_the_sizes_asked_for(pool):
    rng, negatives = np.random.default_rng(0), pool.clean_negatives()
    assert (pool.near, pool.X.shape[1]) == (3 * pool.people, 2640)
    balanced, plain = (pool.first_sets(negatives, 200, flag, rng) for flag in (True, False))
    assert (len(balanced.validation.positives), len(balanced.validation)) == (100, 200)
    assert (len(plain.validation.positives), len(plain.validation)) == (40, 200)
    for sets in (balanced, plain):
        assert len(sets.training.positives) == len(sets.training.negatives) == pool.people
        assert not sets.training.is_among(sets.validation).any()


def test_a_sweep_equals_a_scan_at_each_threshold(pool, dataset):
    thresholds = [0.2, 0.58, 0.999]
    swept = lamr_by_threshold(detector_at(pool, 0.5), dataset, thresholds)
    scans = [detect_scenes(detector_at(pool, each), dataset.test) for each in thresholds]
    assert [each.value for each in swept] == [lamr(match(dataset.test, scan)) for scan in scans]


def test_the_cost_of_a_cascade_follows_from_its_survivors(pool, dataset):
    survivors = count_survivors(detector_at(pool, 0.58), dataset.test)
    assert 0.3 < survivors.dropped_by_filter.value < 0.9
    left = 1 - survivors.dropped_by_stage[0].value
    assert survivors.cost.value == pytest.approx(1 + left * 16 / 8)
