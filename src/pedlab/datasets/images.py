"""Still images. Pillow decodes them, because OpenCV cannot read INRIA's official crops."""

from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from pedlab.errors import PedlabError


def read_image(path: Path) -> np.ndarray:
    """Decode to upright (height, width, 3) RGB bytes."""
    try:
        with Image.open(path) as image:
            ImageOps.exif_transpose(image, in_place=True)
            if image.mode.startswith("I"):  # 16-bit grey, which `convert` would clip to white
                grey = (np.asarray(image) >> 8).astype(np.uint8)
                return np.dstack([grey] * 3)
            return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:
        raise PedlabError(f"cannot read the image {path}: {error}") from error
