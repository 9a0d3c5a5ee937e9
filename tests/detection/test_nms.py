import numpy as np
import pytest

from pedlab.detection.nms import GreedyNms, ThresholdNms


def share_of_smaller(a, b):
    across, down = (min(a[k] + a[k + 2], b[k] + b[k + 2]) - max(a[k], b[k]) for k in (0, 1))
    return max(across, 0) * max(down, 0) / min(a[2] * a[3], b[2] * b[3])


def groups(boxes, scores, overlap):
    found = []
    for index in sorted(range(len(boxes)), key=lambda i: -scores[i]):
        for group in found:
            if share_of_smaller(boxes[group[0]], boxes[index]) > overlap:
                group.append(index)
                break
        else:
            found.append([index])
    return found


@pytest.fixture(params=range(5))
def windows(request):
    rng = np.random.default_rng(request.param)
    return rng.uniform([0, 0, 20, 50], [200, 100, 60, 150], (120, 4)), rng.integers(0, 40, 120) / 2


def test_greedy_keeps_the_best_of_each_group(windows):
    boxes, scores = windows
    best = [group[0] for group in groups(boxes, scores, 0.65)]
    np.testing.assert_equal(GreedyNms()(boxes, scores), (boxes[best], scores[best]))


def test_threshold_nms_averages_the_best_three(windows):
    boxes, scores = windows
    expected = groups(boxes, scores, 0.6)
    means, kept = ThresholdNms()(boxes, scores)
    np.testing.assert_allclose(means, [boxes[group[:3]].mean(axis=0) for group in expected])
    np.testing.assert_equal(kept, [scores[group[0]] for group in expected])


def test_merging_averages_near_copies_but_not_the_parts_that_it_suppresses():
    boxes = np.array([[0, 0, 40, 100], [4, 8, 40, 100], [10, 50, 20, 50], [90, 0, 40, 100.0]])
    merged, scores = GreedyNms(merge=0.5)(boxes, np.array([30, 10, 20, -0.5]))
    np.testing.assert_allclose(merged, [[1, 2, 40, 100], [90, 0, 40, 100]])
    assert scores.tolist() == [30, -0.5]


@pytest.mark.parametrize(
    "suppress",
    [
        GreedyNms(),
        GreedyNms(merge=0.5),
        ThresholdNms(),
        ThresholdNms(0.6, 3, True, True, 1, GreedyNms()),
    ],
)
def test_no_windows_give_no_boxes(suppress):
    boxes, scores = suppress(np.empty((0, 4)), np.empty(0))
    assert (boxes.shape, scores.shape) == ((0, 4), (0,))


def test_a_group_can_score_the_mean_of_its_best_few(windows):
    boxes, scores = windows
    expected = sorted((scores[group[:3]].mean() for group in groups(*windows, 0.6)), reverse=True)
    np.testing.assert_allclose(ThresholdNms(mean_score=True)(boxes, scores)[1], expected)


PERSON_AND_LEGS = np.array([[0, 0, 80, 200], [20, 100, 40, 100.0]]), np.array([1, 1.5])


def test_a_weight_on_height_lets_a_person_suppress_their_legs():
    assert ThresholdNms(best=1)(*PERSON_AND_LEGS)[0][:, 3].tolist() == [100]
    boxes, scores = ThresholdNms(best=1, height_weight=1)(*PERSON_AND_LEGS)
    assert (boxes[:, 3].tolist(), scores.tolist()) == ([200], [1 + np.log(200)])


def test_groups_by_union_keep_both_unless_they_are_then_suppressed():
    assert len(ThresholdNms(of_union=True)(*PERSON_AND_LEGS)[0]) == 2
    assert len(ThresholdNms(of_union=True, then=GreedyNms())(*PERSON_AND_LEGS)[0]) == 1
