import json
import os
from pathlib import Path

import numpy as np
import pytest


@pytest.fixture(scope="session")
def shared():
    """A folder of real data and reference results, which the project may not redistribute."""
    if not os.environ.get("PEDLAB_SHARED"):
        pytest.skip("needs real data: set PEDLAB_SHARED")
    return Path(os.environ["PEDLAB_SHARED"]).resolve()


@pytest.fixture(scope="session")
def tiny_inria(tmp_path_factory):
    """A small synthetic INRIAPerson folder. Copy it before changing it."""
    from pedlab.datasets.synthetic import write_demo

    folder = tmp_path_factory.mktemp("tiny")
    return write_demo(folder, train_scenes=3, negatives=2, test_scenes=4, cropped_scenes=2)


@pytest.fixture(scope="module")
def dataset(tiny_inria):
    from pedlab.datasets.inria import Inria

    return Inria().read(tiny_inria)


@pytest.fixture(scope="module")
def first_windows(dataset):
    """ACF windows of its people and of random background, and the generator that drew them."""
    from pedlab.features.acf import Acf
    from pedlab.training.sampling import Windows, random_boxes, sample_negatives, sample_positives

    rng = np.random.default_rng(0)
    negatives = sample_negatives(dataset.train, Acf(), random_boxes(10), 40, 10, rng)
    return Windows(sample_positives(dataset.train, Acf()), negatives), rng


@pytest.fixture(scope="session")
def camera(tmp_path_factory):
    """A drawn street that stays still, as COCO's `train` and `test`. Copy it before changing it.

    Its boxes are loose, people grow towards the bottom, and nobody has labelled its statue.
    """
    from PIL import Image

    from pedlab.datasets.synthetic_people import draw_person
    from pedlab.datasets.synthetic_streets import draw_street

    folder, rng = tmp_path_factory.mktemp("gate"), np.random.default_rng(0)
    street = np.hstack([draw_street(rng, people=0)[0] for _ in range(2)])
    draw_person(street, rng, 590, 95, 110)
    for part, numbers in (("train", range(1, 41)), ("test", range(41, 61))):
        (folder / part).mkdir()
        images, boxes = [], []
        for number in numbers:
            image = street.copy()
            for centre in np.array([90, 270, 450]) + rng.uniform(-40, 40, 3):
                height = rng.uniform(105, 160)
                top = 185 + 0.7 * (height - 105) - height
                draw_person(image, rng, centre, top, height)
                box = [centre - 0.33 * height, top - 0.1 * height, 0.66 * height, 1.2 * height]
                boxes.append({"id": len(boxes), "image_id": number, "category_id": 1, "bbox": box})
            Image.fromarray(image).save(folder / part / f"{number}.jpg", quality=90)
            images.append({"id": number, "file_name": f"{number}.jpg", "width": 640, "height": 240})
        coco = {"images": images, "annotations": boxes, "categories": [{"id": 1, "name": "person"}]}
        (folder / part / "_annotations.coco.json").write_text(json.dumps(coco))
    return folder
