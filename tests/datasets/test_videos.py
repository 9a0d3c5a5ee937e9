from fractions import Fraction

import av
import numpy as np
import pytest

from pedlab import PedlabError
from pedlab.commands.drawing import video_writer
from pedlab.datasets.videos import Video

CODECS = {
    "a.mp4": "h264",
    "a.mov": "mpeg4",
    "a.3gp": "mpeg4",
    "a.mkv": "h264",
    "a.webm": "libvpx",
    "a.avi": "mpeg4",
    "a.wmv": "wmv2",
    "a.flv": "flv",
    "a.ts": "h264",
    "a.m2ts": "h264",
    "a.mpg": "mpeg2video",
    "a.h264": "h264",
    "a.hevc": "hevc",
    "a.y4m": "rawvideo",
    "a.mxf": "mpeg2video",
}


def picture(height=48, width=64):
    """Dark, with a red block at the top left."""
    image = np.full((height, width, 3), 30, np.uint8)
    image[: height // 2, : width // 4, 0] = 230
    return image


def noise(count=20):
    return list(np.random.default_rng(0).integers(256, size=(count, 48, 64, 3), dtype=np.uint8))


def film(path, frames, codec="h264", layouts=("rgb24", "yuv420p"), times=None, prepare=None):
    options = {"movflags": "faststart"} if path.suffix in (".mp4", ".mov", ".3gp") else {}
    with av.open(str(path), "w", container_options=options) as container:
        stream = container.add_stream(codec, 25)
        encoder = stream.codec_context
        encoder.height, encoder.width, encoder.pix_fmt = *frames[0].shape[:2], layouts[1]
        if prepare:
            prepare(stream)
        for number, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(pixels, layouts[0])
            frame.pts, frame.time_base = times[number] if times else number, Fraction(1, 25)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


def whole(path):
    video = Video(str(path))
    frames = list(video)
    video.check_complete()
    return frames


def assert_looks_like(frame, plain):
    assert frame.shape == plain.shape
    assert np.abs(frame.astype(int) - plain).mean() < 6


@pytest.mark.parametrize(("name", "codec"), CODECS.items())
def test_a_whole_file_is_read_and_a_cut_one_is_reported(tmp_path, name, codec):
    path = film(tmp_path / name, noise(), codec)
    assert len(whole(path)) == 20
    data = path.read_bytes()
    for share in (0.31, 0.62, 0.93):
        path.write_bytes(data[: int(len(data) * share)])
        with pytest.raises(PedlabError, match=name):
            whole(path)


@pytest.mark.parametrize("length", [bytes(4), b"\xff" * 4])
def test_an_unfinished_avi_is_judged_by_its_chunks(tmp_path, length):
    path = film(tmp_path / "a.avi", noise(), "mpeg4")
    data = b"RIFF" + length + path.read_bytes()[8:].rpartition(b"idx1")[0]
    for reserved in (b"", bytes(1001)):
        path.write_bytes(data + reserved)
        assert len(whole(path)) == 20
    path.write_bytes(data[: data.rindex(b"00dc") + 6])
    with pytest.raises(PedlabError, match="breaks off after frame 19"):
        whole(path)


def test_a_cut_dv_file_is_reported(tmp_path):
    path = film(tmp_path / "a.dv", [picture(576, 720)] * 3, "dvvideo")
    assert len(whole(path)) == 3
    path.write_bytes(path.read_bytes()[:-1000])
    with pytest.raises(PedlabError, match="breaks off"):
        whole(path)


@pytest.mark.parametrize(
    ("aspect", "stored"), [(Fraction(2), (48, 32)), (Fraction(1, 2), (24, 64))], ids=str
)
@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
@pytest.mark.parametrize("mirrored", [False, True])
def test_frames_are_stretched_then_turned_then_mirrored(
    tmp_path, aspect, stored, degrees, mirrored
):
    def prepare(stream):
        stream.codec_context.sample_aspect_ratio = aspect
        stream.set_display_rotation(degrees, hflip=mirrored)

    frames = whole(film(tmp_path / "a.mp4", [picture(*stored)] * 2, prepare=prepare))
    shown = np.rot90(picture(), degrees // 90)
    for frame in frames:
        assert_looks_like(frame, shown[:, ::-1] if mirrored else shown)


@pytest.mark.parametrize("stored", ["gray16le", "gray12le", "gray10le", "yuv420p10le", "gbrp12le"])
def test_deep_video_is_scaled_by_its_content(tmp_path, stored):
    plain = np.repeat(np.tile(np.linspace(0, 255, 64), (48, 1))[..., None], 3, axis=2)
    narrow = np.uint16(plain[..., 0] * 30 + 20_000)
    (frame,) = whole(film(tmp_path / "a.mkv", [narrow], "ffv1", ("gray16le", stored)))
    assert_looks_like(frame, plain)


def test_a_variable_frame_rate_keeps_its_times_also_when_drawn(tmp_path):
    times = [0, 1, 2, 50, 51, 200]
    video = Video(film(tmp_path / "a.mkv", noise(6), times=times))
    with video_writer(tmp_path / "drawn.mp4", video.fps, picture(47, 63)) as write:
        for seconds, pixels in video.every(1):
            write(seconds, pixels)
    video.check_complete()
    drawn = [seconds for seconds, _ in Video(tmp_path / "drawn.mp4").every(1)]
    np.testing.assert_allclose(drawn, np.divide(times, 25), atol=1e-3)


def test_the_size_may_change_midway(tmp_path):
    sizes = [(48, 64), (96, 80)]
    parts = [film(tmp_path / "a.ts", [picture(*size)] * 3).read_bytes() for size in sizes]
    (tmp_path / "a.ts").write_bytes(b"".join(parts))
    for frame, size in zip(whole(tmp_path / "a.ts"), np.repeat(sizes, 3, axis=0), strict=True):
        assert_looks_like(frame, picture(*size))


def test_a_trimmed_file_gives_only_the_frames_that_it_shows(tmp_path):
    assert len(whole(film(tmp_path / "a.mp4", noise(), times=range(-15, 5)))) == 5


@pytest.mark.parametrize("name", ["a.mkv", "a.mp4"])
def test_sound_may_run_longer(tmp_path, name):
    def add_sound(stream):
        sound = stream.container.add_stream("aac", 8000, layout="mono")
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 48_000), np.float32), "fltp", "mono")
        silence.sample_rate, silence.pts = 8000, 0
        stream.container.mux(sound.encode(silence) + sound.encode())

    assert len(whole(film(tmp_path / name, noise(3), prepare=add_sound))) == 3


def test_cover_art_is_not_the_video(tmp_path):
    def add_cover(stream):
        cover = stream.container.add_stream("mjpeg", 25)
        encoder = cover.codec_context
        encoder.height, encoder.width, encoder.pix_fmt = 200, 200, "yuvj420p"
        cover.disposition = av.stream.Disposition.attached_pic.value
        stream.container.mux(cover.encode(av.VideoFrame.from_ndarray(picture(200, 200))))

    frames = whole(film(tmp_path / "a.mp4", noise(3), prepare=add_cover))
    assert [frame.shape for frame in frames] == [(48, 64, 3)] * 3


def test_a_title_need_not_be_utf8(tmp_path):
    def add_title(stream):
        stream.container.metadata["title"] = "cafe"

    path = film(tmp_path / "a.mp4", noise(3), prepare=add_title)
    path.write_bytes(path.read_bytes().replace(b"cafe", b"caf\xe9"))
    assert len(whole(path)) == 3


def test_text_is_no_video(tmp_path):
    (tmp_path / "a.txt").write_text("some notes\n" * 500)
    with pytest.raises(PedlabError, match=r"cannot read the video .*a\.txt"):
        Video(tmp_path / "a.txt")
