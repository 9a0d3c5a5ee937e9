"""CIE LUV without sRGB gamma, scaled by 1/270 and offset to be positive."""

import numpy as np
from numpy import float32 as f32

from pedlab.native.jit import kernel

_WHITE_U, _WHITE_V = 0.197833, 0.468331


@kernel
def luv_row(rgb: np.ndarray, row: int, width: int, luv: np.ndarray) -> None:
    """Convert a row of interleaved bytes into three rows, from their second entries on."""
    for i in range(width):
        r, g, b = f32(rgb[row, 3 * i]), f32(rgb[row, 3 * i + 1]), f32(rgb[row, 3 * i + 2])
        x = f32(0.430574 / 255) * r + f32(0.341550 / 255) * g + f32(0.178325 / 255) * b
        y = f32(0.222015 / 255) * r + f32(0.706655 / 255) * g + f32(0.071330 / 255) * b
        z = f32(0.020183 / 255) * r + f32(0.129553 / 255) * g + f32(0.939180 / 255) * b
        lightness = _lightness(y)
        share = f32(1) / (x + f32(15) * y + f32(3) * z + f32(1e-30))
        luv[0, i + 1] = lightness
        luv[1, i + 1] = lightness * (f32(52) * x * share - f32(13 * _WHITE_U)) + f32(88 / 270)
        luv[2, i + 1] = lightness * (f32(117) * y * share - f32(13 * _WHITE_V)) + f32(134 / 270)


@kernel
def _lightness(y: f32) -> f32:
    # A cubic in the fourth root is within 1e-4 of (116 cbrt(y) - 16) / 270, and it vectorises.
    t = np.sqrt(np.sqrt(y))
    curved = f32(-0.0720026) + t * (f32(0.2676374) + t * (f32(0.2208245) + t * f32(-0.0461317)))
    return curved if y > f32((6 / 29) ** 3) else y * f32((29 / 3) ** 3 / 270)
