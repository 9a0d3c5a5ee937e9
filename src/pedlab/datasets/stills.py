"""What the formats for annotated images share: their classes, their image files and their split."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import ClassVar

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset, Scene
from pedlab.datasets.alignment import Align
from pedlab.datasets.annotations import SPLITS, Annotations
from pedlab.datasets.splits import SplitReader
from pedlab.datasets.still_scenes import Placed
from pedlab.formats.classes import NoSuchClass, PersonClass, describe_class, person_classes
from pedlab.formats.coded import Coded


@dataclass(frozen=True, kw_only=True)
class StillsReader(SplitReader):
    """The base of the readers whose annotations name each image."""

    name: ClassVar[str]

    person_class: PersonClass = None
    exhaustive: bool = True
    """Everybody is boxed, so the rest of an image may supply negatives."""
    align: Align | None = None
    """How boxes are brought onto the image; see `pedlab.datasets.alignment.aligned`."""

    @abstractmethod
    def read_annotations(self, location: Path) -> Annotations:
        """The images and their boxes, of every class."""

    def read_parts(self, location: Path) -> tuple[Mapping[str, list[Scene]], Dataset]:
        """Each image as a scene, whether or not its file is there."""
        found = self.read_annotations(location)
        if not any(still.split in SPLITS for still in found.stills):
            raise PedlabError(f"no {self.name} annotations in {location}")
        labels = Coded.of(chain.from_iterable(still.labels for still in found.stills))
        classes = {label: label for label in sorted(labels.values)} | found.names
        try:
            people = person_classes(classes, self.person_class)
            person = labels.each(people.__contains__)
            placed = Placed.of(found, person)
            scenes = placed.scenes(found.root or _image_root(location), self.align, self.exhaustive)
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
        unused = {name: parts.pop(name) for name in list(parts) if name not in SPLITS}
        dropped = found.dropped
        for label, count in labels.counts().items():
            if label not in people:
                dropped[f"boxes of class {describe_class(label, classes)}"] = count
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
            doubts=placed.doubts(scenes, self.align),
            listings=found.listings,
        )


def _image_root(location: Path) -> Path:
    if not location.is_file():
        return location
    folder = location.absolute().parent
    return folder.parent if folder.name.lower() == "annotations" else folder
