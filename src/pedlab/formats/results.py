"""Any detector's results, as `image, x, y, w, h, score[, probability]` on a test set's scenes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

from pedlab.core.boxes import BOX_FORMATS, are_shares, checked_boxes, to_xywh
from pedlab.core.errors import PedlabError
from pedlab.core.files import AnyPath
from pedlab.core.scenes import Dataset, Scene
from pedlab.formats.classes import NoSuchClass, PersonClass, describe_class
from pedlab.formats.columns import SIDES
from pedlab.formats.image_names import UNSCORED, Locator
from pedlab.formats.readings import Reading, Readings
from pedlab.formats.result_classes import ResultClasses, choose_classes
from pedlab.formats.result_files import read_rows, recognise_results
from pedlab.formats.rows import Rows
from pedlab.formats.settling import image_meanings, settle
from pedlab.formats.text import reading


@dataclass(frozen=True, eq=False)
class Results:
    """The detections to score, and an account of how the files were read."""

    table: pd.DataFrame
    """`image, x, y, w, h, score`, in pixels, and `probability` where the file has it."""
    format: str
    reading: Reading
    """The `image_ids`, `box_format` and `score_column` that were used."""
    classes: Sequence[str]
    """Those that were taken for people. Empty if the file has no classes."""
    dropped: Mapping[str, int]
    """How many of each thing were left out."""
    kept: np.ndarray
    """Each row's position among all the rows of the files."""

    def within(self, dataset: Dataset) -> "Results":
        """Only the rows on the test scenes of a set-up, which may have fewer than the data set."""
        images = self.table["image"].cat
        if len(images.categories) == len(dataset.test):
            return self
        image = images.set_categories([scene.name for scene in dataset.test])
        inside = image.notna().to_numpy()
        if len(inside) and not inside.any():
            raise PedlabError(
                f"none of the detections is on an image of the set-up {dataset.setup}; if the file "
                "numbers its images, it must count through all test images and not only these"
            )
        table = self.table.assign(image=image)[inside].reset_index(drop=True)
        dropped = {**self.dropped, "rows on images outside the set-up": len(inside) - len(table)}
        return replace(self, table=table, dropped=dropped, kept=self.kept[inside])


def read_results(
    path: AnyPath,
    dataset: Dataset,
    kind: str | None = None,
    person_class: PersonClass = None,
    *,
    box_format: str | None = None,
    score_column: int | None = None,
    image_ids: str | None = None,
) -> pd.DataFrame:
    """Read a file or folder of detections on a data set's test scenes.

    Rows of other classes, on other splits and on unscored frames are dropped. Unknown images are
    refused. So are files that fit the annotations far better under another class, split, numbering
    of images or order of columns; giving that setting, with either value, settles it.

    Args:
        kind: `csv`, `coco`, `yolo`, `mot`, `caltech` or `crowdhuman`; recognised by default.
        person_class: The names or numbers of the detector's classes that are people.
        box_format: One of `pedlab.core.boxes.BOX_FORMATS`, if not the format's own.
        score_column: In YOLO and MOT files, the column of the score, counted from 1.
        image_ids: One of `pedlab.formats.image_names.IMAGE_IDS`.

    Returns:
        `image, x, y, w, h, score[, probability]`, with scenes' names and boxes in pixels.
    """
    return open_results(
        path,
        dataset,
        kind,
        person_class,
        box_format=box_format,
        score_column=score_column,
        image_ids=image_ids,
    ).table


def read_detections(path: AnyPath, scenes: Sequence[Scene] | None = None) -> pd.DataFrame:
    """A CSV file that pedlab wrote, taken at its word. Given scenes, images get their names."""
    dataset = None if scenes is None else Dataset("scenes", [], scenes, {})
    return open_results(path, dataset, "csv", box_format="xywh", image_ids="name").table


def open_results(
    path: AnyPath,
    dataset: Dataset | None,
    kind: str | None = None,
    person_class: PersonClass = None,
    *,
    box_format: str | None = None,
    score_column: int | None = None,
    image_ids: str | None = None,
) -> Results:
    """As `read_results`, with the account. Without a data set, images keep the file's names."""
    path, column = Path(path), None if score_column is None else str(score_column)
    kind = kind or recognise_results(path)
    rows = read_rows(path, kind, dataset, person_class, box_format, column)
    with reading(path):
        if column not in (None, *rows.columns):
            choices = " or ".join(filter(None, rows.columns)) or "none, in this format"
            raise PedlabError(f"--score-column cannot be {column}; it can be {choices}")
        classes = choose_classes(rows, kind, dataset, person_class)
        formats = [rows.box_format, *(each for each in BOX_FORMATS if each != rows.box_format)]
        choices_by_setting = {
            "score_column": [column] if column else list(rows.columns),
            "box_format": [box_format] if box_format else formats,
        }
        if dataset is None:
            return _unmatched(rows, kind, classes, choices_by_setting)
        results = _matched(rows, kind, classes, choices_by_setting, dataset.everybody, image_ids)
        return results.within(dataset)


def _unmatched(
    rows: Rows, kind: str, classes: ResultClasses, choices: Mapping[str, list[str]]
) -> Results:
    if classes.complaint:
        raise NoSuchClass(classes.complaint)
    if rows.shares:
        raise PedlabError("YOLO's boxes are shares of the image; give the folder of images first")
    literal = {setting: values[0] for setting, values in choices.items()}
    names = rows.images.values
    return _results(rows, kind, classes, literal, np.arange(len(names)), names, None, {})


def _matched(
    rows: Rows,
    kind: str,
    classes: ResultClasses,
    choices: Mapping[str, list[str]],
    dataset: Dataset,
    image_ids: str | None,
) -> Results:
    parts = {dataset.split: dataset.test, **(dataset.unscored or {"training": dataset.train})}
    places = cache(Locator(rows.images.values, parts, dataset.lengths).places)
    ways = (
        [image_ids]
        if image_ids
        else image_meanings(rows, dataset, lambda w: places(w, dataset.split))
    )
    choices = {
        "split": [dataset.split, *dataset.rival_splits],
        "image_ids": ways,
        **choices,
        **{doubt.setting: [doubt.taken, *doubt.others] for doubt in dataset.doubts},
    }
    shares = rows.shares or are_shares(rows.columns[choices["score_column"][0]].boxes)
    scale = cache(_size) if shares else None
    readings = Readings(rows, dataset, choices, classes.people, classes.others, places, scale)
    taken = settle(readings, classes.complaint)

    positions = places(taken["image_ids"], dataset.split).positions
    reasons, start = {"rows on frames that are not scored": positions == UNSCORED}, 0
    for name, scenes in parts.items():
        if start:
            there = (start <= positions) & (positions < start + len(scenes))
            reasons[f"rows on {name} images"] = there
        start += len(scenes)
    positions = np.where(positions < len(dataset.test), positions, UNSCORED)
    sizes = scale and np.array([scale(dataset.test[at]) if at >= 0 else (0, 0) for at in positions])
    names = [scene.name for scene in dataset.test]
    results = _results(rows, kind, classes, taken, positions, names, sizes, reasons)
    if len(rows.images.codes) and (positions == UNSCORED).all():
        splits = [s for s in dataset.rival_splits if reasons[f"rows on {s} images"].any()]
        raise PedlabError(
            f"none of its detections is on a scored image, such as {names[0]}"
            + (f"; give --split {splits[0]} to score the images that they are on" if splits else "")
        )
    return results


def _results(
    rows: Rows,
    kind: str,
    classes: ResultClasses,
    taken: Reading,
    positions: np.ndarray,
    names: Sequence[str],
    sizes: np.ndarray | None,
    reasons: Mapping[str, np.ndarray],
) -> Results:
    """`positions`, `sizes` and `reasons` hold a value for each distinct image."""
    images, labels = rows.images.codes, rows.classes
    person = labels.each(classes.people.__contains__)
    dropped = dict(rows.dropped)
    for label, count in labels.counts().items():
        if label not in classes.people:
            dropped[f"rows of class {describe_class(label, rows.class_names)}"] = count
    per_image = np.bincount(images, person, len(positions))
    dropped |= {reason: int(per_image[where].sum()) for reason, where in reasons.items()}
    kept = np.flatnonzero(person & (positions >= 0)[images])
    which = slice(None) if len(kept) == len(images) else kept  # a slice copies nothing
    boxes, scores = rows.columns[taken["score_column"]]
    boxes = checked_boxes(to_xywh(boxes[which], taken["box_format"]))
    if sizes is not None:
        boxes = boxes * np.tile(sizes.reshape(-1, 2), 2)[images[which]]
    columns = {
        "image": pd.Categorical.from_codes(positions[images[which]], pd.Index(names, object)),
        **dict(zip(SIDES, boxes.T, strict=True)),
        "score": scores[which],
        **{name: values[which] for name, values in rows.extras.items()},
    }
    if "probability" in columns and np.isnan(columns["probability"]).any():
        raise PedlabError("some of its people have a probability, and some have none")
    return Results(
        table=pd.DataFrame(columns, copy=False),
        format=kind,
        reading={s: taken[s] for s in ("image_ids", "box_format", "score_column") if taken.get(s)},
        classes=[describe_class(key, rows.class_names) for key in sorted(classes.people) if key],
        dropped={what: count for what, count in dropped.items() if count},
        kept=kept,
    )


def _size(scene: Scene) -> tuple[int, int]:
    if scene.size is None and scene.image is None:
        raise PedlabError(
            f"its boxes are shares of the image, but must be pixels, since neither the size of "
            f"{scene.name} nor its file is known"
        )
    height, width = scene.size[::-1] if scene.size else scene.read().shape[:2]
    return width, height
