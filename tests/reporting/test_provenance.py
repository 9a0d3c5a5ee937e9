import json

import pytest

from pedlab.reporting.provenance import out_of_date, read_provenance, write_provenance

RECORDS = [
    {"commit": "aaa", "cpu": "x", "versions": {"numpy": "2.0"}, "data": {"train": "1"}},
    {"commit": None, "cpu": "x", "versions": {"numpy": "2.0"}, "data": {}, "params": {"trees": 9}},
    {"commit": "bbb", "cpu": "y", "versions": {"numpy": "2.1"}, "data": {"test": "2"}},
]
PINS = {
    "acf": {"channels: maps": [1.0]},
    "best": {"review: scores": [2.0]},
    "scoring": {"lamr: value": [3.0]},
    "shipped": {"detections[acf]: default": [4.0], "detections[best]: default": [5.0]},
}


@pytest.fixture
def pins(tmp_path):
    (folder := tmp_path / "pins").mkdir()
    for stage, values in PINS.items():
        (folder / f"{stage}.json").write_text(json.dumps(values))
    return folder


@pytest.fixture
def results(tmp_path, pins):
    paths = [tmp_path / name for name in ("acf", "best", "mine", "acf.h5", "best.h5")]
    for path in paths:
        path.write_bytes(b"model") if path.suffix else path.mkdir()
        write_provenance(path, RECORDS, pins)
    return paths


def test_many_records_become_one_summary(results, pins):
    (results[0] / "table.csv").write_text("abc")
    write_provenance(results[0], RECORDS * 100, pins)
    provenance = read_provenance(results[0])
    assert list(provenance.pop("pins")) == ["acf", "scoring"]
    assert provenance == {
        "commit": "bbb",
        "commits": ["aaa", "unknown", "bbb"],
        "files": {"table.csv": "ba7816bf8f01cfea"},  # the standard's own example
        "data": {"train": "1", "test": "2"},
        "counts": [],
        "cpus": ["x", "y"],
        "versions": {"numpy": "2.0, 2.1"},
    }


@pytest.mark.parametrize(
    ("stage", "values", "affected"),
    [
        ("best", {"review: scores": [2.5]}, ["best", "mine", "best.h5"]),
        ("best", {}, ["best", "mine", "best.h5"]),
        ("scoring", {"lamr: value": [0.0]}, ["acf", "best", "mine", "acf.h5", "best.h5"]),
        ("shipped", PINS["shipped"] | {"detections[acf]: default": [0.0]}, ["acf.h5"]),
        ("acf", PINS["acf"], []),
        ("acf", {"a new: pin": [7.0]} | PINS["acf"], []),
    ],
)
def test_only_what_rests_on_a_moved_pin_goes_out_of_date(results, pins, stage, values, affected):
    (pins / f"{stage}.json").write_text(json.dumps(values, indent=4))
    notices = {path: notice for path in results if (notice := out_of_date(path, pins))}
    assert [path.name for path in notices] == affected
    for path, notice in notices.items():
        assert f"stage {stage} changed after commit bbb" in notice
        write_provenance(path, RECORDS, pins)
        assert out_of_date(path, pins) == ""


def test_without_pins_a_result_stands(results, pins, tmp_path):
    assert out_of_date(results[0], tmp_path / "absent") == ""
    write_provenance(results[0], RECORDS, tmp_path / "absent")
    assert out_of_date(results[0], pins) == ""
