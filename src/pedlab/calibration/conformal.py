"""A score threshold that bounds the people missed: conformal risk control (Angelopoulos et al.)."""

from math import ceil

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.evaluation.matching import Matches


def conformal_threshold(matches: Matches, level: float) -> float:
    """The highest score from which to keep detections.

    In a new image with people that is exchangeable with these, the expected share of people missed
    is then at most `level`. Matching goes by falling score, so no kept match changes.
    """
    if not 0 < level < 1:
        raise PedlabError(f"the share missed must be between 0 and 1, not {level}")
    images = np.count_nonzero(matches.people)
    found = np.cumsum(1 / matches.people[matches.image[matches.hit]])
    # The new image counts as wholly missed, which is what makes this a bound.
    bounds = (images - found + 1) / (images + 1)
    reached = np.flatnonzero(bounds <= level)
    if not reached.size:
        lowest = ceil(1000 * bounds.min(initial=1)) / 1000
        raise PedlabError(
            f"no threshold bounds the share missed by {level:g}: with every detection kept, "
            f"{images} images with people support {lowest:g} at best"
        )
    return float(matches.score[matches.hit][reached[0]])
