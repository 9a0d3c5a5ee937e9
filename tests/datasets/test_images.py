from io import BytesIO
from struct import pack

import av
import cv2
import numpy as np
import pytest
from PIL import ExifTags, Image

from pedlab import PedlabError
from pedlab.datasets.images import as_rgb, image_size, read_image

RGB = np.random.default_rng(0).integers(256, size=(30, 20, 3), dtype=np.uint8)

_ROWS, _COLUMNS = np.mgrid[:96, :128] // 4 * 4
SCENE = np.uint8(127.5 + 127.5 * np.sin(_ROWS / 9) * np.cos(_COLUMNS / 13))
COLOURS = np.dstack([SCENE, SCENE[::-1], 255 - SCENE])


def assert_looks_like(image, plain, within=2):
    assert image.dtype == np.uint8
    assert image.shape == (*plain.shape[:2], 3)
    assert np.median(np.abs(image.astype(int) - np.atleast_3d(plain))) <= within
    assert np.abs(image.astype(int) - np.atleast_3d(plain)).mean() <= 2 * within


def turned():
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6
    return exif


def test_orientation_tag_is_obeyed(tmp_path):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = 6  # turn clockwise to view
    Image.fromarray(np.rot90(RGB)).save(tmp_path / "a.png", exif=exif)
    np.testing.assert_array_equal(read_image(tmp_path / "a.png"), RGB)


@pytest.mark.parametrize("name", ["a.png", "a.tif", "a.pgm"])
def test_16_bit_grey_keeps_its_tones(tmp_path, name):
    Image.fromarray(RGB[..., 0].astype(np.uint16) * 257).save(tmp_path / name)
    np.testing.assert_array_equal(read_image(tmp_path / name), RGB[..., [0, 0, 0]])


@pytest.mark.parametrize("plain", [SCENE, COLOURS], ids=["grey", "colour"])
@pytest.mark.parametrize(
    ("suffix", "dtype", "gain", "offset"),
    [
        (".png", np.uint16, 16, 0),
        (".png", np.uint16, 3, 7000),
        (".pnm", np.uint16, 4, 0),
        (".tif", np.uint16, 3, 7000),
        (".tif", np.int16, 4, -600),
        (".tif", np.int32, 1000, -5),
        (".tif", np.float32, 1 / 255, 0),
        (".tif", np.float32, 0.1, -12),
        (".tif", np.float64, 1e-9, 290),
    ],
)
def test_deep_pixels_are_scaled_by_their_content(tmp_path, plain, suffix, dtype, gain, offset):
    pixels = np.atleast_3d(plain.astype(float) * gain + offset).astype(dtype)
    cv2.imwrite(path := str(tmp_path / f"a{suffix}"), pixels[..., ::-1], [259, 1])  # uncompressed
    assert_looks_like(read_image(path), plain)
    assert image_size(path) == (128, 96)


@pytest.mark.parametrize("faulty", [0, 16383, 65535, -9999, np.nan, np.inf, -np.inf, 3e38])
def test_faulty_pixels_cost_no_contrast(faulty):
    pixels = SCENE * 2.0 + 7000
    pixels[np.random.default_rng(0).random(pixels.shape) < 0.005] = faulty
    assert_looks_like(as_rgb(pixels.astype(np.float32)), SCENE)


@pytest.mark.parametrize("block", [0, 16383, np.nan])
def test_a_saturated_or_empty_region_leaves_most_of_the_contrast(block):
    pixels = SCENE * 2.0 + 7000
    pixels[:, :32] = block
    assert as_rgb(pixels)[:, 32:].std() > 0.6 * SCENE[:, 32:].std()


def test_a_small_warm_figure_stands_out_of_quiet_noise():
    pixels = np.random.default_rng(0).normal(7000, 3, (480, 640))
    pixels[100:150, 100:120] += 300
    image = as_rgb(pixels.astype(np.uint16))
    assert image[110:140, 105:115].min() > 200
    assert image[200:].std() < 8


@pytest.mark.parametrize("value", [0, 5.5, np.nan])
def test_a_blank_image_stays_blank(value):
    assert np.ptp(as_rgb(np.full((8, 8), value))) == 0


@pytest.mark.parametrize("suffix", [".jfif", ".avif", ".tif", ".webp", ".png"])
def test_every_format_is_turned_upright_with_its_size(tmp_path, suffix):
    stored = Image.fromarray(np.rot90(COLOURS))
    stored.save(path := tmp_path / f"a{suffix}", exif=turned(), quality=95)
    assert_looks_like(read_image(str(path)), COLOURS, within=4)
    assert (image_size(path), image_size(path, upright=False)) == ((128, 96), (96, 128))


def heic(pixels):
    """pi-heif only reads, so this wraps one HEVC frame by hand, marked to be turned clockwise."""
    height, width = pixels.shape[:2]
    with av.open(video := BytesIO(), "w", "mp4") as container:
        stream = container.add_stream("libx265", 1, {"x265-params": "log-level=none:qp=4"})
        stream.codec_context.width, stream.codec_context.height = width, height
        container.mux(stream.encode(av.VideoFrame.from_ndarray(pixels)) + stream.encode())
    with av.open(BytesIO(video.getvalue())) as container:
        settings = container.streams.video[0].codec_context.extradata
        frame = bytes(next(container.demux()))

    def box(name, *content):
        return pack(">I", 8 + sum(map(len, content))) + name + b"".join(content)

    def head(offset):
        size = box(b"ispe", pack(">4xII", width, height))
        properties = box(b"ipco", box(b"hvcC", settings), size, box(b"irot", b"\3"))
        return box(b"ftyp", b"heic", bytes(4), b"mif1heic") + box(
            b"meta",
            bytes(4),
            box(b"hdlr", bytes(8), b"pict", bytes(13)),
            box(b"pitm", pack(">4xH", 1)),
            box(b"iloc", pack(">4xBxHH2xHII", 0x44, 1, 1, 1, offset, len(frame))),
            box(b"iinf", pack(">4xH", 1), box(b"infe", pack(">B3xH2x", 2, 1), b"hvc1\0")),
            box(b"iprp", properties, box(b"ipma", pack(">4xIH4B", 1, 1, 3, 0x81, 2, 0x83))),
        )

    return head(len(head(0)) + 8) + box(b"mdat", frame)


def test_a_phone_s_photo_is_read_upright(tmp_path):
    grey = np.dstack([SCENE] * 3)
    (path := tmp_path / "a.heic").write_bytes(heic(np.rot90(grey).copy()))
    assert_looks_like(read_image(path), grey, within=4)
    assert image_size(path) == (128, 96)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(PedlabError, match=r"a\.heic"):
        read_image(path)


def test_a_pil_image_is_turned_upright_and_left_as_it_is(tmp_path):
    Image.fromarray(np.rot90(RGB)).save(tmp_path / "a.png", exif=turned())
    image = Image.open(tmp_path / "a.png")
    for _ in range(2):
        np.testing.assert_array_equal(as_rgb(image), RGB)
    assert image.size == (30, 20)


@pytest.mark.parametrize(
    ("given", "plain"),
    [
        (SCENE, SCENE),
        (SCENE[..., None], SCENE),
        (np.dstack([COLOURS, SCENE]), COLOURS),
        (COLOURS / 255, COLOURS),
        (COLOURS.astype(int), COLOURS),
        (Image.fromarray(SCENE), SCENE),
    ],
)
def test_an_ordinary_picture_in_another_type_is_unchanged(given, plain):
    assert_looks_like(as_rgb(given), plain, within=0)


@pytest.mark.parametrize("mode", ["RGBA", "CMYK"])
def test_four_channels_become_rgb(tmp_path, mode):
    Image.fromarray(RGB).convert(mode).save(tmp_path / "a.tif")
    np.testing.assert_array_equal(read_image(tmp_path / "a.tif"), RGB)


@pytest.mark.parametrize(
    "name", ["cut.jpg", "cut.png", "cut.bmp", "cut.ppm", "cut.tif", "cut.avif"]
)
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
