import json
import subprocess
import sys
from pathlib import Path

import pytest

from pedlab.datasets.inria import Inria
from pedlab.datasets.vbb import Labelled, write_vbb


@pytest.fixture
def scenes(tiny_inria, command):
    """Writes `found.csv`, which finds the first person of each scene."""
    scenes = Inria().read_test(tiny_inria).test
    rows = [
        f"{tiny_inria}/Test/pos/{scene.name}.png,{','.join(map(str, scene.people[0]))},1,0.8"
        for scene in scenes
    ]
    Path("found.csv").write_text("\n".join(["image,x,y,w,h,score,probability", *rows]))
    return scenes


def test_json_report(command, tiny_inria, scenes):
    report = json.loads(command("evaluate", tiny_inria.parent, "found.csv", "--json").out)
    people = sum(len(scene.people) for scene in scenes)
    assert (report["images"], report["pedestrians"]) == (len(scenes), people)
    assert report["lamr"] == pytest.approx(1 - len(scenes) / people)
    assert report["lamr_interval"][0] <= report["lamr"] <= report["lamr_interval"][1]
    assert report["brier"] == pytest.approx(0.2**2)
    assert (report["highest_fppi"], report["caveat"]) == (0, "synthetic data")


@pytest.mark.usefixtures("scenes")
def test_text_report_warns_of_a_short_curve_and_of_synthetic_data(command, tiny_inria):
    text = command("evaluate", tiny_inria, "found.csv", "--setup", "inria").out
    assert "ends before 1 FPPI" in text
    assert "synthetic data" in text


def test_no_detections_give_valid_json(command, tiny_inria):
    Path("none.csv").write_text("image,x,y,w,h,score,probability\n")
    report = json.loads(command("evaluate", tiny_inria, "none.csv", "--json").out)
    assert (report["lamr"], report["brier"]) == (1, None)


@pytest.mark.usefixtures("scenes")
def test_errors_are_one_line(command, tiny_inria):
    for arguments, cause in [
        (("nowhere", "found.csv"), "nowhere"),
        ((tiny_inria, "absent.csv"), "absent.csv"),
        ((tiny_inria, "found.csv", "--setup", "Reasonable"), "Reasonable"),
    ]:
        outcome = command("evaluate", *arguments)
        assert (outcome.status, outcome.out, outcome.err.count("\n")) == (1, "", 1)
        assert cause in outcome.err


@pytest.mark.parametrize(
    ("modules", "slow"),
    [
        ("pedlab.cli", {"numpy"}),
        ("pedlab.commands.detect, pedlab.calibration.platt", {"pandas", "scipy", "sklearn"}),
        ("pedlab.commands.evaluate", {"numba", "matplotlib", "sklearn"}),
    ],
)
def test_commands_import_only_what_they_need(modules, slow):
    code = f"import sys, {modules}; print(*sys.modules)"
    assert not slow & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())


def test_several_detectors_in_one_table_and_plot(command, tiny_inria, scenes):
    Path("other").mkdir()
    Path("other/found.csv").write_text(Path("found.csv").read_text())
    Path("none.csv").write_text("image,x,y,w,h,score\n")
    files = "found.csv", "other/found.csv", "none.csv"
    options = "--table", "t.csv", "--plot", "p.svg", "--json"
    first, copy, blind = json.loads(command("evaluate", tiny_inria, *files, *options).out)
    assert copy["lamr_difference_interval"] == [0, 0]
    assert blind["lamr_difference"] == pytest.approx(1 - first["lamr"])
    for output in (Path("t.csv").read_text(), Path("p.svg").read_text()):
        assert all(name in output for name in files)


def test_all_setups_and_a_height_scale_for_one_detector(command):
    write_vbb(Path("data/set06/V000.vbb"), [[Labelled("person", (100, 100, 41, 100))]] * 30)
    for name in "ab":
        Path(name, "set06").mkdir(parents=True)
        Path(name, "set06/V000.txt").write_text("30 70.5 50 100 200 1")
    options = "--all-setups", "--height-scale", "b=1/2"
    reports = json.loads(command("evaluate", "data", "a", "b", *options, "--json").out)
    lamr = {(report["setup"], report["detector"]): report["lamr"] for report in reports}
    assert (len(lamr), lamr["Reasonable", "a"], lamr["Occ=heavy", "a"]) == (36, 1, None)
    assert lamr["Overlap=75", "b"] < 1e-9
    assert "Minus a, paired" in command("evaluate", "data", "a", "b", *options).out


@pytest.fixture
def mixed_classes(command):
    Path("truth.csv").write_text("image,x,y,w,h\n000007.jpg,0,0,41,100")
    return [
        {"image_id": 7, "category_id": category, "bbox": [x, 0, 41, 100], "score": 0.5}
        for category, x in ((1, 0), (3, 200))
    ]


def test_the_person_class_is_never_guessed(command, mixed_classes):
    Path("d.json").write_text(json.dumps(mixed_classes))
    assert "--class" in command("evaluate", "truth.csv", "d.json").err
    for category, lamr in ((1, 0), (3, 1)):
        outcome = command("evaluate", "truth.csv", "d.json", "--class", category, "--json")
        assert json.loads(outcome.out)["lamr"] == pytest.approx(lamr, abs=1e-9)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"image_id": 8}, "no image '8'"),
        ({"score": float("nan")}, "no finite score"),
        ({"bbox": [0, 0, -1, 5]}, "negative size"),
        ({"bbox": [0.1, 0.1, 0.2, 0.5]}, "must be pixels"),
        ({"bbox": [0, 0, 1]}, "four numbers"),
    ],
)
def test_bad_coco_results(command, mixed_classes, change, cause):
    Path("d.json").write_text(json.dumps([mixed_classes[0] | change]))
    assert cause in command("evaluate", "truth.csv", "d.json").err


@pytest.mark.usefixtures("mixed_classes")
@pytest.mark.parametrize("name", ["d.csv", "d.json", "d.txt"])
def test_a_file_over_the_limit_is_refused_unread(command, name):
    with Path(name).open("wb") as file:
        file.truncate(500_000_001)
    assert "limit of 500 MB" in command("evaluate", "truth.csv", name).err


def test_coco_ids_come_before_stems_and_never_mix_with_them(command):
    truth = {
        "images": [{"id": 1, "file_name": "2.jpg"}, {"id": 2, "file_name": "3.jpg"}],
        "annotations": [{"image_id": 2, "category_id": 5, "bbox": [0, 0, 41, 100]}],
    }
    Path("truth.json").write_text(json.dumps(truth))
    found = [truth["annotations"][0] | {"score": 1, "category_id": number} for number in (5, 6)]
    Path("d.json").write_text(json.dumps(found))
    report = json.loads(command("evaluate", "truth.json", "d.json", "--json").out)
    assert (report["detections"], report["highest_fppi"]) == (1, 0)
    Path("d.json").write_text(json.dumps([*found, *(found[0] | {"image_id": n} for n in (1, 3))]))
    assert "no image with the id 3" in command("evaluate", "truth.json", "d.json").err
