"""The demo's data: drawn streets, in the layout and formats of INRIA's archive."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from PIL import Image

from pedlab.core.errors import PedlabError
from pedlab.datasets.inria import (
    CROP_HEIGHT,
    CROP_PERSON_HEIGHT,
    CROP_WIDTH,
    CROPS,
    FOLDER_NAME,
    NEGATIVES,
    SYNTHETIC_MARKER,
)
from pedlab.datasets.synthetic_streets import HEIGHT, WIDTH, draw_street


def write_demo(
    folder: Path,
    seed: int = 0,
    train_scenes: int = 60,
    negatives: int = 60,
    test_scenes: int = 60,
    cropped_scenes: int = 60,
) -> Path:
    """Write and return `folder/INRIAPerson`, replacing an earlier demo but never real data.

    Every training person has a crop and its mirror image. The `cropped_scenes` further scenes
    are present as crops alone, as in a partial copy.
    """
    with demo_folder(folder / FOLDER_NAME, seed, "INRIA") as root:
        for stem, image, people in _streets("train", seed, train_scenes):
            _write_scene(root / "Train", stem, image, people)
            _write_crops(root / CROPS, stem, image, people)
        for stem, image, people in _streets("crop", seed, cropped_scenes):
            _write_crops(root / CROPS, stem, image, people)
        for stem, image, _ in _streets("empty", seed, negatives):
            _write_image(root / NEGATIVES, stem, image)
        for stem, image, people in _streets("test", seed, test_scenes):
            _write_scene(root / "Test", stem, image, people)
    return folder / FOLDER_NAME


@contextmanager
def demo_folder(target: Path, seed: int, imitated: str) -> Iterator[Path]:
    """Yield a folder marked as synthetic, which then replaces an earlier demo at `target`."""
    if any(target.glob("*")) and not (target / SYNTHETIC_MARKER).exists():
        raise PedlabError(f"{target} holds data that the demo did not draw; choose another folder")
    target.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=target.parent, prefix=".demo") as scratch:
        root = Path(scratch) / target.name
        root.mkdir()
        note = f"Drawn by pedlab from seed {seed}. Not {imitated} data.\n"
        (root / SYNTHETIC_MARKER).write_text(note)
        yield root
        if target.exists():
            shutil.rmtree(target)
        root.rename(target)


def _streets(kind: str, seed: int, scenes: int) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for index in range(scenes):
        # A stream for each scene, so that changing one count leaves the other scenes alone.
        random = np.random.default_rng([seed, index, *kind.encode()])
        people = 0 if kind == "empty" else int(random.integers(1, 4))
        yield f"{kind}{index:06d}", *draw_street(random, people)


def _write_scene(split: Path, stem: str, image: np.ndarray, people: np.ndarray) -> None:
    _write_image(split / "pos", stem, image)
    labels = '"PASperson" ' * len(people)
    lines = [
        "# PASCAL Annotation Version 1.00",
        "",
        f'Image filename : "{split.name}/pos/{stem}.png"',
        f"Image size (X x Y x C) : {WIDTH} x {HEIGHT} x 3",
        'Database : "Scènes synthétiques de pedlab"',  # not ASCII, like the originals
        f"Objects with ground truth : {len(people)} {{ {labels}}}",
    ]
    for number, (x, y, width, height) in enumerate(people.astype(int), start=1):
        lines += [
            "",
            f'Original label for object {number} "PASperson" : "UprightPerson"',
            f'Bounding box for object {number} "PASperson" (Xmin, Ymin) - (Xmax, Ymax) : '
            f"({x}, {y}) - ({x + width}, {y + height})",
        ]
    (split / "annotations").mkdir(exist_ok=True)
    (split / "annotations" / f"{stem}.txt").write_text("\n".join(lines) + "\n", encoding="latin-1")


def _write_crops(folder: Path, stem: str, image: np.ndarray, people: np.ndarray) -> None:
    letters = iter(ascii_lowercase)
    for x, y, width, height in people:
        zoom = height / CROP_PERSON_HEIGHT
        size = round(CROP_WIDTH * zoom), round(CROP_HEIGHT * zoom)
        around = cv2.getRectSubPix(image, size, (x + (width - 1) / 2, y + (height - 1) / 2))
        crop = cv2.resize(around, (CROP_WIDTH, CROP_HEIGHT), interpolation=cv2.INTER_AREA)
        for view in (crop, crop[:, ::-1]):
            _write_image(folder, stem + next(letters), view)


def _write_image(folder: Path, stem: str, image: np.ndarray) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(image).save(folder / f"{stem}.png", compress_level=1)
