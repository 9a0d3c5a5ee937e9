"""Tomek cleaning (section 6.1): a link is two rows of opposite class, each nearest the other."""

import numpy as np

from pedlab.learners.matrices import check_labels
from pedlab.training.fairtrain.distances import nearest


def tomek_negatives(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """The sorted rows of the negatives that are in a link, which cleaning removes."""
    check_labels(y, len(X))
    positives, negatives = np.flatnonzero(y), np.flatnonzero(~y)
    _, to_own_class = nearest(X, positives, positives)
    partners, to_partner = nearest(X, positives, negatives, within=to_own_class)
    paired = partners >= 0
    rivals, _ = nearest(X, partners[paired], np.arange(len(X)), within=to_partner[paired])
    # In floats, a distance that is computed again may come out a little shorter.
    return np.unique(partners[paired][(rivals < 0) | (rivals == positives[paired])])
