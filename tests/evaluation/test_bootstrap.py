"""Simulated footage, on which 95% intervals must hold the truth about that often."""

from dataclasses import replace

import numpy as np
import pytest

from pedlab.core.groups import independent_groups
from pedlab.core.scenes import Scene
from pedlab.evaluation.bootstrap import Estimate, Resamples, estimate
from pedlab.evaluation.matching import Matches
from pedlab.evaluation.miss_rate import lamr, weighted_lamr
from pedlab.evaluation.probabilities import brier_score


def footage(random, takes, frames):
    """In each take, four people and two false alarms keep about the same scores."""
    image = np.repeat(np.arange(takes * frames), 6)
    hit = np.tile(np.arange(6) < 4, takes * frames)
    lasting = random.normal(size=(takes, 6)).repeat(frames, axis=0).ravel()
    score = 1.5 * hit + 0.8 * lasting + random.normal(0, 0.6, len(hit))
    row = np.argsort(-score)
    probability = 1 / (1 + np.exp(-score[row]))
    people = np.full(takes * frames, 4)
    return Matches(row, image[row], score[row], probability, hit[row], people)


def coverage(takes, frames, group, metric=weighted_lamr):
    random = np.random.default_rng(0)
    truth = metric(footage(random, 100_000, 1).pool(np.zeros(100_000, int)), np.ones((1, 1)))[0]
    held = []
    for seed in range(150):
        matches = replace(footage(random, takes, frames), group=group)
        resamples = Resamples.of(matches, seed, count=200)
        low, high = Estimate.of(metric(resamples.pool(matches), resamples.weights)).interval
        held.append(low <= truth <= high)
    return np.mean(held)


@pytest.mark.parametrize("metric", [weighted_lamr, brier_score])
@pytest.mark.parametrize("videos", [6, 25])
def test_intervals_cover_new_videos_only_when_videos_are_resampled(videos, metric):
    group = np.repeat(np.arange(videos), 40)
    assert 0.89 <= coverage(videos, 40, group, metric) <= 0.99
    assert coverage(videos, 40, None, metric) < 0.6


def test_intervals_cover_more_of_one_video():
    places = np.random.default_rng(0).uniform(0, 5000, (30, 4, 2)).repeat(30, axis=0)
    scenes = [
        Scene(str(n), None, "", np.hstack([corners, np.full((4, 2), 50)]), sequence="street")
        for n, corners in enumerate(places)
    ]
    group = np.unique(independent_groups(scenes), return_inverse=True)[1]
    assert 0.89 <= coverage(30, 30, np.roll(group, 11)) <= 0.99  # cuts fall within takes


def test_one_group_is_resampled_in_runs_and_keeps_its_value():
    matches = footage(np.random.default_rng(0), 5, 20)
    single = replace(matches, group=np.zeros(100, int))
    np.testing.assert_array_equal(Resamples.of(single).unit, np.arange(100) // 20)
    whole, by_frame = (estimate(weighted_lamr, each) for each in (single, matches))
    assert whole.value == lamr(matches)
    assert np.ptp(whole.interval) > 2 * np.ptp(by_frame.interval)


def test_pooling_many_photographs_keeps_their_interval(monkeypatch):
    matches = footage(np.random.default_rng(0), 1500, 1)
    each = estimate(weighted_lamr, matches)
    monkeypatch.setattr("pedlab.evaluation.bootstrap._MOST_UNITS", 400)
    pooled = estimate(weighted_lamr, matches)
    assert pooled.value == each.value
    assert np.ptp(pooled.interval) == pytest.approx(np.ptp(each.interval), rel=0.15)
