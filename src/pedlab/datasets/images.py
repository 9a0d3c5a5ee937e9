"""Still images. Pillow decodes them, because OpenCV cannot read INRIA's official crops."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from pedlab.errors import PedlabError

MAX_PIXELS = 64_000_000


def read_image(path: Path) -> np.ndarray:
    """Decode to upright (height, width, 3) RGB bytes."""
    try:
        with Image.open(path) as image:
            check_size(*image.size)  # only the header has been read so far
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
                grey = (np.asarray(image) >> 8).astype(np.uint8)
                return np.dstack([grey] * 3)
            return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise PedlabError(f"cannot read the image {path}: {error}") from error


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PedlabError(f"{width}x{height} is over the limit of {MAX_PIXELS // 10**6} megapixels")
