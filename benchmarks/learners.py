"""Time the tree learners against LightGBM and scikit-learn, on one core and the same windows.

    python benchmarks/learners.py WINDOWS.npz

The file holds uint8 features `X`, boolean labels `y`, and `groups`, which no split may part.
"""

import argparse
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from lightgbm import LGBMClassifier
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import GroupShuffleSplit
from threadpoolctl import threadpool_limits

from pedlab.learners.adaboost import AdaBoost, RealAdaBoost
from pedlab.learners.logitboost import LogitBoost
from pedlab.learners.random_forest import RandomForest

TRAINING_ROWS = 12_000
LEARNING_RATE = 0.5
LIGHTGBM = LGBMClassifier(
    n_estimators=256,
    max_depth=2,
    num_leaves=4,
    learning_rate=LEARNING_RATE,
    feature_fraction_bynode=1 / 16,
    class_weight="balanced",
    force_col_wise=True,
    n_jobs=1,
    verbose=-1,
)
CONTESTS = {
    "LightGBM": (
        LIGHTGBM,
        [LogitBoost(256, shrinkage=LEARNING_RATE), RealAdaBoost(256), AdaBoost(256)],
    ),
    "scikit-learn": (
        RandomForestClassifier(100, max_depth=16, random_state=0),
        [RandomForest(100, max_depth=16, bins=256)],
    ),
}


def timed(function: Callable[..., Any], *arguments: Any) -> tuple[Any, float]:
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def split(X: np.ndarray, y: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, ...]:
    """A training set as balanced as the data allows, and a third of the groups to judge it by."""
    kept, held_out = next(GroupShuffleSplit(test_size=1 / 3, random_state=0).split(X, y, groups))
    kept = np.random.default_rng(0).permutation(kept)
    positives = kept[y[kept]][: TRAINING_ROWS // 2]
    training = np.concatenate([positives, kept[~y[kept]]])[:TRAINING_ROWS]
    return X[training], y[training], np.asfortranarray(X[held_out]), y[held_out]


def compare(X: np.ndarray, y: np.ndarray, held_out: np.ndarray, truth: np.ndarray) -> None:
    def report(name: str, model: Any, seconds: float, peer_seconds: float) -> None:
        probabilities, scoring = timed(model.predict_proba, held_out)
        wrong = (probabilities[:, 1] > 0.5) != truth
        error = (wrong[truth].mean() + wrong[~truth].mean()) / 2
        speed_up = peer_seconds / seconds
        print(f"| {name} | {seconds:.2f} | {speed_up:.1f}x | {error:.2%} | {scoring:.3f} |")

    print(f"{X.shape[0]} x {X.shape[1]} to train, {len(truth)} held out\n")
    print("| Learner | Fit, s | Speed-up | Balanced error | Scoring, s |\n|---|---|---|---|---|")
    for name, (peer, learners) in CONTESTS.items():
        model, peer_seconds = timed(peer.fit, X, y)
        report(name, model, peer_seconds, peer_seconds)
        for learner in learners:
            learner.fit(X[::50], y[::50], np.random.default_rng(0)).predict_proba(
                held_out
            )  # compile
            model, seconds = timed(learner.fit, X, y, np.random.default_rng(0))
            report(type(learner).__name__, model, seconds, peer_seconds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("windows", type=Path)
    with np.load(parser.parse_args().windows) as windows, threadpool_limits(1):
        compare(*split(windows["X"], windows["y"], windows["groups"]))
