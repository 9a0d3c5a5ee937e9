import subprocess
import sys

import numpy as np
import pytest

import pedlab
from pedlab import PedlabError


class Tensor:
    """Like one of PyTorch's on a GPU, which NumPy cannot convert."""

    def __init__(self, values):
        self.tolist = np.asarray(values).tolist

    def __array__(self, *_, **__):
        raise TypeError("not on the CPU")


@pytest.fixture(scope="module")
def boxes():
    """x, y, w, h of people, and of detections with their scores; some images have neither."""
    random, truth, found = np.random.default_rng(0), [], []
    for image in range(120):
        people, others = random.uniform((0, 0, 30, 80), (2000, 900, 60, 150), (2, image % 4, 4))
        score = random.beta(*np.repeat([[4, 2], [2, 4]], len(people), axis=0).T)
        near = np.vstack([people + random.normal(0, 4, people.shape), others])
        truth.append(people)
        found.append(np.column_stack([near, score]))
    return truth, found


def converted(rows, box_format):
    x, y, w, h, *rest = rows.T
    box = (x, y, x + w, y + h) if box_format == "xyxy" else (x + w / 2, y + h / 2, w, h)
    return np.column_stack([*box, *rest])


def test_every_form_gives_the_same_figures(boxes):
    expected = pedlab.evaluate(*boxes, box_format="xywh")
    assert list(expected) == ["lamr", "ap", "ap50", "ap75", "calibration_error", "d_ece", "laece"]
    assert 0.02 < expected["lamr"] < 0.5 < expected["ap50"] < 1

    def check(truth, found, **options):
        found = pedlab.evaluate(truth, found, intervals=False, **options)
        assert dict(found) == pytest.approx(dict(expected))

    for box_format in ("cxcywh", "xyxy"):
        truth, found = ([converted(rows, box_format) for rows in each] for each in boxes)
        check(truth, found, box_format=box_format)
    check([t.tolist() for t in truth], (f if len(f) else None for f in found), box_format="xyxy")
    targets = [{"boxes": Tensor(t), "labels": Tensor([1] * len(t)), "image_id": 7} for t in truth]
    check(targets, [{"boxes": Tensor(f[:, :4]), "scores": Tensor(f[:, 4])} for f in found])
    names = "x,y,w,h,score,probability"
    check(targets, [np.rec.fromarrays([*f.T, f[:, 4] * np.nan], names=names) for f in boxes[1]])

    classes = [np.vstack([np.insert(f, 5, 1, axis=1), [[0, 0, 9, 9, 0.99, 3]]]) for f in found]
    check(targets, classes, box_format="xyxy", person_class=1)
    with pytest.raises(PedlabError, match="labels 1, 3; name the person's with person_class"):
        pedlab.evaluate(targets, classes, box_format="xyxy")


def test_labels_that_are_numbered_differently_are_refused():
    truth = [{"boxes": [[0, 0, 40, 100]], "labels": [1]}]
    found = [[[0, 0, 40, 100, 0.9, 0]]]
    with pytest.raises(PedlabError, match="labels 1, but found has only 0"):
        pedlab.evaluate(truth, found, box_format="xyxy", person_class=1)
    assert pedlab.evaluate(truth, found, box_format="xyxy", person_class=[0, 1])["ap"] > 0.99


def test_ignore_regions_and_crowds_absorb_detections():
    person, crowd = [0, 0, 40, 100], [200, 0, 400, 100]
    found = [[[210, 0, 250, 100, 0.9], [*person, 0.8]]]

    def ap(truth, **options):
        return pedlab.evaluate(truth, found, box_format="xyxy", **options)["ap"]

    assert ap([[person]]) == 0.5
    assert ap([[person]], ignore=[[crowd]]) == 1
    assert ap([{"boxes": [person, crowd], "iscrowd": [0, 1]}]) == 1


def test_the_overlap_and_the_aspect_can_be_chosen():
    def hits(**options):
        truth, found = [[[0, 0, 100, 100]]], [[[30, 0, 40, 100, 1]]]
        return pedlab.evaluate(truth, found, box_format="xywh", **options).matches.hit.sum()

    assert (hits(), hits(iou=0.3), hits(aspect=0.41)) == (0, 1, 1)


def test_repeated_frames_do_not_narrow_intervals(boxes):
    truth, found = ([rows for rows in each for _ in range(9)] for each in boxes)
    photos = pedlab.evaluate(*boxes, box_format="xywh").estimates["ap"]
    for videos in (None, np.arange(len(truth)) // 9):
        frames = pedlab.evaluate(truth, found, box_format="xywh", videos=videos)
        assert np.ptp(frames.estimates["ap"].interval) > 0.7 * np.ptp(photos.interval)
        assert "groups" in frames.notes[0]


@pytest.mark.parametrize("cut", [0.5, 0.9, 2])
def test_cut_off_or_absent_detections_do_not_look_well_calibrated(boxes, cut):
    truth, found = boxes
    kept = [rows[rows[:, 4] >= cut] for rows in found]
    dicts = [{"boxes": k[:, :4], "scores": k[:, 4], "probabilities": k[:, 4]} for k in kept]
    for each in (kept, dicts):
        result = pedlab.evaluate(truth, each, box_format="xywh")
        assert np.isnan(
            [result.get(k, np.nan) for k in ("calibration_error", "d_ece", "laece")]
        ).all()
        assert cut > 1 or "flatter" in result.notes[0]


BOX = [0, 0, 40, 100]


@pytest.mark.parametrize("filler", [0, -1])
def test_the_padding_of_a_batch_is_no_box(filler):
    batch = np.array([[BOX, [filler] * 4]])
    found = [{"boxes": batch[0], "scores": [[0.5], [0.9]]}]
    assert pedlab.evaluate(batch, found, box_format="xywh")["ap"] == pytest.approx(1)


@pytest.mark.parametrize(
    ("truth", "found", "box_format", "cause"),
    [
        ([[BOX]], [[[*BOX, 1]]], None, r"truth\[0\]: .* box_format"),
        ([[BOX]], [[[*BOX, 1]]], "ltrb", "one of xyxy"),
        ([[BOX], []], [[], [[*BOX, np.nan]]], "xywh", r"found\[1\]: it holds NaN"),
        ([[[0, np.inf, 1, 1]]], [[]], "xywh", r"truth\[0\]: it holds NaN"),
        ([[[50, 0, 40, 100]]], [[]], "xyxy", "negative size; check box_format"),
        ([[BOX]], [[BOX]], "xywh", r"\(n, 5\)"),
        ([BOX], [[]], "xywh", r"shape \(n, 4\)"),
        ([[BOX]], [{"boxes": [BOX]}], "xywh", "no scores"),
        ([[BOX]], [{"boxes": [BOX], "scores": [1, 2]}], "xywh", "one score for each box"),
        ([{"bbox": [BOX]}], [[]], "xywh", "no 'boxes'"),
        ([[BOX]], [[], []], "xywh", "1 images, but found has 2"),
        ([[BOX]], [[[0, 0, 0.1, 0.3, 1]]], "xywh", "only found has its boxes as shares"),
        ([[]], [[]], "xywh", "no people"),
        ([], [], "xywh", "no images"),
        ("val.json", "found.json", None, "for files"),
    ],
)
def test_bad_input_is_refused_with_its_place(truth, found, box_format, cause):
    with pytest.raises(PedlabError, match=cause):
        pedlab.evaluate(truth, found, box_format=box_format)


@pytest.mark.parametrize("method", ["platt", "isotonic", "height"])
def test_calibrate_takes_the_same_input(boxes, method):
    truth, found = boxes
    raw = [rows * [1, 1, 1, 1, 80] for rows in found]
    calibration = pedlab.calibrate(truth, raw, box_format="xywh", method=method, max_missed=0.2)
    matches = pedlab.evaluate(truth, raw, box_format="xywh", intervals=False).matches
    probability = calibration.predict_proba(matches.score, np.vstack(raw)[matches.row, 3])
    assert probability.mean() == pytest.approx(matches.hit.mean(), abs=0.005)
    kept = matches.hit[matches.score >= calibration.min_score].sum()
    assert kept / matches.people.sum() == pytest.approx(0.81, abs=0.03)


def test_neither_imports_numba():
    program = "import sys, pedlab; pedlab.evaluate, pedlab.calibrate; print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "pedlab.calibration.in_memory" in modules
    assert not {"numba", "cv2", "h5py"} & {*modules}
