from dataclasses import astuple

import numpy as np
import pytest
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, DotProduct

from pedlab.learners.covariances import Linear, SquaredExponential
from pedlab.learners.gaussian_process import GaussianProcess
from pedlab.learners.laplace import evidence_gradient, find_mode
from pedlab.learners.latent import Products, Standardiser, expected_sigmoid

PAIRS = [
    (SquaredExponential(9, 0.7), ConstantKernel(9) * RBF(0.7)),
    (Linear(4, 2), ConstantKernel(4) * DotProduct(0, "fixed") + ConstantKernel(2)),
]


@pytest.mark.parametrize(("covariance", "kernel"), PAIRS)
def test_evidence_and_probabilities_agree_with_scikit_learn(blobs, covariance, kernel):
    X, y, new = blobs
    model = GaussianProcess(covariance, steps=0).fit(X, y)
    points, new_points = (model.standardiser(each).astype(float) for each in (X, new))
    oracle = GaussianProcessClassifier(kernel, optimizer=None).fit(points, y)
    assert model.evidence == pytest.approx(oracle.log_marginal_likelihood_value_, abs=1e-3)
    assert model.predict_proba(new) == pytest.approx(oracle.predict_proba(new_points), abs=1e-3)
    assert ((model.latent(new) > 0) == oracle.predict(new_points)).all()


@pytest.mark.parametrize(("covariance", "kernel"), PAIRS)
def test_the_search_reaches_scikit_learns_optimum(blobs, covariance, kernel):
    X, y, _ = blobs
    model = GaussianProcess(covariance).fit(X, y)
    oracle = GaussianProcessClassifier(kernel).fit(model.standardiser(X).astype(float), y)
    assert model.evidence == pytest.approx(oracle.log_marginal_likelihood_value_, abs=0.05)


@pytest.mark.parametrize("covariance", [pair[0] for pair in PAIRS])
def test_gradients_agree_with_finite_differences(blobs, covariance):
    X, y, _ = blobs
    products = Products(Standardiser.fit(X, y), X).among_themselves()

    def mode(shift):
        K = type(covariance)(*np.exp(shift) * astuple(covariance))(*products)
        return find_mode(K, y, np.zeros(len(y)), 1e-9)

    K = covariance(*products)
    gradient = evidence_gradient(mode(np.zeros(2)), K, covariance.gradients(K, *products))
    slopes = [(mode(step).evidence - mode(-step).evidence) / 2e-4 for step in 1e-4 * np.eye(2)]
    assert gradient == pytest.approx(slopes, abs=1e-5)


def test_far_from_the_data_only_the_se_gp_is_unsure(blobs):
    X, y, _ = blobs
    far = np.array([[255, 100, 255], [0, 100, 0]], np.uint8)
    se, linear = (GaussianProcess(pair[0]).fit(X, y).predict_proba(far)[:, 1] for pair in PAIRS)
    assert se == pytest.approx(0.5, abs=0.01)
    assert linear[0] > 0.99 > 0.01 > linear[1]


@pytest.mark.parametrize("spread", [0.01, 0.99, 1.01, 5, 100])
@pytest.mark.parametrize("mean", [-12, -0.3, 0, 4])
def test_the_link_is_averaged_over_the_predictive_variance(mean, spread):
    turn = np.clip((np.array([-10, 0, 10]) - mean) / spread, -8, 8)
    exact, _ = quad(lambda z: expit(mean + spread * z) * norm.pdf(z), -9, 9, points=turn)
    assert expected_sigmoid(np.array([mean]), np.array([spread**2])) == pytest.approx(
        exact, abs=1e-6
    )
