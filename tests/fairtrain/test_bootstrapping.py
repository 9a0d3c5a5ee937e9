import numpy as np
import pytest
from numpy.random import default_rng

from pedlab.learners.adaboost import AdaBoost
from pedlab.learners.random_forest import RandomForest
from pedlab.training.fairtrain.bootstrapping import Bootstrapping
from pedlab.training.fairtrain.samples import SampleSpace


@pytest.mark.parametrize("learner", [AdaBoost(8), RandomForest(3)])
def test_generative_rounds_add_balanced_splices_of_mistakes(problem, learner):
    space, training, validation = problem
    rounds = Bootstrapping(1000, rounds=3).run(space, learner, training, validation, default_rng(0))
    assert [len(one.training) for one in rounds] == [400, 600, 800, 1000]
    assert len(rounds[-1].training.positives) == 500
    assert len(np.unique((rounds[-1].training + validation).keys)) == 1000 + len(validation)
    mistakes, added = validation[rounds[0].confidences > 0.5], rounds[1].training[400:].negatives
    assert np.isin([added.upper, added.lower], mistakes.negatives.upper).all()


def test_plain_rounds_add_the_worst_samples_once(problem):
    space, training, validation = problem
    plain = Bootstrapping(1000, rounds=2, generative=False)
    first, second, last = plain.run(space, AdaBoost(8), training, validation, default_rng(0))
    errors = np.abs(validation.labels - first.confidences)
    added = np.isin(validation.keys, second.training.keys)
    assert added.sum() == 300
    assert errors[added].min() >= errors[~added].max()
    assert len(np.unique(last.training.keys)) == 1000


def test_the_set_grows_even_after_a_perfect_classifier(problem):
    space, training, validation = problem
    labels = (training + validation).labels
    easy = SampleSpace(space.X // 2 + 128 * labels[:, None].astype(np.uint8), space.upper)
    inputs = (easy, AdaBoost(2), training, validation, default_rng(0))
    assert len(Bootstrapping(600).run(*inputs)[-1].training) == 600


def test_without_spare_parents_only_mistakes_have_children(problem):
    space, training, validation = problem

    def parents_are_mistakes(spare_parents):
        growth = Bootstrapping(3000, rounds=1, spare_parents=spare_parents)
        first, last = growth.run(space, AdaBoost(8), training, validation, default_rng(0))
        mistakes = validation[(first.confidences > 0.5) != validation.labels]
        added = last.training[400:]
        assert len(added.positives) and len(added.negatives)
        return np.isin([added.upper, added.lower], mistakes.upper).all()

    assert parents_are_mistakes(0)
    assert not parents_are_mistakes(4)
