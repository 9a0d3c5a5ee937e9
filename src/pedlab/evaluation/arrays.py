"""Boxes as a training loop holds them, turned into a data set and a table of detections."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, Literal, NoReturn, get_args

import numpy as np
import pandas as pd

from pedlab.core.boxes import are_shares, by_image, to_xywh
from pedlab.core.errors import PedlabError
from pedlab.core.groups import independent_groups
from pedlab.core.rules import Rules
from pedlab.core.scenes import Dataset, Scene

BoxFormat = Literal["xyxy", "xywh", "cxcywh"]
PerImage = Iterable[Any]
"""An array, a tensor or a dict of them for each image."""

_SHORTEST_IN_PIXELS = 4
_FORMATS = get_args(BoxFormat)
_COLUMNS = ["x", "y", "w", "h", "score", "label", "iscrowd", "probability"]
_KEYS = {"scores": "score", "labels": "label", "iscrowd": "iscrowd", "probabilities": "probability"}


def from_arrays(
    truth: PerImage,
    found: PerImage,
    box_format: BoxFormat | None,
    ignore: PerImage | None,
    person_class: int | Sequence[int] | None,
    videos: Iterable[Hashable] | None,
    iou: float,
    aspect: float | None,
) -> tuple[Dataset, pd.DataFrame]:
    """The arguments are those of `pedlab.evaluate`. Scenes are named by their position."""
    if box_format not in (None, *_FORMATS):
        raise PedlabError(f"box_format is one of {', '.join(_FORMATS)}, not {box_format!r}")
    truth = _listed("truth", truth)
    images = len(truth)
    people = _rows("truth", truth, box_format)
    regions = _rows("ignore", _listed("ignore", ignore, images), box_format)
    detections = _rows("found", _listed("found", found, images), box_format)
    people, detections = _of_class(person_class, people, detections)
    _check_units(people, detections)

    crowd = people["iscrowd"] > 0
    boxes = [
        by_image(rows[_COLUMNS[:4]].to_numpy(), rows["image"].to_numpy(), images)
        for rows in (people[~crowd], pd.concat([people[crowd], regions]))
    ]
    names = [str(image) for image in range(images)]
    sequences = ["" if v is None else f"video {v}" for v in _listed("videos", videos, images)]
    scenes = [
        Scene(name, _no_pixels, name, own, ignored, sequence=sequence)
        for name, sequence, own, ignored in zip(names, sequences, *boxes, strict=True)
    ]
    groups = independent_groups(scenes)
    table = detections[["image", *_COLUMNS[:5]]].assign(
        image=pd.Categorical.from_codes(detections["image"], names)
    )
    if detections["probability"].notna().any():
        table["probability"] = detections["probability"]
    scenes = [s.changed(group=g) for s, g in zip(scenes, groups, strict=True)]
    return Dataset("arrays", [], scenes, {}, rules=Rules(aspect=aspect, overlap=iou)), table


def _listed(name: str, items: Iterable[Any] | None, images: int | None = None) -> list[Any]:
    if items is None and name in ("ignore", "videos"):
        return [None] * (images or 0)
    if isinstance(items, str | PathLike | Mapping | pd.DataFrame) or not isinstance(
        items, Iterable
    ):
        raise PedlabError(
            f"{name} must be a list with an entry for each image; "
            "for files, use `pedlab evaluate` or `pedlab calibrate`"
        )
    listed = list(items)
    if images not in (None, len(listed)):
        raise PedlabError(f"truth has {images} images, but {name} has {len(listed)}")
    if not listed:
        raise PedlabError("there are no images")
    return listed


def _rows(name: str, items: Sequence[Any], box_format: BoxFormat | None) -> pd.DataFrame:
    """`image` and `_COLUMNS`, with NaN for what was not given."""
    blocks = []
    for image, item in enumerate(items):
        try:
            blocks.append(_block(item, box_format, scored=name == "found"))
        except (TypeError, ValueError) as error:
            raise PedlabError(f"{name}[{image}]: {error}") from None
    image_of = np.repeat(np.arange(len(blocks)), [*map(len, blocks)])
    return pd.DataFrame(np.concatenate(blocks), columns=_COLUMNS).assign(image=image_of)


def _block(item: Any, box_format: BoxFormat | None, scored: bool) -> np.ndarray:
    boxes, columns, own_format = _fields(item, scored)
    if not boxes.size:
        return np.empty((0, len(_COLUMNS)))
    if boxes.shape[1:] != (4,):
        raise PedlabError(f"boxes must have shape (n, 4), not {boxes.shape}")
    if scored and "score" not in columns:
        raise PedlabError("it has no scores")
    if any(values.size != len(boxes) for values in columns.values()):
        raise PedlabError(f"it needs one {' and one '.join(columns)} for each box")
    if not all(np.isfinite(values).all() for values in (boxes, *columns.values())):
        raise PedlabError("it holds NaN or infinity")
    stated = own_format if own_format == "xywh" else box_format or own_format
    if stated is None:
        raise PedlabError(f"say what its four numbers are, with box_format: {', '.join(_FORMATS)}")
    block = np.full((len(boxes), len(_COLUMNS)), np.nan)
    block[:, :4] = to_xywh(boxes, stated)
    for column, values in columns.items():
        block[:, _COLUMNS.index(column)] = values.ravel()
    block = block[boxes.any(axis=1) & (boxes + 1).any(axis=1)]  # batches are padded with 0 or -1
    if (block[:, 2:4] < 0).any():
        raise PedlabError(f"read as {stated}, a box has a negative size; check box_format")
    return block


def _fields(item: Any, scored: bool) -> tuple[np.ndarray, dict[str, np.ndarray], str | None]:
    """The boxes, the other columns, and the box format that this sort of item implies."""
    if isinstance(item, Mapping):
        if "boxes" not in item:
            raise PedlabError(f"it has no 'boxes', only {', '.join(map(repr, item))}")
        columns = {column: _numbers(item[key]) for key, column in _KEYS.items() if key in item}
        return _numbers(item["boxes"]), columns, "xyxy"
    if isinstance(item, np.ndarray) and item.dtype.names:  # as `Detector.detect` gives
        columns = {
            name: _numbers(item[name]) for name in _KEYS.values() if name in item.dtype.names
        }
        if np.isnan(columns.get("probability", 0)).all():
            columns.pop("probability")
        return np.column_stack([item[side] for side in "xywh"]), columns, "xywh"
    rows = _numbers([] if item is None else item)
    if not (scored and rows.size):
        return rows, {}, None
    if rows.shape[1:] not in ((5,), (6,)):
        raise PedlabError(
            f"rows are a box, a score and perhaps a class, so (n, 5) or (n, 6), not {rows.shape}"
        )
    return rows[:, :4], dict(zip(("score", "label"), rows[:, 4:].T, strict=False)), None


def _numbers(values: Any) -> np.ndarray:
    """`tolist` brings a tensor from any device, with or without its gradient."""
    foreign = hasattr(values, "tolist") and not isinstance(values, np.ndarray)
    return np.atleast_1d(np.asarray(values.tolist() if foreign else values, dtype=float))


def _of_class(
    person_class: int | Sequence[int] | None, people: pd.DataFrame, detections: pd.DataFrame
) -> Sequence[pd.DataFrame]:
    """Rows without a label are people."""
    tables = people, detections
    true, found = (set(table["label"].dropna().unique()) for table in tables)
    if person_class is None:
        if len(true | found) > 1:
            raise PedlabError(
                f"there are the labels {_shown(true | found)}; name the person's with person_class"
            )
        return tables
    wanted = np.ravel(person_class)
    if true and found and found.isdisjoint({*true, *wanted}):
        raise PedlabError(
            f"truth has the labels {_shown(true)}, but found has only {_shown(found)}; "
            "give person_class as a list with the person's label in each"
        )
    return [table[table["label"].isna() | table["label"].isin(wanted)] for table in tables]


def _check_units(people: pd.DataFrame, detections: pd.DataFrame) -> None:
    for name, one, other in (("truth", people, detections), ("found", detections, people)):
        if other["h"].median() > _SHORTEST_IN_PIXELS and are_shares(one[_COLUMNS[:4]].to_numpy()):
            raise PedlabError(
                f"only {name} has its boxes as shares of the image; give pixels in both"
            )


def _shown(labels: set[float]) -> str:
    return ", ".join(f"{label:g}" for label in sorted(labels)[:8]) + ", ..." * (len(labels) > 8)


def _no_pixels() -> NoReturn:
    raise PedlabError("these scenes were given as boxes alone, so they have no image")
