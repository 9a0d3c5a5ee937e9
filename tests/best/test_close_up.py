import numpy as np
import pytest

from pedlab.features.acf import Acf
from pedlab.features.close_up import CloseUp
from pedlab.features.contrasts import Contrasts
from pedlab.features.hog import Hog
from pedlab.features.lbp import Lbp
from pedlab.features.pyramid import Pyramid


def drawn(count, rows, columns, rng):
    """Both rectangles of a pair have one channel and one size, and a fifth stand alone."""
    size = rng.integers(1, 4, (count, 1, 2)).repeat(2, axis=1)
    corner = rng.integers([rows, columns] - size + 1)
    size[::5, 1] = 0
    channel = rng.integers(10, size=(count, 1, 1)).repeat(2, axis=1)
    return Contrasts(rows, columns, np.dstack([channel, corner, size]).astype(np.int16))


@pytest.mark.parametrize("shape", [(32, 16), (16, 8), (4, 4)])
def test_a_contrast_follows_the_means_of_its_rectangles(shape):
    rng = np.random.default_rng(0)
    contrasts = drawn(300, *shape, rng)
    cells = rng.uniform(0.3, 0.33, (10, 40, 600)).astype(np.float32)
    cells[2] += 0.2  # V is never so low
    cells[3:] *= rng.uniform(1, 2, (7, 40, 600)).astype(np.float32)
    lefts = np.arange(0, 580, 7)
    levels = contrasts.describe(cells, 3, lefts)

    def means(channel, row, column, height, width):
        rows = cells[channel, 3 + row : 3 + row + height]
        return np.array([rows[:, x : x + width].mean() if width else 0 for x in lefts + column])

    for (first, second), found in zip(contrasts.pairs.tolist(), levels.T, strict=True):
        difference = means(*first) - means(*second)
        if first != second:
            slope, intercept = np.polyfit(difference, found, 1)
            assert slope > 50
            assert abs(slope * difference + intercept - found).max() < 1


def test_a_descriptor_does_not_depend_on_its_neighbours_in_a_batch():
    rng = np.random.default_rng(0)
    close_up = CloseUp(Acf(), drawn(500, 32, 16, rng), (Hog(), Lbp()))
    patches = list(rng.integers(256, size=(11, 160, 96, 3), dtype=np.uint8))
    alone = np.vstack([close_up.describe([patch]) for patch in patches])
    assert np.array_equal(close_up.describe(patches), alone)


def test_its_blocks_are_those_of_the_scan():
    rng = np.random.default_rng(0)
    image = rng.integers(256, size=(300, 200, 3), dtype=np.uint8)
    box, hog = np.array([79.5, 100, 41, 100]), Hog(128, 64)
    close_up = CloseUp(Acf(), drawn(5, 32, 16, rng), (hog,))
    found = close_up.describe([Pyramid(image, Acf()).patch(box)])
    assert np.array_equal(found[:, :-5], Pyramid(image, hog).describe(box[None]))


@pytest.mark.parametrize("corner", [(-30, -60), (170, 250), (-900, 20), (20, 900), (60, 90)])
def test_a_patch_repeats_the_border(corner):
    image = np.random.default_rng(0).integers(256, size=(300, 200, 3), dtype=np.uint8)
    x, y = corner
    rows, columns = np.arange(y, y + 160).clip(0, 299), np.arange(x, x + 96).clip(0, 199)
    patch = Pyramid(image, Acf()).patch(np.array([x + 27.5, y + 30, 41, 100]))
    assert np.array_equal(patch, image[rows][:, columns])
