"""The authors used OpenCV's Boost and RTrees. Do ours differ from those, on the same samples?"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import cv2
import numpy as np
import pandas as pd

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.learners.adaboost import AdaBoost
from pedlab.learners.model import Model
from pedlab.learners.random_forest import RandomForest
from pedlab.recipes import fairtrain
from pedlab.recipes.holdout import Holdout
from pedlab.recipes.streams import stream
from pedlab.training.fairtrain.objectives import WindowLamr

LEARNERS = ("AdaBoost, ours", "AdaBoost, OpenCV's", "Forest, ours", "Forest, OpenCV's")
QUANTITIES = ("Window LAMR (%)", "People dropped (%)", "Negatives dropped (%)")

_Scorer = Callable[[np.ndarray], np.ndarray]
"""Gives windows a share of the vote, 0..1."""


def compare_learners(
    row: Mapping[str, Any],
    forest: RandomForest,
    scenes: Sequence[Scene],
    seed: int,
    threads: int = 1,
) -> pd.DataFrame:
    """A tidy table of each learner's errors on windows of the held-out scenes.

    Each learner is fitted to the first training set of the row's first stage.
    """
    holdout, features = Holdout.choose(scenes, seed, **row["holdout"]), row["features"]
    selection, held_out = row["selection"], holdout.validation_scenes(scenes)
    pool = fairtrain.extraction(
        selection, features, holdout.training_scenes(scenes), seed, threads
    ).whole()
    sets, _ = fairtrain.first_sets(
        pool, pool.clean_negatives(), row["validation_size"], False, seed
    )
    X, y = pool.space(features).rows(sets.training), sets.training.labels
    fewer = replace(selection, negatives=-(-selection.negatives // 4))
    pool = fairtrain.extraction(fewer, features, held_out, seed, threads).whole()
    labels, figures = pool.samples.labels, []
    for scorer in _fits(row["cascade"].learner, forest, X, y, stream(seed, "control")):
        votes = scorer(pool.X)
        dropped = [np.mean(votes[labels == label] < 0.5) for label in (True, False)]
        figures.append([1 - WindowLamr().score(votes, labels), *dropped])
    keys = pd.MultiIndex.from_product([LEARNERS, QUANTITIES], names=["learner", "quantity"])
    return pd.DataFrame({"paper": None, "measured": 100 * np.ravel(figures)}, keys).reset_index()


def _fits(
    boosting: AdaBoost, forest: RandomForest, X: np.ndarray, y: np.ndarray, rng: np.random.Generator
) -> Iterator[_Scorer]:
    if not hasattr(cv2, "ml"):
        raise PedlabError("the control needs cv2.ml, which OpenCV 5 has only in its contrib wheel")
    cv2.setRNGSeed(int(rng.integers(2**31)))
    yield _ours(boosting.fit(X, y, rng))
    yield _boost(boosting, X, y)
    yield _ours(forest.fit(X, y, rng))
    yield _rtrees(forest, X, y)


def _ours(model: Model) -> _Scorer:
    return lambda windows: model.confidence(model.decision_function(windows))


def _boost(like: AdaBoost, X: np.ndarray, y: np.ndarray) -> _Scorer:
    """With OpenCV's other defaults: every feature at every node, and weights trimmed at 95%."""
    model = cv2.ml.Boost.create()
    model.setBoostType(cv2.ml.BOOST_DISCRETE)
    model.setWeakCount(like.trees)
    model.setMaxDepth(like.depth)
    _train(model, X, y)

    def votes(windows: np.ndarray) -> np.ndarray:
        flags = cv2.ml.DTREES_PREDICT_SUM | cv2.ml.STAT_MODEL_RAW_OUTPUT
        sums = model.predict(windows.astype(np.float32), flags=flags)[1].ravel()
        # OpenCV does not say what the whole vote is, so the greatest sum stands for it.
        return 0.5 + sums / (2 * np.abs(sums).max())

    return votes


def _rtrees(like: RandomForest, X: np.ndarray, y: np.ndarray) -> _Scorer:
    model = cv2.ml.RTrees.create()
    model.setTermCriteria((cv2.TERM_CRITERIA_MAX_ITER, like.trees, 0))
    model.setMaxDepth(like.max_depth)
    model.setActiveVarCount(like.features_per_node or 0)
    model.setMinSampleCount(like.min_split)
    _train(model, X, y)
    return lambda windows: model.getVotes(windows.astype(np.float32), 0)[1:, 1] / like.trees


def _train(model: Any, X: np.ndarray, y: np.ndarray) -> None:
    model.train(np.ascontiguousarray(X.T, np.float32), cv2.ml.COL_SAMPLE, y.astype(np.int32))
