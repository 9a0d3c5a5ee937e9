import numpy as np
import pytest
from sklearn.metrics import roc_curve

from pedlab.core.errors import PedlabError
from pedlab.training.fairtrain.objectives import Recall, WindowLamr


def test_equation_3_on_a_worked_case():
    confidences = np.array([0.9, 0.5, 0.3, 0.1, 0.2, 0.49, 0.35, 0.7])
    labels = np.arange(8) < 3
    assert Recall().score(confidences, labels) == (4 * 0.5 + 2) / 8
    assert Recall(0.1).score(confidences, labels) == pytest.approx((4 * 0.1 + 2) / 8)
    # Keeping the positive at 0.3 costs two negatives, which pays once they weigh under a half.
    assert 0.2 < Recall(0.4).operating_point(confidences, labels) <= 0.3
    assert 0.49 < Recall(0.6).operating_point(confidences, labels) <= 0.5


def test_lamr_agrees_with_the_roc_curve():
    labels = np.arange(60_000) < 10_000
    confidences = np.random.default_rng(0).normal(0.4 + 0.2 * labels, 0.06)
    false_rate, recall, _ = roc_curve(labels, confidences, drop_intermediate=False)
    misses = [1 - recall[false_rate * 40 <= fppi].max() for fppi in np.logspace(-2, 0, 9)]
    lamr = np.exp(np.log(misses).mean())
    assert 1 - WindowLamr(40).score(confidences, labels) == pytest.approx(lamr, rel=0.02)


def test_lamr_ranks_flawless_models_by_their_margin():
    labels = np.arange(100) < 50
    gaps = [0.02, 0.1, 0.4, 0.5]
    scores = [WindowLamr().score(0.5 + np.where(labels, gap, -gap), labels) for gap in gaps]
    assert (np.diff([0.99, *scores, 1]) > 0).all()


@pytest.mark.parametrize("objective", [Recall(), WindowLamr()])
def test_unusable_input_is_refused(objective):
    for confidences, labels in [([], []), ([0.1, 0.2], [1, 1]), ([0.1, np.nan], [0, 1])]:
        with pytest.raises(PedlabError):
            objective.score(np.array(confidences), np.array(labels, bool))
