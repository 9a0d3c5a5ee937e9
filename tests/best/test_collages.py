from dataclasses import replace

import numpy as np
import pytest

from pedlab.core.scenes import Scene
from pedlab.training.collages import Collages
from pedlab.training.sampling import is_misplaced

RED = (255, 0, 0)
PLAIN = Collages(4, augmented_share=0, hidden_share=0, close_share=0)


@pytest.fixture(scope="module")
def scenes():
    """A red person on black, and a black scene without anybody."""
    image = np.zeros((400, 300, 3), np.uint8)
    image[100:300, 109:191] = RED
    person = np.array([[109, 100, 82, 200.0]])
    return [Scene("one", lambda: image, "one", person), Scene("none", lambda: 0 * image, "none")]


@pytest.mark.parametrize("small_share", [0, 1])
def test_boxes_lie_on_the_pasted_people(scenes, small_share):
    made = replace(PLAIN, copies=20, small_share=small_share).make(scenes, np.random.default_rng(0))
    assert sum(len(scene.people) for scene in made) == 2 * 20
    for scene in made:
        red, boxed = scene.read()[..., 0] > 127, np.zeros(scene.read().shape[:2], bool)
        for x, y, w, h in scene.people:
            boxed[max(round(y), 0) : round(y + h), max(round(x), 0) : round(x + w)] = True
        assert (red & boxed).sum() / (red | boxed).sum() > 0.8
        assert not scene.exhaustive


def test_a_collage_is_the_same_whenever_it_is_read(scenes):
    (scene, *_) = Collages(4, 1, 1, 1, 1).make(scenes, np.random.default_rng(0))
    assert np.array_equal(scene.read(), scene.read())


def test_scenes_with_people_serve_as_background_if_no_other_does(scenes):
    assert PLAIN.make(scenes[:1], np.random.default_rng(0))[0].read().any()


def test_misplaced_boxes_are_on_a_person_and_not_beside_one(scenes):
    person, legs, round_them = [109, 100, 82, 200], [130, 200, 41, 100], [50, -40, 200, 480]
    beside, elsewhere = [165, 100, 82, 200], [0, 0, 20, 50]
    boxes = np.array([person, legs, round_them, beside, elsewhere], float)
    assert is_misplaced(boxes, scenes[0]).tolist() == [False, True, True, False, False]
