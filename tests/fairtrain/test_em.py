from dataclasses import dataclass, field, replace

import numpy as np
import pytest
from numpy.random import default_rng
from sklearn.metrics import roc_auc_score

from pedlab.core.errors import PedlabError
from pedlab.learners.adaboost import AdaBoost
from pedlab.learners.random_forest import RandomForest
from pedlab.training.fairtrain.em import Em
from pedlab.training.fairtrain.objectives import Recall, WindowLamr
from pedlab.training.fairtrain.samples import Samples, SampleSpace

LEARNER = AdaBoost(8, feature_share=0.5, bins=32)


@dataclass
class Watched:
    """A learner that notes its fits, and can be interrupted."""

    learner: object
    limit: float = field(default=np.inf, repr=False)
    fits: list = field(default_factory=list, repr=False)

    def fit(self, X, y, rng):
        if len(self.fits) >= self.limit:
            raise KeyboardInterrupt
        self.fits.append((X, y, self.learner.fit(X, y, rng)))
        return self.fits[-1][2]


def test_weights_are_equation_2_and_the_best_model_is_kept(problem):
    space, training, validation = problem
    watched = Watched(LEARNER)
    em = Em(watched, Recall(), iterations=6, max_samples=60, first_share=0.5, generated_share=0)
    run = em.run(space, training, validation, default_rng(0))

    scores, scores_of = [], {row.tobytes(): [] for row in space.rows(training)}
    for X, _, model in watched.fits:
        right = (model.decision_function(space.rows(validation)) >= 0) == validation.labels
        scores.append(np.mean(right * np.where(validation.labels, 1, 0.5)))
        for row in X:
            scores_of[row.tobytes()].append(scores[-1])
    assert run.scores == pytest.approx(scores)
    assert run.weights == pytest.approx([np.mean(own or 1) for own in scores_of.values()])
    best_X, _, best_model = watched.fits[np.argmax(scores)]
    assert run.best_model is best_model
    assert np.array_equal(space.rows(run.best_training), best_X)


def test_draws_are_balanced_and_grow_geometrically_as_the_pool_gains_splices(problem):
    watched = Watched(LEARNER)
    run = Em(watched, WindowLamr(), iterations=41).run(*problem, default_rng(0))
    assert run.sizes == pytest.approx(20 * 20 ** np.linspace(0, 1, 41), abs=2)
    assert [2 * y.sum() for _, y, _ in watched.fits] == run.sizes.tolist()
    generated = run.pool[400:]
    assert len(np.unique(generated.keys)) == len(generated) == 9 * 20
    assert np.isin(generated.upper, problem[2].upper).all()


def test_planted_wrong_labels_end_lighter(problem):
    space, training, validation = problem
    wrong = np.arange(400) < 40
    planted = Samples(training.upper, training.lower, training.labels ^ wrong)
    em = Em(LEARNER, Recall(), iterations=5000, max_samples=20, first_share=1, generated_share=0)
    weights = em.run(space, planted, validation[:400], default_rng(0)).weights
    standard_error = weights[~wrong].std() / np.sqrt(wrong.sum())
    assert weights[wrong].mean() < weights[~wrong].mean() - 4 * standard_error


def test_out_of_bag_weights_are_the_accuracy_of_the_models_that_left_a_sample_out(problem):
    space, training, validation = problem
    watched = Watched(LEARNER)
    em = Em(watched, Recall(), 8, max_samples=200, generated_share=0, weighting="out_of_bag")
    weights = em.run(space, training, validation, default_rng(0)).weights
    rows, verdicts = space.rows(training), []
    for X, _, model in watched.fits:
        drawn = (rows[:, None] == X).all(axis=2).any(axis=1)
        verdicts.append(
            np.where(drawn, np.nan, (model.decision_function(rows) > 0) == training.labels)
        )
    assert weights == pytest.approx(np.nanmean(verdicts, axis=0))


def test_out_of_bag_weights_find_wrong_labels_where_equation_2_does_not(problem):
    space, training, validation = problem
    wrong = np.arange(400) < 40
    planted = replace(training, labels=training.labels ^ wrong)

    def separation(weighting):
        em = Em(LEARNER, Recall(), iterations=100, weighting=weighting)
        weights = em.run(space, planted, validation, default_rng(0)).weights
        return roc_auc_score(wrong, -weights[:400])

    assert separation("out_of_bag") > 0.9 > 0.7 > separation("score")


def test_the_control_draws_without_regard_to_scores(problem):
    def draws(objective, uniform):
        em = Em(LEARNER, objective, iterations=20, generated_share=0, uniform=uniform)
        return em.run(*problem, default_rng(0)).times_drawn

    assert np.array_equal(draws(Recall(), True), draws(WindowLamr(), True))
    assert not np.array_equal(draws(Recall(), False), draws(WindowLamr(), False))


@pytest.mark.parametrize("learner", [LEARNER, RandomForest(3)])
def test_a_resumed_run_equals_an_unbroken_one(problem, tmp_path, learner):
    def run(watched, **saving):
        return Em(watched, WindowLamr(), iterations=30).run(*problem, default_rng(0), **saving)

    saving = {"checkpoint": tmp_path / "em.h5", "checkpoint_every": 6}
    with pytest.raises(KeyboardInterrupt):
        run(Watched(learner, limit=15), **saving)
    second = Watched(learner)
    resumed, unbroken = run(second, **saving), run(Watched(learner))
    assert len(second.fits) == 30 - 12 + (unbroken.scores.argmax() < 12)
    for name in ("weights", "scores", "sizes", "confidence_sums"):
        assert np.array_equal(getattr(resumed, name), getattr(unbroken, name))
    assert np.array_equal(resumed.pool.keys, unbroken.pool.keys)
    finished = run(Watched(learner, limit=1), **saving)  # which fits the best model again
    scores = [one.best_model.decision_function(problem[0].X) for one in (finished, unbroken)]
    assert np.array_equal(*scores)


@pytest.mark.parametrize(
    "change", ["settings", "space", "training", "validation", "rng", "code_version"]
)
def test_another_run_s_checkpoint_is_not_used(problem, tmp_path, change):
    space, training, validation = problem
    watched = Watched(LEARNER)
    em = Em(watched, Recall(), iterations=3)
    same = {"space": space, "training": training, "validation": validation}
    other = {
        "space": SampleSpace(space.X // 2, space.upper),
        "training": training[2:],
        "validation": validation[::-1],
        "rng": default_rng(1),
        "code_version": "edited",
    }
    em.run(**same, rng=default_rng(0), checkpoint=tmp_path / "em.h5")
    if change == "settings":
        em = replace(em, objective=Recall(0.4))
    else:
        same[change] = other[change]
    em.run(**{"rng": default_rng(0)} | same, checkpoint=tmp_path / "em.h5")
    assert len(watched.fits) == 6


def test_a_forest_validates_on_the_middles_of_the_bins(problem):
    space, training, validation = problem
    watched = Watched(RandomForest(5))
    em = Em(watched, WindowLamr(), iterations=3, first_share=0.5, validation_bins=8)
    run = em.run(space, training, validation, default_rng(0))

    middles = space.rows(validation) // 32 * 32 + 16
    confidences = [model.predict_proba(middles)[:, 1] for *_, model in watched.fits]
    assert run.confidence_sums == pytest.approx(sum(confidences), abs=1e-5)


def test_one_class_is_refused(problem):
    space, training, validation = problem
    with pytest.raises(PedlabError, match="both classes"):
        Em(LEARNER, Recall()).run(space, training, validation.negatives, default_rng(0))
