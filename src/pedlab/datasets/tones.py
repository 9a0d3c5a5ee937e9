"""Pixels of more than 8 bits, as the bytes that detectors read."""

import cv2
import numpy as np

_FULL_SCALES = (1, 255, 65535)
_SAMPLE_SIDE = 400


def to_bytes(pixels: np.ndarray) -> np.ndarray:
    """(height, width) or (height, width, 3) numbers of any type as uint8. Bytes stay as they are.

    Thermal and machine-vision cameras fill a narrow part of their type's range, so the range of
    the content becomes 0..255, alike for all channels. NaN becomes black.

    >>> to_bytes(np.repeat([[7000, 7100, 7255]], 2, axis=1).astype(np.uint16)).tolist()
    [[0, 0, 100, 100, 255, 255]]
    """
    if pixels.dtype == np.uint8 or not pixels.size:
        return pixels.astype(np.uint8, copy=False)
    low, high = _content_range(pixels)
    with np.errstate(over="ignore"):
        scaled = np.subtract(pixels, low, dtype=np.result_type(pixels.dtype, np.float32))
        scaled *= 255 / (high - low)
    return np.rint(np.fmin(np.fmax(scaled, 0, out=scaled), 255, out=scaled)).astype(np.uint8)


def _content_range(pixels: np.ndarray) -> tuple[float, float]:
    step = -(-max(pixels.shape[:2]) // _SAMPLE_SIDE)
    sample = pixels[::step, ::step].astype(float)
    known = np.isfinite(sample)
    values = sample[known]
    if not values.size:
        return 0, 1
    darkest, brightest = float(values.min()), float(values.max())
    # Saturated pixels, and those that stand for "no data", sit at the very ends.
    inner = values[(values > darkest) & (values < brightest)]
    low, middle, high = np.percentile(inner if inner.size else values, [2, 50, 98]).tolist()
    for full in _FULL_SCALES:
        if darkest >= 0 and brightest <= full <= 4 * (high - low):  # made for display already
            return 0, full
    # A median removes hot and dead pixels. What stands out after it, such as a warm person or a
    # fire, may widen the range only so far, though always enough to keep the noise small.
    sample = np.clip(np.where(known, sample, middle) - middle, -1e30, 1e30).astype(np.float32)
    smooth = cv2.medianBlur(sample, 3)
    margin = max((high - low) / 2, 64 * float(np.median(np.abs(sample - smooth)))) or np.inf
    low = max(middle + float(smooth.min()), low - margin)
    high = min(middle + float(smooth.max()), high + margin)
    return (low, high) if low < high else (low, low + 1)
