"""Still images. Pillow decodes them, because OpenCV cannot read INRIA's official crops."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, ImageOps, UnidentifiedImageError

from pedlab.core.errors import PedlabError
from pedlab.core.files import AnyPath
from pedlab.datasets.tones import to_bytes

MAX_PIXELS = 64_000_000

AnyImage = np.ndarray | Image.Image | AnyPath

_TAG = ExifTags.Base
_CHANNELS = ((), (1,), (3,), (4,))
_TIFF_STARTS = (b"II*\0", b"MM\0*")
_DAMAGE = (OSError, SyntaxError, ValueError, EOFError, RuntimeError, Image.DecompressionBombError)


def read_image(path: AnyPath) -> np.ndarray:
    """Decode to upright (height, width, 3) RGB bytes."""
    with _naming(path), Path(path).open("rb") as file:
        return _decode(file)


def decode_image(file: IO[bytes], name: str) -> np.ndarray:
    """Like `read_image`, from an open file that messages call `name`."""
    with _naming(name):
        return _decode(file)


def image_size(path: AnyPath, upright: bool = True) -> tuple[int, int]:
    """The width and height from the header: as the image is shown, or else as it is stored."""
    with _naming(path), Path(path).open("rb") as file:
        tags = _tiff_tags(file)
        if tags is None:
            image = _open(file)
            # PNG's own `getexif` decodes the whole image in search of a late tag.
            size, tags = image.size, Image.Image.getexif(image)
        else:
            size = _tiff_size(tags)
        on_its_side = tags.get(_TAG.Orientation) in (5, 6, 7, 8)
        return size[::-1] if upright and on_its_side else size


def as_rgb(image: AnyImage) -> np.ndarray:
    """A path, a PIL image or an array, as upright (height, width, 3) RGB bytes.

    An array is grey, RGB or RGBA, with its channels last. `to_bytes` scales any type but uint8.

    >>> as_rgb(np.zeros((4, 6), np.uint16)).shape
    (4, 6, 3)
    """
    if isinstance(image, str | os.PathLike):
        return read_image(image)
    if isinstance(image, Image.Image):
        with _naming(getattr(image, "filename", "") or "that was given"):
            return _from_pillow(image, ours=False)
    pixels = np.asarray(image)
    if pixels.dtype.kind not in "uif" or pixels.ndim < 2 or pixels.shape[2:] not in _CHANNELS:
        raise PedlabError(
            "an image is a path, a PIL image, or numbers of shape (height, width) or "
            f"(height, width, 3), not {pixels.dtype} of shape {pixels.shape}"
        )
    if pixels.shape[2:] in ((3,), (4,)):
        return to_bytes(pixels[..., :3])
    return np.dstack([to_bytes(pixels.reshape(pixels.shape[:2]))] * 3)


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise PedlabError(f"{width}x{height} is over the limit of {MAX_PIXELS // 10**6} megapixels")


@contextmanager
def _naming(name: object) -> Iterator[None]:
    try:
        yield
    except UnidentifiedImageError as error:
        raise PedlabError(f"cannot read the image {name}: its format is unknown") from error
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or str(error).strip()
        raise PedlabError(f"cannot read the image {name}: {cause}") from error


def _decode(file: IO[bytes]) -> np.ndarray:
    tags = _tiff_tags(file)
    try:
        return _from_pillow(_open(file), ours=True)
    except UnidentifiedImageError:
        if tags is None:
            raise
        return _decode_deep(file)


def _open(file: IO[bytes]) -> Image.Image:
    if _head(file)[4:] == b"ftyp":
        from pi_heif import register_heif_opener  # slow to import, and only phones need it

        register_heif_opener()
    image = Image.open(file)
    check_size(*image.size)  # only the header has been read so far
    return image


def _head(file: IO[bytes]) -> bytes:
    file.seek(0)
    head = file.read(8)
    file.seek(0)
    return head


def _tiff_tags(file: IO[bytes]) -> Image.Exif | None:
    """Pillow gives the tags even of a TIFF file whose pixels it has no mode for."""
    if not _head(file).startswith(_TIFF_STARTS):
        return None
    tags = Image.Exif()
    tags.load_from_fp(file)
    check_size(*_tiff_size(tags))
    return tags


def _tiff_size(tags: Image.Exif) -> tuple[int, int]:
    if not {_TAG.ImageWidth, _TAG.ImageLength} <= set(tags):
        raise PedlabError("its header is cut off")
    return tags[_TAG.ImageWidth], tags[_TAG.ImageLength]


def _from_pillow(image: Image.Image, ours: bool) -> np.ndarray:
    if isinstance(image, ImageFile.ImageFile) and image.fp and _needs_opencv(image):
        return _decode_deep(image.fp)
    unsigned = image.format == "TIFF" and image.getexif().get(_TAG.SampleFormat, 1) == 1
    if ours:
        ImageOps.exif_transpose(image, in_place=True)
    else:
        image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):
        return as_rgb(np.asarray(image).astype(np.uint32) if unsigned else np.asarray(image))
    # Pillow keeps four bytes a pixel, and would hold the GIL while it dropped the fourth.
    padded = (image if image.mode == "RGB" else image.convert("RGB")).tobytes("raw", "RGBX")
    pixels = np.frombuffer(padded, np.uint8).reshape(image.height, image.width, 4)
    return cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB)


def _needs_opencv(image: ImageFile.ImageFile) -> bool:
    """Pillow keeps only the upper bytes of 16-bit colour, and garbles some deep TIFF files."""
    if not image.tile or image.tell():  # decoded already, or a later page
        return False
    if image.format == "TIFF":
        tags = image.getexif()
        bits, number_type = np.max(tags.get(_TAG.BitsPerSample, 1)), tags.get(_TAG.SampleFormat, 1)
        return 8 < bits < 32 or np.max(number_type) > 1  # OpenCV 4 has no uint32
    layout = image.tile[0].args
    if image.mode not in ("RGB", "RGBA"):
        return False
    if image.format == "PPM":
        return isinstance(layout, tuple) and layout[-1] > 255
    return image.format == "PNG" and ";16" in str(layout)


def _decode_deep(file: IO[bytes]) -> np.ndarray:
    """OpenCV keeps every bit, and turns the image upright."""
    tags = _tiff_tags(file) or Image.Exif()
    file.seek(0)
    encoded = np.frombuffer(file.read(), np.uint8)
    pixels = cv2.imdecode(encoded, cv2.IMREAD_ANYDEPTH | cv2.IMREAD_ANYCOLOR)
    if pixels is None:
        raise PedlabError("it is damaged, or its type of pixel is unknown")
    if pixels.ndim == 3 and tags.get(_TAG.PlanarConfiguration) == 2:  # it would mix them up
        raise PedlabError("its channels lie in separate planes; save it with them interleaved")
    image = np.ascontiguousarray(as_rgb(pixels)[..., ::-1])
    white_is_zero = tags.get(_TAG.PhotometricInterpretation) == 0
    return ~image if white_is_zero else image
