from dataclasses import replace

import numpy as np
import pytest

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.datasets.inria import Inria
from pedlab.detection.nms import GreedyNms
from pedlab.features.acf import Acf
from pedlab.learners.adaboost import AdaBoost
from pedlab.recipes import Holdout
from pedlab.training.mining import Mining
from pedlab.training.sampling import (
    Windows,
    is_background,
    is_body_part,
    random_boxes,
    sample_negatives,
    sample_positives,
)
from pedlab.training.views import View


@pytest.fixture(scope="module")
def scenes(tiny_inria):
    return Inria().read(tiny_inria).train


def test_each_person_is_seen_twice_whether_in_a_scene_or_in_crops(scenes):
    people = sum(len(scene.people) * (0.5 if scene.crop else 1) for scene in scenes)
    assert sample_positives(scenes, Acf()).shape == (2 * people, 5120)


def test_a_view_moves_its_boxes_with_the_image():
    image = np.zeros((40, 60, 3), np.uint8)
    image[10:30, 5:15] = 255
    scene = Scene("a", lambda: image, "a", people=np.array([[5, 10, 10, 20.0]]))
    seen, moved = View(scene, mirrored=True, zoom=2).open()
    rows, columns = np.nonzero(seen[..., 0] > 127)
    corner, size = [columns.min(), rows.min()], [np.ptp(columns) + 1, np.ptp(rows) + 1]
    assert moved.people.tolist() == [corner + size]


def test_what_may_be_a_negative():
    person, crowd = [100, 0, 40, 100], [300, 0, 200, 200]
    scene = Scene("a", None, "a", np.array([person]), ignored=np.array([crowd]))
    empty, legs, in_crowd = [0, 0, 40, 100], [110, 50, 20, 50], [320, 0, 40, 100]
    boxes = np.array([empty, person, [104, 8, 40, 100], legs, in_crowd])
    assert is_background(boxes, scene).tolist() == [True, False, False, False, False]
    assert is_body_part(boxes, scene).tolist() == [False, False, False, True, False]


def test_scenes_with_unlabelled_people_give_no_background(scenes):
    peopled = [scene for scene in scenes if len(scene.people)]
    with pytest.raises(PedlabError, match="everybody boxed"):
        sample_negatives(peopled, Acf(), random_boxes(5), 10, 5, np.random.default_rng(0))


def test_people_too_small_to_learn_from_are_an_error(scenes):
    shrunk = [replace(scene, people=scene.people / 4) for scene in scenes]
    with pytest.raises(PedlabError, match="75 px"):
        sample_positives(shrunk, Acf())


def test_a_seed_gives_the_same_model_on_any_number_of_threads(scenes):
    mining = Mining(AdaBoost(8), (2, 4), 30, 10, 50, 5, mining_drift=0.5, final_drift=0.5)

    def train(seed, threads):
        rng = np.random.default_rng(seed)
        negatives = sample_negatives(scenes, Acf(), random_boxes(10), 30, 10, rng, threads)
        first = Windows(sample_positives(scenes, Acf(), threads), negatives)
        cascade, last = mining.train(first, scenes, Acf(), GreedyNms(), rng, threads)
        assert len(first.negatives) < len(last.negatives) <= 50
        return last.negatives.tobytes(), cascade.trees.features.tobytes()

    assert train(0, 1) == train(0, 3) != train(1, 1)


def test_the_holdout_shares_no_group_with_training(scenes, tmp_path):
    Holdout.choose(scenes, 0, people=0.4).write(tmp_path / "out.json")
    holdout = Holdout.read(tmp_path / "out.json")
    kept, held_out = holdout.training_scenes(scenes), holdout.validation_scenes(scenes)
    assert len(held_out) == 2  # of three whole scenes and two that are crops alone
    assert len(kept) + len(held_out) == len(scenes)
    assert not {scene.group for scene in kept} & {scene.group for scene in held_out}
    assert not any(scene.crop for scene in held_out)
