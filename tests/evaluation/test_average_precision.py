"""AP against pycocotools, and the other benchmarks' rules against plain transcriptions."""

from dataclasses import replace
from statistics import geometric_mean

import numpy as np
import pandas as pd
import pytest
from pycocotools.coco import COCO
from pycocotools.cocoeval import COCOeval

from pedlab.core.boxes import areas, ious, shared_areas
from pedlab.core.rules import PLAIN_IOU, ROUNDED_FPPI, Rules
from pedlab.core.scenes import Dataset, Scene
from pedlab.evaluation.bootstrap import sample_weights
from pedlab.evaluation.matching import match
from pedlab.evaluation.scoring import average_precisions, score_detections

CROWDHUMAN = Rules(
    aspect=None, fppi=ROUNDED_FPPI, strict=True, clip=True, read_above=True, trapezoid_ap=True
)


def crowded(seed, images, rules=PLAIN_IOU, most=12):
    """Boxes on a coarse grid and scores of one digit, so that overlaps and scores tie."""
    random = np.random.default_rng(seed)

    def boxes(count):
        return 10.0 * random.integers((-1, -1, 2, 4), (6, 3, 5, 8), (count, 4))

    scenes, tables = [], []
    for image, coco_id in enumerate(random.permutation(images).tolist()):
        people, regions = boxes(random.integers(image == 0, 7)), boxes(random.integers(2))
        scenes.append(Scene(str(image), None, str(image), people, regions, coco_id=coco_id))
        near = people + 5 * random.integers(-1, 2, people.shape) * (random.random(4) < 0.4)
        found = np.vstack([near[random.random(len(near)) < 0.8], boxes(random.integers(most))])
        score = (random.random(len(found)) + 0.4 * (np.arange(len(found)) < len(near))).round(1)
        table = pd.DataFrame(found, columns=[*"xywh"])
        tables.append(table.assign(image=str(image), score=score, image_width=70, image_height=80))
    table = pd.concat(tables).sample(frac=1, random_state=seed)
    return Dataset("crowds", [], scenes, {}, rules=rules), table


def pycocotools_aps(scenes, table):
    boxes = [
        {"image_id": scene.coco_id, "bbox": box, "iscrowd": crowd, "area": box[2] * box[3]}
        for scene in scenes
        for crowd, each in enumerate((scene.people, scene.ignored))
        for box in each.tolist()
    ]
    truth = COCO()
    truth.dataset = {
        "images": [{"id": scene.coco_id} for scene in scenes],
        "categories": [{"id": 1}],
        "annotations": [box | {"id": n, "category_id": 1} for n, box in enumerate(boxes, 1)],
    }
    truth.createIndex()
    found = [
        {"image_id": scene.coco_id, "category_id": 1, "bbox": box, "score": score}
        for scene in scenes
        for *box, score in table[table["image"] == scene.name][[*"xywh", "score"]].values.tolist()
    ]
    oracle = COCOeval(truth, truth.loadRes(found), "bbox")
    oracle.evaluate(), oracle.accumulate(), oracle.summarize()
    return oracle.stats[:3]


@pytest.mark.parametrize("seed", range(30))
def test_ap_equals_pycocotools(seed):
    rules = Rules(overlap=0.3) if seed % 2 else PLAIN_IOU  # neither bears on AP
    dataset, table = crowded(seed, 1 + seed, rules, most=200 if seed % 5 == 0 else 12)
    found = score_detections(dataset, table, intervals=False)
    expected = pycocotools_aps(dataset.test, table)
    assert [found["ap"], found["ap50"], found["ap75"]] == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(("images", "tolerance"), [(20, 1e-12), (150, 0.004)])
def test_a_resample_scores_like_the_repeated_images(images, tolerance):
    dataset, table = crowded(0, images)
    table["score"] += np.random.default_rng(0).random(len(table)) / 100
    scenes = [replace(scene, coco_id=None) for scene in dataset.test]
    found = average_precisions(replace(dataset, test=scenes), table)
    for sample, weights in enumerate(sample_weights(images, 0)[1:4]):
        drawn = [
            replace(s, coco_id=n) for n, s in enumerate(np.repeat(scenes, weights.astype(int)))
        ]
        resampled = [each.resampled[sample] for each in found.values()]
        assert resampled == pytest.approx(pycocotools_aps(drawn, table), abs=tolerance)


def test_differences_are_paired():
    dataset, table = crowded(1, 60)
    a, b = (average_precisions(dataset, each)["ap"] for each in (table, table[20:]))
    assert a.interval[0] < a.value < a.interval[1]
    assert np.ptp((a - b).interval) < np.ptp(a.interval) / 2


def test_finding_nobody_gives_zero():
    dataset, table = crowded(0, 5, CROWDHUMAN)
    for each in (table[:0], table.assign(x=1000)):
        found = score_detections(dataset, each)
        assert (found["lamr"], found["ap"], found.estimates["ap50"].interval) == (1, 0, (0, 0))


def plain_crowdhuman(scenes, table):
    def clipped(boxes):
        start = np.minimum(np.maximum(boxes[:, :2], 0), (69, 79))
        return np.hstack([start, np.minimum(boxes[:, :2] + boxes[:, 2:], (70, 80)) - start])

    outcomes = []
    for scene in scenes:
        own = table[table["image"] == scene.name].sort_values(
            "score", ascending=False, kind="stable"
        )
        boxes = clipped(own[[*"xywh"]].to_numpy())
        overlap = np.pad(ious(boxes, clipped(scene.people)), ((0, 0), (0, 1)))
        covered = (shared_areas(boxes, clipped(scene.ignored)) / areas(boxes) > 0.5).any(axis=1)
        for box, score in enumerate(own["score"]):
            if hit := overlap[box].max() > 0.5:
                overlap[:, overlap[box].argmax()] = 0
            outcomes += [(score, hit)] if hit or not covered[box] else []
    hits = np.array([hit for _, hit in sorted(outcomes, key=lambda each: -each[0])])
    recall = hits.cumsum() / sum(len(scene.people) for scene in scenes)
    fppi = (~hits).cumsum() / len(scenes)
    at = [next(iter(np.flatnonzero(fppi >= point)), -1) for point in ROUNDED_FPPI]
    precision = hits.cumsum() / np.arange(1, len(hits) + 1)
    return geometric_mean(np.maximum(1 - recall[at], 1e-10)), np.trapezoid(precision, recall)


@pytest.mark.parametrize("seed", range(12))
def test_crowdhumans_rules(seed):
    dataset, table = crowded(seed, 10 * (1 + seed % 3), CROWDHUMAN)
    found = score_detections(dataset, table)
    assert (found["lamr"], found["ap50"]) == pytest.approx(plain_crowdhuman(dataset.test, table))
    assert found["ap75"] == pytest.approx(pycocotools_aps(dataset.test, table)[2])
    assert found.estimates["ap50"].interval[0] < found["ap50"] < found.estimates["ap50"].interval[1]


def test_an_image_keeps_its_best_detections_before_heights_are_filtered():
    scenes = [Scene(name, None, name) for name in "ab"]
    table = pd.DataFrame({"image": [*"aaab"], "x": 0, "y": 0, "w": 9, "h": [10, 50, 50, 50]})
    rules = Rules(max_detections=2, heights=(40, 60))
    assert match(scenes, table.assign(score=[4, 3, 2, 1]), rules).row.tolist() == [1, 3]


def test_a_match_names_its_person_and_their_overlap():
    dataset, table = crowded(3, 20)
    matches = match(dataset.test, table, PLAIN_IOU)
    found = matches.select(matches.hit)
    people = np.concatenate([scene.people for scene in dataset.test])[found.person]
    np.testing.assert_allclose(
        found.iou, ious(table[[*"xywh"]].values[found.row], people).diagonal()
    )
    assert len(set(found.person)) == len(found.person) > 20
    assert (matches.person[~matches.hit] == -1).all()
