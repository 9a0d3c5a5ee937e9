from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit

from pedlab.detection.detector import Detector
from pedlab.detection.nms import GreedyNms
from pedlab.detection.soft_cascade import SoftCascade
from pedlab.evaluation.matching import Matches
from pedlab.features import Acf
from pedlab.learners.logitboost import LogitBoost
from pedlab.papers.introspective.claims import claims
from pedlab.papers.introspective.given import given_rows
from pedlab.recipes.introspective import passing, with_drift
from pedlab_recipes import SettingsError, load_config, recipes_of, settings_of


@pytest.fixture
def trees(blobs):
    return LogitBoost(32).fit(*blobs[:2], np.random.default_rng(0))


def survivors(cascade, X):
    maps = np.ascontiguousarray(X.T[:, None])
    return len(cascade.scan(maps, np.arange(X.shape[1]) * len(X), (1, len(X)))[0])


@pytest.mark.parametrize("drift", [0, 0.02])
def test_a_cascades_own_floor_just_lets_its_windows_through(blobs, trees, drift):
    X, cascade = blobs[0], SoftCascade(trees, drift)
    own = passing(cascade, X)
    assert survivors(own, X) == len(X) > survivors(replace(own, floor=own.floor + 0.02), X)
    assert passing(replace(cascade, floor=-99), X).floor == -99


def test_adaboost_scans_with_its_training_drift_unless_it_is_modified(trees):
    config = load_config({"experiments": {"acf": {"training": {"mining_drift": 0.002}}}})
    section = settings_of(config, "inria")["introspective"]
    detector = Detector(Acf(), SoftCascade(trees, 0.015), GreedyNms())
    drifts = {
        name: with_drift(detector, row["drift"]).classifier.drift
        for name, row in section["detectors"].items()
    }
    assert section["drift"] == drifts["adaboost"] == drifts["adaboost_se_gp"] == 0.002
    assert drifts["modified_adaboost"] == drifts["logitboost"] == 0.015


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"detectors": {"adaboost": {"modified": True}}}, "detectors.adaboost.corrections"),
        ({"from_random_windows": ["rwm"]}, "'rwm' is not among its models"),
    ],
)
def test_a_reading_that_cannot_be_run_is_refused(changes, message):
    with pytest.raises(SettingsError, match=message):
        load_config({"introspective": changes})


def test_a_model_from_random_windows_takes_the_place_of_the_experiments_training():
    recipes = recipes_of(load_config({}), "inria")
    first, mined = (recipes[f"introspective/{name}"].settings for name in ("random_se_gp", "se_gp"))
    assert (first["training"], first["cascade"]["training"]["rounds"]) == (None, 0)
    assert mined["cascade"] == recipes["acf"].settings["cascade"]


def network(score_of):
    """Detections that are people with probability expit(logit)."""
    rng = np.random.default_rng(0)
    logit = -np.sort(rng.normal(0, 2, 4000))
    image, hit = rng.integers(200, size=4000), rng.random(4000) < expit(logit)
    people = np.bincount(image[hit], minlength=200)
    return Matches(np.arange(4000), image, score_of(logit), None, hit, people), expit(logit)


def test_cross_fitting_mends_an_overconfident_network():
    matches, truth = network(lambda logit: expit(2 * logit + 2))
    own, platt, isotonic = rows = list(given_rows("net", matches))
    assert own.matches.probability.tolist() == matches.score.tolist()
    assert max(np.abs(row.matches.probability - truth).mean() for row in (platt, isotonic)) < 0.04
    assert [claim.verdict for claim in claims(rows, {})] == ["holds"]
    assert not any(row.in_paper or "cpu_seconds_a_frame" in row.metrics for row in rows)


def test_a_scenes_own_labels_do_not_reach_its_probabilities():
    matches, _ = network(lambda logit: logit)
    first = matches.image == 0
    flipped = replace(matches, hit=matches.hit ^ first)
    for row, other in zip(given_rows("net", matches), given_rows("net", flipped), strict=True):
        same = row.matches.probability == other.matches.probability
        assert same[first].all() and not same.all()
