"""FairTrain's steps as imbalanced-learn samplers, for any numbers and any classifier.

They take two classes. The smaller one plays the part of the people.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, cast

import joblib
import numpy as np
from imblearn.base import BaseSampler
from numpy.typing import ArrayLike
from scipy.sparse import issparse
from sklearn.base import clone
from sklearn.utils import check_random_state

from pedlab.core.files import AnyPath
from pedlab.learners.model import Learner
from pedlab.learners.plugin import log_odds, logistic
from pedlab.training.fairtrain.em import Em, Weighting
from pedlab.training.fairtrain.objectives import BalancedAccuracy, Objective
from pedlab.training.fairtrain.samples import Samples, SampleSpace
from pedlab.training.fairtrain.splicing import balance
from pedlab.training.fairtrain.tomek import tomek_negatives

Seed = int | np.random.RandomState | None


class _Sampler(BaseSampler):
    """After `fit_resample`, row i is made of rows `sample_indices_[i]` and `lower_indices_[i]`."""

    _sampling_type, sampling_strategy = "bypass", "auto"
    _parameter_constraints: ClassVar[dict[str, list]] = {}

    def _choose(self, space: SampleSpace, samples: Samples) -> Samples:
        raise NotImplementedError

    def _upper(self, columns: int) -> np.ndarray:
        return np.ones(columns, bool)

    def _fit_resample(self, X: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        classes, counts = np.unique(y, return_counts=True)
        if len(classes) != 2 or issparse(X):
            raise ValueError(f"{type(self).__name__} takes a dense matrix, and two classes")
        is_minority = y == classes[::-1][counts[::-1].argmin()]
        space = SampleSpace(X, self._upper(X.shape[1]))
        chosen = self._choose(space, Samples.originals(np.arange(len(y)), is_minority))
        chosen = chosen[np.lexsort((chosen.lower, chosen.upper, chosen.upper != chosen.lower))]
        self.sample_indices_, self.lower_indices_ = chosen.upper, chosen.lower
        return space.rows(chosen), y[chosen.upper]


class TomekSampler(_Sampler):
    """Drop the larger class's rows that are in a Tomek link (section 6.1).

    >>> X, y = [[0.0], [1.0], [1.2], [3.0], [4.0]], [1, 1, 0, 0, 0]
    >>> sampler = TomekSampler()
    >>> sampler.fit_resample(X, y)[1], sampler.sample_indices_.tolist()
    ([1, 1, 0, 0], [0, 1, 3, 4])
    """

    def __init__(self) -> None:
        pass

    def _choose(self, space: SampleSpace, samples: Samples) -> Samples:
        linked = tomek_negatives(space.X, samples.labels)
        return samples[np.delete(np.arange(len(samples)), linked)]


class SpliceSampler(_Sampler):
    """Balance the classes with rows that join the halves of two of the smaller class (Eq. 1).

    `upper` has the numbers of the first half's columns, or a mask of them; by default they are
    the first half of all. n rows give at most n (n - 1) new ones. If those are too few, the larger
    class is thinned too.

    >>> X, y = [[1, 2], [3, 4], [0, 0], [0, 0], [0, 0], [0, 0]], [1, 1, 0, 0, 0, 0]
    >>> SpliceSampler().fit_resample(X, y)[0][6:]
    [[1, 4], [3, 2]]
    """

    def __init__(self, *, upper: ArrayLike | None = None, random_state: Seed = None) -> None:
        self.upper, self.random_state = upper, random_state

    def _upper(self, columns: int) -> np.ndarray:
        return _halves(np.arange(columns // 2) if self.upper is None else self.upper, columns)

    def _choose(self, space: SampleSpace, samples: Samples) -> Samples:
        return balance(samples, _generator(self.random_state))


class EmSampler(_Sampler):
    """Keep the balanced draw on which `estimator` validates best, by EM (section 4.4).

    `validation_share` of each class is set aside to score the draws, and is not returned. With
    `upper`, as for `SpliceSampler`, splices of its mistakes join the draws. `objective` is by
    default the balanced accuracy; the other settings are `Em`'s. A run resumes from `checkpoint`
    if the data, the settings and an integer `random_state` are the same.

    After fitting, `sample_weights_` has each row's weight, NaN for those set aside, and `scores_`
    has each iteration's score.
    """

    def __init__(
        self,
        estimator: Any,
        *,
        iterations: int = 200,
        weighting: Weighting = "out_of_bag",
        validation_share: float = 0.25,
        objective: Objective | None = None,
        max_samples: int = Em.max_samples,
        first_share: float = Em.first_share,
        upper: ArrayLike | None = None,
        checkpoint: AnyPath | None = None,
        checkpoint_every: int = 100,
        random_state: Seed = None,
    ) -> None:
        self.estimator, self.iterations, self.weighting = estimator, iterations, weighting
        self.validation_share, self.objective = validation_share, objective
        self.max_samples, self.first_share, self.upper = max_samples, first_share, upper
        self.checkpoint, self.checkpoint_every = checkpoint, checkpoint_every
        self.random_state = random_state

    def _upper(self, columns: int) -> np.ndarray:
        return super()._upper(columns) if self.upper is None else _halves(self.upper, columns)

    def _choose(self, space: SampleSpace, samples: Samples) -> Samples:
        rng = _generator(self.random_state)
        few, many = (
            each.at_most(int(np.ceil(self.validation_share * len(each))), rng)
            for each in (samples.positives, samples.negatives)
        )
        if not (self.validation_share > 0 and len(few) < len(samples.positives)):
            raise ValueError("validation_share must leave each class some rows on both sides")
        validation = few + many
        training = samples[~samples.is_among(validation)]
        em = Em(
            cast(Learner, _Estimator(self.estimator)),
            self.objective or BalancedAccuracy(),
            self.iterations,
            min(self.max_samples, 2 * len(training.positives)),
            self.first_share,
            0 if self.upper is None else Em.generated_share,
            weighting=self.weighting,
        )
        checkpoint = None if self.checkpoint is None else Path(self.checkpoint)
        run = em.run(space, training, validation, rng, checkpoint, "", self.checkpoint_every)
        self.scores_, self.sample_weights_ = run.scores, np.full(len(samples), np.nan)
        self.sample_weights_[training.upper] = run.weights[: len(training)]
        return run.best_training


@dataclass(frozen=True)
class _Estimator:
    """A scikit-learn classifier as EM's learner, and once fitted as its model."""

    estimator: Any

    def __repr__(self) -> str:
        return joblib.hash(clone(self.estimator))  # its own text leaves out long settings

    def fit(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator) -> "_Estimator":
        fresh = clone(self.estimator)
        seeds = {
            name: int(rng.integers(2**31))
            for name, value in fresh.get_params().items()
            if name.endswith("random_state") and value is None
        }
        return _Estimator(fresh.set_params(**seeds).fit(X, y.astype(int)))

    def decision_function(self, X: np.ndarray) -> np.ndarray:
        return log_odds(self.estimator, X)

    def confidence(self, scores: np.ndarray) -> np.ndarray:
        return logistic(scores)


def _halves(upper: ArrayLike, columns: int) -> np.ndarray:
    mask = np.zeros(columns, bool)
    mask[np.asarray(upper)] = True
    if mask.all() or not mask.any():
        raise ValueError(f"each half needs some of the {columns} columns, but `upper` is {upper!r}")
    return mask


def _generator(random_state: Seed) -> np.random.Generator:
    return np.random.default_rng(check_random_state(random_state).randint(2**31))
