"""`pedlab.Stream` on pipes, servers and an imitated camera."""

import os
import re
import socket
import threading
import time
import traceback
from contextlib import nullcontext
from fractions import Fraction
from itertools import islice
from types import SimpleNamespace

import av
import numpy as np
import pytest

from pedlab import PedlabError, Stream
from pedlab.live import cameras, stream
from pedlab.live.handover import Handover
from pedlab.live.sources import Source

ALL = list(range(1, 31))
SILENCE = {True: 2, False: 60}  # the timeout, by whether the test waits for it
pytestmark = pytest.mark.filterwarnings("error:The demuxer did not use")
both_protocols = pytest.mark.parametrize("scheme", ["http", "rtsp"])
RECORDINGS = {
    "ts": {"layout": "mpegts"},
    "mkv": {"layout": "matroska"},
    "mp4 with its index last": {"layout": "mp4", "codec": "mpeg4", "padding": 20_000},
    "fragmented mp4": {"layout": "mp4", "movflags": "frag_keyframe+empty_moov"},
    "raw h264": {"layout": "h264"},
    "avi": {"layout": "avi", "codec": "mpeg4"},
}


def read_until_failure(source, **options):
    frames = []
    with pytest.raises(PedlabError) as failure:
        frames.extend(Stream(source, **options))
    return frames, str(failure.value)


def playing(film, then_stall=False):
    def reply(visit):
        visit.play(film)
        if then_stall:
            visit.stall()

    return reply


def hang_up(visit):
    pass


@pytest.mark.parametrize("way", ["pipe", "http"])
@pytest.mark.parametrize("recording", RECORDINGS.values(), ids=RECORDINGS)
def test_a_recording_gives_every_frame_and_ends(film, pipe, serve, way, recording):
    data = film(ALL).file(**recording)
    source = serve(way, lambda visit: visit.answer(body=data)).address if way == "http" else "-"
    pipe(data)
    video = Stream(source)
    frames = list(video)
    assert (video.live, video.dropped) == (False, 0)
    assert [each.number for each in frames] == [film.number(each.pixels) for each in frames] == ALL
    np.testing.assert_allclose([each.time for each in frames], np.arange(30) / 25, atol=1e-3)


@pytest.mark.parametrize(
    ("recording", "live"),
    [("ts", True), ("fragmented mp4", True), ("mkv", False), ("mp4 with its index last", False)],
)
def test_without_a_size_a_video_is_live_unless_it_states_its_length(film, serve, recording, live):
    def reply(visit):
        visit.answer()
        visit.send(film(ALL).file(**RECORDINGS[recording]))

    with Stream(serve("http", reply).address) as video:
        assert video.live == live


@pytest.mark.parametrize(("ending", "live"), [("", True), ("#EXT-X-ENDLIST\n", False)])
def test_a_playlist_is_live_unless_it_has_an_end(film, serve, ending, live):
    def reply(visit):
        playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:1.2,\na.ts\n{ending}".encode()
        visit.answer(body=film(ALL).file("mpegts") if visit.path == "/a.ts" else playlist)

    with Stream(serve("http", reply).address + ".m3u8") as video:
        assert video.live == live


@pytest.mark.parametrize(("share", "whole"), [(1, True), (0.9, False)])
def test_without_a_size_the_stated_frames_tell_whether_all_came(film, serve, share, whole):
    data = film(ALL).file("matroska", padding=2000)

    def reply(visit):
        visit.answer()
        visit.send(data[: int(share * len(data))])

    with nullcontext() if whole else pytest.raises(PedlabError, match="breaks off"):
        assert len(list(Stream(serve("http", reply).address))) == 30


@pytest.mark.parametrize("stalls", [False, True])
@pytest.mark.parametrize("recording", ["ts", "mkv", "raw h264"])
def test_a_download_that_breaks_off_keeps_its_frames_and_says_so(film, serve, recording, stalls):
    data = film(ALL).file(**RECORDINGS[recording], fps=5, padding=20_000)

    def reply(visit):
        visit.answer(headers={"Content-Length": len(data)})
        visit.send(data[: len(data) // 188 // 10 * 9 * 188])
        if stalls:
            visit.stall()

    options = {"analyzeduration": "1", "fpsprobesize": "0"}
    address = serve("http", reply).address
    frames, message = read_until_failure(address, timeout=SILENCE[stalls], options=options)
    assert len(frames) >= 20  # Matroska may come in whole groups of ten
    assert f"breaks off after frame {len(frames)}" in message


def test_a_download_goes_on_where_it_broke_off(film, serve):
    data = film(ALL).file("matroska", padding=20_000)

    def reply(visit, most=None):
        start = int(re.search(r"\d+", visit.headers["Range"])[0])
        span = f"bytes {start}-{len(data) - 1}/{len(data)}"
        visit.answer("206 Partial", {"Content-Range": span, "Content-Length": len(data) - start})
        visit.send(data[start:most])

    server = serve("http", lambda visit: reply(visit, len(data) // 2), reply)
    assert [film.number(frame.pixels) for frame in Stream(server.address)] == ALL


@both_protocols
def test_a_slow_reader_gets_the_newest_frame_under_its_own_number(film, serve, wait, scheme):
    lost = threading.Event()
    server = serve(scheme, playing(film(ALL)), hang_up)
    before = time.time()
    with Stream(server.address, report=lambda _: lost.set()) as video:
        wait(lost)
        frame = next(iter(video))
    assert (video.live, video.dropped) == (True, 29)
    assert frame.number == film.number(frame.pixels) == 30
    assert frame.time > before


def test_a_burst_loses_nothing_if_the_reader_is_faster_than_its_pace(film, serve):
    def reply(visit):  # a frame a minute
        visit.answer()
        visit.send(film(ALL).file("mpegts", fps=Fraction(1, 60)))

    frames, _ = read_until_failure(serve("http", reply).address, retry=0)
    assert [frame.number for frame in frames] == ALL
    np.testing.assert_allclose(np.diff([frame.time for frame in frames]), 60, atol=1e-3)


def test_a_recording_waits_for_its_reader():
    handover = Handover()

    def put_all():
        for number in range(200):
            handover.put(number, patience=None)
        handover.close()

    threading.Thread(target=put_all).start()
    assert list(handover) == list(range(200))


@both_protocols
@pytest.mark.parametrize("stalls", [False, True])
def test_numbers_and_times_go_on_after_a_break(film, serve, scheme, stalls):
    first, second = playing(film(range(1, 41)), stalls), playing(film(range(41, 51)))
    server, messages, frames = serve(scheme, first, hang_up, second, hang_up), [], []
    for frame in Stream(server.address, timeout=SILENCE[stalls], report=messages.append):
        frames.append(frame)
        if frame.number == 50:
            break
    assert [frame.number for frame in frames] == [film.number(frame.pixels) for frame in frames]
    assert (np.diff([frame.time for frame in frames]) > 0).all()
    assert messages[0].startswith(f"lost {server.name} after frame 40: ")
    assert ("timed out" in messages[0]) == stalls
    assert messages[2] == f"{server.name} is back, from frame 41"


def test_pauses_double_up_to_a_limit_and_start_again_after_a_frame(film, serve, monkeypatch):
    monkeypatch.setattr(stream, "LONGEST_PAUSE", 0.005)
    play, messages = playing(film(ALL)), []

    def refuse(visit):
        visit.answer("403 Forbidden", body=b"")

    server = serve("http", play, *[hang_up] * 4, play, hang_up, refuse)
    _, failure = read_until_failure(server.address, report=messages.append)
    pauses = [*map(float, re.findall(r"again in (\S+) s", "\n".join(messages)))]
    assert pauses == [0.001, 0.002, 0.004, 0.005, 0.005, 0.001, 0.002]
    assert "access was refused" in failure


@both_protocols
def test_a_password_may_hold_any_sign(film, serve, scheme):
    server = serve(scheme, playing(film(ALL)), password="p@ss/w+rd#?")
    with Stream(server.address.replace("p@ss/w+rd#?", "p@ss%2Fw+rd%23%3F")) as video:
        assert video.name == server.name


@both_protocols
def test_a_wrong_password_is_tried_once_and_never_shown(film, serve, scheme, caplog, capfd):
    server = serve(scheme, playing(film(ALL)), password="right")
    address = server.address.replace("right", "hunter2") + "?token=hunter2"
    caplog.set_level(1, "libav")
    av.logging.set_level(av.logging.TRACE)
    try:
        with pytest.raises(PedlabError, match=f"{server.name}: access was refused") as failure:
            Stream(address)
    finally:
        av.logging.set_level(None)
    assert server.refusals == 2  # the challenge, and our one answer
    assert failure.value.__context__ is None
    shown = [*traceback.format_exception(failure.value), caplog.text, *capfd.readouterr()]
    assert "hunter2" not in "".join(shown)


@pytest.mark.parametrize(
    ("given", "name"),
    [
        ("RTSP://admin:se@cret@host:554/a/b", "rtsp://host:554/a/b"),
        ("http://secret@[::1]/a.mjpg?key=secret#secret", "http://[::1]/a.mjpg"),
        ("rtsp://host/user=admin&password=secret&channel=1", "rtsp://host/user"),
        ("http://host/a;session=secret", "http://host/a"),
        ("rtsp://admin:123/secret@host/a", "rtsp://..."),
        ("http://host/a?user=me@example.org&key=secret", "http://..."),
    ],
)
def test_names_hold_no_secret(given, name):
    assert Source.of(given).name == name
    assert "secret" not in repr(Source.of(given)) + Source.of(given).stem


@pytest.mark.parametrize(
    "given",
    [
        "rtsp://admin:secret/x@host/a",
        "rtsp://admin:secret",
        "rtsp:/admin:secret@host/a",
        "rstp://admin:secret@host/a",
        "admin:secret@host/a",
        "host/a?key=secret",
    ],
)
def test_a_mistyped_address_is_not_repeated(given):
    with pytest.raises(PedlabError, match="address") as failure:
        Source.of(given)
    assert "secret" not in str(failure.value)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (lambda visit: visit.answer("404 Not Found", body=b""), "404 Not Found"),
        (lambda visit: visit.answer(body=b"<html>Log in</html>"), "nothing that can be read"),
        (lambda visit: visit.stall(), "timed out"),
    ],
)
def test_a_source_that_never_opens_is_not_tried_again(serve, reply, cause):
    server = serve("http", reply)
    with pytest.raises(PedlabError, match=f"cannot open {server.name}: .*{cause}"):
        Stream(server.address, timeout=SILENCE[cause == "timed out"])
    assert len(server.requests) <= 1


@both_protocols
def test_nobody_listens(scheme):
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(PedlabError, match="Connection refused"):
            Stream(f"{scheme}://127.0.0.1:{ours.getsockname()[1]}/")


@pytest.mark.parametrize("scheme", ["https", "rtsps"])
def test_a_certificate_is_checked(film, serve, certificate, scheme):
    server = serve(scheme, playing(film(ALL)), password="secret", certificate=certificate)
    with pytest.raises(PedlabError, match="certificate is not trusted"):
        Stream(server.address)
    assert server.requests == []
    for options in ({"ca_file": str(certificate)}, {"tls_verify": "0"}):
        with Stream(server.address, options=options) as video:
            assert video.live


def test_leaving_the_loop_hangs_up(film, serve, wait):
    left = threading.Event()

    def reply(visit):
        visit.play(film(ALL))
        try:
            while True:
                visit.send(film([1]).mjpeg())
        finally:
            left.set()

    server = serve("http", reply)
    for _ in Stream(server.address):
        break
    wait(left)
    assert len(server.requests) == 1


def test_mjpeg_may_end_with_a_closing_line(film, pipe):
    pipe(film(ALL).mjpeg() + b"--frame--\r\n")
    assert [frame.number for frame in Stream("-")] == ALL


def test_a_named_pipe_is_a_stream(film, tmp_path):
    os.mkfifo(path := tmp_path / "pipe")
    threading.Thread(target=path.write_bytes, args=[film(ALL).file("mpegts")]).start()
    assert [frame.number for frame in Stream(path, every=10)] == [10, 20, 30]


class HesitantCamera:
    """FFmpeg's test pattern. Every other call finds no frame, and there are only three."""

    def __init__(self, container):
        self._container, self._calls = container, 0

    def __getattr__(self, name):
        return getattr(self._container, name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        pass

    def demux(self):
        self._calls += 1
        yield from islice(self._container.demux(), int(self._calls in (2, 4, 6)))
        raise av.BlockingIOError(11, "Resource temporarily unavailable")


@pytest.mark.parametrize(
    ("system", "given", "opened"),
    [
        ("linux", "1", ("/dev/video1", "v4l2")),
        ("linux", "/dev/video12", ("/dev/video12", "v4l2")),
        ("darwin", 1, ("1:none", "avfoundation")),
        ("win32", "1", ("video=Door", "dshow")),
    ],
)
def test_a_camera_is_live_and_times_out(monkeypatch, system, given, opened):
    calls, real_open = [], av.open

    def open_camera(target, mode, layout, container_options, **_):
        calls.append((target, layout, container_options["video_size"]))
        return HesitantCamera(real_open("testsrc=size=64x48", "r", "lavfi"))

    kinds = {"Lid": "video", "Microphone": "audio", "Door": "video"}
    devices = [SimpleNamespace(name=name, media_types=[kind]) for name, kind in kinds.items()]
    monkeypatch.setattr(av, "open", open_camera)
    monkeypatch.setattr(cameras, "sys", SimpleNamespace(platform=system))
    monkeypatch.setattr(cameras, "enumerate_input_devices", lambda _: devices)
    frames, message = read_until_failure(given, timeout=1, retry=0, options={"video_size": "vga"})
    assert calls == [(*opened, "vga")]
    assert frames[-1].pixels.shape == (48, 64, 3)
    assert message.endswith("after frame 3: it timed out")
