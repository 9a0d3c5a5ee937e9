import shutil

import numpy as np
import pytest

from pedlab import PedlabError
from pedlab.datasets.inria import Inria
from pedlab.datasets.pascal import read_annotation

ANNOTATION = """# PASCAL Annotation Version 1.00
Database : "Rhône"
Objects with ground truth : 2 { "PASperson" "PASperson" }
Center point on object 1 "PASperson" (X, Y) : (30, 25)
Bounding box for object 1 "PASperson" (Xmin, Ymin) - (Xmax, Ymax) : (10, 20) - (51, 120)
Bounding box for object 2 "PASperson" (Xmin, Ymin) - (Xmax, Ymax) : (-4, 0) - (60.5, 150)
"""


@pytest.fixture
def folder(tiny_inria, tmp_path):
    return shutil.copytree(tiny_inria, tmp_path / "INRIAPerson")


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8", "utf-8-sig"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_annotation_corners_become_sizes(tmp_path, encoding, newline):
    path = tmp_path / "a.txt"
    path.write_text(ANNOTATION, encoding=encoding, newline=newline)
    assert read_annotation(path).boxes.tolist() == [[10, 20, 41, 100], [-4, 0, 64.5, 150]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "not a PASCAL"),
        (ANNOTATION[:-5], "line 6"),
        (ANNOTATION.replace(": 2 {", ": 3 {"), "declares 3"),
        (ANNOTATION.replace("(51, 120)", "(5, 120)"), "line 5: Xmax"),
    ],
)
def test_malformed_annotation_is_named(tmp_path, text, cause):
    (tmp_path / "bad.txt").write_text(text, encoding="latin-1")
    with pytest.raises(PedlabError, match=rf"bad\.txt.*{cause}"):
        read_annotation(tmp_path / "bad.txt")


def test_nobody_counts_twice(tiny_inria):
    dataset = Inria().read(tiny_inria)
    crops = [scene for scene in dataset.train if scene.crop]
    assert len(crops) < dataset.counts["crops"].found
    assert {crop.group for crop in crops} == {"crop000000", "crop000001"}
    assert not {crop.group for crop in crops} & {s.group for s in dataset.train if not s.crop}
    for crop in crops:
        ((x, y, width, height),) = crop.people
        assert crop.read().shape[:2] == pytest.approx((2 * y + height, 2 * x + width))


def test_only_person_free_scenes_supply_negatives(tiny_inria):
    for scene in Inria().read(tiny_inria).train:
        assert scene.exhaustive == (len(scene.people) == 0)


def test_caveat_says_synthetic_or_gives_counts(folder):
    assert Inria().read(folder).caveat == Inria().read_test(folder).caveat == "synthetic data"
    (folder / "SYNTHETIC.txt").unlink()
    assert "4 of 288 test scenes" in Inria().read(folder).caveat
    assert "2 of 1218 person-free scenes" in Inria().read(folder).caveat


def test_annotations_alone_give_the_test_scenes(folder):
    for images in ("Test/pos", "Train"):
        shutil.rmtree(folder / images)
    scenes = Inria().read_test(folder).test
    assert [scene.name for scene in scenes] == [f"test00000{index}" for index in range(4)]
    with pytest.raises(PedlabError, match=r"test000000\.png"):
        scenes[0].read()


def test_other_files_of_an_archive_change_nothing(folder, tiny_inria):
    shutil.copytree(folder / "Train/neg", folder / "Test/neg")
    for litter in ("Test/pos/._test000000.png", "Test/pos/Thumbs.db", "Test/pos.lst"):
        (folder / litter).touch()
    (folder / "Test/pos/test000001.png").rename(folder / "Test/pos/test000001.JPG")
    for scene, clean in zip(Inria().read(folder).test, Inria().read(tiny_inria).test, strict=True):
        np.testing.assert_array_equal(scene.read(), clean.read())


@pytest.mark.parametrize("missing", ["", "Train/neg", "Test/annotations"])
def test_missing_folder_is_named(folder, missing):
    shutil.rmtree(folder / missing)
    with pytest.raises(PedlabError) as error:
        Inria().read(folder)
    assert str(folder / missing) in str(error.value)


def test_image_without_annotation_is_named(folder):
    (folder / "Train/annotations/train000001.txt").unlink()
    with pytest.raises(PedlabError, match=r"train000001\.png has no annotation"):
        Inria().read(folder)


def test_two_images_of_one_stem_are_refused(folder):
    (folder / "Test/pos/test000000.jpg").touch()
    with pytest.raises(PedlabError, match="share a name"):
        Inria().read(folder)


def test_real_partial_copy(shared):
    dataset = Inria().read(shared / "data/INRIAPerson")
    assert [count.found for count in dataset.counts.values()] == [245, 451, 56, 105, 2416, 1218]
    assert sum(scene.crop for scene in dataset.train) == 2416 - 202
