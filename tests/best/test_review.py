from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from pedlab.core.boxes import ious
from pedlab.detection.box_regression import BoxRegression, moved, moves_between
from pedlab.detection.column_trees import ColumnTrees
from pedlab.detection.detector import Detector
from pedlab.detection.nms import groups_of
from pedlab.detection.soft_nms import SoftNms
from pedlab.detection.tables import detect_scenes
from pedlab.evaluation.matching import match
from pedlab.evaluation.miss_rate import lamr
from pedlab.features import Acf, Pyramid
from pedlab.learners.boosted_trees import BoostedTrees
from pedlab.storage import load, save
from pedlab.training.augmentation import jittered


def test_a_move_leads_to_its_target():
    rng = np.random.default_rng(0)
    boxes, targets = rng.uniform(20, 200, (2, 50, 4))
    targets[:, 2] = 0.41 * targets[:, 3]
    np.testing.assert_allclose(moved(boxes, moves_between(boxes, targets)), targets)


def test_the_regression_is_a_ridge():
    rng = np.random.default_rng(0)
    X = rng.integers(rng.integers(2, 256, 30), size=(400, 30)).astype(np.uint8)
    moves = X @ rng.normal(0, 1e-4, (30, 3)) + rng.normal(0, 0.01, (400, 3))
    scaled = X / np.sqrt(X.var(axis=0) + 25)
    expected = Ridge(0.4 * len(X)).fit(scaled, moves).predict(scaled)
    np.testing.assert_allclose(BoxRegression.fit(X, moves).moves(X), expected, atol=1e-5)


def test_a_candidate_is_the_best_of_the_windows_round_it():
    boxes = np.array([[x, 0, 41, 100.0] for x in (0, 4, 400, 200)])
    leaders, group = groups_of(boxes, np.array([1, 3, 0, 2.0]), 0.55)
    assert (leaders.tolist(), group.tolist()) == ([1, 3, 2], [0, 0, 2, 1])


@pytest.mark.parametrize("depth", [1, 2, 4, 5])
def test_trees_over_columns_give_the_mean_of_two_walks(depth):
    rng, shape = np.random.default_rng(depth), (70, 2**depth - 1)
    features, thresholds = rng.integers(50, size=shape), rng.integers(256, size=shape)
    leaves = rng.uniform(0.5, 1, (70, 2**depth)).astype(np.float32)  # sums would overflow if let
    trees = BoostedTrees(features.astype(np.int32), thresholds.astype(np.uint8), leaves)
    X, mirror = rng.integers(256, size=(64, 50), dtype=np.uint8), rng.permutation(50)
    expected = (trees.decision_function(X) + trees.decision_function(X[:, mirror])) / 2
    np.testing.assert_allclose(ColumnTrees.of(trees, mirror)(X.T.copy()), expected, atol=0.02)


def test_final_boxes_are_narrowed_and_cut_to_the_frame(review):
    still = replace(review.without_regression(), aspect=0.3)
    boxes = np.array([[x, y, 41, 100.0] for x, y in [(100, 50), (-10.5, 120), (290, 50)]])
    found, _ = still(Pyramid(np.zeros((200, 300, 3), np.uint8), Acf()), boxes, np.zeros(3))
    np.testing.assert_allclose(sorted(found.tolist()), [[0, 120, 25, 80], [105.5, 50, 30, 100]])


@pytest.mark.parametrize(("score", "looked_at"), [(0.0, 64), (9.0, 96)])
def test_only_unlikely_candidates_are_rationed(review, score, looked_at):
    crowd = np.array([[x, y, 41, 100.0] for x in range(0, 360, 30) for y in range(0, 320, 40)])
    still = replace(review.without_regression(), densities=(2,))
    boxes, _ = still(
        Pyramid(np.zeros((400, 400, 3), np.uint8), Acf()), crowd, np.full(len(crowd), score)
    )
    assert len(boxes) == looked_at


def test_the_first_band_sees_only_the_upper_half(review):
    upper, lower = np.split(review.fine.channels.depths[review.fine.trees.features[:, 0]], 2)
    assert upper.max() <= 0.5 < lower.max()


def test_soft_suppression_drops_a_twin_and_doubts_a_neighbour():
    boxes = np.array([[x, 0, 40, 100.0] for x in (0, 2, 12, 100)])
    kept, scores = SoftNms()(boxes, np.array([9, 8, 7, 5.0]))
    assert (kept[:, 0].tolist(), scores.tolist()) == ([0, 100, 12], [9, 5, 4])


def test_by_union_a_box_within_a_far_larger_one_is_doubted_twice_and_kept():
    boxes = np.array([[0, 0, 80, 200], [2, 0, 80, 200], [10, 10, 40, 100], [50, 0, 40, 100.0]])
    kept, scores = SoftNms(0.55, of_union=True, covered=0.85)(boxes, np.array([9, 8, 7, 6.0]))
    assert (kept[:, 0].tolist(), scores.tolist()) == ([0, 50, 10], [9, 3, 1])


@pytest.mark.parametrize("look", ["coarse", "fine"])
def test_a_look_moves_boxes_onto_unseen_people(review, streets, look):
    rng, gains = np.random.default_rng(0), []
    for scene in streets.test:
        boxes = jittered(scene.people.repeat(5, axis=0), 0.05, rng)
        settled, _ = getattr(review, look)(Pyramid(scene.read(), Acf()), boxes)
        gains += [*ious(settled, scene.people).max(axis=1) - ious(boxes, scene.people).max(axis=1)]
    assert np.mean(gains) > 0.03


def test_a_review_ranks_people_above_the_mistakes_of_a_cascade(review, cascade, streets):
    def shuffled(image, boxes, scores):
        return boxes, np.random.default_rng(0).permutation(scores)

    def reviewed(image, boxes, scores):
        return replace(review, densities=(99, 1, 1))(image, *shuffled(image, boxes, scores))

    before, after = (
        lamr(match(streets.test, detect_scenes(replace(cascade, review=each), streets.test)))
        for each in (shuffled, reviewed)
    )
    assert after < before / 2


def test_threads_do_not_change_the_model(review, reviewing, cascade, streets):
    again = reviewing.train(cascade, streets.train, np.random.default_rng(0), threads=3)
    assert np.array_equal(again.fine.trees.leaves, review.fine.trees.leaves)
    assert np.array_equal(again.coarse.regression.weights, review.coarse.regression.weights)


@pytest.mark.parametrize("changes", [{"weights": (1, 0.5, 2, 1)}, {"densities": (3,)}])
def test_a_stored_review_detects_the_same(review, cascade, streets, tmp_path, changes):
    detector = replace(cascade, review=replace(review, **changes))
    save(detector, tmp_path / "best.h5")
    image = streets.test[0].read()
    found = load(tmp_path / "best.h5", Detector).detect(image)
    assert len(found)
    assert found.tobytes() == detector.detect(image).tobytes()


@pytest.mark.parametrize("shape", [(0, 0), (1, 1), (100, 41), (99, 4000), (3000, 45)])
def test_any_size_of_image_will_do(review, cascade, shape):
    image = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    lax = replace(cascade, classifier=replace(cascade.classifier, drift=9.0), review=review)
    found = lax.detect(image)
    assert np.isfinite(found.score).all()
    assert (len(found) > 0) == (shape[0] > 1)
