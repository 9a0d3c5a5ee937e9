"""Writes `format1/`: a tiny model of each kind, from synthetic scenes, and what each gave.

The files stand for those of a release, so run this only on that commit's code: a92220e, or ae4e951
for `close_review`.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).with_name("format1")
WINDOW = {"height": 40, "width": 20, "person_height": 32}
SCORES, HEIGHTS = np.linspace(0.01, 0.99, 9), np.linspace(30, 200, 9)


class Colours:
    """A user's own features."""

    def channels(self, image):
        return image / 255


def output(part, image):
    if hasattr(part, "detect"):
        return np.array(part.detect(image).tolist()).reshape(-1, 6)
    return part.predict_proba(SCORES, HEIGHTS / part.height_scale)  # recorded for scaled boxes


def street(rng):
    import cv2

    from pedlab.datasets.synthetic_streets import draw_street

    image, boxes = draw_street(rng, 2)
    return cv2.resize(image, None, fx=0.25, fy=0.25, interpolation=cv2.INTER_AREA), boxes / 4


def windows(features, rng):
    from pedlab.features.pyramid import Pyramid

    rows, labels = [], []
    for _ in range(8):
        image, people = street(rng)
        others = np.column_stack([rng.uniform(0, (65, 28), (3, 2)), [[13, 32]] * 3])
        rows.append(Pyramid(image, features).describe(np.vstack([people, others])))
        labels += [True] * len(people) + [False] * len(others)
    return np.vstack(rows), np.array(labels)


def parts(rng):
    from pedlab.parts import build, part_class

    def make(kind, *values, **fields):
        return part_class(kind)(*values, **build(fields))

    hits = rng.random(60) < (scores := rng.random(60))
    heights = rng.uniform(30, 200, 60)
    for method in ("platt", "isotonic", "height"):
        fitted = part_class("calibration").fit(method, scores, heights, hits, method == "platt")
        yield f"calibration_{method}", replace(fitted, height_scale=0.9, min_score=0.25)
    platt, isotonic = (part_class(kind).fit(scores, hits) for kind in ("platt", "isotonic"))

    acf, nms = make("acf", **WINDOW), make("greedy_nms", 0.6, 0.7)
    X, y = windows(acf, rng)
    cascade = make("soft_cascade", make("logitboost", 8).fit(X, y, rng), 0.01, -0.5)
    yield "acf", make("detector", acf, cascade, nms, platt, "synthetic streets")
    for name, learner in {
        "gp": make("gaussian_process", make("squared_exponential"), steps=0),
        "linear_gp": make("gaussian_process", make("linear_covariance"), steps=0),
        "svm": make("linear_svm"),
        "rvm": make("rvm"),
    }.items():
        scan = part_class("exact_scan").of(learner.fit(X, y), acf, -0.5)
        yield name, make("detector", acf, scan, nms)

    joined = make("joined", parts=[{"kind": kind, **WINDOW} for kind in ("hog", "lbp", "edges")])
    X, y = windows(joined, rng)
    stages = tuple(make("adaboost", 4).fit(X[:, :-2], y, rng) for _ in range(2))
    for name, learner in {
        "forest": make("random_forest", 4),
        "deep": make("real_adaboost", 4, depth=3),
    }.items():
        final = learner.fit(X[:, :-2], y, rng)
        rejectors = make("rejectors", make("edge_filter", 60, 60), stages, final, 0.3)
        yield name, make("detector", joined, rejectors, make("threshold_nms", 0.5, 2), isotonic)

    colours = make("outside_features", "write_format1:Colours", **WINDOW)
    X, y = windows(colours, rng)
    cascade = make("soft_cascade", make("adaboost", 4, depth=1).fit(X, y, rng))
    ridge = make("outside_classifier", "sklearn.linear_model:RidgeClassifier", '{"alpha": 3}')
    yield "outside", make("detector", colours, ridge.after(cascade, X[y], X[~y], 0), nms)

    hog = make("hog", **WINDOW, cell=4)
    close_up = make("close_up", acf, part_class("contrasts").draw(60, 10, 5, rng), (hog,))
    X = rng.integers(100, size=(60, close_up.length), dtype=np.uint8)
    regression = part_class("box_regression").fit(X[:, :40], rng.normal(0, 0.05, (60, 3)))
    trees = make("real_adaboost", 8, depth=3).fit(X, hits, rng)
    review = make("close_review", close_up, trees, regression, (1, 0.5, 2))
    lax = make("soft_cascade", make("logitboost", 8).fit(*windows(acf, rng), rng), 0.3)
    yield "close_review", make("detector", acf, lax, make("soft_nms"), platt, "", review)


if __name__ == "__main__":
    from pedlab.storage import save

    rng = np.random.default_rng(0)
    outputs = {"image": street(rng)[0]}
    for name, part in parts(rng):
        save(part, FOLDER / f"{name}.h5")
        outputs[name] = output(part, outputs["image"])
    np.savez_compressed(FOLDER / "outputs.npz", **outputs)
