"""What every reader gives: scenes, and the boxes on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

import numpy as np

from pedlab.core.rules import Rules


def no_boxes() -> np.ndarray:
    """An array of shape (0, 4)."""
    return np.empty((0, 4))


@dataclass(frozen=True, eq=False)
class Scene:
    """One image. Boxes are (n, 4) rows of x, y, w, h in pixels."""

    name: str
    read: Callable[[], np.ndarray]
    """Decodes the image to (height, width, 3) RGB bytes."""
    group: str
    """Scenes of one group share people or background, so no split or resample may part them."""
    people: np.ndarray = field(default_factory=no_boxes)
    ignored: np.ndarray = field(default_factory=no_boxes)
    exhaustive: bool = True
    """Everybody is boxed, so the rest of the image may supply negatives."""
    crop: bool = False
    """A cut-out of one person, whose mirror image is in the data set too."""
    size: tuple[int, int] | None = None
    """Width and height, where they are known without decoding."""
    sequence: str = ""
    """The video that it comes from, if any."""
    frame: int = 0
    """Its place in that video, counted from 1."""
    coco_id: int | str | None = None
    image: str | Path | None = None
    """The file that holds its pixels, if that is present."""
    annotation: Path | None = None
    """The file that holds its boxes."""
    visibility: np.ndarray | None = None
    """The share of each person that can be seen, where the annotations say."""

    def changed(self, **fields: Any) -> "Scene":
        """As `dataclasses.replace`, but quick enough to do for each of a million frames."""
        scene = object.__new__(Scene)
        object.__setattr__(scene, "__dict__", vars(self) | fields)
        return scene


@dataclass(frozen=True)
class Count:
    """How many of something a copy of a data set has, and how many the official one."""

    found: int
    official: int | None = None


@dataclass(frozen=True)
class Doubt:
    """A reader's setting that was not given, and that the annotations do not settle."""

    setting: str
    taken: str
    others: Mapping[str, Callable[[Scene], np.ndarray]]
    """For each other value, a function that gives a scene's people under it."""


@dataclass(frozen=True)
class Dataset:
    """Scenes to train on and to test on, with the rules of scoring and how they were read."""

    name: str
    train: Sequence[Scene]
    test: Sequence[Scene]
    counts: Mapping[str, Count]
    synthetic: bool = False
    lengths: Mapping[str, int] = field(default_factory=dict)
    """The number of frames in each video, whether or not they are scenes."""
    rules: Rules = field(default_factory=Rules)
    setup: str = ""
    """Who is scored, if not everybody."""
    unfiltered: "Dataset | None" = None
    """The same before its set-up left out any people or scenes."""
    split: str = "test"
    """The part of the data that the test scenes are."""
    unscored: Mapping[str, Sequence[Scene]] = field(default_factory=dict)
    """The other parts, by name. Detections on them are no mistake."""
    rival_splits: tuple[str, ...] = ()
    """Those of them that the user may have meant, since no split was named."""
    classes: Mapping[str, str] = field(default_factory=dict)
    """Each class's name, by the number or name that the annotations give it."""
    person_classes: tuple[str, ...] = ()
    """The keys of the classes that are people."""
    dropped: Mapping[str, int] = field(default_factory=dict)
    """How many of each thing in the annotations were left out."""
    doubts: Sequence[Doubt] = ()
    listings: Sequence[Path] = ()
    """Files that were read for all scenes alike, such as lists of classes and of splits."""
    min_height: float = 0
    """Shorter people have no box, so a detector should not look for them."""

    @property
    def everybody(self) -> "Dataset":
        """The data set with all people and scenes, whatever the set-up."""
        return self.unfiltered or self

    def files(self, part: Literal["train", "test"], images: bool = True) -> list[Path]:
        """Every file behind the training or the test scenes, in order.

        They are the annotations, the listings and, unless `images` is false, images and videos.
        """
        scenes = getattr(self, part)
        named = {*self.listings, *(scene.annotation for scene in scenes)}
        named |= {scene.image for scene in scenes if images}
        return sorted({Path(path) for path in named if path and Path(path).is_file()})

    @property
    def caveat(self) -> str:
        """What a result must say of its data; empty for a complete, real data set."""
        if self.synthetic:
            return "synthetic data"
        differences = [
            f"{count.found} of {count.official} {what}"
            for what, count in self.counts.items()
            if count.official not in (None, count.found)
        ]
        return f"partial {self.name}: {', '.join(differences)}" if differences else ""
