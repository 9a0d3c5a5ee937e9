"""The command's handling of files, with a detector that boxes whatever is red."""

import io
import json
import os
import sys
from importlib.metadata import version
from pathlib import Path
from types import SimpleNamespace

import cv2
import numpy as np
import pandas as pd
import pytest
from PIL import Image

import pedlab
from pedlab.calibration.isotonic import Isotonic
from pedlab.commands.sources import Sources
from pedlab.datasets.images import read_image
from pedlab.datasets.mot import Mot
from pedlab.datasets.seq import write_seq
from pedlab.datasets.vbb import Labelled, write_vbb
from pedlab.datasets.videos import Video
from pedlab.features.acf import Acf
from pedlab.features.pyramid import Pyramid
from pedlab.formats.results import read_detections, read_results


def find_red(image, min_height):
    box = cv2.boundingRect((image[..., 0] > 128).astype(np.uint8))
    rows = [(*box, 5.0, 0.9), (100, 60, 10, 20, -1.0, 0.1)]
    return np.rec.fromarrays(np.transpose(rows), names="x,y,w,h,score,probability")


@pytest.fixture(autouse=True)
def detector(monkeypatch):
    detector = SimpleNamespace(detect=find_red, calibrator=object(), features=Acf(), review=None)
    monkeypatch.setattr(pedlab, "load_detector", lambda _: detector)
    return detector


def picture(x):
    image = np.zeros((96, 128, 3), np.uint8)
    image[32:80, x : x + 16, 0] = 255
    return image


def photo(name, x=16):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(picture(x)).save(name)


def film(name, frames):
    writer = cv2.VideoWriter(name, cv2.VideoWriter.fourcc(*"MJPG"), 10, (128, 96))
    for frame in range(frames):
        writer.write(picture(2 * frame)[..., ::-1].copy())
    writer.release()


def rows(outcome):
    return pd.read_csv(io.StringIO(outcome.out))


def test_folders_are_read_in_order_once_whatever_the_threads(command):
    for x in range(12):
        photo(f"in/{x % 2}/{x:02}.png", x)
    Path("in/notes.txt").touch()
    Path("in/._00.png").touch()
    one, three = (command("detect", "in", "in/0/00.png", "--threads", n) for n in (1, 3))
    assert (one.status, one.out) == (0, three.out)
    assert rows(one)["x"][::2].tolist() == [*range(0, 12, 2), *range(1, 12, 2)]
    assert command("detect", "in", "--out", "new/d.csv").out == ""
    assert Path("new/d.csv").read_text() == one.out


@pytest.mark.parametrize(("options", "kept"), [((), 2), (("--min-probability", 0.9), 1)])
def test_minimum_probability(command, options, kept):
    photo("a.png")
    assert len(rows(command("detect", "a.png", *options))) == kept


@pytest.mark.parametrize(
    ("options", "faint_drawn"), [((), False), (("--min-probability", 0), True)]
)
def test_drawings_of_one_name_stay_apart(command, options, faint_drawn):
    photo("day/a.png", 16)
    photo("night/a.png", 48)
    command("detect", "day", "night/a.png", "--draw", "drawn", *options)
    for name, x in [("day", 16), ("night", 48)]:
        green = read_image(Path(f"drawn/{name}/a.png"))[..., 1] > 0
        assert (green[70, x], green[70, x + 8], green[70, 100]) == (True, False, faint_drawn)


@pytest.mark.parametrize("option", [("--draw", "in"), ("--draw", "link"), ("--out", "in/a.png")])
def test_inputs_are_never_overwritten(command, option):
    photo("in/a.png")
    Path("link").symlink_to("in")
    outcome = command("detect", "in", *option)
    assert outcome.status == 1
    assert "a.png" in outcome.err
    np.testing.assert_array_equal(read_image(Path("in/a.png")), picture(16))


def test_a_drawing_replaces_an_earlier_drawing_but_no_photo(command):
    photo("day1/a.jpg")
    film("day1/b.avi", 3)
    photo("day2/a.jpg", 48)
    before = Path("day2/a.jpg").read_bytes()
    outcome = command("detect", "day1", "--draw", "day2")
    assert (outcome.status, Path("day2/a.jpg").read_bytes()) == (1, before)
    assert "day2/a.jpg, which pedlab did not draw" in outcome.err
    first, again = (command("detect", "day1", "--draw", "day1/drawn") for _ in range(2))
    assert (again.status, again.out) == (0, first.out)
    assert "passed over 2 other files (2 drawn by pedlab)" in again.err
    assert command("detect", "day1/drawn").status == 0


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("boxes.csv", "image,x,y,w,h\na.png,1,2,3,4\n"),
        ("boxes.json", '{"images": [{"id": 1, "file_name": "a.png"}], "annotations": []}'),
        ("boxes.json", '[{"image_id": 1, "category_id": 1, "bbox": [1, 2, 3, 4]}]'),
    ],
)
def test_an_output_replaces_earlier_detections_but_no_annotations(command, name, text):
    photo("a.png")
    assert [command("detect", "a.png", "--out", name).status for _ in range(2)] == [0, 0]
    Path(name).write_text(text)
    outcome = command("detect", "a.png", "--out", name)
    assert (outcome.status, Path(name).read_text()) == (1, text)


def test_a_folder_s_summary_counts_what_was_passed_over(command):
    photo("in/a.png")
    for name in ("a.txt", "b.txt", "c.cr2", ".d.png"):
        Path("in", name).touch()
    summary = "found 1 image and 0 videos; passed over 4 other files (2 .txt, 1 hidden, 1 .cr2)"
    assert summary in command("detect", "in").err


def test_a_named_file_is_read_whatever_its_suffix(command):
    photo("a.png")
    film("b.avi", 2)
    sources = Path("a.png").rename("a.bin"), Path("b.avi").rename("b")
    assert set(rows(command("detect", *sources))["image"]) == {"a.bin", "b#1", "b#2"}


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("out", [(), ("--out", "d.json"), ("--out", "d", "--format", "yolo")])
def test_names_need_not_be_utf8(command, out):
    name = os.fsdecode(b"caf\xe9")
    photo(f"in/{name}.png")
    film("clip.avi", 2)
    Path("clip.avi").rename(f"in/{name}.avi")
    assert command("detect", "in", "--draw", "drawn", *out).status == 0
    assert len(list(Video(f"drawn/{name}.avi.mp4"))) == 2


def annotate(names, categories=("car", "Person")):
    images = [{"id": 7 - number, "file_name": name} for number, name in enumerate(names)]
    classes = [{"id": number, "name": name} for number, name in enumerate(categories, start=3)]
    Path("truth.json").write_text(json.dumps({"images": images, "categories": classes}))


def test_coco_results_take_their_ids_from_annotations(command):
    for name in ("day/1.png", "night/1.png", "night/2.png"):
        photo(f"in/{name}")
    annotate(["night/1.png", "C:\\old\\2.png", "unused.png", "day/1.png"])
    assert command("detect", "in", "--out", "d.json", "--ids", "truth.json").status == 0
    found = json.loads(Path("d.json").read_text())[::2]
    assert [(each["image_id"], each["category_id"]) for each in found] == [(4, 4), (7, 4), (6, 4)]


@pytest.mark.parametrize(
    ("names", "categories", "cause"),
    [
        (["b.png"], ["person"], "no image named a.png"),
        (["x/a.png", "y/a.png"], ["person"], "could be its image 7 or 6"),
        (["a.png"], ["car", "worker"], "--class"),
    ],
)
def test_doubtful_ids_are_refused(command, names, categories, cause):
    photo("a.png")
    annotate(names, categories)
    outcome = command("detect", "a.png", "--out", "d.json", "--ids", "truth.json")
    assert (outcome.status, Path("d.json").exists()) == (1, False)
    assert cause in outcome.err


@pytest.mark.parametrize("error", [MemoryError(), cv2.error("(-4:Insufficient memory) Failed")])
def test_running_out_of_memory_gives_a_message(command, detector, error):
    def detect(image, min_height):
        raise error

    detector.detect = detect
    photo("a.png")
    outcome = command("detect", "a.png")
    assert (outcome.status, outcome.err.startswith("pedlab: out of memory")) == (1, True)


def test_version(command):
    assert command("--version").out == f"pedlab {version('pedlab')}\n"


@pytest.mark.parametrize("bad", ["b.jpg", "b.mp4"])
def test_a_bad_file_is_named_and_the_rest_are_done(command, bad):
    photo("in/a.png")
    photo("in/c.png")
    Path("in", bad).write_text("not pixels")
    outcome = command("detect", "in", "--out", "d.csv")
    assert outcome.status == 1
    assert bad in outcome.err
    assert set(pd.read_csv("d.csv")["image"]) == {"in/a.png", "in/c.png"}


@pytest.mark.parametrize("source", ["absent.png", "empty", "bad.png"])
def test_a_run_with_nothing_readable_keeps_the_old_output(command, source):
    Path("empty").mkdir()
    Path("bad.png").touch()
    earlier = "image,x,y,w,h,score,probability\nearlier.png,1,2,3,4,5,0.5\n"
    Path("d.csv").write_text(earlier)
    outcome = command("detect", source, "--out", "d.csv")
    assert (outcome.status, Path("d.csv").read_text()) == (1, earlier)
    assert source in outcome.err


def test_video_gives_rows_by_frame_and_a_drawn_video(command):
    film("clip.avi", 20)
    outcome = command("detect", "clip.avi", "--draw", "drawn", "--min-probability", 0.5)
    assert outcome.status == 0
    assert rows(outcome)["image"].tolist() == [f"clip.avi#{n}" for n in range(1, 21)]
    np.testing.assert_allclose(rows(outcome)["x"], np.arange(0, 40, 2), atol=1)
    drawn = Video(Path("drawn/clip.avi.mp4"))
    assert drawn.fps == 10
    assert [frame[..., 1].max() > 128 for frame in drawn] == [True] * 20


def test_a_cut_off_video_keeps_its_good_frames_and_is_named(command):
    film("clip.avi", 40)
    whole = Path("clip.avi").read_bytes()
    Path("clip.avi").write_bytes(whole[: len(whole) // 2])
    outcome = command("detect", "clip.avi")
    assert outcome.status == 1
    assert f"clip.avi breaks off after frame {rows(outcome)['image'].nunique()} of" in outcome.err


def test_an_uncalibrated_model_gives_scores_alone(command, detector):
    def find_red_without_probabilities(image, min_height):
        found = find_red(image, min_height)
        found["probability"] = np.nan
        return found

    detector.detect, detector.calibrator = find_red_without_probabilities, None
    photo("a.png")
    assert command("detect", "a.png", "--out", "d.csv", "--draw", "drawn").status == 0
    assert "probability" not in read_detections(Path("d.csv"))
    assert read_image(Path("drawn/a.png"))[..., 1].any()
    assert "calibrated" in command("detect", "a.png", "--min-probability", 0.5).err


def red_sequence(folder):
    """MOT's layout, with the truth that `find_red` finds."""
    for frame in (1, 2, 3):
        photo(f"{folder}/img1/{frame:06}.png", 20 * frame)
    Path(folder, "gt").mkdir()
    Path(folder, "gt/gt.txt").write_text("".join(f"{n},1,{20 * n},32,16,48\n" for n in (1, 2, 3)))


@pytest.mark.parametrize(
    ("kind", "out"), [("csv", "d.csv"), ("coco", "d.json"), ("yolo", "d"), ("mot", "d")]
)
def test_every_format_is_read_back_with_namesakes_apart(command, kind, out):
    red_sequence("data/day")
    red_sequence("data/night")
    assert command("detect", "data", "--format", kind, "--out", out).status == 0
    dataset = Mot(test_share=1).read(Path("data"))
    found = read_results(Path(out), dataset)
    assert found["image"][::2].tolist() == [scene.name for scene in dataset.test]
    expected = [[*scene.people[0], 5 if kind == "csv" else 0.9] for scene in dataset.test]
    np.testing.assert_allclose(found.iloc[::2, 1:6], expected, atol=1e-4)
    unmatched = Sources().unmatched(Path(out), Path("data")).table
    np.testing.assert_array_equal(unmatched.iloc[:, 1:], found.iloc[:, 1:])
    assert unmatched["image"].nunique() == 6


@pytest.mark.parametrize(("kind", "out"), [("coco", "d.json"), ("yolo", "d"), ("mot", "d")])
def test_level_probabilities_keep_the_order_across_images(command, detector, kind, out):
    scores = np.random.default_rng(0).permutation(np.linspace(-30, 120, 300)).reshape(3, 100)
    scores[1] = scores[0] + 1e-4
    isotonic = Isotonic(np.array([0.0, 10, 50, 60]), np.array([0, 0.5, 0.5, 1]))
    waiting = iter(scores)

    def detect(image, min_height):
        score = next(waiting)
        rows = [*np.full((4, 100), 20.0), score, isotonic.predict_proba(score)]
        return np.rec.fromarrays(rows, names="x,y,w,h,score,probability")

    detector.detect = detect
    red_sequence("data/day")
    assert command("detect", "data", "--format", kind, "--out", out, "--threads", 1).status == 0
    written = Sources().unmatched(Path(out), Path("data")).table["score"].to_numpy()
    assert (np.diff(written[scores.ravel().argsort()]) > 0).all()
    assert written.min() >= 0 and written.max() <= 1
    np.testing.assert_allclose(written, isotonic.predict_proba(scores.ravel()), atol=1e-6)


@pytest.mark.parametrize(
    "options", [("d", "--format", "caltech", "--every", 30), ("d.csv",), ("d.json",)]
)
def test_caltech_from_video_to_miss_rate(command, options):
    write_seq(Path("data/set06/V000.seq"), [picture(8 + 3 * (n % 31)) for n in range(65)])
    truth = [[Labelled("person", (8 + 3 * (n % 31), 30, 16, 52))] for n in range(65)]
    write_vbb(Path("data/set06/V000.vbb"), truth)
    assert command("detect", "data", "--out", *options).status == 0
    report = json.loads(command("evaluate", "data", options[0], "--json").out)
    assert (report["pedestrians"], report["detections"]) == (2, 4)
    assert report["lamr"] < 1e-9


def test_a_folder_of_labels_is_never_written_into(command):
    photo("in/a.png")
    Path("in/a.txt").write_text("mine")
    outcome = command("detect", "in", "--format", "yolo", "--out", "in")
    assert (outcome.status, Path("in/a.txt").read_text()) == (1, "mine")


def test_min_height_reaches_the_detector_and_is_checked_once(command, detector):
    photo("in/a.png")
    photo("in/b.png")
    heights = []
    detector.detect = lambda image, min_height: heights.append(min_height) or find_red(image, None)
    assert command("detect", "in", "--min-height", 40).status == 0
    refused = command("detect", "in", "--min-height", 10)
    assert (refused.status, refused.out, heights) == (1, "", [40, 40])
    assert refused.err.count("25 pixels or more") == 1


def test_an_image_too_large_to_enlarge_is_named_and_the_rest_are_done(command, detector):
    def detect(image, min_height):
        Pyramid(image, detector.features, min_height)
        return find_red(image, min_height)

    detector.detect = detect
    photo("in/b.png")
    Image.new("RGB", (2100, 2000)).save("in/a.jpg")
    outcome = command("detect", "in", "--min-height", 25)
    assert (outcome.status, set(rows(outcome)["image"])) == (1, {"in/b.png"})
    assert "a.jpg: a minimum height of 25 would enlarge 2100x2000" in outcome.err
