"""Detections in JSON: COCO's list of results, a COCO file with scores, and CrowdHuman's lines."""

import json
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from pedlab.core.boxes import box_round, checked_boxes
from pedlab.core.errors import PedlabError
from pedlab.formats.classes import class_key
from pedlab.formats.coded import Coded, new_numbering
from pedlab.formats.rows import Columns, Rows
from pedlab.formats.text import read_json

_BATCH_BYTES = 1 << 16  # so that a batch stays in the processor's cache
_BETWEEN_ENTRIES = re.compile(rb"\}\s*,\s*\{")


class _Entry(msgspec.Struct, gc=False):
    bbox: tuple[float, float, float, float]
    score: float
    image_id: int | float | str | None = None
    file_name: str | None = None
    category_id: int | float | str = ""
    category_name: str = ""


def read_coco_rows(path: Path) -> Rows:
    """A list of `image_id, category_id, bbox, score`, or annotations that have scores."""
    try:
        return _coco_rows(_batches(path), {})
    except msgspec.DecodeError:
        pass  # the standard parser takes more, such as a byte-order mark, and says where it fails
    content, names = read_json(path), {}
    if isinstance(content, dict) and "annotations" in content:  # as FiftyOne and Datumaro export
        files = {class_key(i["id"]): i.get("file_name") for i in content.get("images", ())}
        names = {class_key(c["id"]): str(c["name"]) for c in content.get("categories", ())}
        content = [
            {**each.get("attributes", {}), "file_name": files.get(class_key(each["image_id"]))}
            | each
            for each in content["annotations"]
        ]
    if not isinstance(content, list):
        raise PedlabError("COCO results are a list of image_id, category_id, bbox and score")
    return _coco_rows(iter([[_entry(each, n) for n, each in enumerate(content, 1)]]), names)


def read_odgt_rows(path: Path) -> Rows:
    """A line for each image, with `ID`, `width`, `height` and `dtboxes` of `box` and `score`."""
    records = list(json_lines(path))
    found = [each for record in records for each in record["dtboxes"]]
    images = Coded.of(class_key(record["ID"]) for record in records)
    if len(images.values) < len(records):
        raise PedlabError("two lines share an ID")
    counts = [len(record["dtboxes"]) for record in records]
    sizes = {
        f"image_{side}": np.repeat(np.array([record[side] for record in records], float), counts)
        for side in ("width", "height")
        if all(side in record for record in records)
    }
    scores = _finite(np.array([each["score"] for each in found], float))
    return Rows(
        images=Coded(images.values, np.repeat(images.codes, counts)),
        image_ids=("name",),
        columns={"": Columns(checked_boxes([each["box"] for each in found]), scores)},
        classes=Coded.of(class_key(each.get("tag", "")) for each in found),
        extras=sizes,
    )


def json_lines(path: Path) -> Iterator[Any]:
    """The value on each line that has one, or the items of a file that is one list."""
    with path.open(encoding="utf-8-sig") as lines:
        if lines.read(1) == "[":
            yield from read_json(path)
            return
        lines.seek(0)
        for number, line in enumerate(lines, start=1):
            try:
                yield from [json.loads(line)] if line.strip() else ()
            except json.JSONDecodeError as error:
                raise PedlabError(f"line {number} is not JSON: {error.msg}") from error


def _batches(path: Path) -> Iterator[list[_Entry]]:
    """Millions of entries do not fit in memory as objects. A cut inside one is no valid JSON."""
    decode = msgspec.json.Decoder(list[_Entry], strict=False).decode
    with path.open("rb") as file:
        text = file.read(_BATCH_BYTES)
        while more := file.read(_BATCH_BYTES):
            if cut := _BETWEEN_ENTRIES.search(more):
                yield decode(b"".join([text, more[: cut.start() + 1], b"]"]))
                text = b"[" + more[cut.end() - 1 :]
            else:
                text += more
        yield decode(text)


def _entry(fields: Any, number: int) -> _Entry:
    if isinstance(fields, dict) and "poly" in fields:  # Ultralytics' rotated boxes
        fields = fields | {"bbox": box_round(fields["poly"])}
    try:
        return msgspec.convert(fields, _Entry, strict=False)
    except msgspec.ValidationError as error:
        problem = "a box must be four numbers" if "$.bbox" in str(error) else error
        raise PedlabError(f"entry {number}: {problem}") from error


def _coco_rows(batches: Iterator[list[_Entry]], names: dict[str, str]) -> Rows:
    images, classes = new_numbering(), new_numbering()
    columns, named = [bytearray() for _ in range(4)], False  # these grow without being copied
    for batch in batches:
        labels = [entry.category_id for entry in batch]
        if batch and batch[0].category_name:
            labels = [e.category_name if e.category_id == "" else e.category_id for e in batch]
            named_as = dict(zip(labels, (entry.category_name for entry in batch), strict=True))
            names |= {class_key(label): name for label, name in named_as.items()}
        named = named or any(entry.file_name for entry in batch[:1])
        codes = [images[entry.file_name or entry.image_id] for entry in batch]
        numbers = chain.from_iterable([entry.bbox for entry in batch])
        columns[0] += np.array(codes, np.int32).data
        columns[1] += np.fromiter(map(classes.__getitem__, labels), np.int32, len(batch)).data
        columns[2] += np.fromiter(numbers, float, 4 * len(batch)).data
        columns[3] += np.array([entry.score for entry in batch], float).data
    image, label = (np.frombuffer(column, np.int32) for column in columns[:2])
    boxes, scores = (np.frombuffer(column, float) for column in columns[2:])
    if None in images:
        raise PedlabError(f"entry {(image == images[None]).argmax() + 1} has no image_id")
    return Rows(
        images=Coded(list(images), image).respelled(class_key),
        image_ids=("name",) if named else ("id", "name", "stem"),
        columns={"": Columns(boxes.reshape(-1, 4), _finite(scores))},
        classes=Coded(list(classes), label).respelled(class_key),
        class_names=names,
    )


def _finite(scores: np.ndarray) -> np.ndarray:
    if not np.isfinite(scores).all():
        raise PedlabError(f"entry {np.isfinite(scores).argmin() + 1} has no finite score")
    return scores
