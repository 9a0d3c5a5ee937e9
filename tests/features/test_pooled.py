"""Pooled channels against the same arithmetic in floats, on patches that OpenCV cuts."""

import cv2
import numpy as np
import pytest

from pedlab.datasets.synthetic_streets import draw_street
from pedlab.features import Acf, PooledChannels, Pyramid
from pedlab.features.cell_sums import BINS, MAGNITUDE, REACHES

FINE, COARSE = PooledChannels(), PooledChannels(64, 32, 48)


@pytest.fixture(scope="module")
def image():
    rng = np.random.default_rng(0)
    street = draw_street(rng, people=3)[0]
    return np.clip(street + rng.normal(0, 6, street.shape), 0, 255).astype(np.uint8)


def boxes_in(image, count, seed=0, heights=(30, 400)):
    rng = np.random.default_rng(seed)
    sizes = np.exp(rng.uniform(*np.log(heights), (count, 1))) * [0.41, 1]
    return np.hstack([rng.uniform(-0.1, 1.1, (count, 2)) * image.shape[1::-1] - sizes / 2, sizes])


def patch_of(image, box, channels):
    step = box[3] / channels.person_height
    corner = box[:2] + box[2:] / 2 - step * (np.array([channels.width, channels.height]) - 1) / 2
    warp = np.column_stack([step * np.eye(2), corner - 0.5])
    flags, size = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, (channels.width, channels.height)
    apart = np.sqrt(max(step**2 - 1, 0) / 5)
    samples = [
        cv2.warpAffine(
            image.astype(np.float32),
            warp + np.array([[0, 0, x], [0, 0, y]]),
            size,
            flags=flags,
            borderMode=cv2.BORDER_REPLICATE,
        )
        for x in (-apart, apart)
        for y in (-apart, apart)
    ]
    return np.mean(samples, axis=0)


def shifted(plane, across, down):
    padded = np.pad(plane, [(2, 2), (2, 2)] + [(0, 0)] * (plane.ndim - 2), mode="edge")
    return padded[2 + down : 2 + down + plane.shape[0], 2 + across : 2 + across + plane.shape[1]]


def shrunk(plane, across, down):
    return plane.reshape(len(plane) // down, down, -1, across).mean(axis=(1, 3))


def planes_of(patch):
    """Each channel as means over cells, in grey levels."""
    red, green, blue = patch.transpose(2, 0, 1)
    grey = (red + 2 * green + blue) / 4
    colours = [grey, 127.5 + 2 * (red - green), 127.5 + 2 * blue - red - green]
    colours = np.array([shrunk(each, 4, 1).clip(0, 255) for each in colours])
    middle = colours.shape[2] // 2
    others = colours[..., ::-1], colours[..., middle - 1 : middle + 1].mean(axis=2, keepdims=True)
    unlike = [abs(colours - other).sum(axis=0).clip(max=255) for other in others]

    dx, dy = (shifted(patch, *step) - shifted(patch, *-step) for step in np.eye(2, dtype=int))
    strongest = (abs(dx) + abs(dy)).argmax(axis=2)[..., None]
    dx, dy = (np.take_along_axis(each, strongest, 2)[..., 0] for each in (dx, dy))
    angles = np.arctan2(dy, dx) - np.arange(2 * BINS)[:, None, None] * np.pi / BINS
    apart = abs((angles + np.pi) % (2 * np.pi) - np.pi)
    signed = np.hypot(dx, dy) * np.sin(np.maximum(np.pi / BINS - apart, 0))

    ridges = []
    for reach in REACHES:
        for step in reach * np.array([(1, 0), (1, 1), (0, 1), (-1, 1)]):
            sides = np.array([shifted(grey, *step), shifted(grey, *-step)])
            ridges += [(grey - sides.max(axis=0)).clip(0), (sides.min(axis=0) - grey).clip(0)]
    size = signed.sum(axis=0)
    edges = [
        shrunk(each, 4, 4) for each in [size, *(signed[:BINS] + signed[BINS:]), *signed, *ridges]
    ]
    colours, unlike = ([shrunk(each, 1, 4) for each in kind] for kind in (colours, unlike))
    return [*colours, edges[0], *unlike, *edges]


def smoothed(plane):
    taps = np.array([0.25, 0.5, 0.25])
    return cv2.sepFilter2D(plane, -1, taps, taps, borderType=cv2.BORDER_REPLICATE)


def expected(patch, channels):
    planes = planes_of(patch)
    contrast, maps = smoothed(planes[MAGNITUDE]) + 30 / 64, {}
    for channel, plane in enumerate(planes):
        if channel >= MAGNITUDE:
            plane = np.minimum(plane / contrast, 2) * 127.5
        sizes = [smoothed(plane), shrunk(smoothed(plane), 2, 2)]
        for size, each in enumerate([*sizes, shrunk(smoothed(sizes[1]), 2, 2)]):
            maps[channel, size] = each if channel < 3 else 16 * np.sqrt(each)
    return np.array([maps[c, size][row, column] for c, size, column, row in channels.layout.T])


@pytest.mark.parametrize("channels", [FINE, COARSE])
def test_descriptors_agree_with_floats_away_from_the_top_and_bottom(image, channels):
    boxes = boxes_in(image, 6, heights=(0.5 * channels.person_height, 1.9 * channels.person_height))
    boxes[:, :2] = boxes[:, :2].clip(-10, np.array(image.shape[1::-1]) - 0.8 * boxes[:, 2:])
    inner = abs(channels.depths - 0.5) < 0.2
    for box, found in zip(boxes, channels.describe(Pyramid(image, Acf()), boxes), strict=True):
        errors = abs(found - expected(patch_of(image, box, channels), channels))[inner]
        by_channel = np.bincount(channels.layout[0, inner], errors) / np.bincount(
            channels.layout[0, inner]
        )
        assert by_channel.max() < 5


def test_a_box_is_described_alike_in_any_company(image):
    boxes, pyramid = boxes_in(image, 70), Pyramid(image, Acf())
    together = COARSE.describe(pyramid, boxes)
    for few in (slice(0, 1), slice(5, 38), slice(0, 0)):
        assert np.array_equal(COARSE.describe(pyramid, boxes[few]), together[few])


def test_a_tall_box_is_read_from_the_halved_image(image):
    boxes = boxes_in(image, 8, heights=(200, 380))
    half = cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    found = FINE.describe(Pyramid(image, Acf()), boxes)
    assert np.array_equal(found, FINE.describe(Pyramid(half, Acf()), boxes / 2))


def test_mirroring_the_descriptor_mirrors_the_image(image):
    boxes = boxes_in(image, 20, heights=(60, 190))
    flipped = boxes.copy()
    flipped[:, 0] = image.shape[1] - boxes[:, 0] - boxes[:, 2]
    found = FINE.describe(Pyramid(image, Acf()), boxes, mirrored=True).astype(int)
    errors = abs(found - FINE.describe(Pyramid(image[:, ::-1], Acf()), flipped)).mean(axis=0)
    assert (np.bincount(FINE.layout[0], errors) / np.bincount(FINE.layout[0])).max() < 3


@pytest.mark.parametrize("size", [(1, 1), (3, 200), (200, 3), (11, 11)])
def test_a_plain_image_of_any_size_has_no_edges_wherever_the_box_lies(size):
    plain = np.full((*size, 3), 90, np.uint8)
    boxes = np.array([[0, 0, 1, 2], [-5e3, 7e3, 41, 100], [-50, -50, 4e3, 1e4]], float)
    found = FINE.describe(Pyramid(plain, Acf()), boxes)
    assert (found[:, FINE.layout[0] == 0] == 90).all()
    assert not found[:, (FINE.layout[0] > 2) & (abs(FINE.depths - 0.5) < 0.2)].any()
