"""The INRIA Person data set (Dalal and Triggs 2005), whole or in part."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from string import ascii_lowercase

import numpy as np

from pedlab.core.boxes import ASPECT
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Count, Dataset, Scene
from pedlab.datasets.benchmarks import RESHAPED
from pedlab.datasets.images import read_image
from pedlab.datasets.pascal import read_annotation
from pedlab.datasets.reader import Reader
from pedlab.formats.folders import IMAGE_SUFFIXES, files_by_stem

FOLDER_NAME = "INRIAPerson"
CROPS = "96X160H96/Train/pos"
NEGATIVES = "Train/neg"
SYNTHETIC_MARKER = "SYNTHETIC.txt"

CROP_WIDTH, CROP_HEIGHT, CROP_PERSON_HEIGHT = 96, 160, 96
_SHORTEST_LABELLED = 100


@dataclass(frozen=True, kw_only=True)
class Inria(Reader):
    """Test scenes are named by their stem, training scenes by their path without its suffix."""

    benchmark = RESHAPED

    def read_everybody(self, location: Path, training: bool) -> Dataset:
        """Testing needs only `Test/annotations`. The folder may hold `INRIAPerson`, or be it."""
        folder = location / FOLDER_NAME if (location / FOLDER_NAME).is_dir() else location
        tests = self._read_test_scenes(folder)
        if not training:
            return tests
        annotated = _annotated_scenes(folder / "Train", prefix="Train/pos/")
        crops = _crops(folder)
        negatives = _negatives(folder)
        if not annotated and not crops:
            raise PedlabError(
                f"no people to train on in {folder / 'Train/annotations'} or {folder / CROPS}"
            )
        if not negatives:
            raise PedlabError(f"no person-free scenes in {folder / NEGATIVES}")
        present = {scene.group for scene in annotated}
        stand_ins = [crop for crop in crops if crop.group not in present]
        counts = {
            **tests.counts,
            "training scenes": Count(len(annotated), 614),
            "training people": Count(_people(annotated), 1237),
            # Crops only stand in for scenes, so a copy with every scene needs none.
            "crops": Count(len(crops), 2416 if len(annotated) < 614 else None),
            "person-free scenes": Count(len(negatives), 1218),
        }
        train = [*annotated, *stand_ins, *negatives]
        return replace(tests, train=train, counts=counts)

    def _read_test_scenes(self, folder: Path) -> Dataset:
        if not folder.is_dir():
            raise PedlabError(f"there is no folder {folder}")
        test = _annotated_scenes(folder / "Test")
        if not test:
            raise PedlabError(f"no annotations in {folder / 'Test/annotations'}")
        counts = {"test scenes": Count(len(test), 288), "test people": Count(_people(test), 589)}
        synthetic = (folder / SYNTHETIC_MARKER).exists()
        return Dataset("INRIA", [], test, counts, synthetic, min_height=_SHORTEST_LABELLED)


def _annotated_scenes(split: Path, prefix: str = "") -> list[Scene]:
    annotations = files_by_stem(split / "annotations", {".txt"})
    # By stem: annotations name a PNG file, and copies often hold JPEG.
    images = files_by_stem(split / "pos", IMAGE_SUFFIXES)
    for stem, image in images.items():
        if stem not in annotations:
            raise PedlabError(f"{image} has no annotation {split / 'annotations' / stem}.txt")
    parsed = {stem: read_annotation(path) for stem, path in annotations.items()}
    return [
        Scene(
            name=prefix + stem,
            read=partial(read_image, images.get(stem, split / "pos" / f"{stem}.png")),
            group=stem,
            people=annotation.boxes,
            size=annotation.size,
            exhaustive=False,  # only upright people over about 100 px are labelled
            image=images.get(stem),
            annotation=annotations[stem],
        )
        for stem, annotation in parsed.items()
    ]


def _crops(folder: Path) -> list[Scene]:
    width, height = ASPECT * CROP_PERSON_HEIGHT, CROP_PERSON_HEIGHT
    return [
        Scene(
            name=f"{CROPS}/{stem}",
            read=partial(read_image, path),
            group=stem.rstrip(ascii_lowercase),  # crop001001a, b, ... come from crop001001
            people=np.array(
                [[(CROP_WIDTH - width) / 2, (CROP_HEIGHT - height) / 2, width, height]]
            ),
            exhaustive=False,
            crop=True,
            image=path,
        )
        for stem, path in files_by_stem(folder / CROPS, IMAGE_SUFFIXES).items()
    ]


def _negatives(folder: Path) -> list[Scene]:
    return [
        Scene(name=f"{NEGATIVES}/{stem}", read=partial(read_image, path), group=stem, image=path)
        for stem, path in files_by_stem(folder / NEGATIVES, IMAGE_SUFFIXES).items()
    ]


def _people(scenes: list[Scene]) -> int:
    return sum(len(scene.people) for scene in scenes)
