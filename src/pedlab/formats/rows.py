"""Detections as a file has them, before anything is assumed of their meaning."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from pedlab.formats.coded import Coded


class Columns(NamedTuple):
    """(rows, 4) box values in the file's own order, and (rows,) scores."""

    boxes: np.ndarray
    scores: np.ndarray


@dataclass(frozen=True, eq=False)
class Rows:
    """One row for each detection, of whatever class and on whatever image."""

    images: Coded
    """Names, numbers, or frames like `clip#12`."""
    image_ids: tuple[str, ...]
    """What such values customarily mean in this format, likeliest first."""
    columns: Mapping[str, Columns]
    """By the column that may hold the score, counted from 1, likeliest first. "" if it is named."""
    classes: Coded
    """"" in every row, if the file has no classes."""
    class_names: Mapping[str, str] = field(default_factory=dict)
    box_format: str = "xywh"
    shares: bool = False
    """The boxes are shares of the image by the format's definition."""
    extras: Mapping[str, np.ndarray] = field(default_factory=dict)
    """`probability`, `image_width` and `image_height`, where the file has them."""
    dropped: Mapping[str, int] = field(default_factory=dict)
