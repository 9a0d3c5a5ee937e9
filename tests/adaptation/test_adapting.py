from dataclasses import replace

import numpy as np
import pytest

import pedlab
from pedlab.adaptation import Adapting, adapt, train_for_camera
from pedlab.adaptation.cameras import camera_of
from pedlab.adaptation.folds import Folds
from pedlab.adaptation.frames import read_frames
from pedlab.adaptation.refining import STEPS
from pedlab.adaptation.scratch import window_for
from pedlab.adaptation.sparing import with_heights
from pedlab.adaptation.trial import Trial
from pedlab.adaptation.workers import Workers
from pedlab.core.scenes import Scene
from pedlab.datasets import Coco
from pedlab.datasets.synthetic_streets import draw_street
from pedlab.detection import BoxRegression, Camera, detect_scenes
from pedlab.evaluation import lamr, match_test


@pytest.fixture(scope="module")
def frames(camera):
    return read_frames(camera)


@pytest.fixture(scope="module")
def acf():
    return pedlab.load_detector("acf")


@pytest.fixture(scope="module")
def outcome(frames):
    return train_for_camera(frames, "acf", threads=1)


def matches_on_test(detector, camera):
    dataset = Coco().read_test(camera)
    return match_test(dataset, detect_scenes(detector, dataset.test))


def test_it_learns_loose_boxes_and_the_statue_from_the_training_frames(outcome, acf, camera):
    assert (outcome.frames, outcome.people) == (40, 120)
    assert (outcome.after - outcome.before).interval[1] < 0
    before, after = matches_on_test(acf, camera), matches_on_test(outcome.detector, camera)
    assert lamr(after) < 0.15 < 0.5 < lamr(before)
    assert after.iou[after.hit].mean() > 0.8
    assert np.mean((after.probability > 0.5) == after.hit) > 0.9


def test_threads_do_not_change_the_model_and_its_file_is_whole(outcome, camera, tmp_path):
    pedlab.save(outcome.detector, tmp_path / "one.h5")
    pedlab.save(pedlab.train(camera, start="acf", threads=3), tmp_path / "three.h5")
    assert (tmp_path / "one.h5").read_bytes() == (tmp_path / "three.h5").read_bytes()
    image = camera / "test/41.jpg"
    found = pedlab.load_detector(tmp_path / "one.h5").detect(image)
    assert len(found) and np.array_equal(found, outcome.detector.detect(image))


def test_a_step_that_harms_is_dropped(frames, acf, monkeypatch):
    astray = BoxRegression(np.zeros((4, 1), np.float32), np.full(4, 0.5, np.float32))
    monkeypatch.setitem(STEPS, "box fit", lambda _, so_far: replace(so_far, regression=astray))
    outcome = adapt(acf, frames, settings=Adapting(steps=("box style", "box fit")))
    assert [step.kept for step in outcome.steps] == [True, False]
    assert outcome.after.value == outcome.steps[0].lamr.value
    assert outcome.detector.refinements[0].regression is not astray


def test_no_frame_is_judged_by_what_it_taught(frames, acf):
    """Random shifts can be learnt by heart, and then look like a perfect fit."""
    rng = np.random.default_rng(0)
    shifted = [
        scene.changed(people=scene.people + rng.uniform(-28, 28, (3, 1)) * [1, 0, 0, 0])
        for scene in frames.train
    ]
    dataset = replace(frames, train=shifted, rules=replace(frames.rules, overlap=0.7))
    assert (
        adapt(acf, dataset, settings=Adapting(("box style", "box fit"), extras=0)).after.value > 0.6
    )


def test_an_adapted_model_can_be_adapted_again(outcome, frames, camera):
    again = adapt(replace(outcome.detector, min_score=1e9), frames)
    assert again.after.value <= again.before.value < 0.15
    assert lamr(matches_on_test(again.detector, camera)) < 0.15


def test_another_camera_gets_the_model_as_it_was(outcome, acf, frames):
    image, _ = draw_street(np.random.default_rng(5), people=2)
    assert np.array_equal(outcome.detector.detect(image), acf.detect(image))

    def mirrored(scene):
        people = scene.people * [-1, 1, 1, 1] + np.outer(640 - scene.people[:, 2], [1, 0, 0, 0])
        return scene.changed(read=lambda: scene.read()[:, ::-1].copy(), people=people)

    other = replace(frames, train=[*map(mirrored, frames.train)])
    assert adapt(outcome.detector, other, settings=Adapting(steps=())).detector.refinements == ()


def test_it_looks_for_people_who_are_too_small_for_the_model(frames, acf):
    def shrunk(scene):
        return scene.changed(read=lambda: scene.read()[::2, ::2].copy(), people=scene.people / 2)

    outcome = adapt(acf, replace(frames, train=[*map(shrunk, frames.train)]))
    assert 50 <= outcome.detector.min_height < 65 and outcome.after.value < 0.5


def test_folds_are_runs_of_time_that_all_hold_people(frames):
    scenes = [
        s.changed(group="one", people=s.people[: 3 * (i > 15)]) for i, s in enumerate(frames.train)
    ]
    fold = Folds(scenes, frames.rules, Workers()).fold
    assert (np.diff(fold) >= 0).all() and fold.max() >= 2
    assert np.bincount(fold, [len(scene.people) for scene in scenes]).all()


def test_only_a_still_camera_has_a_view_and_only_one_size_a_camera(frames):
    rng = np.random.default_rng(0)
    images = [draw_street(rng, people=1)[0] for _ in range(20)]
    moving = [Scene("", lambda image=image: image, "") for image in images]
    assert camera_of(frames.train).view is not None
    assert camera_of(moving).view is None and camera_of(moving).size == (320, 240)
    assert camera_of(moving + frames.train) is None


@pytest.mark.parametrize(("intercept", "slope"), [(30, 0.2), (-100, 1), (80, 0)])
def test_bands_hold_new_people_on_the_same_ground(intercept, slope):
    def people(rng):
        feet = rng.uniform(170, 450, 300)
        heights = (intercept + slope * feet) * rng.normal(1, 0.06, 300)
        return np.column_stack([feet, feet - heights, 0.41 * heights, heights])

    camera = with_heights(Camera((640, 480)), people(np.random.default_rng(0)), 30)
    for _, y, _, height in people(np.random.default_rng(1)):
        top, bottom = camera.perspective.rows(height)
        assert top <= y and y + height <= bottom and height >= camera.min_height
    top, bottom = camera.perspective.rows(0.4 * (intercept + slope * 400))
    assert bottom < 400
    assert camera.perspective.rows(2 * (intercept + slope * 480)) == (0, 0)


@pytest.mark.parametrize(("height", "person"), [(20, 36), (60, 54), (400, 100)])
def test_a_new_models_window_suits_the_people(height, person):
    features = window_for([Scene("", None, "", np.array([[0, 0, 10, height]]))])
    assert features.person_height == person and 1.2 < features.height / person < 1.36


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"recipe": "acf", "scratch": True}, "a recipe takes no"),
        ({"config": {}}, "config needs a recipe"),
        ({"max_missed": 1.5}, "between 0 and 1"),
        ({"scratch": True}, "at least 300 labelled people .* there are 120"),
    ],
)
def test_bad_arguments_are_refused(camera, options, message):
    with pytest.raises(pedlab.PedlabError, match=message):
        pedlab.train(camera, **options)


def test_a_model_from_scratch_finds_the_people(frames, camera):
    thrice = [s.changed(name=f"{n}/{s.name}") for n in range(3) for s in frames.train]
    new = train_for_camera(replace(frames, train=thrice), "acf", scratch=True)
    assert "from scratch" in new.detector.trained_on and new.frames < 60
    assert lamr(matches_on_test(new.detector, camera)) < 0.3


def test_a_model_that_is_worse_than_its_rival_says_so(outcome, frames, acf):
    worse = adapt(acf, frames, settings=Adapting(steps=()), rival=outcome.detector)
    assert worse.after.value > worse.before.value and "WORSE" in worse.notes[-1]
    assert not any("WORSE" in note for note in outcome.notes)


@pytest.mark.parametrize(
    ("missed", "for_speed", "kept"),
    [(19, False, True), (21, False, False), (21, True, True), (26, True, False)],
)
def test_only_a_step_for_speed_may_lose_anybody(frames, missed, for_speed, kept):
    folds = Folds(frames.train, frames.rules, Workers())

    def without(count):
        found = [scene.people[int(place < count) :] for place, scene in enumerate(folds.scenes)]
        return folds.matches([(boxes, np.ones(len(boxes))) for boxes in found])

    trial = Trial(without(40))
    assert trial.keeps("first", without(20))
    assert trial.keeps("second", without(missed), for_speed) == kept
    assert not Trial(without(20)).keeps("over the start", without(21), for_speed=True)


def test_the_default_model_searches_a_fixed_camera_more_quickly(frames, camera, tmp_path):
    pedlab.save(train_for_camera(frames).detector, tmp_path / "site.h5")
    detector, best = pedlab.load_detector(tmp_path / "site.h5"), pedlab.load_detector()
    assert detector.camera.scale_step == 2 and detector.camera.perspective
    assert detector.camera.review.fewest == (64, 24) != best.review.fewest
    assert lamr(matches_on_test(detector, camera)) < 0.15
    image, _ = draw_street(np.random.default_rng(5), people=2)
    assert np.array_equal(detector.detect(image), best.detect(image))
