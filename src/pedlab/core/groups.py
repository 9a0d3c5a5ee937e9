"""Which test scenes are independent of each other: photographs are, close frames are not."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from posixpath import dirname

import numpy as np

from pedlab.core.overlaps import overlaps, reshaped
from pedlab.core.scenes import Scene

FEWEST_GROUPS = 5
"""Fewer say too little of how much groups differ."""

_MOST_STRETCHES = 30  # light and crowds drift for longer than anybody stays
_STAYS_A_STRETCH = 3  # so that few people appear in two stretches
_SAME_PERSON = 0.2  # the IoU from one frame to the next
# How far neighbours' IoUs lie from chance towards 1: about 0.2 in INRIA's series of photographs,
# and 0.5 in every fifth frame of PETS.
_LEAST_LIKENESS = 0.3
_LAST_NUMBER = re.compile(r"\d+(\.\w+)?$")


def independent_groups(scenes: Sequence[Scene]) -> list[str]:
    """A group for each scene, such that different groups are close to independent.

    A photograph is its own group, and so is a video. Where videos are few, they are cut into
    stretches several times as long as a person stays in view. Scenes that name no `sequence` count
    as frames if their people stand where those of the scene before do, so they must be in order.
    """
    videos = [scene.sequence for scene in scenes]
    stills = [scene for scene in scenes if not scene.sequence]
    if _are_frames(stills):
        guessed = iter(_videos_by_name([scene.name for scene in stills]))
        videos = [video or next(guessed) for video in videos]
    groups = [video or scene.name for video, scene in zip(videos, scenes, strict=True)]
    sizes = Counter(groups)
    if not any(videos) or (len(sizes) >= FEWEST_GROUPS and 2 * max(sizes.values()) <= len(scenes)):
        return groups
    by_video = sorted(range(len(scenes)), key=videos.__getitem__)
    for video, run in groupby(by_video, videos.__getitem__):
        if video:
            places = list(run)
            stay = _mean_stay([scenes[place] for place in places])
            length = max(_STAYS_A_STRETCH * stay, len(scenes) / _MOST_STRETCHES)
            stretches = max(1, int(len(places) / length))
            for frame, place in enumerate(places):
                groups[place] = f"{video}:{frame * stretches // len(places)}"
    return groups


def _are_frames(scenes: Sequence[Scene]) -> bool:
    """Whether neighbours are more alike than scenes far apart, by much and beyond chance."""
    peopled = [scene for scene in scenes if len(scene.people)]
    if len(peopled) < 4:
        return False
    chance = _best_ious(peopled, len(peopled) // 2)
    gain = _best_ious(peopled, 1) - chance
    noise = gain.std() / len(peopled) ** 0.5
    return bool(gain.mean() > max(_LEAST_LIKENESS * (1 - chance.mean()), 3 * noise, 0.01))


def _videos_by_name(names: Sequence[str]) -> list[str]:
    """Names without their frame numbers or, if that leaves most of them different, folders."""
    stems = [_LAST_NUMBER.sub("", name) + "*" for name in names]
    return stems if 2 * len(set(stems)) <= len(names) else [f"{dirname(n)}/*" for n in names]


def _mean_stay(frames: Sequence[Scene]) -> float:
    """For how many frames a person is in view."""
    stayed = _best_ious(frames, 1) >= _SAME_PERSON
    stayed[: len(frames[0].people)] = False
    return len(stayed) / np.count_nonzero(~stayed) if len(stayed) else 1


def _best_ious(scenes: Sequence[Scene], lag: int) -> np.ndarray:
    """Each person's best IoU with anybody `lag` scenes earlier, counting round the ends."""
    # As squares, since a walker soon moves by their own width.
    people = reshaped(np.concatenate([scene.people for scene in scenes]), 1)
    counts = np.array([len(scene.people) for scene in scenes])
    earlier = np.repeat(np.roll(np.arange(len(scenes)), lag), counts)
    person, _, iou = overlaps(people, earlier, people, counts)
    best = np.zeros(len(people))
    np.maximum.at(best, person, iou)
    return best
