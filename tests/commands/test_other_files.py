"""Files as other tools write them. The detector is perfect, so a right reading misses nobody."""

import json
import re
import shlex
import unicodedata
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from pedlab.core.files import mark_as_drawing
from pedlab.formats import open_results

WIDTH, HEIGHT = 400, 300
PEOPLE = [(20 + 67 * n % 150, 10 + 41 * n % 130, 40, 100 + 4 * n) for n in range(6)]
VAN = (280, 200, 100, 60)
NAMES = [f"shot{letter}" for letter in "abcdef"]
SHOTS = list(zip(NAMES, PEOPLE, strict=True))


def put(path, *lines):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text("\n".join(lines) + "\n", encoding="utf-8")


def picture(path, size=(WIDTH, HEIGHT), orientation=1):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    (exif := Image.Exif())[0x0112] = orientation
    Image.new("L", size).save(path, exif=exif)


def join(*values, by=","):
    return by.join(str(value) for value in values)


def shares(box):
    x, y, w, h = box
    return join((x + w / 2) / WIDTH, (y + h / 2) / HEIGHT, w / WIDTH, h / HEIGHT, by=" ")


def polygon(box):
    x, y, w, h = np.divide(box, (WIDTH, HEIGHT) * 2)
    return join(x, y + h / 2, x + w / 2, y, x + w, y + h / 2, x + w / 2, y + h, by=" ")


def corners(box):
    x, y, w, h = box
    return x, y, x + w, y + h


def found_csv(names=NAMES, boxes=PEOPLE):
    rows = (join(f"{name}.jpg", *box, 0.9) for name, box in zip(names, boxes, strict=True))
    put("found.csv", "image,x,y,w,h,score", *rows)
    return "found.csv"


def truth_csv():
    put("truth.csv", "image,x,y,w,h", *(join(f"{name}.jpg", *box) for name, box in SHOTS))
    return "truth.csv"


def coco(path="truth.json", names=NAMES, boxes=PEOPLE, first=1, **changes):
    content = {
        "images": [
            {"id": n, "file_name": f"{name}.jpg", "width": WIDTH, "height": HEIGHT}
            for n, name in enumerate(names, first)
        ],
        "annotations": [
            {"image_id": n, "category_id": 1, "bbox": box} for n, box in enumerate(boxes, first)
        ],
        "categories": [{"id": 1, "name": "person"}, {"id": 2, "name": "van"}],
    }
    put(path, json.dumps(content | changes))
    return path


def coco_results(ids=range(1, 7), boxes=PEOPLE, person=1, van=None):
    entries = [
        {"image_id": key, "category_id": category, "bbox": list(box), "score": 0.9}
        for key, person_box in zip(ids, boxes, strict=True)
        for category, box in ((van, VAN), (person, person_box))
        if category is not None
    ]
    put("found.json", json.dumps(entries))
    return "found.json"


def yolo(root="site", row=lambda box: f"1 {shares(box)}", names="names: [van, worker]"):
    for name, box in SHOTS:
        picture(f"{root}/images/{name}.jpg")
        put(f"{root}/labels/{name}.txt", row(box), f"0 {shares(VAN)}")
    put(f"{root}/data.yaml", names.replace("worker", "person"))
    return root


def yolo_results(*rows):
    for number, (name, box) in enumerate(SHOTS):
        put(f"predict/labels/{name}.txt", *(row(box, number) for row in rows))
    return "predict"


def mot(root="yard", label=1, van=3):
    rows = [join(n, 1, *box, 1, label, 1) for n, box in enumerate(PEOPLE, 1)]
    put(f"{root}/gt/gt.txt", *rows, *(join(n, 2, *VAN, 1, van, 1) for n in range(1, 7)))
    return root


def tracks(*rows, first=1):
    put("tracks.txt", *(row(n, box) for n, box in enumerate(PEOPLE, first) for row in rows))
    return "tracks.txt"


def voc(boxes=PEOPLE, size=(WIDTH, HEIGHT)):
    for name, box in zip(NAMES, boxes, strict=True):
        sides = zip(("xmin", "ymin", "xmax", "ymax"), corners(box), strict=True)
        put(
            f"photos/{name}.xml",
            "<annotation><size><width>{}</width><height>{}</height></size>".format(*size),
            "<object><name>person</name><bndbox>",
            *(f"<{tag}>{value}</{tag}>" for tag, value in sides),
            "</bndbox></object></annotation>",
        )
    return "photos"


# Each case writes its files, and returns the arguments.


def ultralytics_json_counts_classes_from_one():
    return yolo(), coco_results(NAMES, person=2, van=1)


def old_ultralytics_json_counts_from_zero():
    return yolo(), coco_results(NAMES, person=1, van=0)


def numeric_stems_that_are_no_ids():
    return coco(names=[f"{n:04}" for n in range(11, 17)]), coco_results(range(11, 17))


def a_one_class_model_against_many_classes():
    return coco(), coco_results(person=0)


def classes_listed_beside_the_detections():
    put("predict/classes.txt", "person", "van")
    return yolo(), yolo_results(lambda b, _: f"1 {shares(VAN)} 1", lambda b, _: f"0 {shares(b)} .8")


def polygons_as_labels_and_as_detections():
    site = yolo(row=lambda box: f"1 {polygon(box)}")
    return site, yolo_results(lambda box, n: f"1 {polygon(box)} 0.9{' 7' * (n % 2)}")


def key_points_after_the_box():
    points = " 0.5 0.5 2" * 17
    site = yolo(row=lambda box: f"1 {shares(box)}{points}")
    return site, yolo_results(lambda box, _: f"1 {shares(box)}{points} 0.9")


def five_key_points(box, flag=""):
    x, y, w, h = np.divide(box, (WIDTH, HEIGHT) * 2)
    spots = ((0.5, 0.1), (0.1, 0.5), (0.9, 0.5), (0.3, 0.9), (0.7, 0.9))
    return shares(box) + "".join(f" {x + a * w} {y + b * h}{flag}" for a, b in spots)


def a_skeleton_of_five_points():
    site = yolo(row=lambda box: f"1 {five_key_points(box, ' 2')}")
    return site, yolo_results(lambda box, _: f"1 {five_key_points(box, ' 0.7')} 0.9")


def a_tracked_skeleton_without_visibility():
    return yolo(), yolo_results(lambda box, n: f"1 {five_key_points(box)} 0.9 {n + 1}")


def track_ids_in_the_labels():
    return yolo(row=lambda box: f"1 {shares(box)} 4"), found_csv()


def one_split_of_a_roboflow_export():
    Path(yolo("site/valid"), "data.yaml").rename("site/data.yaml")
    return "site/valid", found_csv()


def rotated_boxes_in_json():
    rows = [
        {"image_id": name, "score": 0.9, "poly": [x, y, x + w, y, x + w, y + h, x, y + h]}
        for name, (x, y, w, h) in SHOTS
    ]
    put("found.json", json.dumps(rows))
    return truth_csv(), "found.json"


def open_images():
    for name in NAMES:
        picture(f"set/data/{name}.jpg")
    rows = (
        join(name, label, 1, *np.divide(corners(box), (WIDTH, HEIGHT) * 2)[[0, 2, 1, 3]], 0)
        for name, person in SHOTS
        for label, box in (("/m/01g317", person), ("/m/0k4j", VAN))
    )
    put("set/boxes.csv", "ImageID,LabelName,Confidence,XMin,XMax,YMin,YMax,IsGroupOf", *rows)
    return "set", found_csv()


def label_studio_quotes_names_after_its_hash():
    stored = [f"images/0a1b2c3d__caf%C3%A9%20{name}" for name in NAMES]
    return coco(names=stored), found_csv([f"café {name}" for name in NAMES])


def a_track_id_after_the_confidence():
    return yolo(), yolo_results(lambda box, n: f"1 {shares(box)} 0.9 {n + 1}")


def yolo_lists_from_another_machine():
    yolo(names="path: /home/ann/site\ntrain: train.txt\nval: [a.txt, b.txt]\nnames: [van, person]")
    picture("site/images/other.jpg")
    put("site/labels/other.txt", f"1 {shares(VAN)}")
    put("site/train.txt", "images/other.jpg")
    put("site/a.txt", *(f"/home/ann/site/images/{name}.jpg" for name in NAMES[:3]))
    put("site/b.txt", *(f"C:\\site\\images\\{name}.jpg" for name in NAMES[3:]))
    return "site/data.yaml", found_csv()


def roboflow_yolo_folders_with_other_names():
    yolo("site/monday"), yolo("site/friday")
    settings = "train: ../monday/images", "val: ../friday/images", "test: ../test/images"
    put("site/data.yaml", *settings, "names: [van, person]")
    return "site", found_csv()


def settings_apart_from_the_data():
    yolo("data/a"), yolo("data/b")
    put("cfg/site.yaml", "path: ../data", "train: a/images", "val: b/images", "names: [x, person]")
    return "cfg/site.yaml", found_csv()


def a_copy_without_the_training_images():
    yolo("site/valid")
    put("site/train.txt", "train/images/a.jpg")
    put("site/data.yaml", "train: train.txt", "val: valid/images", "names: [van, person]")
    return "site", found_csv()


def a_tracker_writes_raw_scores_last():
    rows = lambda n, _: join(n, 2, *VAN, -1, -1, 3.5), lambda n, box: join(n, 1, *box, -1, -1, 80.5)
    return mot(), tracks(*rows)


def cvat_darknet_export():
    for name, box in SHOTS:
        picture(f"task/obj_train_data/{name}.jpg")
        put(f"task/obj_train_data/{name}.txt", f"1 {shares(box)}")
    put("task/obj.data", "classes = 2", "train = data/train.txt", "names = data/obj.names")
    put("task/obj.names", "van", "person")
    put("task/train.txt", *(f"data/obj_train_data/{name}.jpg" for name in NAMES))
    return "task", found_csv()


def label_studio_yolo_with_its_notes():
    yolo(names="")
    put("site/classes.txt", "van", "person")
    put("site/notes.json", json.dumps({"categories": [{"id": 0, "name": "van"}], "info": {}}))
    return "site", found_csv()


def a_label_without_an_image():
    yolo()
    put("site/labels/deleted.txt", f"1 {shares(VAN)}")
    return "site", found_csv([*NAMES, "deleted"], [*PEOPLE, VAN])


def names_in_either_unicode_form():
    names = [f"café {name}" for name in NAMES]
    for name, box in zip(names, PEOPLE, strict=True):
        picture(unicodedata.normalize("NFD", f"site/images/{name}.jpg"))
        put(f"site/labels/{name}.txt", f"0 {shares(box)}")
    return "site", found_csv(names)


def drawings_and_copies_beside_the_photos():
    for name in NAMES:
        for folder in ("photos", "copies", "drawn"):
            picture(f"{folder}/{name}.jpg")
        mark_as_drawing(Path(f"drawn/{name}.jpg"))
    return coco(), found_csv([f"photos/{name}" for name in NAMES])


def label_studio_links_without_images():
    names = [f"/data/local-files/?d=my%20set/{name}" for name in NAMES]
    return coco(names=names), found_csv([f"export/images/{name}" for name in NAMES])


def label_studio_and_roboflow_hashes_in_names():
    names = [f"0a1b2c3d-{name}" for name in NAMES[:3]] + [f"{n}_jpg.rf.9f8e" for n in NAMES[3:]]
    return coco(names=names), found_csv()


def detections_on_a_copy_in_another_folder():
    return yolo(), found_csv([f"/kaggle/input/{name}" for name in NAMES])


def roboflow_names_its_project_person():
    categories = [
        {"id": 0, "name": "person", "supercategory": "none"},
        {"id": 1, "name": "human", "supercategory": "person"},
    ]
    return coco(categories=categories), coco_results()


def coco_polygons_without_boxes():
    objects = [
        {"image_id": n, "category_id": 1, "bbox": [], "segmentation": [[*corners(box), *box[:2]]]}
        for n, box in enumerate(PEOPLE, 1)
    ]
    return coco(annotations=objects), found_csv()


def fiftyone_exports_predictions_as_a_data_set():
    objects = [
        {"image_id": n, "category_id": category, "bbox": each, "score": 0.9}
        for n, box in enumerate(PEOPLE[::-1], 1)
        for category, each in ((0, VAN), (5, box))
    ]
    categories = [{"id": 0, "name": "van"}, {"id": 5, "name": "person"}]
    coco("set/predictions.json", NAMES[::-1], annotations=objects, categories=categories)
    return Path(coco("set/labels.json")).parent, "set/predictions.json"


def cvat_mot_labels():
    put("yard/gt/labels.txt", "van", "person")
    return mot(label=2, van=1), tracks(lambda n, box: join(n, -1, *box, 0.9, -1, -1, -1))


def a_tracker_writes_class_and_confidence_last():
    false = lambda n, _: join(n, 2, 300, 20, 40, 100, 1, 0, 0.1)  # noqa: E731
    return mot(), tracks(false, lambda n, box: join(n, 1, *box, 1, 0, 0.9))


def tracks_on_frames_exported_as_images():
    names = [f"frame_{n:06}" for n in range(6)]
    return coco(names=names), tracks(lambda n, box: join(n, 1, *box, 0.9, -1, -1, -1))


def tracks_from_pandas():
    put(
        "t.csv",
        "frame,id,x1,y1,x2,y2,conf",
        *(join(n, 1, *corners(b), 0.9) for n, b in enumerate(PEOPLE, 1)),
    )
    return mot(), "t.csv"


def ultralytics_names_the_frames_of_a_video():
    put("yard/seqinfo.ini", "[Sequence]", f"imWidth={WIDTH}", f"imHeight={HEIGHT}")
    for frame, box in enumerate(PEOPLE, 1):
        put(f"predict/clip_{frame}.txt", f"0 {shares(box)} 0.9")
    return mot(), "predict"


def cvat_images_with_every_shape():
    def shape(kind, box):
        x, y, w, h = box
        return [
            '<box label="person" xtl="{}" ytl="{}" xbr="{}" ybr="{}"/>'.format(*corners(box)),
            f'<polygon label="person" points="{x},{y};{x + w},{y + 9};{x + 3},{y + h}"/>',
            f'<mask label="person" left="{x}" top="{y}" width="{w}" height="{h}" rle="1"/>',
            f'<ellipse label="person" cx="{x + w / 2}" cy="{y + h / 2}" '
            f'rx="{w / 2}" ry="{h / 2}"/>',
            f'<box label="person" rotation="90" xtl="{x + (w - h) / 2}" ytl="{y + (h - w) / 2}" '
            f'xbr="{x + (w + h) / 2}" ybr="{y + (h + w) / 2}"/>',
        ][kind % 5]

    crowd = '<box label="person" xtl="300" ytl="0" xbr="400" ybr="99">'
    crowd += '<attribute name="iscrowd">true</attribute></box><points label="person" points="1,1"/>'
    images = (
        f'<image name="{name}.jpg">{shape(n, box)}{crowd}</image>'
        for n, (name, box) in enumerate(SHOTS)
    )
    put("annotations.xml", "<annotations><meta><task/></meta>", *images, "</annotations>")
    return "annotations.xml", found_csv(), "--iou", 0.99


def cvat_video_from_a_later_frame():
    boxes = (
        '<box frame="{}" outside="{}" xtl="{}" ytl="{}" xbr="{}" ybr="{}"/>'.format(
            10 + 2 * n, int(n == 6), *corners(box)
        )
        for n, box in enumerate([*PEOPLE, VAN])
    )
    task = "<size>8</size><start_frame>10</start_frame><frame_filter>step=2</frame_filter>"
    track = '<track label="person">', *boxes, "</track>"
    put("cvat/a.xml", f"<annotations><meta><task>{task}</task></meta>", *track, "</annotations>")
    rows = (join(f"clip.mp4#{11 + 2 * n}", *box, 0.9) for n, box in enumerate(PEOPLE))
    put("found.csv", "image,x,y,w,h,score", *rows, join("clip.mp4#12", *VAN, 1))
    return "cvat", "found.csv"


def yolov5_pandas_table():
    rows = (
        join(f"{name}.jpg", *corners(box), score, *label)
        for name, person in SHOTS
        for box, score, label in ((VAN, 0.95, (2, "car")), (person, 0.9, (0, "person")))
    )
    put("found.csv", "image,xmin,ymin,xmax,ymax,confidence,class,name", *rows)
    return truth_csv(), "found.csv"


def a_class_column_of_any_name():
    rows = (
        join(name, *b, s, k) for name, p in SHOTS for b, s, k in ((VAN, 2, "Bus"), (p, 1, "Person"))
    )
    put("found.csv", "File,Left (px),Top (px),Width (px),Height (px),Score,Objekt", *rows)
    return truth_csv(), "found.csv"


def coco_results_through_pandas():
    rows = (join(n - 1, n, 1, f'"{list(box)}"', 0.9) for n, box in enumerate(PEOPLE, 1))
    put("found.csv", ",image_id,category_id,bbox,score", *rows)
    return coco(), "found.csv"


def centres_as_shares_of_a_known_size():
    rows = (join(name, WIDTH, HEIGHT, *shares(box).split()) for name, box in SHOTS)
    put("truth.csv", "image,image_width,image_height,x_center,y_center,width,height", *rows)
    rows = (join(name, *np.divide(corners(box), (WIDTH, HEIGHT) * 2), 1) for name, box in SHOTS)
    put("found.csv", "image,x0,y0,x1,y1,score", *rows)
    return "truth.csv", "found.csv"


def one_table_for_the_frames_of_a_video():
    put("truth.csv", "video,frame,x,y,w,h", *(join("a", n, *b) for n, b in enumerate(PEOPLE)))
    put(
        "found.csv",
        "video,frame,x,y,w,h,score",
        *(join("a", n, *b, 1) for n, b in enumerate(PEOPLE)),
    )
    return "truth.csv", "found.csv"


def numbered_classes_under_another_heading():
    rows = (join(name, *b, s, k) for name, p in SHOTS for b, s, k in ((VAN, 2, 2), (p, 1, 1)))
    put("found.csv", "image,x,y,w,h,prob,pred_class", *rows)
    return coco(), "found.csv"


def a_split_column_of_any_name():
    rows = (join(name, *box, "Test") for name, box in SHOTS)
    put("truth.csv", "image,x,y,w,h,phase", *rows, join("other", *VAN, "Train"))
    return "truth.csv", found_csv()


def voc_lists_named_by_cvat():
    voc()
    put("photos/other.xml", Path("photos/shota.xml").read_text())
    put("set/ImageSets/Main/Validation.txt", *NAMES)
    put("set/ImageSets/Main/Train.txt", "other")
    Path("photos").rename("set/Annotations")
    return "set", found_csv()


def darknet_lists_without_settings():
    picture("site/images/other.jpg")
    put("site/labels/other.txt", f"1 {shares(VAN)}")
    put("site/train.txt", "data/images/other.jpg")
    put("site/valid.txt", *(f"data/images/{name}.jpg" for name in NAMES))
    return yolo(), found_csv()


def a_place_named_like_a_split():
    for place, part in (("test_track", SHOTS[:2]), ("train_station", SHOTS[2:])):
        put(f"ann/{place}.csv", "image,x,y,w,h", *(join(name, *box) for name, box in part))
    return "ann", found_csv()


def results_on_all_splits_at_once():
    others = [f"other{n}" for n in range(6)]
    coco("set/train.json", others, [VAN] * 6), coco("set/val.json")
    return "set", found_csv([*NAMES, *others], [*PEOPLE, *[VAN] * 6])


def boxes_on_the_stored_pixels_of_a_sideways_photo():
    for name in NAMES:
        picture(f"photos/{name}.jpg", (HEIGHT, WIDTH), orientation=6)
    return voc([(y, WIDTH - x - w, h, w) for x, y, w, h in PEOPLE], (HEIGHT, WIDTH)), found_csv()


@pytest.mark.parametrize(
    "case",
    [
        ultralytics_json_counts_classes_from_one,
        old_ultralytics_json_counts_from_zero,
        numeric_stems_that_are_no_ids,
        a_one_class_model_against_many_classes,
        classes_listed_beside_the_detections,
        polygons_as_labels_and_as_detections,
        key_points_after_the_box,
        a_skeleton_of_five_points,
        a_tracked_skeleton_without_visibility,
        track_ids_in_the_labels,
        one_split_of_a_roboflow_export,
        rotated_boxes_in_json,
        open_images,
        label_studio_quotes_names_after_its_hash,
        a_track_id_after_the_confidence,
        yolo_lists_from_another_machine,
        roboflow_yolo_folders_with_other_names,
        settings_apart_from_the_data,
        a_copy_without_the_training_images,
        a_tracker_writes_raw_scores_last,
        cvat_darknet_export,
        label_studio_yolo_with_its_notes,
        a_label_without_an_image,
        names_in_either_unicode_form,
        drawings_and_copies_beside_the_photos,
        label_studio_links_without_images,
        label_studio_and_roboflow_hashes_in_names,
        detections_on_a_copy_in_another_folder,
        roboflow_names_its_project_person,
        coco_polygons_without_boxes,
        fiftyone_exports_predictions_as_a_data_set,
        cvat_mot_labels,
        a_tracker_writes_class_and_confidence_last,
        tracks_on_frames_exported_as_images,
        tracks_from_pandas,
        ultralytics_names_the_frames_of_a_video,
        cvat_images_with_every_shape,
        cvat_video_from_a_later_frame,
        yolov5_pandas_table,
        a_class_column_of_any_name,
        coco_results_through_pandas,
        centres_as_shares_of_a_known_size,
        one_table_for_the_frames_of_a_video,
        numbered_classes_under_another_heading,
        a_split_column_of_any_name,
        voc_lists_named_by_cvat,
        darknet_lists_without_settings,
        a_place_named_like_a_split,
        results_on_all_splits_at_once,
        boxes_on_the_stored_pixels_of_a_sideways_photo,
    ],
)
def test_what_the_files_settle_is_read_rightly(command, case):
    outcome = command("evaluate", *case(), "--json")
    assert outcome.err == ""
    report = json.loads(outcome.out)
    assert (report["pedestrians"], round(report["lamr"], 6)) == (6, 0)


# These return the options of the right reading too.


def a_pretrained_model_numbers_people_differently():
    rows = lambda box, _: f"0 {shares(box)} .9", lambda *_: f"1 {shares(VAN)} .8"
    return (yolo(), yolo_results(*rows)), "--class 0"


def a_class_that_is_not_called_person():
    yolo()
    put("site/data.yaml", "names: [van, worker, cone]")
    return ("site", coco_results(NAMES, person=1, van=2), "--class", "worker"), "--class 1"


def confidence_in_the_second_column():
    return (yolo(), yolo_results(lambda box, _: f"1 0.9 {shares(box)}")), "--score-column 2"


def stems_that_are_also_ids():
    names = ["3", "1", "2", "6", "4", "5"]
    return (coco(names=names), coco_results(map(int, names))), "--image-ids stem"


def stems_and_classes_both_wrong():
    names = ["3", "1", "2", "6", "4", "5"]
    found = coco_results(map(int, names), person=2, van=1)
    return (coco(names=names), found), "--image-ids stem --class 2"


def names_shifted_by_one():
    truth = coco(names=[f"frame_{n}" for n in range(7)], first=0)
    return (truth, found_csv([f"frame_{n + 1}" for n in range(6)])), "--image-ids stem-1"


def results_of_another_split():
    coco("set/valid/a.json", first=0), coco("set/test/a.json", list("uvwxyz"), [VAN] * 6, first=0)
    return ("set", coco_results(range(6))), "--split val"


def corners_in_coco_results():
    return (coco(), coco_results(boxes=map(corners, PEOPLE))), "--box-format xyxy"


def centres_called_x_and_y():
    centres = [(x + w / 2, y + h / 2, w, h) for x, y, w, h in PEOPLE]
    return (truth_csv(), found_csv(boxes=centres)), "--box-format cxcywh"


def x_and_y_swapped():
    swapped = [(y, x, h, w) for x, y, w, h in PEOPLE]
    return (truth_csv(), found_csv(boxes=swapped)), "--box-format yxhw"


def centres_in_the_annotations():
    centres = [(x + w / 2, y + h / 2, w, h) for x, y, w, h in PEOPLE]
    return (coco(boxes=centres), found_csv()), "--dataset-box-format cxcywh"


def percentages_from_label_studio():
    rows = (join(n, *np.divide(box, (4, 3, 4, 3)), WIDTH, HEIGHT) for n, box in SHOTS)
    put("truth.csv", "image,x,y,width,height,original_width,original_height", *rows)
    return ("truth.csv", found_csv()), "--dataset-box-format percent"


def mot_classes_without_their_list():
    found = tracks(lambda n, box: join(n, -1, *box, 0.9))
    return (mot(label=2, van=1), found), "--dataset-class 2"


def boxes_on_a_photo_that_is_upside_down():
    for name in NAMES:
        picture(f"photos/{name}.jpg", orientation=3)
    stored = [(WIDTH - x - w, HEIGHT - y - h, w, h) for x, y, w, h in PEOPLE]
    return (voc(stored), found_csv()), "--align upright"


def a_detector_that_ignores_exif():
    for name in NAMES:
        picture(f"photos/{name}.jpg", (HEIGHT, WIDTH), orientation=8)
    return (
        voc(),
        found_csv(boxes=[(HEIGHT - y - h, x, h, w) for x, y, w, h in PEOPLE]),
    ), "--align stored"


def photos_resized_after_they_were_annotated():
    for name in NAMES:
        picture(f"photos/{name}.jpg")
    return (voc(np.multiply(PEOPLE, 2), (2 * WIDTH, 2 * HEIGHT)), found_csv()), "--align resize"


@pytest.mark.parametrize(
    "case",
    [
        a_pretrained_model_numbers_people_differently,
        a_class_that_is_not_called_person,
        confidence_in_the_second_column,
        stems_that_are_also_ids,
        stems_and_classes_both_wrong,
        names_shifted_by_one,
        results_of_another_split,
        corners_in_coco_results,
        centres_called_x_and_y,
        x_and_y_swapped,
        centres_in_the_annotations,
        percentages_from_label_studio,
        mot_classes_without_their_list,
        boxes_on_a_photo_that_is_upside_down,
        a_detector_that_ignores_exif,
        photos_resized_after_they_were_annotated,
    ],
)
def test_a_far_better_reading_is_refused_until_either_is_chosen(command, case):
    arguments, right = case()
    refusal = command("evaluate", *arguments)
    assert (refusal.status, refusal.out) == (1, "")
    better, literal = re.findall(r"with (--.*?), which finds", refusal.err)
    assert better.startswith(right)
    assert command("calibrate", *arguments).err == refusal.err
    for options, low, high in ((better, 0, 1e-6), (literal, 0.6, 1)):
        report = json.loads(command("evaluate", *arguments, *shlex.split(options), "--json").out)
        assert report["pedestrians"] == 6
        assert low <= report["lamr"] <= high


def track_ids_as_confidences():
    return (yolo(), yolo_results(lambda box, n: f"1 {shares(box)} {n + 1}")), "--score-column 6"


def whole_percentages_in_a_later_column():
    rows = lambda n, _: join(n, 2, *VAN, 1, 0, 12), lambda n, box: join(n, 1, *box, 1, 0, 93)
    return (mot(), tracks(*rows)), "--score-column 9"


def frames_from_zero():
    return (mot(), tracks(lambda n, box: join(n, 1, *box, 0.9), first=0)), "--image-ids frame+1"


def ids_from_zero():
    return (coco(), coco_results(range(6))), "--image-ids id+1"


def named_images_of_another_split():
    coco("set/val.json"), coco("set/test.json", list("uvwxyz"))
    return ("set", found_csv()), "--split val"


def corners_in_the_annotations_and_the_detections():
    boxes = [corners((x + 150, y + 40, w, h)) for x, y, w, h in PEOPLE]
    arguments = coco(boxes=boxes), coco_results(boxes=boxes), "--box-format", "xyxy"
    return arguments, "--dataset-box-format xyxy"


def a_tracker_of_several_classes():
    rows = lambda n, box: join(n, 1, *box, 0.9, 0, -1), lambda n, _: join(n, 2, *VAN, 0.95, 2, -1)
    return (mot(), tracks(*rows)), "--class 0"


@pytest.mark.parametrize(
    "case",
    [
        track_ids_as_confidences,
        whole_percentages_in_a_later_column,
        frames_from_zero,
        ids_from_zero,
        named_images_of_another_split,
        corners_in_the_annotations_and_the_detections,
        a_tracker_of_several_classes,
    ],
)
def test_a_file_that_cannot_be_taken_literally_names_the_option(command, case):
    arguments, right = case()
    assert right in command("evaluate", *arguments).err
    report = json.loads(command("evaluate", *arguments, *right.split(), "--json").out)
    assert (report["pedestrians"], round(report["lamr"], 6)) == (6, 0)


@pytest.mark.parametrize("row", [five_key_points, lambda box, flag: shares(box) + " .5 .5 .7" * 17])
def test_a_key_points_confidence_is_not_taken_for_the_boxs(command, row):
    found = yolo_results(lambda box, _: f"1 {row(box, ' 0.7')}")
    assert "save_conf=True" in command("evaluate", yolo(), found).err


@pytest.mark.parametrize(
    ("first", "lag", "advice"), [(0, 4, "--image-ids frame+1"), (1, 4, ""), (1, -4, "")]
)
def test_frames_from_zero_show_in_slow_video_but_a_lagging_tracker_is_scored(
    command, first, lag, advice
):
    put("walk/gt/gt.txt", *(join(n + 1, 1, 2 * n, 0, 40, 100) for n in range(30)))
    rows = (join(n + first, 1, 2 * n + lag, 0, 40, 100, 0.9) for n in range(3, 30))
    put("walk.txt", *rows)
    outcome = command("evaluate", "walk", "walk.txt")
    assert advice in outcome.err and outcome.status == bool(advice)


def test_numbered_images_from_zero_are_not_taken_for_yolo_rows(command):
    put("found.txt", *(join(n, *box, 0.9) for n, box in enumerate(PEOPLE)))
    assert "--image-ids position+1" in command("evaluate", truth_csv(), "found.txt").err


def test_crowdhuman_is_clipped_to_its_images_or_says_that_it_is_not(command):
    person = {"tag": "person", "fbox": [WIDTH - 40, 0, 140, 100]}
    put("set/annotation_val.odgt", json.dumps({"ID": "1,a", "gtboxes": [person]}))
    arguments = "evaluate", "set", coco_results([1], [(WIDTH - 40, 0, 40, 100)])
    assert "Not the official figure" in command(*arguments).out
    picture("set/Images/1,a.jpg")
    report = json.loads(command(*arguments, "--json").out)
    assert (round(report["lamr"], 6), report["notes"]) == (0, [])


def test_files_of_one_name_in_two_folders_both_count(command):
    put("runs/a/det.txt", join(1, -1, *VAN, 0.9), join(2, -1, *VAN, 0.8))
    put("runs/b/det.txt", join(1, -1, *VAN, 0.7))
    table = open_results("runs", None).table
    assert table["image"].tolist() == ["a/det#1", "a/det#2", "b/det#1"]
    assert table["score"].tolist() == [0.9, 0.8, 0.7]


def test_results_on_caltechs_training_videos_are_dropped_and_counted(command):
    put("new/set06_V000_I00029.jpg.txt", f"person {join(*PEOPLE[0], by=' ')} 0 0 0 0 0 0 0")
    for video in ("set00/V000", "set06/V000"):
        put(f"res/{video}.txt", join(30, *PEOPLE[0], 0.9))
    report = json.loads(command("evaluate", "new", "res", "--json").out)
    assert report["dropped"]["detections"] == {"files of videos that are not scored": 1}


def test_a_detector_that_found_only_vans_missed_everybody(command):
    report = json.loads(command("evaluate", coco(), coco_results(person=None, van=2), "--json").out)
    assert (report["lamr"], report["dropped"]["detections"]) == (1, {"rows of class 2": 6})


def test_every_report_says_what_was_scored_and_what_was_not(command):
    site, _ = yolo_lists_from_another_machine()
    found = coco_results([*NAMES, "other"], [*PEOPLE, VAN], person=2, van=1)
    report = json.loads(command("evaluate", site, found, "--json").out)
    assert (report["split"], report["classes"], report["detection_classes"]) == (
        "val",
        ["1 (person)"],
        ["2"],
    )
    assert report["dropped"] == {
        "annotations": {"boxes of class 0 (van)": 6, "train images": 1},
        "detections": {"rows of class 1": 7, "rows on train images": 1},
    }
    texts = [command("evaluate", site, found).out]
    for table in ("t.csv", "t.md", "t.tex"):
        command("evaluate", site, found, "--table", table)
        texts.append(Path(table).read_text())
    for text in texts:
        assert all(
            fact in text for fact in ("val", "1 (person)", "plain boxes", "7 rows of class 1")
        )


def test_users_data_is_scored_by_plain_iou_unless_an_aspect_is_given(command):
    truth = coco(names=["a"], boxes=[(100, 100, 200, 50)])
    arguments = "evaluate", truth, coco_results([1], [(190, 100, 20, 50)]), "--json"
    assert json.loads(command(*arguments).out)["lamr"] == 1
    assert json.loads(command(*arguments, "--aspect", 0.41).out)["lamr"] < 1e-6


@pytest.mark.parametrize("read", ["ann/truth.csv", "found.csv"])
def test_no_output_replaces_a_file_that_was_read(command, read):
    put("ann/truth.csv", Path(truth_csv()).read_text())
    before = found_csv() and Path(read).read_bytes()
    assert "would replace" in command("evaluate", "ann", "found.csv", "--table", read).err
    assert Path(read).read_bytes() == before


def test_a_repeated_key_in_the_settings_is_refused(command):
    site = yolo(names="names: [van, person]\nnames: [person, van]")
    assert "'names' is given twice" in command("evaluate", site, found_csv()).err


def test_training_images_never_stand_in_for_an_absent_split(command):
    site = yolo(names="train: images\nval: elsewhere/val\nnames: [van, person]")
    assert "no images in its val" in command("evaluate", site, found_csv()).err


def test_columns_that_are_not_used_are_named(command):
    put("found.csv", "image,x,y,w,h,score,sort", *(join(n, *box, 1, 0) for n, box in SHOTS))
    assert "unused columns (sort)" in command("evaluate", truth_csv(), "found.csv").out


def test_the_error_page_and_the_paired_precisions(command):
    put("none.csv", "image,x,y,w,h,score")
    options = "--errors", "why.html", "--heights", "110..", "--json"
    found, none = json.loads(command("evaluate", coco(), found_csv(), "none.csv", *options).out)
    assert (found["pedestrians"], found["ap"], none["ap50_difference"]) == (3, 1, -1)
    assert sum(kind["count"] for kind in none["errors"]["misses"].values()) == 3
    assert "heights 110 to inf" in Path("why.html").read_text()
