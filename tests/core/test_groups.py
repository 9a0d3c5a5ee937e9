from collections import Counter

import numpy as np
import pytest

from pedlab.core.boxes import ious
from pedlab.core.groups import independent_groups
from pedlab.core.overlaps import overlaps
from pedlab.core.scenes import Scene


def boxes(random, count):
    return random.uniform((0, 0, 20, 60), (1200, 600, 50, 120), (count, 4))


def walkers(random, frames, stay):
    """Three people walk by, and three others take their place every `stay` frames."""
    for frame in range(frames):
        if frame % stay == 0:
            people = boxes(random, 3)
        yield people + np.array([3 * (frame % stay), 0, 0, 0])


def video(name, frames, stay, named=True):
    cast = enumerate(walkers(np.random.default_rng(frames), frames, stay))
    return [Scene(f"{name}{n}.jpg", None, "", boxes, sequence=name * named) for n, boxes in cast]


def sizes(scenes):
    return list(Counter(independent_groups(scenes)).values())


@pytest.mark.parametrize("people", [0, 1, 30])
def test_photographs_are_their_own_groups(people):
    random = np.random.default_rng(0)
    scenes = [Scene(f"IMG_{n}.jpg", None, "", boxes(random, people)) for n in range(100)]
    assert sizes(scenes) == [1] * 100


@pytest.mark.parametrize("named", [True, False])
def test_enough_videos_stay_whole(named):
    scenes = [s for n, name in enumerate("abcdef") for s in video(name, 40 + n, 5, named)]
    assert sizes(scenes) == [40, 41, 42, 43, 44, 45]


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(("frames", "stay", "groups"), [(50, 50, 1), (600, 20, 9), (3000, 5, 30)])
def test_one_video_is_cut_into_stretches_that_outlast_its_people(named, frames, stay, groups):
    found = sizes(video("a", frames, stay, named))
    assert len(found) == pytest.approx(groups, rel=0.15)
    assert np.ptp(found) <= 1


def test_overlaps_of_all_images_at_once_equal_those_of_each():
    random = np.random.default_rng(0)
    counts, image = random.integers(60, size=50), random.integers(50, size=5000)
    found, people = boxes(random, len(image)), boxes(random, counts.sum())
    expected = ious(found, people) * (image[:, None] == np.repeat(np.arange(50), counts))
    box, person, iou = overlaps(found, image, people, counts)
    np.testing.assert_array_equal([box, person], np.nonzero(expected))
    np.testing.assert_allclose(iou, expected[box, person])
