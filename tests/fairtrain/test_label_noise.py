import numpy as np
import pytest
from numpy.random import default_rng

from pedlab.learners.adaboost import AdaBoost
from pedlab.papers.fairtrain.label_noise import NoisyEm
from pedlab.training.fairtrain.objectives import Recall


def test_a_tenth_is_flipped_and_its_rank_is_reported(problem):
    space, training, validation = problem
    em = NoisyEm(AdaBoost(8, feature_share=0.5), Recall(), 50, weighting="out_of_bag")
    run = em.run(space, training, validation, default_rng(0))
    assert np.array_equal(run.pool.labels[:400] != training.labels, run.flipped)
    assert run.flipped.sum() == 40
    wrong, sound = run.weights[:400][run.flipped, None], run.weights[:400][~run.flipped]
    auc = np.mean((wrong < sound) + (wrong == sound) / 2)
    assert run.facts["EM: AUC of the flipped labels"] == pytest.approx(auc)
    assert auc > 0.9
