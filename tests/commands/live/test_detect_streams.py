"""`pedlab detect` on streams."""

import io
import json
import os
import re
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from pedlab.datasets.synthetic_streets import draw_street
from pedlab.datasets.videos import Video
from pedlab.formats.results import read_detections

ALL = list(range(1, 31))
pytestmark = pytest.mark.usefixtures("detector")


def numbers(text):
    """Each row's frame, which must be the one whose box it holds."""
    rows = pd.read_csv(io.StringIO(text))
    named = [int(image.rpartition("#")[2]) for image in rows["image"]]
    np.testing.assert_allclose(rows["x"] / 2, named, atol=0.5)
    return named


@pytest.mark.parametrize("threads", [1, 3])
def test_a_piped_file_gives_the_rows_of_the_file(command, film, pipe, threads):
    data = film(ALL).file("mpegts")
    Path("a.ts").write_bytes(data)
    pipe(data)
    options = "--threads", threads, "--times", "--every", 2
    piped, named = (command("detect", source, *options) for source in ("-", "a.ts"))
    assert (piped.status, piped.err, numbers(piped.out)) == (0, "", ALL[1::2])
    assert piped.out == named.out.replace("a.ts", "stdin")
    assert pd.read_csv(io.StringIO(piped.out))["time"].tolist()[:2] == [0.04, 0.12]


def test_a_file_with_times_is_read_back_and_may_be_replaced(command, film):
    Path("a.ts").write_bytes(film(ALL).file("mpegts"))
    assert [command("detect", "a.ts", "--times", "--out", "d.csv").status for _ in "ab"] == [0, 0]
    assert read_detections(Path("d.csv"))["score"].tolist() == [5] * 30


def test_a_cut_file_on_standard_input_is_noticed(command, film, monkeypatch):
    Path("a.mkv").write_bytes(film(ALL).file("matroska")[:-300])
    with Path("a.mkv").open() as file:
        monkeypatch.setattr(sys, "stdin", file)
        outcome = command("detect", "-")
    assert outcome.status == 1
    assert f"stdin breaks off after frame {len(numbers(outcome.out))} of 30" in outcome.err


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(("out", "threads"), [("d.csv", 1), ("d.json", 3), ("d", 3)])
def test_rows_are_on_disk_at_once_and_a_signal_finishes_the_files(
    command, film, serve, out, threads, stop
):
    def reply(visit):
        visit.play(film(ALL))
        for _ in range(6000):
            if re.search(r"(#|\n|^)30\b", "".join(map(Path.read_text, written()))):
                seen.set()
                break
            time.sleep(0.01)
        os.kill(os.getpid(), stop)
        visit.stall()

    def written():
        return [path for path in [Path(out), *Path(out).glob("*")] if path.is_file()]

    server, seen = serve("http", reply, password="hunter2"), threading.Event()
    kind = ("--format", "mot") if out == "d" else ()
    options = "--out", out, *kind, "--threads", threads, "--draw", "drawn"
    outcome = command("detect", f"{server.address}?key=hunter2", *options)
    (text,) = map(Path.read_text, written())
    count = len(json.loads(text)) if out == "d.json" else text.count("\n") - (out == "d.csv")
    assert (outcome.status, seen.is_set()) == (0, True)
    assert outcome.err == f"pedlab: {server.name} gave 30 frames, and {30 - count} were dropped\n"
    (drawing,) = Path("drawn").iterdir()
    assert len(list(Video(drawing))) == count
    assert "hunter2" not in f"{text}{list(Path().rglob('*'))}"


def test_rows_reach_a_pipe_while_the_input_is_open_and_outlast_sigterm():
    street, _ = draw_street(np.random.default_rng(0), people=2)
    Image.fromarray(street).save(jpeg := io.BytesIO(), "JPEG")
    line = [Path(sys.executable).with_name("pedlab"), "detect", "-", "--model", "acf"]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(line, **pipes) as process:
        threading.Thread(
            target=os.write, args=[process.stdin.fileno(), jpeg.getvalue() * 40]
        ).start()
        next(row for row in process.stdout if row.startswith(b"stdin#39,"))
        process.terminate()
        assert process.wait() == 1
        assert process.stderr.read().endswith(b"the end of stdin; the rows so far are kept\n")


def test_a_source_that_is_given_up_leaves_whole_files(command, film, serve):
    server = serve("rtsp", lambda visit: visit.play(film(ALL)))
    options = "--retry", 0, "--out", "d.json", "--draw", "drawn", "--threads", 2
    outcome = command("detect", server.address, *options)
    assert (outcome.status, f"lost {server.name} after frame 30" in outcome.err) == (1, True)
    found = json.loads(Path("d.json").read_text())
    assert found[-1]["file_name"] == f"{server.name}#30"
    assert len(list(Video(*Path("drawn").iterdir()))) == len(found)


def test_no_live_takes_every_frame_and_ends(command, film, serve):
    server = serve("http", lambda visit: visit.play(film(ALL)))
    outcome = command("detect", server.address, "--no-live")
    assert (outcome.status, numbers(outcome.out)) == (0, ALL)


def test_a_live_pipe_ends_with_its_last_frame(command, film, pipe):
    pipe(film(ALL).file("mpegts"))
    outcome = command("detect", "-", "--live")
    assert (outcome.status, numbers(outcome.out)[-1]) == (0, 30)
    assert "stdin gave 30 frames" in outcome.err


@pytest.mark.parametrize(("password", "cause"), [("wrong", "refused"), ("right", "never replaces")])
def test_earlier_rows_are_kept(command, film, serve, password, cause):
    earlier = "image,x,y,w,h,score,probability\ncamera0#1,1,2,3,4,5,0.5\n"
    Path("d.csv").write_text(earlier)
    server = serve("rtsp", lambda visit: visit.play(film(ALL)), password="right")
    outcome = command("detect", server.address.replace("right", password), "--out", "d.csv")
    assert (outcome.status, Path("d.csv").read_text()) == (1, earlier)
    assert cause in outcome.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["-", "a.ts"], "give it alone"),
        (["a.ts", "--live"], "are for streams"),
        (["-", "--ffmpeg", "video_size"], "KEY=VALUE"),
        (["-", "--timeout", 0], "above 0"),
        (["-", "--times", "--out", "d.json"], "--times is for CSV"),
        (["-"], "cannot open stdin: it sends nothing that can be read as video"),
    ],
)
def test_bad_requests_are_explained(command, pipe, words, cause):
    Path("a.ts").touch()
    pipe(b"")
    outcome = command("detect", *words)
    assert (outcome.status, outcome.out, cause in outcome.err) == (1, "", True)
