import json
import shutil
from io import StringIO
from pathlib import Path

import av
import numpy as np
import pandas as pd
import pytest

import pedlab
from pedlab.adaptation.refining import STEPS
from pedlab.datasets import Coco

ACF = "--from", "acf"


def evaluated(command, camera, model):
    assert command("detect", camera / "test", "--model", model, "--out", "found.csv").status == 0
    return json.loads(command("evaluate", camera, "found.csv", "--json").out), pd.read_csv(
        "found.csv"
    )


def labels_for(scenes, names):
    """The people as confident boxes, and the statue as a doubtful one."""
    rows = [
        (name, *box, score)
        for scene, name in zip(scenes, names, strict=True)
        for box, score in [*((box, 0.9) for box in scene.people), ((554, 84, 72, 132), 0.3)]
    ]
    return pd.DataFrame(rows, columns=["image", *"xywh", "score"])


def test_one_file_holds_the_model_and_its_threshold(command, camera):
    run = command("train", camera, *ACF, "--out", "site.h5", "--max-missed", 0.25)
    assert run.status == 0 and "Learning looks" in run.err
    assert all(word in run.out for word in ("before (acf)", "+ box style", "kept", "keeps scores"))
    _, found = evaluated(command, camera, "site.h5")
    assert found["score"].min() >= pedlab.load_detector("site.h5").min_score - 0.01
    assert 0.6 * 60 <= len(found) < 60 and found["w"].median() > 0.5 * found["h"].median()


@pytest.mark.parametrize(
    ("part", "options", "frames"),
    [
        ("", [], 40),
        ("", ["--split", "all"], 60),
        ("test", [], 20),
        ("train", ["--test-share", 0.5], 20),
    ],
)
def test_it_trains_on_the_frames_that_are_not_for_testing(command, camera, part, options, frames):
    run = command("train", camera / part, *ACF, "--out", "site.h5", "--json", *options)
    report = json.loads(run.out)
    assert (report["frames"], report["people"]) == (frames, 3 * frames)
    assert report["change"] == pytest.approx(report["after"] - report["before"])


def test_a_slower_detectors_boxes_serve_as_labels(command, camera):
    scenes = Coco().read(camera).train
    labels_for(scenes, [f"{scene.name}.jpg" for scene in scenes]).to_csv("slow.csv", index=False)
    run = command("train", camera, *ACF, "--labels", "slow.csv", "--out", "site.h5", "--json")
    assert (json.loads(run.out)["frames"], json.loads(run.out)["people"]) == (40, 120)
    assert "model-labelled" in pedlab.load_detector("site.h5").trained_on
    assert evaluated(command, camera, "site.h5")[0]["ap50"] > 0.6


def test_a_video_may_be_labelled_in_some_of_its_frames(command, camera):
    scenes = Coco().read(camera).train
    with av.open("gate.mp4", "w") as video:
        stream = video.add_stream("mpeg4", 10, width=640, height=240, bit_rate=4_000_000)
        for scene in scenes:
            video.mux(stream.encode(av.VideoFrame.from_ndarray(np.array(scene.read()), "rgb24")))
        video.mux(stream.encode())
    names = [f"gate.mp4#{number}" for number in range(2, 41, 2)]
    labels_for(scenes[1::2], names).to_csv("slow.csv", index=False)
    run = command("train", "gate.mp4", *ACF, "--labels", "slow.csv", "--out", "site.h5", "--json")
    report = json.loads(run.out)
    assert report["frames"] == 20 and report["after"] < 0.2


def test_labels_need_probabilities(command, camera):
    Path("slow.csv").write_text("image,x,y,w,h,score\n1.jpg,1,1,40,100,35\n")
    run = command("train", camera / "train", "--labels", "slow.csv", "--out", "site.h5")
    assert run.status == 1 and "pedlab calibrate" in run.err


def test_too_few_people_are_told_how_many_it_takes(command, camera):
    run = command("train", camera, "--heights", "185..", "--out", "site.h5")
    assert run.status == 1 and "at least 50 labelled people in at least 10 frames" in run.err
    assert not any(Path().iterdir())


def test_an_interrupt_leaves_the_earlier_model_and_nothing_else(command, camera, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    pedlab.save(pedlab.load_detector("acf"), "site.h5")
    before = Path("site.h5").read_bytes()
    monkeypatch.setitem(STEPS, "looks", interrupt)
    assert command("train", camera, *ACF, "--out", "site.h5").status == 130
    assert [*Path().iterdir()] == [Path("site.h5")] and Path("site.h5").read_bytes() == before


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--out", "notes.h5"], "not a detector"),
        (["--out", "site.onnx"], "takes a .h5"),
        (["--out", "mine.h5", "--from", "mine.h5"], "mine.h5"),
    ],
)
def test_it_replaces_no_input_and_no_other_kind_of_file(command, camera, options, message):
    Path("notes.h5").write_text("mine")
    shutil.copy(Path(pedlab.__file__).parent / "models/acf.h5", "mine.h5")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    run = command("train", camera, *options)
    assert run.status == 1 and message in run.err and "Scoring" not in run.err
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("method", ["platt", "isotonic", "height"])
def test_calibrate_makes_a_model_that_detect_can_use(command, camera, method):
    options = "--model", "acf", "--save", "mine.h5", "--iou", 0.3, "--min-height", 90
    run = command("calibrate", camera, *options, "--method", method, "--max-missed", 0.3, "--json")
    threshold = json.loads(run.out)["threshold"]
    image = camera / "train/1.jpg"
    found = pd.read_csv(StringIO(command("detect", image, "--model", "mine.h5").out))
    plain = pedlab.load_detector("acf").detect(image, min_height=90)
    kept = plain[plain.score >= threshold]
    assert len(kept) > 0 and np.allclose(found["score"], kept.score, atol=0.01)
    assert found["probability"].between(0, 1).all()
    assert not np.allclose(found["probability"], kept.probability, atol=1e-3)


@pytest.mark.parametrize(
    "options", [["--model", "acf"], ["found.csv", "--model", "acf", "--save", "a.h5"]]
)
def test_calibrating_a_model_takes_a_data_set_and_a_file_to_save(command, camera, options):
    run = command("calibrate", camera, *options)
    assert run.status == 2 and "--model takes DATASET and --save" in run.err
