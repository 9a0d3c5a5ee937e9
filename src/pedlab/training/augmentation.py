"""The same scene as another camera would show it, and the same person a little changed."""

import cv2
import numpy as np

from pedlab.detection.box_regression import moved


def rephotographed(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Softer or sharper, with other tones, and half of the time compressed."""
    image = retoned(sharpened(image, rng.uniform(-0.8, 0.8)), rng)
    if rng.random() < 0.5:
        quality = cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 90))
        image = np.asarray(cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], cv2.IMREAD_COLOR))
    return image


def sharpened(image: np.ndarray, amount: float) -> np.ndarray:
    """By an unsharp mask. An amount from -1 to 0 softens it."""
    return cv2.addWeighted(image, 1 + amount, cv2.GaussianBlur(image, (0, 0), 0.85), -amount, 0)


def retoned(image: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """With another exposure, tint and saturation."""
    curve = np.linspace(0, 1, 256)[None, :, None] ** rng.lognormal(0, 0.25)
    levels = 255 * curve * rng.lognormal(0, 0.04, 3) * rng.uniform(0.6, 1.05) + rng.uniform(0, 15)
    saturation = max(rng.uniform(-0.2, 1.3), 0)  # now and then, grey
    mixing = saturation * np.eye(3) + (1 - saturation) / 3
    return cv2.transform(cv2.LUT(image, levels.clip(0, 255).astype(np.uint8)), mixing)


def leaning(patch: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Turned by a degree or two about its centre, and slimmer or broader."""
    angle, breadth = rng.normal(0, 0.04), rng.lognormal(0, 0.08)
    turn = np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    warp, size = turn * [breadth, 1], patch.shape[1::-1]
    centre = (np.array(size) - 1) / 2
    affine = np.column_stack([warp, centre - warp @ centre])
    return cv2.warpAffine(
        patch, affine, size, flags=cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE
    )


def jittered(boxes: np.ndarray, spread: float, rng: np.random.Generator) -> np.ndarray:
    """`spread` is the deviation of the centre, in heights. The log of the size has 2.5 times it."""
    return moved(boxes, rng.normal(0, spread, (len(boxes), 3)) * [1, 1, 2.5])
