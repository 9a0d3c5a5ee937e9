import shutil
import tarfile

import numpy as np
import pandas as pd
import pytest

from pedlab import PedlabError
from pedlab.datasets.caltech import Caltech
from pedlab.datasets.pets import Pets
from pedlab.datasets.seq import write_seq
from pedlab.datasets.synthetic_videos import write_caltech_demo
from pedlab.datasets.vbb import Labelled, write_vbb
from pedlab.evaluation.miss_rate import lamr
from pedlab.evaluation.scoring import match_test, scale_heights
from pedlab.formats.results import read_results
from pedlab.parts import build

# Told apart by x.
OBJECTS = [
    Labelled("person", (10, 50, 41, 100)),
    Labelled("person", (60, 50, 20, 50), (60, 50, 20, 35)),
    Labelled("person", (110, 50, 20, 50), (110, 50, 20, 20)),
    Labelled("person", (160, 50, 16, 40)),
    Labelled("person", (210, 50, 60, 80)),
    Labelled("person", (4, 200, 41, 100)),
    Labelled("people", (300, 50, 100, 100)),
    Labelled("person?", (420, 50, 41, 100)),
    Labelled("person-fa", (500, 50, 41, 100)),
]


@pytest.fixture
def annotated(tmp_path):
    frames = [[OBJECTS[0]]] * 29 + [OBJECTS] + [[]] * 30 + [[OBJECTS[0]]] * 35
    write_vbb(tmp_path / "data/annotations/set06/V000.vbb", frames)
    return tmp_path / "data"


@pytest.mark.parametrize(
    ("setup", "scored"),
    [
        ("reasonable", [10, 60, 210]),
        ("All", [10, 60, 110, 160, 210]),
        ("Scale=large", [10]),
        ("Scale=medium", [160]),
        ("Occ=partial", [60]),
        ("Occ=heavy", [110]),
        ("Ar=atypical", [210]),
    ],
)
def test_a_setup_scores_some_and_ignores_the_rest(annotated, setup, scored):
    first, empty, lone = build({"kind": "caltech", "setup": setup}).read_test(annotated).test
    assert (first.name, first.people[:, 0].tolist()) == ("set06/V000.seq#30", scored)
    assert sorted([*scored, *first.ignored[:, 0]]) == [4, 10, 60, 110, 160, 210, 300, 420]
    assert [len(s.people) + len(s.ignored) for s in (empty, lone)] == [0, 1]


@pytest.fixture
def results(annotated, tmp_path):
    def read(text, name="set06/V000.txt"):
        (tmp_path / "res" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "res" / name).write_text(text, encoding="utf-8")
        return read_results(tmp_path / "res", Caltech().read_test(annotated))

    return read


@pytest.mark.parametrize(
    "row", ["30,10,50,41,100,.5", "\ufeff30 10 50 41 100 0,5 \r\n", "# a\n\n3e1;10;50;41;100;0,5;"]
)
def test_results_as_people_save_them(results, row):
    found = results(f"{row}\n31 1 1 1 1 1\n")
    assert found.to_numpy().tolist() == [["set06/V000.seq#30", 10, 50, 41, 100, 0.5]]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("120 1 1 1 1 1", "no frame 120"),
        ("0 1 1 1 1 1", "no frame 0"),
        ("29 1 1 1 1 1", "none of its detections is on a scored image"),
        ("30.5 1 1 1 1 1", "whole number"),
        ("30 1 1 -1 1 1", "negative size"),
        ("30 1 1 1 1 nan", "line 1: 'nan'"),
        ("30 1 1 1 1", "5 fields"),
    ],
)
def test_bad_results(results, row, cause):
    with pytest.raises(PedlabError, match=cause):
        results(row)


def test_each_video_needs_its_file_and_no_other(annotated, results):
    assert results("").empty
    shutil.copytree(annotated / "annotations/set06", annotated / "annotations/set07")
    with pytest.raises(PedlabError, match="no results for set07/V000"):
        results("")
    with pytest.raises(PedlabError, match="named after no video"):
        results("", "set08/V000.txt")


def test_detections_far_outside_the_heights_do_not_count(annotated, results):
    found = results("60 1 1 9 39.9 3\n60 1 1 9 40 2\n30 10 50 41 100 1")
    matches = match_test(Caltech().read_test(annotated), found)
    assert (matches.row.tolist(), matches.hit.tolist()) == ([1, 2], [False, True])


@pytest.mark.parametrize("kept", [0, 100, 200])
def test_a_damaged_annotation_is_named(annotated, kept):
    path = annotated / "annotations/set06/V000.vbb"
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(PedlabError, match=r"V000\.vbb"):
        Caltech().read_test(annotated)


def test_the_demo_has_pictures_on_exactly_the_scored_frames(tmp_path):
    dataset = Caltech().read(write_caltech_demo(tmp_path, train_videos=3, test_videos=1, scenes=3))
    assert (len(dataset.train), len(dataset.test), dataset.caveat) == (9, 3, "synthetic data")
    assert all(scene.exhaustive and scene.read().std() > 10 for scene in dataset.train)
    heights = np.vstack([scene.people for scene in dataset.train])[:, 3]
    assert 50 <= heights.min() < heights.max() <= 120
    assert any(len(scene.ignored) for scene in dataset.train)


def test_all_official_figures(shared, tmp_path):
    with tarfile.open(shared / "data/Caltech/data-USA.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    everybody = Caltech().read_everybody(tmp_path, training=False)
    assert (len(everybody.test), everybody.caveat) == (4024, "")
    found = {name: read_results(tmp_path / "res" / name, everybody) for name in ("HOG", "CCF")}
    found["HOG"] = scale_heights(found["HOG"], 100 / 128)
    for row in pd.read_csv(shared / "reference/caltech-lamr.csv").itertuples():
        matches = match_test(Caltech(setup=row.setup).apply_setup(everybody), found[row.detector])
        assert matches.people.sum() == row.pedestrians
        assert lamr(matches) == pytest.approx(row.lamr, abs=1e-6)


def test_real_frames_packed_as_caltech(shared, tmp_path):
    scenes = Pets().read(shared / "data/PETS2009").train[:20]
    for video in ("set00/V000", "set06/V000"):
        write_seq(tmp_path / f"{video}.seq", (scene.read() for scene in scenes))
        objects = [[Labelled("person", box) for box in scene.people] for scene in scenes]
        write_vbb(tmp_path / f"{video}.vbb", objects)
    packed = Caltech(train_step=1, frame_size=(768, 576)).read(tmp_path).train
    for before, after in zip(scenes, packed, strict=True):
        assert np.abs(before.read().astype(int) - after.read()).mean() < 2
        assert sorted(before.people.tolist()) == sorted(
            [*after.people.tolist(), *after.ignored.tolist()]
        )
