"""By simulation: a bad detector is scored, and a decent one that is misread is not."""

import json

import numpy as np
import pytest

from pedlab import PedlabError
from pedlab.core.scenes import Dataset, Scene
from pedlab.formats.results import read_results

CLASSES = {str(number): f"class {number}" for number in range(1, 9)} | {"1": "person"}


def anybody(rng, count):
    """Upright boxes near the horizon of a 640x480 street, where chance matches are common."""
    height = rng.uniform(60, 220, count)
    top = rng.normal(240, 25, count) - height / 2
    return np.column_stack([rng.uniform(0, 560, count), top, 0.41 * height, height])


def streets(rng, images):
    def part(prefix):
        ids = rng.permutation(images) + 1
        return [
            Scene(f"{prefix}/{n + 1}", None, "", anybody(rng, rng.integers(1, 4)), coco_id=int(key))
            for n, key in enumerate(ids)
        ]

    other = {"unscored": {"val": part("val")}, "rival_splits": ("val",)}
    return Dataset("COCO", [], part("test"), {}, classes=CLASSES, person_classes=("1",), **other)


def detect(rng, scenes, recall, jitter, false):
    """Rows of id, class, box and score. False positives are of any class, and score as highly."""
    for scene in scenes:
        for box in scene.people[rng.random(len(scene.people)) < recall]:
            yield scene.coco_id, 1, box + rng.normal(0, jitter, 4) * box[[2, 3, 2, 3]], rng.random()
        for box in anybody(rng, false):
            yield scene.coco_id, int(rng.integers(1, 9)), box, rng.random()


def is_refused(path, dataset, rows):
    keys = "image_id", "category_id", "bbox", "score"
    entries = [(key, label, np.abs(box).tolist(), score) for key, label, box, score in rows]
    path.write_text(json.dumps([dict(zip(keys, entry, strict=True)) for entry in entries]))
    try:
        read_results(path, dataset)
    except PedlabError:
        return True
    return False


@pytest.mark.parametrize(("images", "runs"), [(1, 30), (3, 30), (10, 20), (40, 6), (300, 2)])
@pytest.mark.parametrize(("recall", "jitter"), [(0, 0), (0.1, 0.05), (0.9, 0.3)])
def test_a_bad_detector_is_scored(tmp_path, images, runs, recall, jitter):
    rng, refused = np.random.default_rng(images), 0
    for _ in range(runs):
        dataset = streets(rng, images)
        rows = detect(rng, dataset.test, recall, jitter, false=12)
        refused += is_refused(tmp_path / "d.json", dataset, rows)
    assert refused <= (images < 10)


MISTAKES = {
    "class": lambda key, label, box, score: (key, label % 8 + 1, box, score),
    "corners": lambda key, label, box, score: (key, label, box + np.r_[0, 0, box[:2]], score),
    "centres": lambda key, label, box, score: (key, label, box + np.r_[box[2:] / 2, 0, 0], score),
    "ids": lambda key, label, box, score: (key - 1, label, box, score),
}


@pytest.mark.parametrize("images", [10, 40, 300])
@pytest.mark.parametrize("mistake", [*MISTAKES, "split", "stems"])
def test_a_misread_detector_is_refused(tmp_path, images, mistake):
    rng = np.random.default_rng(images)
    for _ in range(3):
        dataset = streets(rng, images)
        scenes = dataset.unscored["val"] if mistake == "split" else dataset.test
        if mistake == "stems":
            scenes = [scene.changed(coco_id=int(scene.name[5:])) for scene in scenes]
        spoil = MISTAKES.get(mistake, lambda *row: row)
        rows = [spoil(*row) for row in detect(rng, scenes, recall=0.7, jitter=0.04, false=4)]
        assert is_refused(tmp_path / "d.json", dataset, rows)


@pytest.mark.parametrize("extra", [{}, {"parts": [{"a": 1}, {"b": "}, {"}]}])
def test_a_long_file_is_read_whole_wherever_it_is_cut_into_batches(tmp_path, extra):
    scene = Scene("a", None, "", coco_id=1)
    entries = [{"image_id": 1, **extra, "bbox": [n, 2, 3, 4], "score": n} for n in range(5000)]
    (tmp_path / "d.json").write_text(json.dumps(entries))
    found = read_results(str(tmp_path / "d.json"), Dataset("COCO", [], [scene], {}))
    assert found["x"].tolist() == found["score"].tolist() == list(range(5000))
