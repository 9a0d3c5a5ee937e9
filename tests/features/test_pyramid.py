import cv2
import numpy as np
import pytest

from pedlab.features.acf import Acf
from pedlab.features.edges import Edges
from pedlab.features.hog import Hog
from pedlab.features.joined import Joined
from pedlab.features.lbp import Lbp
from pedlab.features.pyramid import Pyramid
from pedlab.features.window import flat_offsets

FEATURES = [Acf(), Joined((Hog(), Lbp(), Edges())), Acf(64, 32, 50), Hog(60, 32, 50, 4)]


def texture(height, width):
    coarse = np.random.default_rng(0).integers(0, 256, (200, 100, 3), np.uint8)
    return cv2.resize(coarse, (width, height))


@pytest.mark.parametrize("features", FEATURES, ids=str)
def test_training_windows_equal_scanned_ones_at_computed_scales(features):
    pyramid = Pyramid(texture(803, 522), features)
    octaves = [level for level in pyramid.levels() if level.scale in (1, 0.5, 0.25)]
    assert len(octaves) == 3
    for level in octaves:
        inner = np.zeros(level.grid, bool)
        inner[9:-9:5, 8:-8:3] = True
        starts = level.starts(inner)[-20:]
        scanned = level.maps.take(starts[:, None] + flat_offsets(features, level.maps))
        assert len(starts)
        np.testing.assert_array_equal(pyramid.describe(level.boxes(starts)), scanned)


@pytest.mark.parametrize("features", FEATURES[:2], ids=str)
def test_boxes_are_where_their_windows_look_at_every_scale(features):
    image = cv2.GaussianBlur(texture(400, 300), (0, 0), 2)
    pyramid = Pyramid(image, features)
    for level in list(pyramid.levels())[:9]:
        centre = level.grid[0] // 2 * level.maps.shape[2] + level.grid[1] // 2
        starts = centre + np.add.outer(np.arange(-1, 2) * level.maps.shape[2], [-1, 0, 1]).ravel()
        scanned = level.maps.take(starts[:, None] + flat_offsets(features, level.maps))
        described = pyramid.describe(level.boxes(np.array([centre]))).astype(float)
        assert abs(scanned - described).sum(axis=1).argmin() == 4


@pytest.mark.parametrize("features", FEATURES, ids=str)
@pytest.mark.parametrize("size", [(1, 1), (3, 900), (900, 3), (99, 41), (101, 43), (131, 67)])
def test_every_window_lies_within_its_maps(features, size):
    for level in Pyramid(texture(*size), features).levels():
        last = level.starts(np.ones(level.grid, bool))[-1]
        assert last + flat_offsets(features, level.maps).max() < level.maps.size
        assert level.boxes(np.array([0]))[0, 3] <= size[0]


@pytest.mark.parametrize("features", FEATURES[:2], ids=str)
@pytest.mark.parametrize("min_height", [25, 50, 61.5, 99, 100, 101, 150, 200])
def test_min_height_moves_only_the_first_level(features, min_height):
    image = texture(240, 120)
    usual = {level.scale: level.maps for level in Pyramid(image, features).levels()}
    levels = list(Pyramid(image, features, min_height).levels())
    heights = [level.boxes(np.array([0]))[0, 3] for level in levels]
    assert heights[0] <= min_height < heights[1]
    assert levels[-1].scale == min(usual)
    for level in levels:
        if level.scale <= 1:
            np.testing.assert_array_equal(level.maps, usual[level.scale])


@pytest.mark.parametrize("features", FEATURES, ids=str)
def test_bands_leave_only_their_heights_and_rows(features):
    def bands(height):
        return (2 * height, 3.5 * height) if height < 150 else (0, 0)

    levels = list(Pyramid(texture(600, 200), features, None, bands).levels())
    heights = [features.window.person_height / level.scale for level in levels]
    assert heights[0] == features.window.person_height and 137 < heights[-1] < 150
    for level, height in zip(levels, heights, strict=True):
        tops = level.boxes(level.starts(np.ones(level.grid, bool)))[:, 1] / height
        assert tops.min() == pytest.approx(2, abs=0.15)
        assert tops.max() == pytest.approx(2.5, abs=0.15)


@pytest.mark.parametrize("features", FEATURES, ids=str)
def test_a_window_deep_in_a_band_is_that_of_the_whole_image(features):
    def window_at(pyramid, box):
        level = next(pyramid.levels())
        starts = level.starts(np.ones(level.grid, bool))
        (start,) = starts[abs(level.boxes(starts) - box).max(axis=1) < 2]
        return level.maps.ravel()[start + flat_offsets(features, level.maps)]

    image = texture(600, 200)
    whole = Pyramid(image, features)
    level = next(whole.levels())
    box = level.boxes(np.array([70 * level.maps.shape[2] + 20]))
    banded = Pyramid(image, features, None, lambda height: (300 - 1.5 * height, 520))
    assert np.array_equal(window_at(banded, box), window_at(whole, box))


def test_an_overhang_scans_the_image_as_if_its_border_were_replicated():
    image = np.random.default_rng(0).integers(256, size=(120, 80, 3), dtype=np.uint8)
    padded = np.pad(image, [(8, 8), (8, 8), (0, 0)], mode="edge")
    own, plain = Pyramid(image, Acf(64, 32, 50, 8)), Pyramid(padded, Acf(64, 32, 50))
    level, expected = next(own.levels()), next(plain.levels())
    assert np.array_equal(level.maps, expected.maps)
    starts = level.starts(np.ones(level.grid, bool))
    np.testing.assert_allclose(level.boxes(starts), expected.boxes(starts) - [8, 8, 0, 0])


@pytest.mark.parametrize("height", [50, 71, 100, 333])
@pytest.mark.parametrize("aspect", [0.26, 0.41])
def test_an_overhang_gives_a_tight_crop_a_level_of_its_height(height, aspect):
    crop = np.zeros((height, round(aspect * height), 3), np.uint8)
    tallest = 50 / list(Pyramid(crop, Acf(64, 32, 50, 8)).levels())[-1].scale
    assert 0.9 * height < tallest < 1.2 * height


@pytest.mark.parametrize("overhang", [4, 8, 16])
def test_an_overhang_leaves_enough_cells_at_any_width(overhang):
    for width in range(1, 140):
        image = np.zeros((700, width, 3), np.uint8)
        assert all(
            min(each.grid) > 0 for each in Pyramid(image, Acf(64, 32, 50, overhang)).levels()
        )
