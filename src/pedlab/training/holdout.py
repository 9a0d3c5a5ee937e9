"""Training scenes set aside, by group, so that nobody in them is seen in training."""

from collections.abc import Sequence

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene


def choose_holdout(scenes: Sequence[Scene], share: float, rng: np.random.Generator) -> list[str]:
    """Groups of whole scenes with people: at most `share` of all groups with people."""
    peopled = [scene for scene in scenes if len(scene.people)]
    whole = sorted({scene.group for scene in peopled if not scene.crop})
    if not whole:
        raise PedlabError("calibration needs annotated training scenes; crops alone will not do")
    most = max(1, int(share * len({scene.group for scene in peopled})))
    return sorted(rng.permutation(whole)[:most].tolist())


def choose_background(scenes: Sequence[Scene], share: float, rng: np.random.Generator) -> list[str]:
    """That share of the groups without people."""
    peopled = {scene.group for scene in scenes if len(scene.people)}
    empty = sorted({scene.group for scene in scenes} - peopled)
    return sorted(rng.permutation(empty)[: int(share * len(empty))].tolist())


def choose_others(scenes: Sequence[Scene], share: float, rng: np.random.Generator) -> list[str]:
    """That share of the groups of crops, and of those without people."""
    whole = {scene.group for scene in scenes if not scene.crop}
    cropped = sorted({scene.group for scene in scenes} - whole)
    crops = rng.permutation(cropped)[: int(share * len(cropped))].tolist()
    return sorted(crops + choose_background(scenes, share, rng))
