from dataclasses import replace

import numpy as np
import pytest

from pedlab.detection.scan import scan
from pedlab.features.pyramid import Pyramid
from pedlab.parts import build
from pedlab.training.holdout import choose_holdout
from pedlab.training.sampling import random_boxes, sample_body_parts, sample_negatives


def test_channels(pin, digest, drawn):
    levels = list(Pyramid(drawn.test[0].read(), build({"kind": "acf"}), 80).levels())
    pin(scales=[level.scale for level in levels])
    pin(0.02, maps=[digest(level.maps) for level in levels[::3]])


def test_sampling(pin, digest, acf_windows):
    pin(0.02, positives=digest(acf_windows.positives), negatives=digest(acf_windows.negatives))


def test_holdout(pin, drawn):
    groups = sorted({scene.group for scene in drawn.train})
    chosen = choose_holdout(drawn.train, 0.4, np.random.default_rng(0))
    pin(groups=[groups.index(group) for group in chosen])


@pytest.mark.parametrize("learner", ["adaboost", "logitboost"])
def test_mining(pin, digest, drawn, mined, detections, learner):
    detector, windows = mined(learner)
    boxes, scores = scan(Pyramid(drawn.test[0].read(), detector.features), detector.classifier)
    pin(0.02, negatives=digest(windows.negatives))
    pin(1e-3, boxes=digest(boxes), scores=digest(scores), detections=detections(detector))


@pytest.mark.parametrize("merge", [0.5, 1.0])
def test_suppression(pin, crowd, merge):
    pin(kept=np.column_stack(build({"kind": "greedy_nms", "merge": merge})(*crowd)))


def test_negatives_among_people(pin, digest, drawn):
    scenes = [replace(scene, exhaustive=True) for scene in drawn.train if len(scene.people)]
    features, rng = build({"kind": "acf"}), np.random.default_rng(0)
    pin(0.02, clear=digest(sample_negatives(scenes, features, random_boxes(60), 400, 60, rng)))
    pin(0.02, parts=digest(sample_body_parts(scenes, features, random_boxes(200), 20, rng)))


def test_mining_drops_old_negatives(pin, digest, mined):
    pin(0.02, negatives=digest(mined("adaboost", kept_negatives=120)[1].negatives))
