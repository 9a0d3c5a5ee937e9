from dataclasses import replace

import cv2
import numpy as np
import pytest

import pedlab
from pedlab.calibration import Platt
from pedlab.core.boxes import ious
from pedlab.datasets.synthetic_streets import draw_street
from pedlab.detection import BoxRegression, Refinement
from pedlab.detection.camera import Camera, sketch
from pedlab.detection.perspective import Perspective
from pedlab.features import Acf, PooledChannels, Pyramid

STREET, PEOPLE = draw_street(np.random.default_rng(0), people=2)
OTHER, _ = draw_street(np.random.default_rng(3), people=2)
NOBODY_FITS = Perspective(1, 0.001, 0.9, 1.1, nearest=1000)


def boxes(found):
    return np.column_stack([found[side] for side in "xywh"])


@pytest.fixture(scope="module")
def acf():
    return pedlab.load_detector("acf")


def test_rows_hold_just_the_heights_that_the_plane_allows():
    rng = np.random.default_rng(0)
    perspective = Perspective(-30, 0.4, 0.7, 1.3, nearest=400)
    for height, foot in rng.uniform((20, 0), (400, 600), (2000, 2)):
        top, bottom = perspective.rows(height)
        usual = -30 + 0.4 * min(foot, 400)
        allowed = 0.7 * usual <= height and (height <= 1.3 * usual or foot > 400)
        assert (top <= foot - height and foot <= bottom) == allowed


@pytest.mark.parametrize("size", [(640, 480), (160, 120), (352, 288), (600, 240)])
def test_another_stream_of_the_camera_gives_the_same_people(acf, size, caplog):
    detector = replace(acf, camera=Camera((320, 240), sketch(STREET)))
    found = detector.detect(cv2.resize(STREET, size, interpolation=cv2.INTER_AREA))
    people = PEOPLE * np.tile(np.divide(size, (320, 240)), 2)
    assert (ious(people, boxes(found[:2])).max(axis=1) > 0.6).all()
    assert not caplog.messages


@pytest.mark.parametrize(
    ("view", "stranger"),
    [(sketch(STREET), OTHER), (None, cv2.resize(STREET, (400, 300)))],
    ids=["fixed", "moving"],
)
def test_another_cameras_frames_get_the_general_model_with_one_warning(acf, view, stranger, caplog):
    camera = Camera((320, 240), view, NOBODY_FITS, elsewhere=acf.calibrator)
    halving = (lambda pyramid, boxes, scores: (boxes / 2, scores),)
    detector = replace(acf, camera=camera, refinements=halving, calibrator=Platt(1, 0))
    assert len(detector.detect(STREET // 3)) == 0 and not caplog.messages
    for _ in range(2):
        found = detector.detect(stranger)
        assert len(found) and np.array_equal(found, acf.detect(stranger))
    assert len(caplog.messages) == 1 and "320x240 camera" in caplog.text


def test_a_stored_height_and_threshold_act_after_saving(acf, tmp_path):
    small = cv2.resize(STREET, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    everything = acf.detect(small, min_height=50)
    pedlab.save(replace(acf, min_height=50, min_score=everything.score[1]), tmp_path / "model.h5")
    detector = pedlab.load_detector(tmp_path / "model.h5")
    assert np.array_equal(detector.detect(small), everything[:2])
    assert (detector.detect(small, min_height=100).h >= 99).all()


def test_a_refinement_moves_the_whole_person_and_keeps_to_the_frame():
    """The first two boxes are of people who stand partly beyond the left and the bottom edge."""
    found = np.array([[0.0, 20, 21, 100], [100, 180, 41, 60], [200, 20, 41, 100], [315, 9, 5, 90]])
    rightwards = BoxRegression(np.zeros((4, 1), np.float32), np.float32([0.1, 0, 0, 0]))
    refine = Refinement(PooledChannels(64, 32, 50), rightwards)
    moved, scores = refine(Pyramid(STREET, Acf()), found, -np.arange(4.0))
    expected = [[0, 20, 31, 100], [110, 180, 41, 60], [210, 20, 41, 100]]
    np.testing.assert_allclose(moved, expected, atol=1e-4)
    assert scores.tolist() == [0, -1, -2]


def test_a_cameras_own_review_sees_every_other_scale(acf):
    heights = set()

    def review(pyramid, boxes, scores):
        heights.update(round(100 / level.scale) for level in pyramid.levels())
        return boxes, scores

    replace(acf, camera=Camera((320, 240), scale_step=2, review=review)).detect(STREET)
    assert sorted(heights) == [109, 130, 154, 183, 218]
