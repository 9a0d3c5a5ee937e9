"""What every reader gives: scenes, and the boxes on them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from pedlab.core.boxes import ASPECT


def no_boxes() -> np.ndarray:
    return np.empty((0, 4))


@dataclass(frozen=True, eq=False)
class Scene:
    """One image. Boxes are (n, 4) rows of x, y, w, h in pixels."""

    name: str
    read: Callable[[], np.ndarray]
    """Decodes the image to (height, width, 3) RGB bytes."""
    group: str
    """Scenes of one group share people or background, so no split may part them."""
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


@dataclass(frozen=True)
class Count:
    found: int
    official: int | None = None


@dataclass(frozen=True)
class Dataset:
    name: str
    train: Sequence[Scene]
    test: Sequence[Scene]
    counts: Mapping[str, Count]
    synthetic: bool = False
    lengths: Mapping[str, int] = field(default_factory=dict)
    """The number of frames in each video, whether or not they are scenes."""
    person_ids: tuple[int, ...] = ()
    """The class numbers that mean a person, where the annotations number their classes."""
    overlap: float = 0.5
    """How much a detection must overlap a person or an ignore region."""
    aspect: float | None = ASPECT
    """Boxes are reshaped to this width over height before they are matched. None leaves them."""
    scored_heights: tuple[float, float] = (0, np.inf)
    """Detections count from the first height up to, but not at, the second."""
    listings: Sequence[Path] = ()
    """Files that were read for all scenes alike, such as lists of classes and of splits."""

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
