"""Any detector's results, as `image, x, y, w, h, score[, probability]` on a test set's scenes."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from pedlab.core.boxes import checked_boxes
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset, Scene
from pedlab.datasets.coco import coco_key
from pedlab.datasets.images import read_image
from pedlab.datasets.yolo import CLASS_LIST, read_yolo_rows
from pedlab.formats.classes import PersonClass, is_person
from pedlab.formats.csv_reader import read_detections
from pedlab.formats.folders import IMAGE_SUFFIXES, files_under, name_within
from pedlab.formats.image_names import name_parts, scene_names
from pedlab.formats.number_rows import split_fields
from pedlab.formats.result_writers import FORMATS
from pedlab.formats.table import SIDES
from pedlab.formats.text import read_json, reading
from pedlab.formats.video_results import (
    frame_names,
    read_unmatched_video_results,
    read_video_results,
    video_files,
)


def read_results(
    path: Path, dataset: Dataset, kind: str | None = None, person_class: PersonClass = None
) -> pd.DataFrame:
    """Rows on training scenes or unscored frames are dropped; on unknown images, refused."""
    kind = _format(path, kind)
    # The data set's class numbers mean something only in its own format.
    if kind == dataset.name.lower() and not _has_number(person_class):
        person_class = dataset.person_ids or person_class
    if kind in ("caltech", "mot"):
        detections = read_video_results(path, dataset, kind)
    elif kind == "yolo":
        detections = _read_yolo(path, dataset, person_class)
    else:
        if kind == "coco":
            detections = _read_coco(path, _names_by_id(dataset), person_class)
        else:
            detections = read_detections(path, person_class=person_class)
        with reading(path):
            names = _scene_names(detections["image"].unique().tolist(), dataset)
        detections = detections.assign(image=detections["image"].map(names))
    scored = detections[detections["image"].isin({scene.name for scene in dataset.test})]
    if scored.empty and not detections.empty:
        raise PedlabError(
            f"{path}: none of its detections is on a scored image, such as {dataset.test[0].name}"
        )
    if len(scored) and (scored[SIDES] <= 1).all(axis=None):
        raise PedlabError(f"{path}: its boxes look like shares of the image, but must be pixels")
    return scored.reset_index(drop=True)


def read_unmatched_results(
    path: Path, images: Path | None, kind: str | None = None, person_class: PersonClass = None
) -> pd.DataFrame:
    """Results on images without annotations. Only YOLO's need the folder of images, for sizes."""
    kind = _format(path, kind)
    if kind in ("caltech", "mot"):
        return read_unmatched_video_results(path, kind)
    if kind == "coco":
        return _read_coco(path, {}, person_class)
    if kind == "csv":
        return read_detections(path, person_class=person_class)
    if images is None:
        raise PedlabError("YOLO's boxes are shares of the image; give the folder of images first")
    files = files_under(images, IMAGE_SUFFIXES)
    scenes = [Scene(name_within(images, file), partial(read_image, file), "") for file in files]
    return _read_yolo(path, Dataset("images", [], scenes, {}), person_class)


def _format(path: Path, kind: str | None) -> str:
    if kind not in (None, *FORMATS):
        raise PedlabError(f"unknown format {kind!r}; detections are one of {', '.join(FORMATS)}")
    return kind or _recognise(path)


def _recognise(path: Path) -> str:
    if not path.exists():
        raise PedlabError(f"there is no file or folder {path}")
    if path.is_file() and path.suffix.lower() != ".txt":
        return "coco" if path.suffix.lower() == ".json" else "csv"
    files = video_files(path)
    if any(file.absolute().match("set[0-9][0-9]/V[0-9][0-9][0-9].txt") for file in files):
        return "caltech"
    for file in files:
        with reading(file), file.open(encoding="utf-8-sig") as lines:
            fields = next(filter(None, map(split_fields, lines)), None)
        if fields and file.name != CLASS_LIST:
            if path.is_file() and fields[0][:1].isalpha():
                return "csv"
            return "mot" if len(fields) > 6 else "yolo"
    return "mot" if path.is_file() else "yolo"


def _has_number(person_class: PersonClass) -> bool:
    choices = person_class if isinstance(person_class, tuple) else (person_class,)
    return any(str(choice).isdecimal() for choice in choices)


def _numbered(labels: Sequence[str], person_class: PersonClass) -> np.ndarray:
    """A class's name says nothing about files that only number their classes."""
    return is_person(labels, person_class if _has_number(person_class) else None)


def _scene_names(images: Sequence[str], dataset: Dataset) -> dict[str, str]:
    frames = frame_names(images, dataset)
    stills = [image for image in images if image not in frames]
    try:
        return frames | scene_names(stills, dataset.test)
    except PedlabError:
        if not dataset.train:
            raise
        return frames | scene_names(stills, [*dataset.test, *dataset.train])


def _table(images: Sequence[str], boxes: np.ndarray, scores: np.ndarray) -> pd.DataFrame:
    columns = dict(zip(SIDES, boxes.T, strict=True))
    return pd.DataFrame({"image": pd.Series(images, dtype=object), **columns, "score": scores})


def _read_coco(path: Path, by_id: Mapping[str, str], person_class: PersonClass) -> pd.DataFrame:
    with reading(path):
        entries = read_json(path)
        if not isinstance(entries, list):
            raise PedlabError("COCO results are a list of image_id, category_id, bbox and score")
        scores = np.array([entry["score"] for entry in entries], float)
        if not np.isfinite(scores).all():
            raise PedlabError(f"entry {np.isfinite(scores).argmin() + 1} has no finite score")
        boxes = checked_boxes([entry["bbox"] for entry in entries])
        keys = [entry.get("file_name") or coco_key(entry["image_id"]) for entry in entries]
        numbers = {key for key in keys if key.isdecimal()}
        # Numbers are all ids or all stems. A mixture would put boxes on the wrong images.
        if numbers & by_id.keys() and (unknown := numbers - by_id.keys()):
            raise PedlabError(f"the data set has no image with the id {min(unknown)}")
        table = _table([by_id.get(key, key) for key in keys], boxes, scores)
        labels = [coco_key(entry.get("category_id", "")) for entry in entries]
        return table[_numbered(labels, person_class)]


def _names_by_id(dataset: Dataset) -> dict[str, str]:
    """Without ids in the annotations, the custom is to use an image's stem as a number."""
    names: dict[str, str] = {}
    for scenes in (dataset.train, dataset.test):  # a test scene wins an id that both use
        holders = defaultdict(list)
        for scene in scenes:
            stem = name_parts(scene.name)[-1]
            if scene.coco_id is not None or stem.isdecimal():
                holders[str(int(stem) if scene.coco_id is None else scene.coco_id)].append(scene)
        names |= {key: found[0].name for key, found in holders.items() if len(found) == 1}
    return names


def _read_yolo(path: Path, dataset: Dataset, person_class: PersonClass) -> pd.DataFrame:
    folder, files = (path.parent, [path]) if path.is_file() else (path, files_under(path, {".txt"}))
    by_image: dict[str, Path] = {}
    for file in files:
        folders = name_within(folder, file).split("/")
        image = "/".join(part for part in folders if part != "labels")
        if file.name != CLASS_LIST and by_image.setdefault(image, file) != file:
            raise PedlabError(f"{by_image[image]} and {file} describe one image; keep one of them")
    with reading(path):
        names = _scene_names(list(by_image), dataset)
    scenes = {scene.name: scene for scene in (*dataset.train, *dataset.test)}
    images, labels, rows = [], [], [np.empty((0, 5))]
    for image, file in by_image.items():
        with reading(file):
            classes, shares, scores = read_yolo_rows(file, "class xc yc w h confidence")
            size = _size(scenes[names[image]]) if classes and names[image] else (0, 0)
        images += [names[image]] * len(classes)
        labels += classes
        rows.append(np.hstack([shares * np.tile(size, 2), scores]))
    values = np.vstack(rows)
    with reading(path):
        return _table(images, values[:, :4], values[:, 4])[_numbered(labels, person_class)]


def _size(scene: Scene) -> tuple[int, ...]:
    return scene.size or scene.read().shape[1::-1]
