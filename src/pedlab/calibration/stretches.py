"""One camera's frames, which are too few independent groups for a guarantee, cut by time."""

from math import ceil

import numpy as np

from pedlab.calibration.conformal import check_level, conformal_threshold
from pedlab.core.errors import PedlabError
from pedlab.evaluation.bootstrap import independent_units
from pedlab.evaluation.matching import Matches

STRETCHES = 5


def stretches(matches: Matches) -> np.ndarray:
    """Each scene's stretch, from 0: up to five runs of whole groups, about equally peopled."""
    unit = independent_units(matches)
    people = np.bincount(unit, matches.people)
    peopled = np.flatnonzero(people)
    middles = (np.cumsum(people) - people / 2)[peopled] / people.sum()
    stretch = np.unique((STRETCHES * middles).astype(int), return_inverse=True)[1]
    return stretch[np.searchsorted(peopled, unit).clip(max=len(peopled) - 1)]


def deployed_threshold(matches: Matches, level: float) -> tuple[float, bool]:
    """The lowest score to keep so as to miss at most `level`, and whether that is guaranteed.

    It is the conformal threshold, if the groups support one. Otherwise it is the highest at which
    no stretch of the scenes misses more.
    """
    check_level(level)
    try:
        return conformal_threshold(matches, level), True
    except PedlabError:
        pooled = matches.pool(stretches(matches))
    theirs = pooled.image[pooled.hit][:, None] == np.arange(len(pooled.people))
    worst = 1 - (np.cumsum(theirs, axis=0) / pooled.people).min(axis=1)
    if not (reached := np.flatnonzero(worst <= level + 1e-12)).size:
        raise PedlabError(
            f"no threshold keeps the share missed to {level:g}: with every detection kept, "
            f"these frames support {ceil(1000 * worst.min(initial=1) - 1e-9) / 1000:g} at best"
        )
    return float(pooled.score[pooled.hit][reached[0]]), False


def threshold_note(matches: Matches, threshold: float, level: float, guaranteed: bool) -> str:
    """What `deployed_threshold` promises, and what it costs."""
    fppi = np.count_nonzero(~matches.hit & (matches.score >= threshold)) / len(matches.people)
    promise = (
        f"in a new image like these, the expected share missed is at most {level:g}"
        if guaranteed
        else f"no stretch of these frames then misses more than {level:g}, but they are too "
        "alike or too few to guarantee that of others"
    )
    return f"The model keeps scores from {threshold:.4g} up ({fppi:.3g} FPPI): {promise}."
