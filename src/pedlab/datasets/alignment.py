"""Bringing boxes onto the upright image, when they were drawn on another view of it."""

from contextlib import suppress
from typing import Literal

import numpy as np
from PIL import ExifTags, Image

from pedlab.core.errors import PedlabError
from pedlab.datasets.images import image_size

Align = Literal["auto", "none", "upright", "stored", "resize"]
Size = tuple[int, int]

# For each EXIF orientation: swap x and y, and then mirror x, and mirror y.
_TURNS = {
    2: (0, 1, 0),
    3: (0, 1, 1),
    4: (0, 0, 1),
    5: (1, 0, 0),
    6: (1, 1, 0),
    7: (1, 1, 1),
    8: (1, 0, 1),
}
_UNDONE_BY = {6: 8, 8: 6}


def aligned(
    boxes: np.ndarray, declared: Size | None, shares: bool, image: str | None, align: Align
) -> tuple[np.ndarray, Size | None]:
    """(n, 4) boxes in pixels, and the size of the image that they then lie on.

    Args:
        declared: The size that the annotation gives.
        shares: The boxes are shares of the image.
        align: `upright` turns boxes drawn on the stored pixels by the EXIF tag, and `stored` turns
            them back. `auto` is `upright` if `declared` is the stored size of a sideways image.
            `resize` scales them from `declared` to the image's size.
    """
    size, turn = declared, 1
    if image and (align in ("upright", "stored") or (align == "auto" and declared)):
        turn = _orientation(image)
    if image and turn in _TURNS:
        size = image_size(image, upright=align == "stored")
        if align == "auto" and (size != declared or size == image_size(image)):
            size, turn = declared, 1
    if image and (align == "resize" or (shares and not size)):
        size = image_size(image)
        if declared and not shares:
            boxes = boxes * np.tile(np.divide(size, declared), 2)
    if shares and len(boxes):
        if not size:
            raise PedlabError(
                "its boxes are shares of the image, but neither the image nor its size is given"
            )
        boxes = boxes * np.tile(size, 2)
    if size and turn in _TURNS:
        return _turned(boxes, size, _UNDONE_BY.get(turn, turn) if align == "stored" else turn)
    return boxes, size


def _orientation(image: str) -> int:
    """A damaged image does not stand in the way of scoring."""
    with suppress(OSError, SyntaxError, ValueError), open(image, "rb") as file:  # noqa: PTH123
        head = file.read(4096)
        # A look at the first bytes is ten times quicker than Pillow, and most images have no tag.
        if head[:2] in (b"II", b"MM", b"RI") or b"Exif" in head or b"eXIf" in head:
            return Image.open(file).getexif().get(ExifTags.Base.Orientation, 1)
    return 1


def _turned(boxes: np.ndarray, size: Size, orientation: int) -> tuple[np.ndarray, Size]:
    swap, *mirrors = _TURNS[orientation]
    boxes, size = (boxes[:, [1, 0, 3, 2]], size[::-1]) if swap else (boxes.copy(), size)
    for axis in np.flatnonzero(mirrors):
        boxes[:, axis] = size[axis] - boxes[:, axis] - boxes[:, axis + 2]
    return boxes, size
