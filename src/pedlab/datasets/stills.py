"""What the formats for annotated still images share: finding the images, and their own split."""

import re
from abc import abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PureWindowsPath
from typing import ClassVar

import numpy as np

from pedlab.core.boxes import by_image
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset, Scene, no_boxes
from pedlab.datasets.images import read_image
from pedlab.datasets.splits import SplitReader
from pedlab.formats.classes import NoSuchClass, PersonClass, person_classes
from pedlab.formats.folders import IMAGE_SUFFIXES, files_under, name_within
from pedlab.formats.image_names import name_parts

_SPLIT_WORDS = {
    **dict.fromkeys(("train", "training", "trainval"), "train"),
    **dict.fromkeys(("val", "valid", "validation"), "val"),
    **dict.fromkeys(("test", "testing"), "test"),
}


@dataclass(frozen=True, eq=False)
class Still:
    """One image as its annotation describes it."""

    source: Path
    image: str
    """The image's file name, or the end of its path."""
    split: str = ""
    boxes: np.ndarray = field(default_factory=no_boxes)
    labels: Sequence[str] = ()
    ignored: Sequence[bool] = ()
    """For each box, whether it is a crowd or too hard to score. Empty if none is."""
    size: tuple[int, int] | None = None
    sequence: str = ""
    coco_id: int | str | None = None


@dataclass(frozen=True, kw_only=True)
class StillsReader(SplitReader):
    name: ClassVar[str]

    person_class: PersonClass = None
    test_split: str | None = None
    """The part that is scored: `train`, `val` or `test`. `all` disregards the data's own parts."""
    exhaustive: bool = True

    @abstractmethod
    def read_stills(self, location: Path) -> tuple[list[Still], dict[str, str]]:
        """The images, and the names of any classes that their labels give as numbers."""

    def read_undivided(self, folder: Path) -> Dataset:
        stills, names = self.read_stills(folder)
        if not stills:
            raise PedlabError(f"no {self.name} annotations in {folder}")
        labels = sorted({label for still in stills for label in still.labels})
        try:
            people = person_classes({label: label for label in labels} | names, self.person_class)
        except NoSuchClass as error:
            raise NoSuchClass(f"{folder}: {error}") from error
        parts = defaultdict(list)
        for still, scene in zip(stills, _scenes(folder, stills, people), strict=True):
            parts[still.split].append(
                replace(scene, exhaustive=self.exhaustive or not still.labels)
            )
        # Public test images often come without their boxes.
        if len(parts) > 1 and not any(still.labels for still in stills if still.split == "test"):
            parts.pop("test", None)
        tested = self._tested(list(parts))
        test = parts.pop(tested, [])
        if tested != "all":  # scoring `val` is no licence to train on `test`
            parts.pop("test", None)
        train = [scene for part in parts.values() for scene in part]
        ids = tuple(sorted(int(key) for key in people if key.isdecimal()))
        return Dataset(self.name, train, test, {}, person_ids=ids, listings=self.listings(folder))

    def listings(self, location: Path) -> list[Path]:
        return []

    def _tested(self, splits: list[str]) -> str:
        if self.test_split is None:
            return next((s for s in ("test", "val") if s in splits and len(splits) > 1), "all")
        wanted = _SPLIT_WORDS.get(self.test_split.lower(), self.test_split)
        if wanted not in (choices := [*filter(None, splits), "all"]):
            raise PedlabError(f"there is no split {wanted!r}; choose from {', '.join(choices)}")
        return wanted


def split_named(names: Iterable[str]) -> str:
    """The part that the last telling word means, as in `annotations/instances_val2017`."""
    words = re.findall(r"[a-z]+", " ".join(names).lower())
    return next((_SPLIT_WORDS[word] for word in reversed(words) if word in _SPLIT_WORDS), "")


def annotation_files(location: Path, suffixes: set[str]) -> dict[Path, tuple[str, ...]]:
    """The file itself or those under the folder, each with the folders on the way to it."""
    if location.is_file():
        return {location: ()}
    return {path: path.relative_to(location).parts[:-1] for path in files_under(location, suffixes)}


def _scenes(location: Path, stills: list[Still], people: set[str]) -> list[Scene]:
    root = _image_root(location)
    namesakes = defaultdict(list)
    for file in files_under(root, IMAGE_SUFFIXES):
        namesakes[file.stem].append(file)
        namesakes[f"{file.parent.name}/{file.stem}"].append(file)
    wanted = [name_parts(still.image) for still in stills]
    uses = Counter(wanted)
    scenes = []
    sources: dict[str, Path] = {}
    for still, parts in zip(stills, wanted, strict=True):
        candidates = namesakes["/".join(parts[-2:])] or namesakes[parts[-1]]
        path = _image_of(still, parts, candidates, root)
        unique = parts if uses[parts] == 1 else (still.split or still.source.parent.name, *parts)
        name = name_within(root, path) if path else "/".join(unique)
        if name in sources:
            raise PedlabError(f"{sources[name]} and {still.source} both describe {name}; keep one")
        sources[name] = still.source
        person = np.array([label in people for label in still.labels], bool)
        ignored = np.array(still.ignored or [False] * len(person), int)[person]
        boxes, regions = by_image(still.boxes[person], ignored, 2)
        scene = Scene(name, partial(read_image, path or root / still.image), name, boxes, regions)
        scene = replace(scene, image=path, annotation=still.source)
        scenes.append(
            replace(scene, size=still.size, sequence=still.sequence, coco_id=still.coco_id)
        )
    return scenes


def _image_root(location: Path) -> Path:
    if not location.is_file():
        return location
    folder = location.absolute().parent
    return folder.parent if folder.name.lower() == "annotations" else folder


def _image_of(
    still: Still, parts: tuple[str, ...], namesakes: list[Path], root: Path
) -> Path | None:
    """Of the images with the right stem, the one that lies nearest to where the annotation says."""

    def nearness(path: Path) -> tuple[int, ...]:
        folders = path.relative_to(root).parts[:-1]
        return (
            name_within(root, path) == "/".join(parts) and len(parts) > 1,
            split_named(folders) == still.split,
            len(set(folders) & set(still.source.parts)),
            path.parent == still.source.parent,
            path.name == PureWindowsPath(still.image).name,
        )

    def agrees(path: Path) -> bool:
        ends = zip(reversed(path.relative_to(root).parts[:-1]), reversed(parts[:-1]), strict=False)
        return all(found == said for found, said in ends)

    ranked = sorted(filter(agrees, namesakes), key=nearness, reverse=True)
    if len(ranked) > 1 and nearness(ranked[0]) == nearness(ranked[1]):
        raise PedlabError(f"{still.source}: {still.image!r} could be {ranked[0]} or {ranked[1]}")
    return ranked[0] if ranked else None
