from itertools import permutations

import numpy as np
import pytest
from numpy.random import default_rng

from pedlab.core.errors import PedlabError
from pedlab.storage import load, save
from pedlab.training.fairtrain.samples import Samples, SampleSpace
from pedlab.training.fairtrain.splicing import balance, splice, splice_mistakes, weighted_subset


def pairs(samples):
    return list(zip(samples.upper.tolist(), samples.lower.tolist(), strict=True))


@pytest.mark.parametrize("parent_count", [80, 2000])
def test_splices_are_new_and_come_from_their_parents(problem, parent_count):
    space, _, validation = problem
    parents = validation.negatives[:parent_count]
    for generation in range(2):
        children = splice(parents, 1500, default_rng(generation))
        assert len(set(pairs(children)) - set(pairs(parents))) == len(children) == 1500
        assert not children.labels.any()
        for half in (space.upper, ~space.upper):
            halves = {row.tobytes() for row in space.rows(parents)[:, half]}
            assert all(row.tobytes() in halves for row in space.rows(children)[:, half])
        parents = children


def test_n_parents_give_n_times_n_minus_1_splices(problem):
    parents = problem[2].positives[:5]
    children = splice(parents, 100, default_rng(0))
    assert sorted(pairs(children)) == list(permutations(parents.upper.tolist(), 2))
    assert len(splice(parents, 100, default_rng(0), taken=children[:8])) == 12


def test_both_layouts_follow_equation_1(problem):
    space, _, validation = problem
    samples = balance(validation, default_rng(0))
    expected = np.where(space.upper, space.X[samples.upper], space.X[samples.lower])
    assert np.array_equal(space.rows(samples), expected)
    assert np.array_equal(space.column_major(samples), expected)


@pytest.mark.parametrize(("positives", "each"), [(200, 2000), (10, 100), (1, 1)])
def test_balancing_splices_and_then_thins(problem, positives, each):
    validation = problem[2]
    balanced = balance(validation.positives[:positives] + validation.negatives, default_rng(0))
    assert len(balanced.positives) == len(balanced.negatives) == each
    assert len(set(pairs(balanced))) == 2 * each


def test_draws_follow_the_weights():
    rng, weights = default_rng(0), np.array([1.0, 0, 3, 6])
    draws = [weighted_subset(weights, 1, rng)[0] for _ in range(4000)]
    assert np.bincount(draws) / 4000 == pytest.approx(weights / 10, abs=0.025)


def test_mistakes_are_the_parents_in_proportion_to_their_error(problem):
    _, training, validation = problem
    negatives = validation.negatives
    confidences = np.repeat([1.0, 0.55, 0.4], [300, 300, 1400])
    children = splice_mistakes(negatives, confidences, False, 3000, training, default_rng(0))
    parents = np.concatenate([children.upper, children.lower]) - negatives.upper[0]
    assert parents.max() < 600
    assert np.mean(parents < 300) == pytest.approx(1 / 1.55, abs=0.025)


def test_samples_survive_storage(problem, tmp_path):
    samples = balance(problem[2], default_rng(0))
    save(samples, tmp_path / "samples.h5")
    loaded = load(tmp_path / "samples.h5", Samples)
    assert pairs(loaded) == pairs(samples)
    assert np.array_equal(loaded.labels, samples.labels)


def test_unusable_samples_are_refused(problem):
    space, training, _ = problem
    for parents in (training, training[:0]):
        with pytest.raises(PedlabError, match="one class"):
            splice(parents, 1, default_rng(0))
    with pytest.raises(PedlabError, match="both classes"):
        balance(training.positives, default_rng(0))
    with pytest.raises(PedlabError, match="beyond"):
        space.rows(Samples.originals(np.array([len(space.X)]), np.array([True])))


@pytest.mark.parametrize("shape", [(0, 5), (1, 1), (15, 17), (16, 32), (300, 45), (530, 16)])
def test_matrices_of_any_size_are_transposed_whole(shape):
    X = default_rng(0).integers(0, 256, shape, np.uint8)
    samples = Samples.originals(np.arange(len(X)), np.ones(len(X), bool))
    columns = SampleSpace(X, np.ones(shape[1], bool)).column_major(samples)
    assert np.array_equal(columns, X) and columns.flags.f_contiguous
