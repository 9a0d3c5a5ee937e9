"""What the formats for annotated images share: their classes, their image files and their split."""

import os
import posixpath
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from pathlib import Path
from typing import ClassVar, Literal, NoReturn

import numpy as np

from pedlab.core.boxes import are_shares, by_image, checked_boxes, to_xywh
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset, Doubt, Scene
from pedlab.datasets.alignment import Align, aligned
from pedlab.datasets.image_files import Wanted, find_images, is_from_elsewhere
from pedlab.datasets.images import read_image
from pedlab.datasets.splits import SplitReader, splits_named
from pedlab.formats.classes import NoSuchClass, PersonClass, describe_class, person_classes
from pedlab.formats.coded import Coded
from pedlab.formats.folders import files_under
from pedlab.formats.image_names import plain_name

BoxFormat = Literal["xywh", "xyxy", "cxcywh"]

_SPLITS = ("", "train", "val", "test")


@dataclass(slots=True, eq=False)
class Still:
    """One image as its annotation describes it. The lists have an item for each box."""

    source: Path
    image: str
    """The image's file name, or the end of its path."""
    split: str = ""
    """`train`, `val`, `test` or "". Any other word says why the image is not used."""
    boxes: list[Sequence[float]] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)
    ignored: list[bool] = field(default_factory=list)
    """Crowds, and people too hard to score. Empty if there are none."""
    visibility: list[float] = field(default_factory=list)
    """Empty if it is unknown."""
    size: tuple[int, int] | None = None
    sequence: str = ""
    frame: int = 0
    coco_id: int | str | None = None


@dataclass(eq=False)
class Annotations:
    """What a format's files say."""

    stills: list[Still]
    names: dict[str, str] = field(default_factory=dict)
    """Of the classes that labels give as numbers."""
    root: Path | None = None
    """If the stills name their images exactly, the folder from which they do."""
    shares: bool = False
    """The boxes are shares of the image by the format's definition."""
    box_format: str | None = "xywh"
    """None if files of this format are known to differ in it."""
    lengths: dict[str, int] = field(default_factory=dict)
    listings: list[Path] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)


@dataclass(frozen=True, kw_only=True)
class StillsReader(SplitReader):
    """The base of the readers whose annotations name each image."""

    name: ClassVar[str]

    person_class: PersonClass = None
    exhaustive: bool = True
    """Everybody is boxed, so the rest of an image may supply negatives."""
    box_format: BoxFormat | None = None
    """For COCO and CSV files whose boxes are not what the format or the header says."""
    align: Align | None = None
    """How boxes are brought onto the image; see `pedlab.datasets.alignment.aligned`."""

    @abstractmethod
    def read_annotations(self, location: Path) -> Annotations:
        """The images and their boxes, of every class."""

    def read_parts(self, location: Path) -> tuple[Mapping[str, list[Scene]], Dataset]:
        """Each image as a scene, whether or not its file is there."""
        found = self.read_annotations(location)
        if not any(still.split in _SPLITS for still in found.stills):
            raise PedlabError(f"no {self.name} annotations in {location}")
        labels = Coded.of(chain.from_iterable(still.labels for still in found.stills))
        classes = {label: label for label in sorted(labels.values)} | found.names
        try:
            people = person_classes(classes, self.person_class)
            scenes, doubts = self._scenes(location, found, labels.each(people.__contains__))
        except PedlabError as error:
            raise (NoSuchClass if isinstance(error, NoSuchClass) else PedlabError)(
                f"{location}: {error}"
            ) from error
        parts = defaultdict(list)
        for still, scene in zip(found.stills, scenes, strict=True):
            parts[still.split].append(scene)
        # Public test images often come without their boxes.
        boxed = {still.split for still in found.stills if still.labels}
        if boxed and "test" in parts and "test" not in boxed:
            parts["unlabelled test"] = parts.pop("test")
        unused = {name: parts.pop(name) for name in list(parts) if name not in _SPLITS}
        dropped = found.dropped
        for label, count in labels.counts().items():
            dropped[f"boxes of class {describe_class(label, classes)}"] = count * (
                label not in people
            )
        return parts, Dataset(
            name=self.name,
            train=[],
            test=[],
            counts={},
            lengths=found.lengths,
            unscored=unused,
            classes=classes,
            person_classes=tuple(sorted(people)),
            dropped=+dropped,
            doubts=doubts,
            listings=found.listings,
        )

    def _scenes(
        self, location: Path, found: Annotations, person: np.ndarray
    ) -> tuple[list[Scene], list[Doubt]]:
        stills, root = found.stills, found.root or _image_root(location)
        written = _numbers([box for still in stills for box in still.boxes])
        box_format = self.box_format or found.box_format or "xywh"
        boxes = checked_boxes(to_xywh(written, box_format))
        shares = found.shares or are_shares(written)
        image = np.repeat(np.arange(len(stills)), [len(still.labels) for still in stills])
        flags = chain.from_iterable(s.ignored or [False] * len(s.labels) for s in stills)
        ignored = np.fromiter(flags, bool, len(person))
        open_format = not (self.box_format or found.box_format)
        if open_format and not shares:
            _refuse_corners(boxes, np.array([s.size or (np.inf, np.inf) for s in stills])[image])
        scored, left = person & ~ignored, person & ignored
        people, regions = (by_image(boxes[r], image[r], len(stills)) for r in (scored, left))
        seen: Sequence[np.ndarray | None] = [None] * len(stills)
        visibility = np.array([share for still in stills for share in still.visibility], float)
        if len(visibility) == len(person):
            seen = by_image(visibility[scored], image[scored], len(stills))

        if found.root:
            files = [[still.image] * (still.split in _SPLITS) for still in stills]
        else:
            files = find_images(root, [Wanted(s.image, s.source, s.split) for s in stills])
        names, folder, align = _names(stills, files), os.fspath(root), self.align or "auto"
        scenes = []
        for still, name, paths, boxed, crowds, share in zip(
            stills, names, files, people, regions, seen, strict=True
        ):
            path, size = f"{folder}/{paths[0]}" if len(paths) == 1 else None, still.size
            if shares or (path and (size or self.align)):
                both, size = aligned(np.concatenate([boxed, crowds]), size, shares, path, align)
                boxed, crowds = both[: len(boxed)], both[len(boxed) :]
            read = partial(read_image, path or f"{folder}/{still.image}")
            scenes.append(
                Scene(
                    name=name,
                    read=partial(_refuse_to_choose, still, paths) if len(paths) > 1 else read,
                    group=name,
                    people=boxed,
                    ignored=crowds,
                    exhaustive=self.exhaustive or not still.labels,
                    size=size,
                    sequence=still.sequence,
                    frame=still.frame,
                    coco_id=still.coco_id,
                    image=path,
                    annotation=still.source,
                    visibility=share,
                )
            )

        places = dict(zip(names, range(len(names)), strict=True))

        def reread(box_format: str, align: Align, scene: Scene) -> np.ndarray:
            boxes, declared = people[places[scene.name]], stills[places[scene.name]].size
            path = scene.image and os.fspath(scene.image)
            try:
                return aligned(to_xywh(boxes, box_format), declared, shares, path, align)[0]
            except PedlabError:  # a damaged image
                return scene.people

        doubts = []
        if open_format:
            others = {each: partial(reread, each, align) for each in ("xyxy", "cxcywh")}
            doubts.append(Doubt("dataset_box_format", "xywh", others))
        if self.align is None and any(files):
            ways: tuple[Align, ...] = ("none", "upright", "stored", "resize")
            doubts.append(Doubt("align", "auto", {w: partial(reread, "xywh", w) for w in ways}))
        return scenes, doubts


def annotation_files(location: Path, suffixes: set[str], by_stem: bool = False) -> dict[Path, str]:
    """The file itself or those under the folder, each with its split.

    That comes from the folders on the way to it and, with `by_stem`, from its own name too.
    """
    if location.is_file():
        names = {location: ()}
    else:
        depth = len(location.parts)
        names = {path: path.parts[depth:-1] for path in files_under(location, suffixes)}
    names = {path: (*each, path.stem) if by_stem else each for path, each in names.items()}
    splits = splits_named(names.values())
    return {path: splits[each] for path, each in names.items()}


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


def _image_root(location: Path) -> Path:
    if not location.is_file():
        return location
    folder = location.absolute().parent
    return folder.parent if folder.name.lower() == "annotations" else folder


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
