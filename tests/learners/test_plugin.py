import numpy as np
import pytest
from numpy.random import default_rng
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from pedlab.learners.plugin import PluginLearner

X = default_rng(0).integers(0, 256, (5000, 6), np.uint8)
y = X[:, 0] > X[:, 1] // 2 + default_rng(1).integers(0, 128, 5000)


@pytest.mark.parametrize("kind", [LogisticRegression, GaussianNB])
@pytest.mark.parametrize("order", "CF")
def test_confidences_are_the_classifiers_own_probabilities(kind, order):
    model = PluginLearner(f"{kind.__module__}:{kind.__name__}").fit(X, y, default_rng(0))
    own = kind().fit(X / np.float32(255), y).predict_proba(X / np.float32(255))[:, 1]
    scores = model.decision_function(np.array(X, order=order))
    np.testing.assert_allclose(model.confidence(scores), own, atol=1e-6)
