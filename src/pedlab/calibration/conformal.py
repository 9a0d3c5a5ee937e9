"""A score threshold that bounds the people missed: conformal risk control (Angelopoulos et al.)."""

from math import ceil

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.evaluation.matching import Matches


def check_level(level: float) -> None:
    """Refuse what is no share of people."""
    if not 0 < level < 1:
        raise PedlabError(f"the share missed must be between 0 and 1, not {level}")


def conformal_threshold(matches: Matches, level: float) -> float:
    """The highest score from which to keep detections.

    In an image with people, from a new group that is exchangeable with these, the expected share of
    people missed is then at most `level`. Each group counts once, however many frames it has.
    Matching goes by falling score, so no kept match changes.
    """
    check_level(level)
    group = np.arange(len(matches.people)) if matches.group is None else matches.group
    peopled = np.bincount(group, matches.people > 0)
    groups = int(np.count_nonzero(peopled))
    found = np.cumsum(1 / (matches.people * peopled[group])[matches.image[matches.hit]])
    # The new group counts as wholly missed, which is what makes this a bound.
    bounds = (groups - found + 1) / (groups + 1)
    reached = np.flatnonzero(bounds <= level + 1e-12)
    if reached.size:
        return float(matches.score[matches.hit][reached[0]])

    lowest = ceil(1000 * bounds.min(initial=1) - 1e-9) / 1000
    images = np.count_nonzero(matches.people)
    if groups == images:
        cause = f"with every detection kept, {images} images with people support {lowest:g} at best"
    else:
        cause = (
            f"frames that show the same people count once, so {images} images with people make "
            f"{groups} group{'s' * (groups != 1)}, for {lowest:g} at best; "
            f"it takes at least {ceil(1 / level - 1)} videos, long stretches or photographs"
        )
    raise PedlabError(f"no threshold bounds the share missed by {level:g}: {cause}")
