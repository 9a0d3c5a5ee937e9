from dataclasses import replace
from importlib import import_module
from pkgutil import walk_packages

import numpy as np
import pytest

import pedlab
from pedlab.detection.soft_cascade import SoftCascade
from pedlab.parts import build
from pedlab.recipes.introspective import passing

SE = {"kind": "gaussian_process", "covariance": {"kind": "squared_exponential", "length": 1.5}}
LINEAR = {"kind": "gaussian_process", "covariance": {"kind": "linear_covariance", "variance": 50}}
LEARNERS = {
    "se_gp": {"learner": SE, "scout": SE | {"steps": 0}},
    "linear_gp": {"learner": LINEAR, "scout": LINEAR | {"steps": 0}},
    "linear_svm": {"learner": {"kind": "linear_svm"}},
    "rvm": {"learner": {"kind": "rvm", "lengths": [1, 2]}, "scout": {"kind": "rvm", "rounds": 10}},
}
TRAINING = {
    "kind": "growing",
    "training_size": 120,
    "positive_share": 0.35,
    "rounds": 2,
    "new_negatives": 15,
    "scenes": 1,
    "per_image": 25,
    "floor": -1,
}


def module_named(name):
    """Wherever in pedlab it lives."""
    modules = walk_packages(pedlab.__path__, "pedlab.")
    return import_module(next(each.name for each in modules if each.name.endswith(f".{name}")))


@pytest.mark.parametrize("model", LEARNERS)
def test_training_and_scan(pin, digest, drawn, acf_windows, detections, model):
    features, nms = build([{"kind": "acf"}, {"kind": "greedy_nms", "merge": 0.5}])
    training, rng = build(TRAINING | LEARNERS[model]), np.random.default_rng(0)
    scan, windows = training.train(acf_windows, drawn.train, features, nms, rng)
    pin(0.02, negatives=digest(windows.negatives))
    X = np.vstack([acf_windows.positives[::8], acf_windows.negatives[::30]])
    pin(2e-3, facts=[*scan.model.facts.values()], p=scan.model.predict_proba(X)[:, 1])
    parts = {"features": features, "classifier": replace(scan, floor=0.0), "suppression": nms}
    pin(2e-3, detections=detections(build({"kind": "detector", **parts}), most=3))


def test_a_cascades_own_floor(pin, acf_windows):
    learner = build({"kind": "logitboost", "trees": 16, "shrinkage": 1})
    trees = learner.fit(*acf_windows.labelled(), np.random.default_rng(0))
    hard = acf_windows.negatives[:5]
    pin(1e-3, floor=passing(SoftCascade(trees, 0.01), hard).floor)


@pytest.mark.parametrize("exhaustive", [True, False])
def test_corrections(pin, exhaustive):
    rng = np.random.default_rng(0)
    scores = rng.uniform(-1, 60, 400)
    hits = rng.random(400) < 0.85 / (1 + np.exp(3 - scores / 8))
    fitted, share = module_named("corrections").fit_corrections(scores, hits, exhaustive, 30.0)
    at = np.linspace(0, 60, 13)
    pin(1e-3, share=share, **{name: each.predict_proba(at) for name, each in fitted.items()})


def test_raw_windows(pin, crowd):
    raw_windows, (boxes, scores) = module_named("raw_windows"), crowd
    hit = raw_windows.on_people(boxes, boxes[::16])
    bins = raw_windows.bin_windows((scores + 1) / 10, hit, np.arange(1.0, 49))
    pin(hit=hit, bins=bins.to_numpy(float))
