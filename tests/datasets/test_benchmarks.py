"""Each benchmark's rules on a few boxes of our own, and its official figures on the real files."""

import json
import tarfile
from math import inf

import numpy as np
import pytest
import scipy.io

from pedlab import PedlabError
from pedlab.datasets import CaltechNew, CityPersons, Coco, CrowdHuman, Kaist, Mot, recognise
from pedlab.evaluation.miss_rate import lamr
from pedlab.evaluation.scoring import average_precisions, match_test
from pedlab.formats import read_results
from pedlab.parts import build

# Class, box and visible height. People are told apart by x.
CITY = [(1, 10, 50, 50), (1, 60, 75, 75), (1, 110, 100, 65), (1, 160, 100, 30), (1, 210, 20, 20)]
CITY += [(2, 5, 100, 100)]


def put(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines))
    return path


def scored(dataset):
    return [x for scene in dataset.test for x in scene.people[:, 0].tolist()]


def city_json(path):
    objects = [
        {"image_id": 1, "category_id": 1, "ignore": int(label != 1), "bbox": [x, 0, 20, h]}
        | {"vis_ratio": seen / h}
        for label, x, h, seen in CITY
    ]
    content = {"images": [{"id": 1, "im_name": "ulm_leftImg8bit.png"}], "annotations": objects}
    return put(path / "val_gt.json", json.dumps(content))


def city_mat(path, split="val"):
    rows = np.array([(c, x, 0, 20, h, 0, x, 0, 20, seen) for c, x, h, seen in CITY], np.uint8)
    images = np.empty((1, 1), object)
    images[0, 0] = {"cityname": "ulm", "im_name": f"{split}_leftImg8bit.png", "bbs": rows}
    scipy.io.savemat(path / f"anno_{split}.mat", {f"anno_{split}_aligned": images})
    return path / f"anno_{split}.mat"


@pytest.mark.parametrize("write", [city_json, city_mat])
@pytest.mark.parametrize(
    ("setup", "people", "heights"),
    [
        (None, [10, 60, 110], (40, inf)),
        ("reasonable_small", [10, 60], (40, 93.75)),
        ("Reasonable_occ=heavy", [110, 160], (40, inf)),
        ("All", [10, 60, 110, 160, 210], (16, inf)),
    ],
)
def test_citypersons_bounds_are_inclusive(tmp_path, write, setup, people, heights):
    path = write(tmp_path)
    assert recognise(path) == recognise(tmp_path) == "citypersons"
    dataset = CityPersons(setup=setup).read_test(path)
    assert (scored(dataset), len(dataset.test[0].ignored)) == (people, 6 - len(people))
    assert (dataset.rules.heights, dataset.rules.aspect) == (heights, None)
    assert dataset.caveat == "partial CityPersons: 1 of 500 test scenes"


def test_citypersons_trains_on_its_own_split(tmp_path):
    city_mat(tmp_path, "train"), city_mat(tmp_path, "val")
    dataset = build({"kind": "citypersons"}).read(tmp_path)
    assert (dataset.split, dataset.train[0].people[:, 0].tolist()) == ("val", [10, 60, 110])
    assert dataset.files("train") == [tmp_path / "anno_train.mat"]


@pytest.fixture
def kaist(tmp_path):
    rows = [
        "person 10 10 20 55 1 0 0 0 0 0 0",
        "person 50 10 20 54 0 0 0 0 0 0 0",
        "person 90 10 20 80 2 0 0 0 0 0 0",
        "person 4 10 20 80 0 0 0 0 0 0 0",
        "person 130 428 20 80 0 0 0 0 0 0 0",
        "person 170 10 20 80 0 0 0 0 0 1 0",
        "cyclist 210 10 20 80 0 0 0 0 0 0 0",
    ]
    put(tmp_path / "ann/set06_V000_I00019.txt", "% bbGt version=3", *rows)
    put(tmp_path / "ann/set06_V000_I00039.txt", "% bbGt version=3")
    put(tmp_path / "ann/set09_V000_I00019.txt", "Person 300 427 20 80 0 0 0 0 0 0 0")
    return tmp_path / "ann"


@pytest.mark.parametrize(
    ("name", "rows"),
    [
        ("a.txt", ["1,10,10,20,55,.9", "3,300,427,20,80,.8"]),
        (
            "a.json",
            [
                json.dumps([{"image_id": 0, "bbox": [10, 10, 20, 55], "score": 0.9}])[:-1],
                ',{"image_id": 2, "bbox": [300, 427, 20, 80], "score": 0.8}]',
            ],
        ),
        (
            "a.csv",
            [
                "image,x,y,w,h,score",
                "set06_V000_I00019_visible.png,10,10,20,55,.9",
                "k/set09/V000/lwir/I00019.jpg,300,427,20,80,.8",
            ],
        ),
    ],
)
def test_kaist_by_day_and_by_night(kaist, name, rows):
    assert recognise(kaist) == "kaist"
    path = put(kaist.parent / name, *rows)
    for setup, images, people in (
        ("Reasonable", 3, [10, 300]),
        ("Day", 2, [10]),
        ("Night", 1, [300]),
    ):
        dataset = Kaist(setup=setup).read_test(kaist)
        assert (len(dataset.test), scored(dataset)) == (images, people)
        assert match_test(dataset, read_results(path, dataset)).hit.tolist() == [True] * len(people)


def test_kaists_night_images_numbered_from_one_are_refused(kaist):
    path = put(kaist.parent / "night.txt", "1,300,427,20,80,.8")
    with pytest.raises(PedlabError, match="count through all test images"):
        read_results(path, Kaist(setup="Night").read_test(kaist), image_ids="position")


def test_caltechs_new_annotations(tmp_path):
    rows = [
        "person 10 10 60 50 0 10 10 1 1 0 0",  # not occluded, whatever its visible box
        "person 100 10 20 80 1 0 0 0 0 0 0",
        "person 150 10 20 80 1 150 10 20 80 0 0",  # wholly hidden
        "person 200 10 20 80 1 200 10 20 52 0 0",
        "person 250 10 20 80 1 250 10 20 40 0 0",
        "person 300 396 20 80 0 0 0 0 0 0 0",
        "ignore 400 10 90 90 0 0 0 0 0 1 0",
    ]
    put(tmp_path / "ann/set06_V000_I00029.jpg.txt", "% bbGt version=3", *rows)
    assert recognise(tmp_path) == "caltech_new"
    for setup, people in (("Occ=heavy", [200, 250]), ("Scale=medium", [10, 100])):
        assert scored(CaltechNew(setup=setup).read_test(tmp_path)) == people
    dataset = CaltechNew().read_test(tmp_path)
    assert scored(dataset) == [10, 100, 200]
    put(tmp_path / "res/set06/V000.txt", "30,30,10,20,50,1", "31,1,1,20,50,1")
    # Only reshaped to 0.41 does the narrow box find the wide person.
    assert match_test(dataset, read_results(tmp_path / "res", dataset)).hit.tolist() == [True]


def test_bbgt_that_could_be_either_benchmark_is_refused(tmp_path):
    put(tmp_path / "set06_V000_I00059.txt", "% bbGt version=3")
    with pytest.raises(PedlabError, match="--format caltech_new or --format kaist"):
        recognise(tmp_path)


def test_crowdhuman_clips_boxes_to_the_size_that_the_results_give(tmp_path):
    objects = [
        {"tag": "person", "fbox": [-100, 0, 140, 100]},
        {"tag": "person", "fbox": [100, 0, 40, 100], "extra": {"ignore": 1}},
        {"tag": "mask", "fbox": [200, 0, 40, 100]},
    ]
    truth = put(tmp_path / "annotation_val.odgt", json.dumps({"ID": "1,a", "gtboxes": objects}))
    found = [{"box": [x, 0, 40, 100], "score": 0.5, "tag": 1} for x in (0, 100, 200, 300)]
    path = put(
        tmp_path / "r.json",
        json.dumps({"ID": "1,a", "width": 400, "height": 300, "dtboxes": found}),
    )
    assert recognise(tmp_path) == "crowdhuman"
    dataset = CrowdHuman().read_test(truth)
    assert match_test(dataset, read_results(path, dataset)).hit.tolist() == [True, False]


def test_any_data_takes_a_set_up(tmp_path):
    rows = [
        f"1,1,{x},0,20,{h},1,1,{seen}" for x, h, seen in ((0, 30, 1), (50, 60, 0.5), (99, 80, 1))
    ]
    put(tmp_path / "a/gt/gt.txt", *rows)
    for fields, people in (({"heights": (60, 80)}, [50, 99]), ({"visibility": (0.65, 1)}, [0, 99])):
        assert scored(Mot(test_share=1, **fields).read_test(tmp_path)) == people
    dataset = Mot(test_share=1, heights=(50, inf), iou=0.7).read_test(tmp_path)
    assert (dataset.rules.heights, dataset.rules.overlap) == ((40, inf), 0.7)
    assert (dataset.setup, scored(dataset.everybody)) == ("heights 50 to inf, IoU 0.7", [0, 50, 99])


def test_visibility_cannot_be_chosen_where_it_is_unknown(tmp_path):
    content = {"images": [{"id": 1, "file_name": "a"}]}
    content["annotations"] = [{"image_id": 1, "bbox": [1, 2, 3, 4]}]
    path = put(tmp_path / "a.json", json.dumps(content))
    with pytest.raises(PedlabError, match="how much of each person is visible"):
        Coco(test_share=1, visibility=(0.5, 1)).read_test(path)


def official(truth, results, setup=None):
    dataset = build({"kind": recognise(truth), "setup": setup}).read_test(truth)
    found = read_results(results, dataset)
    return dataset, found, match_test(dataset, found)


@pytest.mark.parametrize("truth", ["val_gt.json", "anno_val.mat"])
def test_official_citypersons(shared, truth):
    folder = shared / "benchmarks/CityPersons"
    for setup, people, figure in [
        ("Reasonable", 1579, 0.092669),
        ("Reasonable_small", 351, 0.134800),
        ("Reasonable_occ=heavy", 735, 0.362612),
        ("All", 2875, 0.357614),
    ]:
        dataset, found, matches = official(folder / truth, folder / "results.json", setup)
        assert (matches.people.sum(), lamr(matches)) == (people, pytest.approx(figure, abs=1e-6))
    precisions = average_precisions(dataset.everybody, found, intervals=False)
    values = [precisions[name].value for name in ("ap", "ap50", "ap75")]
    assert values == pytest.approx([0.433411, 0.781630, 0.470945], abs=1e-6)


@pytest.mark.parametrize("as_text", [False, True])
def test_official_kaist(shared, tmp_path, as_text):
    folder = shared / "benchmarks/KAIST"
    if as_text:
        with tarfile.open(folder / "bbgt-annotations.tar.xz") as archive:
            archive.extractall(tmp_path, filter="data")
    truth = tmp_path if as_text else folder / "KAIST_annotation.json"
    everybody = build({"kind": recognise(truth)}).read_test(truth).everybody
    for name, figures in {
        "MLPD_result.txt": (0.075756, 0.079637, 0.069476),
        "MLPD_result.json": (0.075756, 0.079637, 0.069476),
        "MSDS-RCNN_result.txt": (0.113361, 0.105400, 0.129386),
    }.items():
        for setup, people, figure in zip(
            Kaist.benchmark.setups, (1455, 989, 466), figures, strict=True
        ):
            dataset = Kaist(setup=setup).apply_setup(everybody)
            matches = match_test(dataset, read_results(folder / name, dataset))
            assert (matches.people.sum(), lamr(matches)) == (
                people,
                pytest.approx(figure, abs=1e-6),
            )


def test_official_crowdhuman(shared):
    folder = shared / "benchmarks/CrowdHuman-format"
    dataset, found, matches = official(folder / "annotation_val.odgt", folder / "results.json")
    assert (len(dataset.test), matches.people.sum()) == (487, 3157)
    ap50 = average_precisions(dataset, found, intervals=False)["ap50"].value
    assert (lamr(matches), ap50) == pytest.approx((0.409922, 0.785849), abs=1e-6)
