"""Pins: what each stage gave in a quick seeded run, kept in `values/STAGE.json`.

Published tables stand for as long as the files of their stages stay the same. After an intended
change of behaviour, `pytest tests/pins --update-pins` rewrites only the values that moved.

The tests reach most parts by their permanent kinds, so that moving code leaves them alone.
"""

import json
from pathlib import Path

import cv2
import numpy as np
import pytest

from pedlab.datasets.inria import Inria
from pedlab.datasets.synthetic import write_demo
from pedlab.parts import build
from pedlab.training.sampling import Windows, random_boxes, sample_negatives, sample_positives

VALUES = Path(__file__).with_name("values")


def pytest_addoption(parser):
    parser.addoption("--update-pins", action="store_true", help="rewrite the pins that have moved")


@pytest.fixture(scope="module", autouse=True)
def portable_opencv():
    """Its routines for each CPU round differently, and one grey level can change a tree."""
    cv2.setUseOptimized(False)
    yield
    cv2.setUseOptimized(True)


@pytest.fixture
def pin(request):
    """Compare numbers with their pins, to `tolerance` times the greater of 1 and the pin's size."""
    path = VALUES / f"{request.path.stem.removeprefix('test_')}.json"

    def compare(tolerance=1e-4, **measured):
        pins = json.loads(path.read_bytes()) if path.exists() else {}
        moved = {}
        for name, numbers in measured.items():
            key = f"{request.node.name.removeprefix('test_')}: {name}"
            numbers = np.ravel(numbers).astype(float)
            assert numbers.size and np.isfinite(numbers).all(), f"{key} pins nothing"
            if not _agree(numbers, np.array(pins.get(key, [])), tolerance):
                moved[key] = [float(f"{number:.8g}") for number in numbers]
        if moved and request.config.getoption("--update-pins"):
            lines = (f"{json.dumps(k)}: {json.dumps(v)}" for k, v in sorted((pins | moved).items()))
            path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8", newline="\n")
        else:
            assert moved == {key: pins.get(key) for key in moved}, "if intended, pass --update-pins"

    return compare


def _agree(numbers, pinned, tolerance):
    allowed = tolerance * np.maximum(abs(pinned), 1)
    return numbers.shape == pinned.shape and (abs(numbers - pinned) <= allowed).all()


@pytest.fixture(scope="module")
def digest():
    """A few numbers that depend on every entry of a large array, and on its place."""

    def project(array):
        values = np.ravel(array).astype(float)
        weights = np.random.default_rng(0).standard_normal((3, len(values)), np.float32)
        return [*np.shape(array), values.mean(), *(weights @ values / np.sqrt(len(values)))]

    return project


@pytest.fixture(scope="module")
def drawn(tmp_path_factory):
    sizes = {"train_scenes": 6, "negatives": 3, "test_scenes": 3, "cropped_scenes": 3}
    return Inria().read(write_demo(tmp_path_factory.mktemp("drawn"), **sizes))


@pytest.fixture(scope="module")
def detections(drawn):
    """A detector's `x, y, w, h, score` rows: its best few in each test scene."""

    def detect(detector, columns=("x", "y", "w", "h", "score"), most=5, **options):
        found = [detector.detect(scene.read(), **options)[:most] for scene in drawn.test]
        return np.vstack([np.column_stack([each[name] for name in columns]) for each in found])

    return detect


@pytest.fixture(scope="module")
def acf_windows(drawn):
    features, rng = build({"kind": "acf"}), np.random.default_rng(0)
    negatives = sample_negatives(drawn.train, features, random_boxes(25), 300, 25, rng)
    return Windows(sample_positives(drawn.train, features), negatives)


@pytest.fixture(scope="module")
def mined(drawn, acf_windows):
    """Trains a small ACF detector with a learner of some kind. Gives its last windows too."""

    def train(kind, kept_negatives=350):
        learner = {"kind": kind, "trees": 48, "depth": 2, "feature_share": 0.0625}
        mining = {
            "kind": "mining",
            "learner": learner,
            "warm_up": [4, 16],
            "new_negatives": 100,
            "per_image": 10,
            "kept_negatives": kept_negatives,
            "body_parts": 6,
            "mining_drift": 0.005,
            "final_drift": 0.015,
        }
        features, nms = build([{"kind": "acf"}, {"kind": "greedy_nms", "merge": 0.5}])
        rng = np.random.default_rng(1)
        cascade, windows = build(mining).train(acf_windows, drawn.train, features, nms, rng)
        parts = {"features": features, "classifier": cascade, "suppression": nms}
        return build({"kind": "detector", **parts}), windows

    return train


@pytest.fixture(scope="module")
def crowd():
    """Boxes that overlap in clusters, and their scores."""
    rng = np.random.default_rng(0)
    people = np.column_stack([rng.uniform(0, 200, (6, 2)), np.tile([41, 100], (6, 1))])
    return people.repeat(8, axis=0) + rng.normal(0, 6, (48, 4)), rng.uniform(-1, 9, 48)
