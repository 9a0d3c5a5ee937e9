"""Matching, LAMR and its bootstrap, against a plain transcription of the benchmark's rules."""

import dataclasses
from statistics import geometric_mean

import numpy as np
import pandas as pd
import pytest

from pedlab import PedlabError
from pedlab.core.rules import Rules
from pedlab.core.scenes import Scene
from pedlab.datasets.inria import Inria
from pedlab.evaluation.bootstrap import estimate, mean, sample_weights
from pedlab.evaluation.matching import match
from pedlab.evaluation.miss_rate import highest_fppi, lamr, miss_rate_curve, weighted_lamr
from pedlab.formats.results import read_detections

HERE, THERE, NOWHERE = (0, 0, 41, 100), (200, 0, 41, 100), (500, 0, 41, 100)


def scene(name, people=(), ignored=()):
    return Scene(name, None, name, np.reshape(people, (-1, 4)), np.reshape(ignored, (-1, 4)))


def table(*rows):
    rows = [(name, *box, score) for name, box, score in rows]
    return pd.DataFrame(rows, columns=["image", "x", "y", "w", "h", "score"])


def crowd(seed, images, ties=False):
    random = np.random.default_rng(seed)

    def boxes(count):
        return random.uniform((0, 0, 20, 70), (90, 30, 70, 130), (count, 4))

    scenes = [
        scene(str(i), boxes(random.integers(i == 0, 5)), boxes(random.integers(2)))
        for i in range(images)
    ]
    rows = [
        (str(random.integers(images)), box, round(random.normal(), 1 if ties else 12))
        for box in boxes(8 * images)
    ]
    return scenes, table(*rows)


def plain_lamr(scenes, detections, overlap=0.5):
    def narrow(x, y, w, h):
        return x + w / 2 - 0.205 * h, y, 0.41 * h, h

    def shared(a, b):
        sides = (min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]) for i in (0, 1))
        return np.prod([max(side, 0) for side in sides])

    def iou(a, b):
        return shared(a, b) / (a[2] * a[3] + b[2] * b[3] - shared(a, b))

    outcomes, rows = [], detections.to_numpy().tolist()
    for each in scenes:
        free = [narrow(*person) for person in each.people]
        for _, *box, score in sorted((r for r in rows if r[0] == each.name), key=lambda r: -r[5]):
            box = narrow(*box)
            best = max(free, key=lambda person: iou(box, person), default=None)
            if best and iou(box, best) >= overlap:
                free.remove(best)
                outcomes.append((score, True))
            elif all(shared(box, region) < overlap * box[2] * box[3] for region in each.ignored):
                outcomes.append((score, False))
    hits = [hit for _, hit in sorted(outcomes, key=lambda outcome: -outcome[0])]
    people = sum(len(each.people) for each in scenes)
    misses = []
    for power in np.linspace(-2, 0, 9).tolist():
        allowed = [
            n for n in range(len(hits) + 1) if hits[:n].count(False) <= 10**power * len(scenes)
        ]
        misses.append(max(1 - sum(hits[: allowed[-1]]) / people, 1e-10))
    return geometric_mean(misses)


@pytest.mark.parametrize("seed", range(24))
def test_lamr_follows_the_rules(seed):
    scenes, detections = crowd(seed, images=1 + seed, ties=seed % 2)
    overlap = (0.25, 0.5, 0.75)[seed % 3]
    expected = plain_lamr(scenes, detections, overlap)
    assert lamr(match(scenes, detections, Rules(overlap=overlap))) == pytest.approx(expected)


def test_a_resample_scores_like_the_repeated_images():
    scenes, detections = crowd(0, images=15)
    resampled = estimate(weighted_lamr, match(scenes, detections), seed=3).resampled
    for value, weights in zip(resampled[:15], sample_weights(15, seed=3)[1:], strict=False):
        repeated = np.repeat(scenes, weights.astype(int))
        assert value == pytest.approx(plain_lamr(list(repeated), detections))


def test_differences_are_paired_and_means_share_resamples():
    scenes, detections = crowd(1, images=40)
    a, b = (estimate(weighted_lamr, match(scenes, d)) for d in (detections, detections[5:]))
    assert a.interval[0] < a.value < a.interval[1]
    assert np.ptp((a - b).interval) < np.ptp(a.interval) / 2
    assert mean([a, b]).value == pytest.approx((a.value + b.value) / 2)
    np.testing.assert_allclose((mean([a, b]) - b).resampled, (a - b).resampled / 2, atol=1e-12)


def test_row_order_and_the_scale_of_scores_do_not_matter():
    scenes, detections = crowd(2, images=30)
    shuffled = detections.sample(frac=1, random_state=0).assign(score=lambda d: np.exp(d.score))
    matches = match(scenes, shuffled)
    assert lamr(matches) == lamr(match(scenes, detections))
    np.testing.assert_array_equal(shuffled["score"].to_numpy()[matches.row], matches.score)


def test_no_detections_gives_one_and_perfect_ones_the_floor():
    scenes = [scene("a", [HERE])]
    assert lamr(match(scenes, table())) == 1
    assert miss_rate_curve(match(scenes, table()))["miss_rate"].tolist() == [1]
    assert lamr(match(scenes, table(("a", HERE, 1)))) == pytest.approx(1e-10)


@pytest.mark.parametrize(("images", "points_reached"), [(1, 1), (10, 5), (99, 8), (100, 9)])
def test_empty_images_count_and_a_short_curve_keeps_its_last_value(images, points_reached):
    scenes = [scene("0", [HERE, THERE]), *(scene(str(i)) for i in range(1, images))]
    matches = match(scenes, table(("0", NOWHERE, 2), ("0", HERE, 1)))
    assert lamr(matches) == pytest.approx(0.5 ** (points_reached / 9))
    assert highest_fppi(matches) == 1 / images


def test_people_come_before_ignore_regions_which_absorb_many():
    scenes = [scene("a", [HERE], ignored=[(0, 0, 300, 100)])]
    matches = match(
        scenes, table(("a", HERE, 4), ("a", HERE, 3), ("a", THERE, 2), ("a", NOWHERE, 1))
    )
    assert (matches.row.tolist(), matches.hit.tolist()) == ([0, 3], [True, False])


def test_the_curve_gives_the_lamr():
    matches = match(*crowd(3, images=30))
    curve = miss_rate_curve(matches)
    misses = [
        curve["miss_rate"][curve["fppi"] <= p].iloc[-1] for p in np.logspace(-2, 0, 9) + 1e-12
    ]
    assert geometric_mean(misses) == pytest.approx(lamr(matches))
    assert curve["fppi"].iloc[-1] == highest_fppi(matches)


@pytest.mark.parametrize("row", [("b", HERE, 1), ("a", HERE, np.nan), ("a", (0, 0, -1, 5), 1)])
def test_bad_detections_are_refused(row):
    with pytest.raises(PedlabError, match="detections"):
        match([scene("a", [HERE])], table(row))


def test_scenes_without_people_have_no_miss_rate():
    scenes, detections = crowd(0, images=2)
    empty = [dataclasses.replace(each, people=np.empty((0, 4))) for each in scenes]
    with pytest.raises(PedlabError, match="no people"):
        lamr(match(empty, detections))


@pytest.mark.parametrize(("name", "official"), [("acf", 0.170790), ("ldcf", 0.124703)])
def test_agrees_with_the_toolbox(shared, name, official):
    scenes = Inria().read_test(shared / "data/INRIAPerson").test
    detections = read_detections(shared / f"reference/inria-{name}-detections.csv", scenes)
    assert lamr(match(scenes, detections)) == pytest.approx(official, abs=5e-7)
