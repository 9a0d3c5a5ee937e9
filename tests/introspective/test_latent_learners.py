import dataclasses
from dataclasses import replace

import h5py
import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.svm import SVC

from pedlab.core.errors import PedlabError
from pedlab.learners.covariances import Linear, SquaredExponential
from pedlab.learners.gaussian_process import GaussianProcess
from pedlab.learners.laplace import find_mode
from pedlab.learners.latent import Hyperplane, Standardiser, expected_sigmoid
from pedlab.learners.rvm import Rvm
from pedlab.learners.sparse_bayes import fit_sparse
from pedlab.learners.svm import LinearSvm
from pedlab.storage import load, save

LEARNERS = [GaussianProcess(SquaredExponential()), GaussianProcess(Linear()), LinearSvm(), Rvm()]


def test_the_svm_agrees_with_one_fitted_on_the_features(blobs):
    X, y, new = blobs
    scaled = Standardiser.fit(X, y)
    scores = SVC(C=3, kernel="linear").fit(scaled(X), y).decision_function(scaled(new))
    model = LinearSvm(3).fit(X, y)
    assert model.predict_proba(new)[:, 1] == pytest.approx(expit(2 * scores), abs=2e-3)


def test_sparse_bayes_finds_the_functions_that_made_the_labels():
    rng = np.random.default_rng(1)
    basis = rng.normal(size=(12, 600))
    y = rng.random(600) < expit(3 * basis[4] - 2 * basis[9])
    fit = fit_sparse(basis, y, 60, 1e-4)
    assert fit.weights[[4, 9]] == pytest.approx([3, -2], abs=0.5)
    assert np.abs(np.delete(fit.weights, [4, 9])).max() < 0.3
    assert len(fit.relevant) < 8


def test_sparse_bayes_maximises_the_evidence_of_the_equivalent_gp():
    rng = np.random.default_rng(2)
    basis = rng.normal(size=(5, 80))
    y = rng.random(80) < expit(basis[1] - basis[2])

    def evidence(variances):
        return find_mode(basis.T * variances @ basis, y, np.zeros(80), 1e-8).evidence

    fit = fit_sparse(basis, y, 60, 1e-4)
    best = minimize(lambda v: -evidence(v), np.ones(5), bounds=[(0, None)] * 5)
    assert fit.evidence == pytest.approx(evidence(fit.variances), abs=1e-3)
    assert fit.evidence == pytest.approx(-best.fun, abs=0.05)


def test_the_rvm_is_sparse_and_predicts_from_its_posterior(blobs):
    X, y, new = blobs
    model = Rvm((0.01, 1)).fit(X, y)
    assert model.facts["length"] == 1
    assert 0 < model.facts["relevance_vectors"] < 12

    rbf = model.latent
    weights = np.append(rbf.bias, rbf.weights)
    centres, used = rbf.standardiser(rbf.centres), weights != 0
    design, new_design = (
        np.c_[np.ones(len(each)), rbf_kernel(rbf.standardiser(each), centres, gamma=0.5)][:, used]
        for each in (X, new)
    )
    p = expit(design @ weights[used])
    priors = design.T @ (y - p) / weights[used]  # the precisions under which this is the mode
    covariance = np.linalg.inv(design.T * (p * (1 - p)) @ design + np.diag(priors))
    variance = np.diag(new_design @ covariance @ new_design.T)
    expected = expected_sigmoid(new_design @ weights[used], variance)
    assert model.predict_proba(new)[:, 1] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_stored_model_gives_the_same_probabilities(blobs, learner, tmp_path):
    X, y, new = blobs
    model = learner.fit(X, y)
    save(model, tmp_path / "model.h5")
    stored = load(tmp_path / "model.h5", type(model))
    assert (stored.predict_proba(new) == model.predict_proba(new)).all()
    assert ((stored.predict_proba(new)[:, 1] > 0.5) == (stored.latent(new) > 0)).all()
    assert stored.predict_proba(new[:0]).shape == (0, 2)
    with pytest.raises(PedlabError, match="reads 3 features"):
        stored.predict_proba(new[:, :2])


@pytest.mark.parametrize("learner", LEARNERS)
def test_identical_windows_give_the_base_rate(learner):
    X = np.full((40, 3), 7, np.uint8)
    p = learner.fit(X, np.arange(40) < 20).predict_proba(X[:1])
    assert p[0, 1] == pytest.approx(0.5, abs=0.01)


@pytest.mark.parametrize("learner", LEARNERS)
@pytest.mark.parametrize("count", [0, 10])
def test_empty_or_one_class_input_is_refused(blobs, learner, count):
    with pytest.raises(PedlabError, match="both classes"):
        learner.fit(blobs[0][:count], np.ones(count, bool))


@pytest.mark.parametrize("learner", LEARNERS)
def test_a_file_with_any_damaged_array_or_number_is_refused(blobs, learner, tmp_path):
    model, path = learner.fit(*blobs[:2]), tmp_path / "model.h5"
    tried = 0
    for place, name, wrong in damages(model, "content"):
        save(model, path)
        with h5py.File(path, "r+") as file:
            fields = file[place] if name in file[place] else file[place].attrs
            del fields[name]
            fields[name] = wrong
        with pytest.raises(PedlabError, match="cannot open"):
            load(path, type(model))
        tried += 1
    assert tried > 10


def damages(part, place):
    for field in dataclasses.fields(part):
        value = getattr(part, field.name)
        if dataclasses.is_dataclass(value):
            yield from damages(value, f"{place}/{field.name}")
            continue
        wrong = [value * np.nan, value + np.inf, "text"]
        if isinstance(value, np.ndarray):
            wrong += [value[:0], value[None], value.astype(np.int16)]
            if not isinstance(part, Hyperplane):  # whose width only a scan can check
                wrong.append(value[..., 1:])
        yield from ((place, field.name, each) for each in wrong)


def test_impossible_models_and_bad_settings_are_refused(blobs):
    model = LEARNERS[0].fit(*blobs[:2])
    for build in (
        lambda: replace(model, whitening=model.whitening.T),
        lambda: replace(model.standardiser, scale=0 * model.standardiser.scale),
        lambda: SquaredExponential(length=0),
        lambda: LinearSvm(-1),
        lambda: Rvm(()),
    ):
        with pytest.raises(PedlabError):
            build()
