from dataclasses import replace

import numpy as np
import pytest
from numpy.random import default_rng

from pedlab.learners.adaboost import AdaBoost
from pedlab.storage import load, save
from pedlab.training.fairtrain.cascade import Cascade, Stage
from pedlab.training.fairtrain.objectives import Recall, WindowLamr
from pedlab.training.fairtrain.samples import SampleSpace, Sets
from pedlab.training.fairtrain.splicing import balance

CASCADE = Cascade(Recall(), learner=AdaBoost(8), added_trees=4, training_size=800, min_negatives=20)


def stages(cascade, space, training, validation, count):
    """Each stage, with the validation set that it was given."""
    rng = default_rng(0)
    sets = Sets(training, balance(validation, rng) if cascade.balanced else validation[:1000])
    for index in range(count):
        stage = cascade.train_stage(index, space, sets, rng)
        yield stage, sets.validation
        sets = stage


@pytest.mark.parametrize("objective", [Recall(), WindowLamr()])
def test_stages_grow_reject_and_rebalance(problem, objective):
    space = problem[0]
    cascade = replace(CASCADE, objective=objective)
    for index, (stage, seen) in enumerate(stages(cascade, *problem, 3)):
        assert len(stage.rejector.leaves) == 8 + 4 * index
        confidences = stage.rejector.confidence(stage.rejector.decision_function(space.rows(seen)))
        assert stage.score == pytest.approx(objective.score(confidences, seen.labels), abs=2e-3)
        passed = seen[confidences >= 0.5]
        assert stage.negatives_passed == len(passed.negatives)
        assert stage.recall == len(passed.positives) / len(seen.positives)
        left = stage.validation
        assert len(left.negatives) == len(left.positives) == 2000
        assert np.isin(passed.negatives.keys, left.keys).all()
        assert np.isin(left.negatives.upper, passed.negatives.upper).all()


def test_cheap_true_negatives_buy_recall(problem):
    low, high = (
        next(stages(replace(CASCADE, objective=Recall(weight)), *problem, 1))[0]
        for weight in (0.02, 1)
    )
    assert low.recall > max(high.recall, 0.98)
    assert low.negatives_passed > high.negatives_passed


def test_the_baseline_neither_splices_nor_rebalances(problem):
    (first, seen), (second, _) = stages(
        replace(CASCADE, balanced=False, min_negatives=None), *problem, 2
    )
    assert len(seen.negatives) == 4 * len(seen.positives) == 800
    assert len(second.validation.negatives) == len(second.training.negatives) == 200
    for samples in (first.validation, second.validation, second.training):
        assert np.array_equal(samples.upper, samples.lower)


def test_a_stage_that_rejects_everything_spares_some_and_says_so(problem, tmp_path):
    space, training, validation = problem
    labels = (training + validation).labels
    easy = SampleSpace(space.X // 2 + 128 * labels[:, None].astype(np.uint8), space.upper)
    *_, (stage, _) = stages(replace(CASCADE, min_negatives=10), easy, training, validation, 2)
    save(stage, tmp_path / "stage.h5")
    stage = load(tmp_path / "stage.h5", Stage)
    assert (stage.negatives_passed, stage.recall) == (0, 1)
    assert 10 <= stage.negatives_spared <= 20
    assert len(np.unique(stage.validation.negatives.upper)) >= 10
    assert 10 <= len(stage.validation.positives) == len(stage.validation.negatives)


def test_a_rejector_is_eased_until_enough_people_or_enough_negatives_pass(problem):
    def first(**easing):
        return next(stages(replace(CASCADE, **easing), *problem, 1))[0]

    plain = first()
    assert plain.recall < 0.98 and plain.negatives_passed < 0.3 * plain.negatives_seen
    assert 0.98 <= first(least_recall=0.98).recall < 1 == first(least_recall=1).recall
    lax = first(most_dropped=0.7)
    assert 0.3 <= lax.negatives_passed / lax.negatives_seen < 0.35
    assert first(least_recall=0.1, most_dropped=0.999).score == plain.score
