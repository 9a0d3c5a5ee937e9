"""The linear support vector machine, by LIBSVM."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
from threadpoolctl import threadpool_limits

from pedlab.learners.latent import Hyperplane, Products, Standardiser, both_classes
from pedlab.parts import Natural, Part, Positive


@dataclass(frozen=True, eq=False)
class Margin(Part):
    """A fitted linear SVM."""

    latent: Hyperplane
    windows: Natural
    support_vectors: Natural

    @property
    def facts(self) -> dict[str, float]:
        return {"windows": self.windows, "support_vectors": self.support_vectors}

    def predict_proba(self, X: np.ndarray) -> np.ndarray:
        """By the plain sigmoid of twice the score, as for boosting."""
        return both_classes(expit(2 * self.latent(X)))


@dataclass(frozen=True)
class LinearSvm(Part):
    """With the hinge loss, on standardised windows.

    >>> X = np.array([[10, 20], [30, 10], [200, 220], [240, 190]], np.uint8)
    >>> model = LinearSvm().fit(X, np.array([False, False, True, True]))
    >>> (model.predict_proba(X)[:, 1] > 0.5).tolist()
    [False, False, True, True]
    """

    cost: Positive = 1.0
    """C, for windows of mean squared length 1. SVMlight's default comes to 1."""

    def fit(self, X: np.ndarray, y: np.ndarray, rng: np.random.Generator | None = None) -> Margin:
        """From (n, features) uint8 windows, and (n,) labels that are true for a person."""
        from sklearn.svm import SVC  # slow to import, and only fitting needs it

        standardiser = Standardiser.fit(X, y)
        with threadpool_limits(1):  # BLAS rounds differently on another number of threads
            gram = Products(standardiser, X).among_themselves()[0]
            svm = SVC(C=self.cost, kernel="precomputed").fit(gram, y)
            direction = Products(standardiser, X[svm.support_]).combination(svm.dual_coef_[0])
            plane = standardiser.hyperplane(direction, svm.intercept_[0])
        return Margin(plane, len(X), len(svm.support_))
