"""What the files of a data set of images say, before any class or image file is chosen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from pedlab.datasets.splits import splits_named
from pedlab.formats.folders import files_under

BoxFormat = Literal["xywh", "xyxy", "cxcywh", "percent"]
"""`percent` is Label Studio's: `xywh` in hundredths of the image."""

SPLITS = ("", "train", "val", "test")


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
    box_format: BoxFormat | None = "xywh"
    """None if it is customarily `xywh`, but some tools write another."""
    lengths: dict[str, int] = field(default_factory=dict)
    listings: list[Path] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)


def annotation_files(location: Path, suffixes: set[str], by_stem: bool = False) -> dict[Path, str]:
    """The file itself or those under the folder, each with its split.

    That comes from the folders on the way to it and, with `by_stem`, from its own name too.
    """
    if location.is_file():
        names: dict[Path, tuple[str, ...]] = {location: ()}
    else:
        depth = len(location.parts)
        names = {path: path.parts[depth:-1] for path in files_under(location, suffixes)}
    names = {path: (*each, path.stem) if by_stem else each for path, each in names.items()}
    splits = splits_named(names.values())
    return {path: splits[each] for path, each in names.items()}
