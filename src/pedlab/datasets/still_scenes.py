"""From annotated images to scenes: the people's boxes in pixels, and each image's file."""

import os
import posixpath
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import NoReturn

import numpy as np

from pedlab.core.boxes import are_shares, by_image, checked_boxes, to_xywh
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Doubt, Scene
from pedlab.datasets.alignment import Align, Size, aligned
from pedlab.datasets.annotations import SPLITS, Annotations, Still
from pedlab.datasets.image_files import Wanted, find_images, is_from_elsewhere
from pedlab.datasets.images import read_image
from pedlab.formats.image_names import plain_name


@dataclass(frozen=True, eq=False)
class Placed:
    """The boxes of the person class, image by image, in the units of the annotations."""

    found: Annotations
    people: Sequence[np.ndarray]
    regions: Sequence[np.ndarray]
    visibility: Sequence[np.ndarray | None]
    shares: bool
    open_format: bool
    """Neither the format nor the user says what a box's four numbers are."""

    @classmethod
    def of(cls, found: Annotations, person: np.ndarray) -> "Placed":
        """`person` tells, for each box of each still in turn, whether its class is wanted."""
        stills = found.stills
        written = _numbers([box for still in stills for box in still.boxes])
        shares, open_format = found.shares or are_shares(written), not found.box_format
        boxes, shares = _converted(written, shares, found.box_format or "xywh")
        boxes = checked_boxes(boxes)
        image = np.repeat(np.arange(len(stills)), [len(still.labels) for still in stills])
        if open_format and not shares:
            _refuse_corners(boxes, np.array([s.size or (np.inf, np.inf) for s in stills])[image])
        flags = chain.from_iterable(s.ignored or [False] * len(s.labels) for s in stills)
        ignored = np.fromiter(flags, bool, len(person))
        scored, left = person & ~ignored, person & ignored
        people, regions = (by_image(boxes[r], image[r], len(stills)) for r in (scored, left))
        seen: Sequence[np.ndarray | None] = [None] * len(stills)
        visibility = np.array([share for still in stills for share in still.visibility], float)
        if len(visibility) == len(person):
            seen = by_image(visibility[scored], image[scored], len(stills))
        return cls(found, people, regions, seen, shares, open_format)

    def scenes(self, root: Path, align: Align | None, exhaustive: bool) -> list[Scene]:
        """A scene for each still, whether or not its image lies under `root`."""
        stills, folder = self.found.stills, os.fspath(root)
        if self.found.root:
            files = [[still.image] * (still.split in SPLITS) for still in stills]
        else:
            files = find_images(root, [Wanted(s.image, s.source, s.split) for s in stills])
        scenes = []
        for at, (still, name) in enumerate(zip(stills, _names(stills, files), strict=True)):
            paths, people, regions, size = files[at], self.people[at], self.regions[at], still.size
            path = f"{folder}/{paths[0]}" if len(paths) == 1 else None
            if self.shares or (path and (size or align)):
                boxes = np.concatenate([people, regions])
                boxes, size = aligned(boxes, size, self.shares, path, align or "auto")
                people, regions = boxes[: len(people)], boxes[len(people) :]
            read = partial(read_image, path or f"{folder}/{still.image}")
            scenes.append(
                Scene(
                    name=name,
                    read=partial(_refuse_to_choose, still, paths) if len(paths) > 1 else read,
                    group=name,
                    people=people,
                    ignored=regions,
                    exhaustive=exhaustive or not still.labels,
                    size=size,
                    sequence=still.sequence,
                    frame=still.frame,
                    coco_id=still.coco_id,
                    image=path,
                    annotation=still.source,
                    visibility=self.visibility[at],
                )
            )
        return scenes

    def doubts(self, scenes: Sequence[Scene], align: Align | None) -> list[Doubt]:
        """The other ways to put these boxes on the scenes' images."""
        sizes = (still.size for still in self.found.stills)
        written = dict(
            zip((s.name for s in scenes), zip(self.people, sizes, strict=True), strict=True)
        )
        reread, doubts = partial(_reread, written, self.shares), []
        if self.open_format:
            formats = ("xyxy", "cxcywh", "percent")
            others = {each: partial(reread, each, align or "auto") for each in formats}
            doubts.append(Doubt("dataset_box_format", "xywh", others))
        if align is None and any(scene.image for scene in scenes):
            ways: tuple[Align, ...] = ("none", "upright", "stored", "resize")
            doubts.append(Doubt("align", "auto", {w: partial(reread, "xywh", w) for w in ways}))
        return doubts


def _reread(
    written: Mapping[str, tuple[np.ndarray, Size | None]],
    shares: bool,
    box_format: str,
    align: Align,
    scene: Scene,
) -> np.ndarray:
    boxes, declared = written[scene.name]
    image = os.fspath(scene.image) if scene.image else None
    boxes, shares = _converted(boxes, shares, box_format)
    try:
        return aligned(boxes, declared, shares, image, align)[0]
    except PedlabError:  # a damaged image, or an unknown size
        return scene.people


def _converted(boxes: np.ndarray, shares: bool, box_format: str) -> tuple[np.ndarray, bool]:
    """As x, y, w, h, and whether those are shares of the image."""
    return (boxes / 100, True) if box_format == "percent" else (to_xywh(boxes, box_format), shares)


def _numbers(boxes: list[Sequence[float]]) -> np.ndarray:
    if set(map(len, boxes)) - {4}:
        raise PedlabError("a box must be four numbers")
    try:
        return np.fromiter(chain.from_iterable(boxes), float).reshape(-1, 4)
    except (TypeError, ValueError) as error:
        raise PedlabError(f"a box must be four numbers: {error}") from error


def _refuse_corners(boxes: np.ndarray, sizes: np.ndarray) -> None:
    """Read as sizes, corners reach far out of the image, and as corners none does."""
    beyond = (boxes[:, :2] + 0.75 * boxes[:, 2:] > sizes).any(axis=1)
    corners = (boxes[:, :2] < boxes[:, 2:]) & (boxes[:, 2:] <= sizes + 1)
    if len(boxes) > 1 and beyond.mean() > 0.25 and corners.all():
        raise PedlabError(
            f"{beyond.sum()} of {len(boxes)} boxes reach far out of their images, and none would "
            "as corners; give --dataset-box-format xyxy or xywh (the reader's box_format)"
        )


def _names(stills: Sequence[Still], files: Sequence[Sequence[str]]) -> list[str]:
    """The image's path or, where that is absent or open, as much as the annotation says."""
    said = [plain_name(still.image) for still in stills]
    if elsewhere := [at for at, still in enumerate(stills) if is_from_elsewhere(still.image)]:
        storage = posixpath.commonpath([posixpath.dirname(said[at]) for at in elsewhere])
        for at in elsewhere:
            said[at] = said[at].removeprefix(f"{storage}/")
    uses = Counter(said)
    names = [
        paths[0].rpartition(".")[0]
        if len(paths) == 1
        else name
        if uses[name] == 1
        else f"{still.sequence or still.split or still.source.parent.name}/{name}"
        for still, name, paths in zip(stills, said, files, strict=True)
    ]
    if len(set(names)) < len(names):
        twice = Counter(names).most_common(1)[0][0]
        first, second, *_ = (
            s.source for s, name in zip(stills, names, strict=True) if name == twice
        )
        raise PedlabError(f"{first} and {second} both describe {twice}; keep one")
    return names


def _refuse_to_choose(still: Still, paths: Sequence[str]) -> NoReturn:
    raise PedlabError(f"{still.source}: {still.image!r} could be {paths[0]} or {paths[1]}")
