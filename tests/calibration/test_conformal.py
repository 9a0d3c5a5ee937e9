from dataclasses import replace

import numpy as np
import pytest
from scipy.special import ndtr

from pedlab import PedlabError
from pedlab.calibration.conformal import conformal_threshold
from pedlab.core.groups import independent_groups
from pedlab.core.scenes import Scene
from pedlab.evaluation.matching import Matches


def simulate(random, images):
    """People in one image are alike in difficulty, and one in twenty is never found."""
    people = random.poisson(2, images)
    image = np.repeat(np.arange(images), people)
    score = random.normal(size=images)[image] + random.normal(size=len(image))
    row = np.flatnonzero(random.random(len(image)) > 0.05)
    row = row[np.argsort(-score[row])]
    return Matches(row, image[row], score[row], None, np.ones(len(row), bool), people)


@pytest.mark.parametrize(("images", "level"), [(25, 0.35), (200, 0.2)])
def test_the_conformal_bound_holds_and_is_tight(images, level):
    random = np.random.default_rng(0)
    future = simulate(random, 200_000)
    found = np.cumsum(1 / future.people[future.image]) / np.count_nonzero(future.people)
    thresholds = [conformal_threshold(simulate(random, images), level) for _ in range(2000)]
    risk = np.mean(1 - found[np.searchsorted(-future.score, np.negative(thresholds))])
    assert level - 3 / images < risk <= level


def test_a_level_out_of_reach_is_refused():
    perfect = Matches(*[np.arange(9)] * 2, -np.arange(9.0), None, np.ones(9, bool), np.ones(9))
    assert conformal_threshold(perfect, 0.1) == -8
    with pytest.raises(PedlabError, match=r"0\.1 at best"):
        conformal_threshold(perfect, 0.09)


def filmed(random, videos):
    """Videos of 5 to 60 frames, each of two people whose scores hardly change."""
    group = np.repeat(np.arange(videos), random.integers(5, 61, videos))
    image = np.repeat(np.arange(len(group)), 2)
    score = random.normal(size=(videos, 2))[group].ravel() + random.normal(0, 0.1, len(image))
    row = np.argsort(-score)
    hit, people = np.ones(len(row), bool), np.full(len(group), 2)
    return Matches(row, image[row], score[row], None, hit, people, group=group)


def test_the_bound_holds_for_a_new_video_only_if_videos_count_once():
    random = np.random.default_rng(0)
    future = np.sort(random.normal(0, np.hypot(1, 0.1), 100_000))
    trials = [filmed(random, 6) for _ in range(500)]
    by_video, by_frame = (
        np.searchsorted(future, [conformal_threshold(each, 0.2) for each in sets]).mean() / 100_000
        for sets in (trials, [replace(each, group=None) for each in trials])
    )
    assert 0.05 < by_video <= 0.2 < by_frame


def test_too_few_videos_are_refused():
    with pytest.raises(PedlabError, match=r"make 3 groups, for 0\.25 at best.*at least 9 videos"):
        conformal_threshold(filmed(np.random.default_rng(0), 3), 0.1)


def test_the_bound_holds_for_later_frames_of_one_video():
    random = np.random.default_rng(0)
    stays = random.integers(10, 70, 24)
    walker = np.repeat(np.arange(24), stays)
    scenes = [
        Scene(str(n), None, "", np.array([[200.0 * who, 0, 40, 100]]), sequence="street")
        for n, who in enumerate(walker)
    ]
    group = np.unique(independent_groups(scenes), return_inverse=True)[1]

    def risk(group):
        score = random.normal(size=24)[walker]
        row, ones = np.argsort(-score), np.ones(len(score), int)
        matches = Matches(row, row, score[row], None, ones > 0, ones, group=group)
        return ndtr(conformal_threshold(matches, 0.2))

    by_stretch, by_frame = (np.mean([risk(each) for _ in range(500)]) for each in (group, None))
    assert 0.05 < by_stretch <= 0.2 < by_frame
