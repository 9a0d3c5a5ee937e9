import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest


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
        (("--out", "found.csv"), "replace the input"),
        (("--method", "magic"), "isotonic"),
    ],
)
def test_a_refusal_writes_nothing(command, options, cause):
    outcome = command("calibrate", "truth.csv", "found.csv", "--save", "c.h5", *options)
    assert (outcome.status, Path("c.h5").exists()) == (1, False)
    assert cause in outcome.err
