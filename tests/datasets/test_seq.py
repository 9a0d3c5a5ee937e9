import struct
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from pedlab import PedlabError
from pedlab.core.parallel import thread_map
from pedlab.datasets.seq import Seq, write_seq

FRAMES = np.random.default_rng(0).integers(256, size=(6, 12, 16, 3), dtype=np.uint8)


def header(kind, count, size=(16, 12), stride=0):
    start = struct.pack("<I", 0xFEED).ljust(548, b"\0")
    return (start + struct.pack("<9I", *size, 24, 8, 0, kind, count, 0, stride)).ljust(1024, b"\0")


def png_records(trailer):
    for frame in FRAMES:
        Image.fromarray(frame).save(png := BytesIO(), "PNG")
        yield struct.pack("<I", 4 + png.tell()) + png.getvalue() + b"\1" * trailer


@pytest.fixture
def opened(tmp_path):
    def open_bytes(content):
        (tmp_path / "clip.seq").write_bytes(content)
        return Seq(tmp_path / "clip.seq")

    return open_bytes


@pytest.mark.parametrize("trailer", [8, 16])
@pytest.mark.parametrize("count", [0, 6, 99])
@pytest.mark.parametrize("tail", [0, 16])
def test_frames_in_any_order_from_many_threads(opened, trailer, count, tail):
    video = opened(header(2, count) + b"".join(png_records(trailer)) + bytes(tail))
    video.check_complete()
    order = np.random.default_rng(1).integers(6, size=30)
    assert len(video) == 6
    np.testing.assert_array_equal(list(thread_map(video.__getitem__, order, 3)), FRAMES[order])


def test_raw_frames_are_bgr_or_grey(opened):
    bgr = b"".join(frame[..., ::-1].tobytes().ljust(1024, b"\0") for frame in FRAMES)
    np.testing.assert_array_equal(list(opened(header(200, 6, stride=1024) + bgr)), FRAMES)
    grey = opened(header(100, 0, stride=192) + FRAMES[..., 0].tobytes())
    np.testing.assert_array_equal(grey[5], FRAMES[5][..., [0, 0, 0]])


@pytest.mark.parametrize("count", [0, 6])
@pytest.mark.parametrize("kept", [2, 5, 40])
def test_a_cut_off_file_names_its_last_good_frame(opened, count, kept):
    records = list(png_records(8))
    video = opened(header(2, count) + b"".join(records[:4]) + records[4][:kept])
    np.testing.assert_array_equal(list(video), FRAMES[:4])
    for attempt in (video.check_complete, lambda: video[4]):
        with pytest.raises(PedlabError, match="after frame 4"):
            attempt()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"short", "header is cut off"),
        (bytes(2000), "not a Norpix"),
        (header(101, 1), "format 101"),
        (header(102, 1, size=(9000, 9000)), "64 megapixels"),
    ],
    ids=range(4),
)
def test_bad_headers(opened, content, cause):
    with pytest.raises(PedlabError, match=cause):
        opened(content)


def test_written_frames_come_back(tmp_path):
    frames = [np.full((16, 32, 3), (40 * n, 0, 200), np.uint8) for n in range(5)]
    write_seq(tmp_path / "a.seq", frames, fps=7)
    video = Seq(tmp_path / "a.seq")
    assert (video.width, video.height, video.fps, video.declared_frames) == (32, 16, 7, 5)
    np.testing.assert_allclose(np.int_([each for _, each in video.every(2)]), frames[1::2], atol=3)


def test_the_toolbox_sample(shared, opened):
    whole = (shared / "data/Caltech/peds30.seq").read_bytes()
    narrower, position = whole[:1024], 1024
    while position < len(whole):  # its frames have 16 trailing bytes
        end = position + struct.unpack_from("<I", whole, position)[0] + 16
        narrower, position = narrower + whole[position : end - 8], end
    last = opened(whole)[29]
    for content in (whole, narrower, whole + bytes(16), whole[:572] + bytes(4) + whole[576:]):
        video = opened(content)
        video.check_complete()
        assert len(video) == 30
        np.testing.assert_array_equal(video[29], last)
    with pytest.raises(PedlabError, match="after frame 29"):
        opened(whole[:-1000]).check_complete()
