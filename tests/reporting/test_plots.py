from xml.etree import ElementTree

import pandas as pd
import pytest

from pedlab.reporting.miss_rate_plot import plot_miss_rates
from pedlab.reporting.reliability_plot import plot_reliability

ODD_NAME = r"_a|b & <i> $\nope$"
LABELS = {"detector": [ODD_NAME, ODD_NAME, "plain"], "data": "synthetic data"}
CURVES = pd.DataFrame({**LABELS, "fppi": [0, 0.5, 0], "miss_rate": [0.6, 0, 1], "lamr": 0.1708})
BINS = pd.DataFrame(
    {**LABELS, "detections": [90, 4, 1], "probability": [0.05, 0.9, 0.5], "precision": [0, 1, 0.5]}
).assign(low=0, high=1)
PLOTS = [(plot_miss_rates, CURVES), (plot_reliability, BINS)]


@pytest.mark.parametrize("suffix", [".png", ".svg", ".pdf"])
@pytest.mark.parametrize(("plot", "frame"), PLOTS)
def test_figures_have_the_same_bytes_at_any_time(tmp_path, monkeypatch, plot, frame, suffix):
    for now in ("0", "1000000"):
        monkeypatch.setenv("SOURCE_DATE_EPOCH", now)
        plot(frame, tmp_path / f"{now}{suffix}")
    assert len({path.read_bytes() for path in tmp_path.iterdir()}) == 1


@pytest.mark.parametrize(("plot", "frame"), PLOTS)
def test_figures_carry_names_and_the_caveat(tmp_path, plot, frame):
    plot(frame, tmp_path / "figure.svg")
    parser = ElementTree.XMLParser(target=ElementTree.TreeBuilder(insert_comments=True))
    svg = ElementTree.parse(tmp_path / "figure.svg", parser)
    text = " ".join(comment.text for comment in svg.iter(ElementTree.Comment))
    assert r"$\nope$" in text
    assert "Measured on synthetic data." in text
    assert ("17.08%" in text) == ("lamr" in frame)


def test_a_detector_that_found_nothing_still_gets_a_diagram(tmp_path):
    plot_reliability(BINS[:0], tmp_path / "empty.png")
    assert (tmp_path / "empty.png").read_bytes().startswith(b"\x89PNG")
