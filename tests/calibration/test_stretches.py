import numpy as np
import pytest

from pedlab import PedlabError
from pedlab.calibration.conformal import conformal_threshold
from pedlab.calibration.stretches import deployed_threshold
from pedlab.evaluation.matching import Matches


def one_person_a_frame(scores, group):
    """NaN for somebody who is never found."""
    image = np.argsort(-scores)[: np.count_nonzero(~np.isnan(scores))]
    hit, people = np.ones(len(image), bool), np.ones(len(scores), int)
    return Matches(image, image, scores[image], None, hit, people, group=group)


def test_photographs_get_the_guarantee():
    matches = one_person_a_frame(np.random.default_rng(0).normal(size=100), None)
    assert deployed_threshold(matches, 0.2) == (conformal_threshold(matches, 0.2), True)


@pytest.mark.parametrize("seed", range(5))
def test_one_video_gets_the_threshold_of_its_worst_fifth(seed):
    scores = np.random.default_rng(seed).normal(size=100)
    expected = np.sort(scores.reshape(5, 20))[:, 4].min()
    matches = one_person_a_frame(scores, np.zeros(100, int))
    assert deployed_threshold(matches, 0.2) == (expected, False)


def test_a_share_out_of_reach_is_refused_with_the_best_one():
    scores = np.append(np.full(6, np.nan), np.arange(94.0))
    with pytest.raises(PedlabError, match=r"support 0\.3 at best"):
        deployed_threshold(one_person_a_frame(scores, np.zeros(100, int)), 0.2)
