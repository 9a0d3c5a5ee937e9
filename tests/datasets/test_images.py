import numpy as np
import pytest
from PIL import ExifTags, Image

from pedlab import PedlabError
from pedlab.datasets.images import read_image

RGB = np.random.default_rng(0).integers(256, size=(30, 20, 3), dtype=np.uint8)


def test_orientation_tag_is_obeyed(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # turn clockwise to view
    Image.fromarray(np.rot90(RGB)).save(tmp_path / "a.png", exif=exif)
    np.testing.assert_array_equal(read_image(tmp_path / "a.png"), RGB)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.pgm"])
def test_16_bit_grey_keeps_its_tones(tmp_path, name):
    Image.fromarray(RGB[..., 0].astype(np.uint16) * 257).save(tmp_path / name)
    np.testing.assert_array_equal(read_image(tmp_path / name), RGB[..., [0, 0, 0]])


@pytest.mark.parametrize("mode", ["RGBA", "CMYK"])
def test_four_channels_become_rgb(tmp_path, mode):
    Image.fromarray(RGB).convert(mode).save(tmp_path / "a.tif")
    np.testing.assert_array_equal(read_image(tmp_path / "a.tif"), RGB)


@pytest.mark.parametrize("name", ["cut.jpg", "cut.png", "cut.bmp", "cut.ppm"])
def test_truncated_file_is_named(tmp_path, name):
    path = tmp_path / name
    Image.fromarray(RGB).save(path)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(PedlabError, match=name):
        read_image(path)


def test_huge_image_is_refused_from_its_header(tmp_path):
    (tmp_path / "huge.ppm").write_bytes(b"P6 9000 9000 255\n")
    with pytest.raises(PedlabError, match=r"huge\.ppm: 9000x9000 is over the limit"):
        read_image(tmp_path / "huge.ppm")


@pytest.mark.parametrize(
    ("name", "like"),
    [
        ("exif-rotated.jpg", "upright.png"),
        ("alpha.png", "upright.png"),
        ("palette.png", "upright.png"),
        ("cmyk.jpg", "upright.png"),
        ("grey-16bit.png", "grey.png"),
    ],
)
def test_awkward_photo_looks_like_the_plain_one(shared, name, like):
    image, plain = (read_image(shared / "awkward" / each) for each in (name, like))
    assert np.abs(image.astype(int) - plain).mean() < 5


def test_official_crop_and_truncated_photo(shared):
    assert read_image(shared / "awkward/inria-crop-original.png").shape == (160, 96, 3)
    with pytest.raises(PedlabError, match=r"truncated\.jpg"):
        read_image(shared / "awkward/truncated.jpg")
