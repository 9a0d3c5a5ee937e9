"""Drawn streets in the layouts and formats of Caltech and PETS."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement

import cv2
import numpy as np
from PIL import Image

from pedlab.core.boxes import to_centres
from pedlab.datasets import caltech, pets
from pedlab.datasets.seq import write_seq
from pedlab.datasets.synthetic import demo_folder
from pedlab.datasets.synthetic_streets import HEIGHT, WIDTH, draw_street
from pedlab.datasets.vbb import Labelled, write_vbb

_ZOOMS = 0.5, 0.6  # of people who are drawn 100-200 px tall
_STREET = round(_ZOOMS[1] * HEIGHT), round(_ZOOMS[1] * WIDTH)
_STREETS_A_FRAME = 2


def write_caltech_demo(
    folder: Path, seed: int = 0, train_videos: int = 12, test_videos: int = 5, scenes: int = 8
) -> Path:
    """Write and return `folder/Caltech`, with `scenes` scored frames a video and blanks between."""
    with demo_folder(folder / caltech.FOLDER_NAME, seed, "Caltech") as root:
        for sets, videos in (
            (caltech.TRAINING_SETS, train_videos),
            (caltech.TEST_SETS, test_videos),
        ):
            for index in range(videos):
                number, place = divmod(index, len(sets))
                video = f"set{sets[place]:02}/V{number:03}"
                random = np.random.default_rng([seed, *video.encode()])
                images, objects = zip(*_caltech_frames(random, scenes), strict=True)
                write_seq(root / f"{video}.seq", images)
                write_vbb(root / f"annotations/{video}.vbb", objects)
    return folder / caltech.FOLDER_NAME


def write_pets_demo(folder: Path, seed: int = 0, frames: int = 30) -> Path:
    """Write and return `folder/PETS2009`."""
    with demo_folder(folder / pets.FOLDER_NAME, seed, "PETS") as root:
        view = root / "Crowd_PETS09/S2/L1/Time_12-34/View_001"
        view.mkdir(parents=True)
        annotation = Element("dataset")
        for number in range(frames):
            random = np.random.default_rng([seed, number, *b"pets"])
            image, people = draw_street(random, int(random.integers(1, 4)))
            Image.fromarray(image).save(view / f"frame_{number:04}.jpg", quality=90)
            objects = SubElement(SubElement(annotation, "frame", number=str(number)), "objectlist")
            for track, box in enumerate(to_centres(people)):
                sides = dict(zip(("xc", "yc", "w", "h"), map(str, box), strict=True))
                SubElement(SubElement(objects, "object", id=str(track)), "box", sides)
        ElementTree(annotation).write(root / "PETS2009-S2L1.xml", "utf-8", xml_declaration=True)
    return folder / pets.FOLDER_NAME


def _caltech_frames(
    random: np.random.Generator, scenes: int
) -> Iterator[tuple[np.ndarray, list[Labelled]]]:
    for _ in range(scenes):
        streets = [_small_street(random, place * _STREET[1]) for place in range(_STREETS_A_FRAME)]
        image = np.hstack([image for image, _ in streets])
        yield from [(np.zeros_like(image), [])] * (caltech.TEST_STEP - 1)
        yield image, [each for _, objects in streets for each in objects]


def _small_street(random: np.random.Generator, left: int) -> tuple[np.ndarray, list[Labelled]]:
    image, people = draw_street(random, int(random.integers(4)))
    zoom = random.uniform(*_ZOOMS)
    image = cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    below, right = np.subtract(_STREET, image.shape[:2])
    image = np.pad(image, ((0, below), (0, right), (0, 0)), mode="edge")
    labels = random.choice(["person", "people", "person?"], len(people), p=[0.85, 0.1, 0.05])
    boxes = zoom * people + [left, 0, 0, 0]
    return image, [Labelled(str(label), box) for label, box in zip(labels, boxes, strict=True)]
