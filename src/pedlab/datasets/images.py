"""Still images. Pillow decodes them, because OpenCV cannot read INRIA's official crops."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageOps

from pedlab.core.errors import PedlabError

MAX_PIXELS = 64_000_000


def read_image(path: Path) -> np.ndarray:
    """Decode to upright (height, width, 3) RGB bytes."""
    with open_image(path, str(path)) as image:
        return to_rgb(image)


def image_size(path: Path) -> tuple[int, int]:
    """The upright width and height."""
    with open_image(path, str(path)) as image:
        # PNG's own `getexif` decodes the whole image in search of a late tag.
        on_its_side = Image.Image.getexif(image).get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        # Pillow gives a TIFF's size upright already.
        return image.size[::-1] if on_its_side and image.format != "TIFF" else image.size


@contextmanager
def open_image(source: Path | BinaryIO, name: str) -> Iterator[Image.Image]:
    try:
        with Image.open(source) as image:
            check_size(*image.size)  # only the header has been read so far
            yield image
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise PedlabError(f"cannot read the image {name}: {error}") from error


def to_rgb(image: Image.Image) -> np.ndarray:
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
        grey = (np.asarray(image) >> 8).astype(np.uint8)
        return np.dstack([grey] * 3)
    # Pillow keeps four bytes a pixel, and would hold the GIL while it dropped the fourth.
    padded = (image if image.mode == "RGB" else image.convert("RGB")).tobytes("raw", "RGBX")
    pixels = np.frombuffer(padded, np.uint8).reshape(image.height, image.width, 4)
    return cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB)


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PedlabError(f"{width}x{height} is over the limit of {MAX_PIXELS // 10**6} megapixels")
