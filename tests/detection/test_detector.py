import shutil
from dataclasses import replace

import cv2
import h5py
import numpy as np
import pytest
from scipy.special import expit

import pedlab
from pedlab.calibration.height_platt import HeightPlatt
from pedlab.datasets.images import read_image
from pedlab.datasets.inria import Inria
from pedlab.detection.shipped import MODELS
from pedlab.detection.tables import detect_scenes
from pedlab.evaluation.matching import match
from pedlab.evaluation.miss_rate import lamr
from pedlab.storage import save


@pytest.fixture(scope="module")
def acf():
    return pedlab.load_detector("acf")


@pytest.fixture(scope="module")
def street(tiny_inria):
    return Inria().read(tiny_inria).test[0].read()


@pytest.mark.parametrize("name", sorted(path.stem for path in MODELS.glob("*.h5")))
def test_shipped_models_find_drawn_people(name, tiny_inria):
    scenes = Inria().read(tiny_inria).test
    detections = detect_scenes(pedlab.load_detector(name), scenes, threads=2)
    matches = match(scenes, detections)
    assert matches.hit.sum() >= matches.people.sum() / 2
    assert detections["probability"].between(0, 1).all()


def test_the_shipped_acf_model_on_inria(acf, shared):
    scenes = Inria().read_test(shared / "data/INRIAPerson").test
    assert lamr(match(scenes, detect_scenes(acf, scenes, threads=2))) < 0.175


def test_a_saved_detector_detects_the_same(acf, street, tmp_path):
    save(acf, tmp_path / "copy.h5")
    found = pedlab.load_detector(tmp_path / "copy.h5").detect(street)
    assert len(found)
    np.testing.assert_array_equal(found, acf.detect(street))


def test_memory_layout_does_not_matter(acf, street):
    bgr = np.ascontiguousarray(street[..., ::-1])
    for image in (bgr[..., ::-1], np.asfortranarray(street)):
        np.testing.assert_array_equal(acf.detect(image), acf.detect(street))


@pytest.mark.parametrize("size", [(0, 0), (1, 1), (99, 640), (480, 40)])
def test_an_image_smaller_than_a_person_has_none(acf, size):
    assert len(acf.detect(np.zeros((*size, 3), np.uint8))) == 0


@pytest.mark.parametrize("image", [np.zeros((3, 200, 200)), np.zeros((200, 200), bool), None])
def test_other_arrays_are_refused(acf, image):
    with pytest.raises(pedlab.PedlabError, match="an image is a path, a PIL image, or numbers"):
        acf.detect(image)


def test_an_unknown_model_lists_the_shipped_ones():
    with pytest.raises(pedlab.PedlabError, match=r"acv is neither .*acf"):
        pedlab.load_detector("acv")


def set_value(name, value):
    def damage(file):
        file[f"content/classifier/trees/{name}"][0, 0] = value

    return damage


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda file: file.attrs.modify("pedlab_format", 99), "format is 99"),
        (lambda file: file["content/features"].attrs.create("kind", "os:system"), "unknown kind"),
        (lambda file: file["content/features"].attrs.modify("height", 126), "multiple of 4"),
        (lambda file: file["content/classifier/trees"].pop("leaves"), "leaves"),
        (set_value("features", 5120), "features that its windows do not have"),
        (set_value("features", -1), "negative"),
        (set_value("leaves", np.nan), "finite"),
    ],
)
def test_a_damaged_model_is_refused(tmp_path, damage, message):
    path = shutil.copy(MODELS / "acf.h5", tmp_path / "damaged.h5")
    with h5py.File(path, "r+") as file:
        damage(file)
    with pytest.raises(pedlab.PedlabError, match=rf"damaged\.h5.*{message}"):
        pedlab.load_detector(path)


@pytest.mark.parametrize(
    ("name", "plain", "pixels"),
    [
        ("exif-rotated.jpg", "upright.png", 3),
        ("grey-16bit.png", "grey.png", 0),
        ("alpha.png", "upright.png", 0),
        ("palette.png", "upright.png", 4),
        ("cmyk.jpg", "upright.png", 3),
    ],
)
def test_awkward_files_give_the_boxes_of_plain_ones(acf, shared, name, plain, pixels):
    def boxes(file):
        found = acf.detect(read_image(shared / "awkward" / file))
        return np.array(sorted(row[:4] for row in found[found.probability > 0.5].tolist()))

    assert len(boxes(plain))
    np.testing.assert_allclose(boxes(name), boxes(plain), atol=pixels, rtol=0)


def test_a_lower_min_height_finds_the_same_people_in_a_halved_image(acf, street):
    people = acf.detect(street)[:1]
    halved = cv2.resize(street, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    found = acf.detect(halved, min_height=50)
    assert found.h.min() < 100
    misplaced = sum(abs(2 * found[side] - people[side]) for side in "xywh")
    assert misplaced.min() < 0.2 * people.h[0]


@pytest.mark.parametrize("height", [24.9, 0, -50, np.nan, np.inf])
def test_a_min_height_out_of_range_is_refused(acf, street, height):
    with pytest.raises(pedlab.PedlabError, match="25 pixels or more"):
        acf.detect(street, min_height=height)


def test_an_enlargement_past_the_limit_is_refused(acf):
    with pytest.raises(pedlab.PedlabError, match="2001x2000 past the limit of 64 megapixels"):
        acf.detect(np.zeros((2000, 2001, 3), np.uint8), min_height=25)


def test_a_stored_calibrator_may_use_the_boxes_heights(dataset, tmp_path):
    save(
        replace(pedlab.load_detector("acf"), calibrator=HeightPlatt(0.1, 2, -12)), tmp_path / "m.h5"
    )
    found = pedlab.load_detector(tmp_path / "m.h5").detect(dataset.test[0].read())
    assert len(found) > 1
    np.testing.assert_allclose(
        found.probability, expit(0.1 * found.score + 2 * np.log(found.h) - 12)
    )
