import cv2
import numpy as np
import pytest

from pedlab.core.errors import PedlabError
from pedlab.features import hog, lbp
from pedlab.features.edges import Edges
from pedlab.features.joined import Joined
from pedlab.features.pyramid import Pyramid

SIZE = {"height": 96, "width": 48, "person_height": 96, "cell": 8}
BOX = np.array([[24, 16, 32, 96.0]])  # its window's corner is at (16, 16)


@pytest.fixture
def image():
    coarse = np.random.default_rng(1).integers(0, 256, (40, 30, 3), np.uint8)
    return cv2.resize(coarse, (80, 128))


def test_hog_follows_its_definition(image):
    dy, dx = np.gradient(np.sqrt(image.astype(float)), axis=(0, 1))
    strongest = np.hypot(dx, dy).argmax(axis=2)[..., None]
    dx, dy = (np.take_along_axis(d, strongest, 2) for d in (dx, dy))
    position = np.arctan2(dy, dx) % np.pi / np.pi * 12
    votes = np.hypot(dx, dy) * np.maximum(0, 1 - abs((position - np.arange(12) + 6) % 12 - 6))
    tent = np.repeat([1, 3, 3, 1], 4) / 32
    cells = np.array(
        [
            [np.einsum("y,x,yxb->b", tent, tent, votes[y:, x:][:16, :16]) for x in range(12, 60, 8)]
            for y in range(12, 108, 8)
        ]
    )
    blocks = np.array([cells[y : y + 2, x : x + 2].ravel() for y in range(11) for x in range(5)])
    expected = hog.UNIT * (blocks + 0.002) / np.linalg.norm(blocks + 0.002, axis=1, keepdims=True)
    (ours,) = Pyramid(image, hog.Hog(**SIZE)).describe(BOX)
    assert len(ours) == 2640
    assert abs(ours - np.minimum(expected.ravel(), 255)).max() < 1


def test_every_hog_window_has_the_same_norm(image):
    image[:64] = 90  # flat blocks too
    for picture in (image, image // 8, 0 * image):
        norm = np.linalg.norm(Pyramid(picture, hog.Hog()).describe(BOX))
        assert norm == pytest.approx(hog.UNIT * np.sqrt(55), rel=0.02)


@pytest.mark.parametrize(("box", "tolerance", "colour"), [(4, 3, False), (2, 5, True)])
def test_lbp_counts_uniform_patterns(image, box, tolerance, colour):
    planes = (image if colour else cv2.cvtColor(image, cv2.COLOR_RGB2GRAY)[..., None]).astype(int)
    shifts = np.argwhere(np.ones((box, box))) - (box // 2 - 1)
    sums = sum(np.roll(planes, shift, (0, 1)) for shift in shifts)
    rises = np.array([np.roll(sums, (-2 * y, -2 * x), (0, 1)) - sums for y, x in lbp.NEIGHBOURS])
    codes = np.tensordot(2 ** np.arange(8), rises > tolerance * box**2, 1)
    codes = np.take_along_axis(codes, abs(rises).sum(0).argmax(2, keepdims=True), 2)
    circles = [f"{code:08b}{code >> 7}" for code in range(256)]
    uniform = [code for code, circle in enumerate(circles) if circle.count("01") <= 1]
    counts = [
        np.bincount(codes[y : y + 16, x : x + 16].ravel(), minlength=256)[uniform]
        for y in range(16, 104, 8)
        for x in range(16, 56, 8)
    ]
    expected = np.minimum(lbp.UNIT * np.sqrt(np.ravel(counts) / 256), 255)
    features = lbp.Lbp(**SIZE, box=box, tolerance=tolerance, colour=colour)
    assert abs(Pyramid(image, features).describe(BOX)[0] - expected).max() <= 0.51


def test_edges_measure_verticality_and_symmetry(image):
    def measure(picture):
        return Pyramid(picture, Edges(**SIZE)).describe(BOX)[0]

    lopsided = image.copy()
    lopsided[:, 36:] = 0
    assert measure(np.maximum(image, image[:, ::-1]))[1] >= 254
    assert measure(lopsided)[1] < 30
    assert measure(image[:1].repeat(128, axis=0))[0] > 230
    assert measure(image[:, :1].repeat(80, axis=1))[0] == 0
    assert measure(image)[0] == pytest.approx(128, abs=20)


def test_half_of_the_hog_cells_are_upper_body():
    features = hog.Hog(**SIZE)
    assert np.count_nonzero(features.centre_rows < 48) == 1320


def test_joined_features_need_one_window():
    with pytest.raises(PedlabError, match="same window"):
        Joined((hog.Hog(), lbp.Lbp(**SIZE)))
