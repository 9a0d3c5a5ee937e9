"""The same three images, annotated in every format."""

import json

import numpy as np
import pytest
from PIL import Image

from pedlab import PedlabError
from pedlab.datasets.images import image_size, read_image
from pedlab.datasets.layouts import recognise
from pedlab.datasets.mot import Mot
from pedlab.datasets.pets import Pets
from pedlab.datasets.synthetic_videos import write_pets_demo
from pedlab.parts import build

OBJECTS = {
    "train/a": [("person", 10, 20, 30, 60), ("car", 100, 10, 80, 40)],
    "train/b": [],
    "val/a": [("person", 50, 10, 20, 50), ("person", 120, 30, 25, 55)],
}
NUMBERS = {"car": 0, "person": 1}


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def picture(path, shade=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.new("L", (200, 100), shade).save(path)


def coco(root):
    for split in ("train", "val"):
        names = [name for name in OBJECTS if name.startswith(split)]
        content = {
            "images": [{"id": i, "file_name": f"{n[-1]}.png"} for i, n in enumerate(names)],
            "annotations": [
                {"image_id": i, "category_id": NUMBERS[label], "bbox": box}
                for i, name in enumerate(names)
                for label, *box in OBJECTS[name]
            ],
            "categories": [{"id": number, "name": label} for label, number in NUMBERS.items()],
        }
        put(root / f"annotations/instances_{split}2017.json", json.dumps(content))


def yolo(root):
    put(root / "data.yaml", "names: [car, person]")
    for name in ("train/a", "val/a"):
        rows = [
            f"{NUMBERS[label]} {(x + w / 2) / 200} {(y + h / 2) / 100} {w / 200} {h / 100}"
            for label, x, y, w, h in OBJECTS[name]
        ]
        put(root / f"labels/{name}.txt", "\n".join(rows))


def voc(root):
    head = "<part><name>head</name><bndbox><xmin>1</xmin></bndbox></part>"
    for name, objects in OBJECTS.items():
        text = "".join(
            f"<object>{head}<name>{label}</name><bndbox><xmax>{x + w}</xmax><xmin>{x}</xmin>"
            f"<ymin>{y}</ymin><ymax>{y + h}</ymax></bndbox></object>"
            for label, x, y, w, h in objects
        )
        put(root / f"Annotations/{name}.xml", f"<annotation>{text}</annotation>")


def pascal(root):
    for name, objects in OBJECTS.items():
        lines = [
            f'Bounding box for object 1 "PAS{label}Side" (Xmin, Ymin) - (Xmax, Ymax) : '
            f"({x}, {y}) - ({x + w}, {y + h})"
            for label, x, y, w, h in objects
        ]
        put(root / f"{name}.txt", "\n".join([f"Objects with ground truth : {len(lines)}", *lines]))


def csv(root):
    rows = [
        f"{name}.png;200;{label};{x},0;{y};{x + w};{y + h};{name[:-2]}"
        for name, objects in OBJECTS.items()
        for label, x, y, w, h in objects
    ]
    title = "\ufeffMy boxes\nFilename;Width;Class;xmin;ymin;xmax;ymax;Split"
    put(root / "boxes.csv", "\n\n".join([title, *rows, "train/b.png;200;;;;;;train"]))


@pytest.fixture(params=[coco, yolo, voc, pascal, csv])
def read(request, tmp_path):
    for shade, name in enumerate(OBJECTS):
        picture(tmp_path / f"images/{name}.png", shade)
    request.param(tmp_path)
    assert recognise(tmp_path) == request.param.__name__
    return lambda **fields: build({"kind": request.param.__name__, **fields}).read(tmp_path)


def test_every_format_gives_the_same_scenes(read):
    dataset = read()
    assert len(dataset.test) == 1
    for shade, (scene, name) in enumerate(
        zip([*dataset.train, *dataset.test], OBJECTS, strict=True)
    ):
        people = [box for label, *box in OBJECTS[name] if label == "person"]
        np.testing.assert_allclose(scene.people, np.reshape(people, (-1, 4)))
        assert (scene.name, scene.read()[0, 0, 0]) == (f"images/{name}", shade)


def test_another_class_or_split(read):
    (cars, _) = read(person_class=["car", "carSide"], test_split="train").test
    np.testing.assert_allclose(cars.people, [[100, 10, 80, 40]])
    assert len(read(test_split="all", test_share=1).test) == 3
    with pytest.raises(PedlabError, match=r"no class dog among .*car"):
        read(person_class="dog")
    with pytest.raises(PedlabError, match="no split 'test'"):
        read(test_split="test")


@pytest.mark.parametrize(
    ("kind", "name", "text"),
    [
        ("csv", "a.csv", "image,x,y,w,h,ignore\na,1,2,3,4,TRUE"),
        (
            "coco",
            "a.json",
            '{"images": [{"id": 1, "file_name": "a.jpg"}], "annotations": '
            '[{"image_id": "1", "category_id": 1, "iscrowd": 1, "bbox": [1, 2, 3, 4]}]}',
        ),
        (
            "voc",
            "a.xml",
            "<annotation><object><name>Person</name><difficult>1</difficult><bndbox><xmin>1</xmin>"
            "<ymin>2</ymin><xmax>4</xmax><ymax>6</ymax></bndbox></object></annotation>",
        ),
    ],
)
def test_ignore_regions_from_annotations_alone(tmp_path, kind, name, text):
    put(tmp_path / name, text)
    (scene,) = build({"kind": kind, "test_share": 1}).read_test(tmp_path / name).test
    assert (scene.name, scene.people.size, scene.ignored.tolist()) == ("a", 0, [[1, 2, 3, 4]])


@pytest.mark.parametrize(
    ("kind", "name", "text", "cause"),
    [
        ("yolo", "a.txt", "0 50 50 20 40", "pixels"),
        ("yolo", "a.txt", "0 .1 .1 .2 .1 .2", "6 fields"),
        ("yolo", "a.txt", "0 .5 .5 .1 .1\n1 .5 .5 .1 .1", "no class is named person"),
        ("yolo", "labels/b.txt", "", "has no image"),
        ("csv", "a.csv", "image,x1,y1,x2,y2\na,5,5,4,9", "line 2: xmax = '4' gives a negative"),
        ("csv", "a.csv", "image,x,y,w,h\na,5,5,,9", "line 2: w = ''"),
        ("csv", "a.csv", "image,x,y,w,h,class\na,5,5,4,9,car", "no class is named person"),
        ("coco", "a.json", '{"images": [], "annotations": [{"image_id": 3}]}', "image_id 3"),
        ("coco", "a.json", '{"images": [{"id": 1}], "annotations": []}', "lacks 'file_name'"),
        ("coco", "a.json", '{"images": [', r"a\.json"),
        ("voc", "a.xml", "<annotation><object/></annotation>", "xmin"),
        ("voc", "a.xml", "<annotation>", r"a\.xml"),
        ("mot", "s/gt/gt.txt", "0,1,1,1,1,1", "no frame 0"),
    ],
)
def test_bad_annotations_name_the_cause(tmp_path, kind, name, text, cause):
    picture(tmp_path / "a.png")
    put(tmp_path / name, text)
    with pytest.raises(PedlabError, match=cause):
        build({"kind": kind, "test_share": 1}).read(tmp_path)


def test_yolo_labels_beside_their_images_and_a_detector_s_below(tmp_path):
    picture(tmp_path / "a.png")
    put(tmp_path / "a.TXT", "0 .5 .5 .1 .2\n1 .1 .1 .1 .1")
    put(tmp_path / "classes.txt", "Person.\ncar")
    put(tmp_path / "runs/labels/a.txt", "0 .5 .5 .1 .1 .9")
    (scene,) = build({"kind": "yolo", "test_share": 1}).read(tmp_path).test
    np.testing.assert_allclose(scene.people, [[90, 40, 20, 20]])


def test_voc_lists_its_own_split(tmp_path):
    box = "<bndbox><xmin>1</xmin><ymin>2</ymin><xmax>4</xmax><ymax>6</ymax></bndbox>"
    for stem, split in zip("abc", ("train", "val", "test"), strict=True):
        text = f"<annotation><object><name>person</name>{box}</object></annotation>"
        put(tmp_path / f"Annotations/{stem}.xml", text)
        put(tmp_path / f"ImageSets/Main/{split}.txt", stem)
    assert [scene.name for scene in build({"kind": "voc"}).read(tmp_path).test] == ["c"]


def test_mot17_classes_and_triple_copies(tmp_path):
    rows = ["2,1,10,0,5,9,1,1,1", "2,2,20,0,5,9,0,1,1", "2,3,30,0,5,9,0,7,1", "2,4,40,0,5,9,0,3,1"]
    for detector in ("DPM", "SDP"):
        put(tmp_path / f"MOT17-02-{detector}/gt/gt.txt", "\n".join(rows))
        put(tmp_path / f"MOT17-02-{detector}/seqinfo.ini", "[Sequence]\nseqLength=3")
    _, scene, _ = Mot(test_share=1).read_test(tmp_path).test
    assert (scene.people[:, 0].tolist(), scene.ignored[:, 0].tolist()) == ([10], [20, 30])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize(("sequences", "run"), [(1, 10), (4, 100)])
def test_video_is_divided_in_runs_of_frames(tmp_path, seed, sequences, run):
    for sequence in range(sequences):
        put(tmp_path / f"s{sequence}/gt/gt.txt", "100,1,1,1,5,9,1,-1,-1,-1")
    dataset, again = (Mot(seed=seed, test_share=0.3).read(tmp_path) for _ in range(2))
    assert [scene.name for scene in dataset.test] == [scene.name for scene in again.test]
    train, test = (
        {(scene.sequence, (scene.frame - 1) // run) for scene in side}
        for side in (dataset.train, dataset.test)
    )
    assert not train & test
    assert len(dataset.train) + len(dataset.test) == 100 * sequences
    assert len(dataset.test) == {1: 30, 4: 100}[sequences]


def test_stills_are_kept_in_runs_by_number(tmp_path):
    put(tmp_path / "a.csv", "\n".join(["image,x,y,w,h", *(f"f{n},1,1,1,1" for n in range(40))]))
    test = build({"kind": "csv", "block_size": 10}).read(tmp_path).test
    assert len({int(scene.name[1:]) // 10 for scene in test}) == len(test) / 10 == 1


def test_pets_boxes_are_centres_and_hidden_people_are_not_trained_on(tmp_path):
    boxes = "".join(f'<object><box h="80" w="30" xc="100" yc="{y}"/></object>' for y in (90, 100))
    put(tmp_path / "a.xml", f'<dataset><frame number="0">{boxes}</frame></dataset>')
    (trained,), (tested,) = Pets().read(tmp_path).train, Pets(test_share=1).read(tmp_path).test
    assert tested.people.tolist() == [[85, 50, 30, 80], [85, 60, 30, 80]]
    assert (trained.frame, trained.people[:, 1], trained.ignored[:, 1]) == (1, [60], [50])


def test_a_partial_pets_has_only_its_frames(tmp_path):
    folder = write_pets_demo(tmp_path, frames=3)
    next(folder.rglob("frame_0001.jpg")).unlink()
    dataset = Pets().read(folder)
    assert ([s.frame for s in dataset.train], dataset.caveat) == ([1, 3], "synthetic data")
    assert (recognise(folder), dataset.train[1].read().shape) == ("pets", (240, 320, 3))


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
def test_sizes_are_upright(tmp_path, suffix):
    (exif := Image.Exif())[0x0112] = 6
    Image.new("RGB", (40, 20)).save(path := tmp_path / f"a.{suffix}", exif=exif)
    assert image_size(path) == read_image(path).shape[1::-1] == (20, 40)


def test_real_videos(shared):
    pets, mot = Pets().read(shared / "data/PETS2009"), Mot(test_share=1).read(shared / "data/MOT15")
    assert pets.caveat == "partial PETS: 265 of 795 frames"
    assert (len(mot.test), mot.counts["test people"].found) == (71, 359)


def test_mot_keeps_the_split_of_its_folders(tmp_path):
    for sequence in ("train/a", "train/b", "val/c"):
        put(tmp_path / sequence / "gt/gt.txt", "1,1,1,1,5,9,1,-1,-1,-1")
    dataset = Mot().read(tmp_path)
    assert [[scene.sequence for scene in side] for side in (dataset.train, dataset.test)] == [
        ["a", "b"],
        ["c"],
    ]


def test_a_test_part_is_never_trained_on_and_empty_images_are_background(tmp_path):
    rows = [
        "image,x,y,w,h,split",
        "a,1,2,3,4,train",
        "b,,,,,train",
        "c,1,2,3,4,val",
        "d,1,2,3,4,test",
    ]
    put(tmp_path / "boxes.csv", "\n".join(rows))
    dataset = build({"kind": "csv", "test_split": "val", "exhaustive": False}).read(tmp_path)
    assert [(scene.name, scene.exhaustive) for scene in dataset.train] == [
        ("a", False),
        ("b", True),
    ]


def test_the_files_behind_each_part_are_all_that_was_read(read, tmp_path):
    dataset = read()
    train, test = set(dataset.files("train")), set(dataset.files("test"))
    assert train | test == {path for path in tmp_path.rglob("*") if path.is_file()}
    assert not any("train" in str(path.relative_to(tmp_path)) for path in test)
    assert test - set(dataset.files("test", images=False)) == {tmp_path / "images/val/a.png"}


def test_photographs_are_independent_and_frames_of_a_video_are_not(tmp_path):
    places = np.random.default_rng(0).uniform(0, 900, (5, 40))
    photos = [f"p{n}.jpg,{x},10,40,100," for n, x in enumerate(places[0])]
    frames = [f"v{v}_{n}.jpg,{x},10,40,100,{v}" for (v, n), x in np.ndenumerate(places)]
    for rows, groups in ((photos, 40), (frames, 5)):
        put(tmp_path / "a.csv", "\n".join(["image,x,y,w,h,video", *rows]))
        test = build({"kind": "csv", "test_share": 1}).read_test(str(tmp_path / "a.csv")).test
        assert len({scene.group for scene in test}) == groups


def test_sequences_that_repeat_their_frames_names_keep_their_own_images(tmp_path):
    for shade, sequence in enumerate("abc"):
        picture(tmp_path / f"images/{sequence}/1.png", shade)
        put(tmp_path / f"labels/{sequence}.csv", f"image,x,y,w,h\n1.png,{shade},2,3,4")
    test = build({"kind": "csv", "test_share": 1}).read_test(tmp_path).test
    assert [(scene.people[0, 0], scene.read()[0, 0, 0]) for scene in test] == [
        (0, 0),
        (1, 1),
        (2, 2),
    ]


@pytest.mark.parametrize("orientation", range(1, 9))
def test_boxes_on_the_stored_pixels_turn_with_the_image(tmp_path, orientation):
    pixels = np.zeros((60, 100), np.uint8)
    pixels[5:25, 10:40] = 255
    (exif := Image.Exif())[0x0112] = orientation
    Image.fromarray(pixels).save(tmp_path / "a.png", exif=exif)
    put(tmp_path / "a.csv", "image,x,y,w,h\na.png,10,5,30,20")
    (scene,) = build({"kind": "csv", "test_share": 1, "align": "upright"}).read(tmp_path).test
    rows, columns = np.nonzero(scene.read()[..., 0])
    assert scene.people.tolist() == [
        [min(columns), min(rows), np.ptp(columns) + 1, np.ptp(rows) + 1]
    ]
    assert scene.size == (scene.read().shape[1::-1] if orientation > 1 else None)
