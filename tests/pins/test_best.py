from dataclasses import replace

import numpy as np
import pytest

from pedlab.parts import build
from pedlab.training import holdout, validation
from pedlab.training.validation import Validation

LOOK = {
    "kind": "look_training",
    "channels": {"kind": "pooled_channels"},
    "learner": {
        "kind": "real_adaboost",
        "trees": 36,
        "depth": 4,
        "feature_share": 0.01,
        "bins": 64,
        "thinning": 1,
        "shrinkage": 0.25,
    },
    "jitter": 0.02,
    "astray": 0.05,
    "new_negatives": 100,
    "kept_negatives": 160,
}
COARSE = {"kind": "pooled_channels", "height": 64, "width": 32, "person_height": 48}
REVIEWING = {
    "kind": "reviewing",
    "collages": {"kind": "collages", "copies": 2},
    "coarse": LOOK | {"channels": COARSE},
    "fine": LOOK | {"bands": [[0, 1], [0, 0.53], [0.41, 1]]},
    "early_shares": [0.2],
    "augmented_share": 0.5,
    "upside_down_share": 0.35,
    "people_share": 0.35,
    "per_image": 8,
}


@pytest.fixture(scope="module")
def detector(drawn, mined):
    cascade, _ = mined("logitboost")
    review = build(REVIEWING).train(cascade, drawn.train, np.random.default_rng(0))
    features = replace(cascade.features, overhang=8)
    return replace(
        cascade, features=features, review=review, suppression=build({"kind": "soft_nms"})
    )


def weighted(detector, weights, **settings):
    return replace(detector, review=replace(detector.review, weights=weights, **settings))


def test_review_training(pin, digest, detector):
    trees, regression = detector.review.fine.trees, detector.review.coarse.regression
    pin(1e-3, features=digest(trees.features), leaves=digest(trees.leaves))
    pin(1e-2, regression=digest(1e5 * regression.weights))


def test_review(pin, detector, detections):
    whole = weighted(detector, (1.0, 0.1, 0.2, 2.0), aspect=0.38)
    one_look = weighted(detector, (1.0, 0.0, 0.2, 0.0), densities=(2.0,))
    pin(1e-3, whole=detections(whole), one_look=detections(one_look))
    pin(1e-3, small_people=detections(whole, min_height=70))


def test_validation(pin, digest, drawn, detector):
    unsuppressed = replace(detector, suppression=lambda boxes, scores: (boxes, scores))
    of_each_kind = [weighted(unsuppressed, tuple(weights)) for weights in np.eye(4).tolist()]

    def examine(image):
        found = [each.detect(image) for each in of_each_kind]
        boxes = np.column_stack([found[0][side] for side in "xywh"])
        return boxes, np.column_stack([each.score for each in found])

    rng = np.random.default_rng(0)
    groups = sorted({scene.group for scene in drawn.train})
    choose_others = (vars(validation) | vars(holdout))["choose_others"]  # wherever it lives
    pin(others=[groups.index(group) for group in choose_others(drawn.train, 0.5, rng)])
    seen = Validation.of(examine, detector.suppression, drawn.train, rng)
    weights = seen.fit_weights(np.ones(4, bool))
    matches = seen.matches(weights)
    pin(1e-3, weights=weights, scores=digest(matches.score), images=digest(matches.image))
    pin(false_positives=np.flatnonzero(~matches.hit), people=matches.people)


def test_soft_suppression(pin, crowd):
    pin(kept=np.column_stack(build({"kind": "soft_nms"})(*crowd)))


def test_candidates(pin, detector, detections):
    unsuppressed = replace(detector, suppression=lambda boxes, scores: (boxes, scores))
    pin(1e-3, scores=detections(unsuppressed, ["score"], most=None))
