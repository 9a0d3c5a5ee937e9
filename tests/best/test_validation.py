from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from pedlab.core.scenes import Scene
from pedlab.detection.nms import GreedyNms
from pedlab.training.holdout import choose_others
from pedlab.training.validation import Validation, tune

PERSON = np.array([[100, 100, 82, 200.0]])
LEGS, ELSEWHERE = [120, 200, 41, 100], [400, 100, 82, 200]


def scene(name, **fields):
    return Scene(f"{name} False", None, name, **fields)


def test_only_certain_mistakes_count():
    scenes = [
        scene("empty"),
        scene("partly boxed", people=PERSON, exhaustive=False),
        scene("crop", people=PERSON, exhaustive=False, crop=True),
    ]
    boxes = np.vstack([PERSON, LEGS, ELSEWHERE])
    evidence = [np.array([[3.0], [2], [1]]) + 10 * place for place in range(3)]
    matches = Validation(scenes, [boxes] * 3, evidence, GreedyNms(1)).matches(np.ones(1))
    assert matches.score.tolist() == [23, 13, 12, 3, 2, 1]
    assert matches.hit.tolist() == [True, True, False, False, False, False]
    assert matches.people.tolist() == [1, 1]  # two images, and the crop's person in one of them


def test_a_second_box_on_somebody_is_a_mistake_even_in_a_crop():
    scenes = [scene("empty"), scene("crop", people=PERSON, exhaustive=False, crop=True)]
    boxes, evidence = [PERSON[:0], np.vstack([PERSON, PERSON + 9])], [np.empty((0, 1)), [[2], [1]]]
    matches = Validation(scenes, boxes, evidence, GreedyNms(1)).matches(np.ones(1))
    assert matches.hit.tolist() == [True, False]


def test_weights_are_a_logistic_regression_on_the_evidence_in_use():
    rng = np.random.default_rng(0)
    evidence = rng.normal(size=(600, 1, 3))
    hit = evidence[:, 0] @ [1, 3, 0.5] + rng.logistic(size=600) > 0
    scenes = [scene(str(n), people=PERSON[: int(each)]) for n, each in enumerate(hit)]
    used = np.array([True, False, True])
    weights = Validation(scenes, [PERSON] * 600, evidence, GreedyNms()).fit_weights(used)
    (first, last), *_ = LogisticRegression(C=1e6).fit(evidence[:, 0, used], hit).coef_
    assert weights == pytest.approx([first, 0, last], abs=0.02)


def test_without_a_mistake_to_learn_from_the_first_evidence_decides():
    scenes = [scene(str(n), people=PERSON) for n in range(9)]
    evidence = np.random.default_rng(0).normal(size=(9, 1, 3))
    seen = Validation(scenes, [PERSON] * 9, evidence, GreedyNms())
    assert seen.fit_weights(np.ones(3, bool)).tolist() == [1, 0, 0]


def test_whole_scenes_with_people_are_left_to_the_calibration_hold_out(streets):
    chosen = set(choose_others(streets.train, 0.5, np.random.default_rng(0)))
    held_out = [scene for scene in streets.train if scene.group in chosen]
    assert {(scene.crop, len(scene.people)) for scene in held_out} == {(True, 1), (False, 0)}


def test_tuning_weighs_only_the_named_evidence_and_reports_the_tuned_scores(
    cascade, review, streets
):
    scenes, rng = (
        [each.changed(exhaustive=True) for each in streets.test[:4]],
        np.random.default_rng(0),
    )
    tuned, matches = tune(replace(cascade, review=review), scenes, ["scan"], rng)
    assert np.sign(tuned.review.weights).tolist() == [0, 0, 1, 0]
    assert tuned.detect(scenes[0].read()).score[0] in matches.score
    untouched, matches = tune(cascade, scenes, ["review", "scan"], rng)
    assert untouched is cascade and cascade.detect(scenes[0].read()).score[0] in matches.score


def test_a_tuned_review_takes_anothers_looks_but_keeps_its_settings(review):
    tuned = replace(review.without_regression(), weights=(1, 2, 3, 4))
    other = replace(review, fine=replace(review.fine, trees=replace(review.fine.trees)))
    joined = tuned.with_looks_of(other)
    assert (joined.fine.trees, joined.fine.regression) == (other.fine.trees, None)
    assert joined.weights == (1, 2, 3, 4)
    assert review.with_looks_of(other).fine is other.fine
