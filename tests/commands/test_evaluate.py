import json
import subprocess
import sys
from pathlib import Path

import pytest

from pedlab.datasets.inria import Inria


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
        ("pedlab.commands.evaluate", {"numba", "cv2", "matplotlib", "sklearn"}),
    ],
)
def test_commands_import_only_what_they_need(modules, slow):
    code = f"import sys, {modules}; print(*sys.modules)"
    assert not slow & set(subprocess.check_output([sys.executable, "-c", code], text=True).split())
