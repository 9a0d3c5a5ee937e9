import io
import json
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

from pedlab.calibration import Calibration, Isotonic
from pedlab.detection.shipped import MODELS
from pedlab.storage import save

FILES = "truth.csv", "found.csv"


@pytest.fixture
def found(command):
    """Each of 60 images has a person, who is found, and a false positive."""
    random = np.random.default_rng(0)
    truth = pd.DataFrame(
        {"image": [f"{n}.jpg" for n in range(60)], "x": 0, "y": 0, "w": 41, "h": 100}
    )
    truth.to_csv("truth.csv", index=False)
    found = pd.concat(
        [
            truth.assign(score=random.beta(4, 2, 60)),
            truth.assign(x=300, score=random.beta(2, 4, 60)),
        ]
    )
    found.to_csv("found.csv", index=False)
    return found


@pytest.mark.parametrize("method", ["platt", "isotonic", "height"])
def test_a_saved_calibration_gives_the_same_probabilities(command, found, method):
    options = "--method", method, "--save", "c.h5", "--out", "p.csv", "--height-scale", "0.9"
    report = json.loads(command("calibrate", "truth.csv", "found.csv", *options, "--json").out)
    assert report["on_logit"]
    assert report["brier"] == report["methods"][method]["brier"]
    expected = np.mean((found["score"] - (found["x"] == 0)) ** 2)
    assert report["methods"]["as given"]["brier"] == pytest.approx(expected)
    applied = pd.read_csv(io.StringIO(command("calibrate", "--apply", "c.h5", "found.csv").out))
    np.testing.assert_allclose(applied["probability"], pd.read_csv("p.csv")["probability"])
    np.testing.assert_allclose(applied[["h", "score"]], found[["h", "score"]])


def test_threshold_uncertain_rows_and_diagram(command, found):
    options = "--max-missed", 0.1, "--uncertain", 3, "--save", "c.h5", "--plot", "r.svg", "--json"
    report = json.loads(command("calibrate", "truth.csv", "found.csv", *options).out)
    assert report["threshold"] == np.sort(found["score"][:60])[5]  # (5 + 1) / 61 <= 0.1
    assert "isotonic" in Path("r.svg").read_text()
    command("calibrate", "--apply", "c.h5", "found.csv", "--out", "kept.csv")
    assert len(pd.read_csv("kept.csv")) == (found["score"] >= report["threshold"]).sum()
    command("calibrate", "truth.csv", "found.csv", "--out", "all.csv")
    gaps = np.sort(abs(pd.read_csv("all.csv")["probability"] - 0.5))
    assert [abs(row["probability"] - 0.5) for row in report["uncertain"]] == pytest.approx(gaps[:3])


@pytest.mark.usefixtures("found")
@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (("--max-missed", 0.01), "0.017 at best"),
        (("--out", "found.csv"), "would replace"),
        (("--out", "truth.csv"), "would replace"),
        (("--out", "new.json"), "--apply"),
        (("--method", "magic"), "isotonic"),
    ],
)
def test_a_refusal_writes_nothing(command, options, cause):
    outcome = command("calibrate", "truth.csv", "found.csv", "--save", "c.h5", *options)
    assert (outcome.status, Path("c.h5").exists()) == (1, False)
    assert cause in outcome.err


@pytest.mark.usefixtures("found")
def test_the_report_says_what_it_used(command):
    report = json.loads(command("calibrate", "truth.csv", "found.csv", "--json").out)
    scored = json.loads(command("evaluate", "truth.csv", "found.csv", "--json").out)
    for key in ("split", "setup", "classes", "images", "pedestrians", "detections", "dropped"):
        assert report[key] == scored[key]
    assert report["methods"]["as given"]["d_ece"] == scored["d_ece"] > report["d_ece"]
    assert "60 images, 60 people" in command("calibrate", "truth.csv", "found.csv").out


@pytest.mark.usefixtures("found")
def test_saving_replaces_a_calibration_but_no_model(command):
    model = (MODELS / "acf.h5").read_bytes()
    Path("model.h5").write_bytes(model)
    assert "not a calibration" in command("calibrate", *FILES, "--save", "model.h5").err
    assert Path("model.h5").read_bytes() == model
    assert [command("calibrate", *FILES, "--save", "c.h5").status for _ in range(2)] == [0, 0]


def test_a_calibration_of_cut_off_scores_refuses_lower_ones(command, found):
    found[found["score"] > 0.5].to_csv("cut.csv", index=False)
    assert "cut off" in command("calibrate", "truth.csv", "cut.csv", "--save", "c.h5").out
    outcome = command("calibrate", "--apply", "c.h5", "found.csv", "--out", "new.csv")
    assert (outcome.status, Path("new.csv").exists()) == (1, False)
    assert "same cut-off" in outcome.err


def test_frames_of_one_short_video_support_no_bound(command, found):
    pd.read_csv("truth.csv").assign(video="street").to_csv("truth.csv", index=False)
    assert "make 1 group" in command("calibrate", *FILES, "--max-missed", 0.3).err


@pytest.fixture
def apply(command):
    """Gives 0.75 to a score of 3 and 0.5 to 2, and drops scores under 1."""
    curve = Isotonic(np.array([0.0, 4]), np.array([0.0, 1]))
    save(Calibration(curve, min_score=1), "c.h5")

    def run(name, text, *before):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text)
        source = Path(name).parts[0]
        outcome = command("calibrate", "--apply", "c.h5", *before, source, "--out", f"new_{source}")
        assert outcome.status == 0, outcome.err
        assert Path(name).read_text() == text
        written = Path(f"new_{name}").read_text()
        return re.sub(r"0([.,])\d{7,}", lambda m: two_digits(m[0]).replace(".", m[1]), written)

    return run


def two_digits(number):
    return f"{float(number.replace(',', '.')):.2g}"


@pytest.mark.parametrize(
    ("name", "given", "expected"),
    [
        (
            "a.csv",
            "file,x1,y1,x2,y2,conf,label,note\n"
            'a,1,2,30,90,3,person,"x, y"\na,1,2,30,90,2,car,\n\nb,1,2,30,90,0.5,person,\n',
            "file,x1,y1,x2,y2,conf,label,note,probability\n"
            'a,1,2,30,90,3,person,"x, y",0.75\na,1,2,30,90,2,car,,\n',
        ),
        (
            "a.csv",
            "Run 7\nimage;x;y;w;h;score;probability\na;1,5;2;30;90;2,0;0,9\n",
            "Run 7\nimage;x;y;w;h;score;probability\na;1,5;2;30;90;2,0;0,5\n",
        ),
        (
            "clip.txt",
            "3,3,3,3,30,90,3,-1,-1,-1\n\n4,7,1,2,30,90,0.5,-1,-1,-1\n5,7,1,2,30,90,2,-1,-1,-1\n",
            "3,3,3,3,30,90,0.75,-1,-1,-1\n\n5,7,1,2,30,90,0.5,-1,-1,-1\n",
        ),
        ("mine/set06/V000.txt", "30 1 2 30 90 3.0\n", "30 1 2 30 90 0.75\n"),
    ],
)
def test_apply_writes_the_text_that_it_read(apply, name, given, expected):
    assert apply(name, given) == expected


@pytest.mark.parametrize("box", ["0.5 0.5 0.2 0.4", "0.1 0.1 0.3 0.1 0.3 0.8"])
@pytest.mark.parametrize("track", ["", " 12"])
def test_apply_keeps_yolos_other_classes_polygons_and_tracks(apply, box, track):
    Path("images").mkdir()
    Image.new("RGB", (200, 200)).save("images/a.png")
    rows = "2 {box} 2.5{track}\n0 {box} {}{track}\n"
    given, expected = (rows.format(score, box=box, track=track) for score in (2.4, 0.6))
    assert apply("labels/a.txt", given, "--class", 0, "images") == expected


def test_apply_keeps_the_fields_of_json(apply):
    def coco(*scores):
        entry = {"image_id": 7, "bbox": [1, 2, 30, 90], "track": [4]}
        return [entry | {"category_id": label, "score": score} for label, score in scores]

    def crowdhuman(*scores):
        boxes = [{"box": [1, 2, 30, 90], "score": score, "tag": 1} for score in scores]
        return {"ID": "a", "width": 99, "height": 99, "dtboxes": boxes}

    written = apply("a.json", json.dumps(coco((3, 2), (1, 0.5), (1, 3), (3, 0.1))), "--class", 1)
    assert json.loads(written) == coco((3, 2), (1, 0.75), (3, 0.1))
    assert json.loads(apply("a.odgt", json.dumps(crowdhuman(0.5, 2)))) == crowdhuman(0.5)


def test_level_probabilities_keep_the_order_of_scores(command, apply):
    entries = [{"image_id": 1, "bbox": [1, 2, 30, 90], "score": score} for score in (6, 9, 5)]
    apply("a.json", json.dumps(entries))
    first, best, last = (each["score"] for each in json.loads(Path("new_a.json").read_text()))
    assert 1 >= best > first > last > 0.999999
    command("calibrate", "--apply", "c.h5", "a.json", "--out", "table.csv")
    assert pd.read_csv("table.csv")[["score", "probability"]].values.tolist()[0] == [6, 1]


def test_a_table_with_other_classes_can_be_read_again(command, apply):
    apply("a.csv", "image,x,y,w,h,score,class\na,1,2,30,90,3,person\na,1,2,30,90,2,car\n")
    assert command("calibrate", "--apply", "c.h5", "new_a.csv").out.endswith(",0.75\n")
