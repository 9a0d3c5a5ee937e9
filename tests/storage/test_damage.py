"""A damaged file is refused on opening, or else works. Also run this with NUMBA_BOUNDSCHECK=1."""

import shutil
import sys
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

import h5py
import numpy as np
import pytest

from pedlab.cli import main
from pedlab.core.errors import PedlabError
from pedlab.detection.box_regression import BoxRegression
from pedlab.detection.close_review import CloseReview
from pedlab.detection.review_cascade import Look, ReviewCascade
from pedlab.detection.soft_nms import SoftNms
from pedlab.features.close_up import CloseUp
from pedlab.features.contrasts import Contrasts
from pedlab.features.hog import Hog
from pedlab.features.pooled import PooledChannels
from pedlab.storage import load, save

FOLDER = Path(__file__).with_name("format1")
NUMBERS = -1, 0, 4, 48, 2**40, 0.5, np.nan, np.inf, -np.inf


def altered(value, rng):
    """Wrong values for a field. None removes it."""
    yield from (None, "text", np.zeros(3))
    if isinstance(value, h5py.Group):
        yield 1
    elif isinstance(value, h5py.Dataset):
        array = value[()]
        yield from (1, array[:0], array[1:], array[..., 1:], array[None], array.T, array[::-1])
        yield from (array.astype(kind) for kind in (array.dtype.newbyteorder(), "i8", "f2", "S1"))
        is_float = array.dtype.kind == "f"
        for number in (-1, np.nan, np.inf) if is_float else (-1, 0, array.max() + 1.0, 2**31 - 1):
            changed = array.copy()
            changed.flat[rng.integers(array.size)] = np.array(
                int(number) if not is_float else number
            ).astype(array.dtype)
            yield changed
    elif not isinstance(value, str):
        yield from NUMBERS


def put(group, name, value):
    group.pop(name, None)
    group.attrs.pop(name, None)
    if isinstance(value, h5py.Group):
        group.copy(value, name)
    elif isinstance(value, np.ndarray):
        group[name] = value
    elif value is not None:
        group.attrs[name] = value


def groups_in(file):
    names = []
    file.visit(names.append)
    return [file[name] for name in names if isinstance(file[name], h5py.Group)]


def alterations(files, rng):
    """Each field of each kind of part, once for each kind of classifier that it serves."""
    kinds = {kind_of(group): group for file in files for group in groups_in(file)}
    groups = {
        (kind_of(file.get("content/classifier", file)), kind_of(group)): group
        for file in files
        for group in groups_in(file)
    }
    for group in groups.values():
        yield group, "surplus", 1
        for name, value in [*group.attrs.items(), *group.items()]:
            yield from ((group, name, wrong) for wrong in altered(value, rng))
            if isinstance(value, h5py.Group):
                yield from ((group, name, other) for other in kinds.values())


def kind_of(group):
    return group.attrs.get("kind", group.name)


def refusal(path):
    with pytest.raises(PedlabError, match=path.name) as caught:
        load(path, object)
    return str(caught.value)


@pytest.fixture
def copy(released, tmp_path):
    return shutil.copy(FOLDER / "forest.h5", tmp_path / "damaged.h5")


@pytest.fixture
def reviewed(tmp_path):
    detector, rng = load(FOLDER / "acf.h5", object), np.random.default_rng(0)
    acf = detector.features
    pairs = rng.integers(3, size=(acf.layout.shape[1], 2, 5), dtype=np.int16)
    contrasts = Contrasts(acf.height // 4, acf.width // 4, pairs)
    close_up = CloseUp(acf, contrasts, (Hog(acf.height, acf.width, acf.person_height, 4),))
    regression = BoxRegression(np.full((3, 9), 1e-4, np.float32), np.zeros(3, np.float32))
    review = CloseReview(close_up, detector.classifier.trees, regression)
    look = Look(PooledChannels(64, 32, 48), detector.classifier.trees, regression)
    reviewed = replace(detector, review=review, refinements=(ReviewCascade(look, look),))
    save(replace(reviewed, suppression=SoftNms()), tmp_path / "reviewed.h5")
    return tmp_path / "reviewed.h5"


@pytest.fixture
def originals(reviewed):
    paths = [*sorted(FOLDER.glob("*.h5")), reviewed]
    with ExitStack() as stack:
        yield [stack.enter_context(h5py.File(path)) for path in paths]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_each_field_in_turn(originals, released, outputs, tmp_path):
    path, faults, opened = tmp_path / "damaged.h5", [], 0
    for group, name, value in alterations(originals, np.random.default_rng(0)):
        with h5py.File(shutil.copy(group.file.filename, path), "r+") as file:
            put(file[group.name], name, value)
        try:
            part = load(path, object)
        except PedlabError as error:
            assert str(path) in str(error) and "\n" not in str(error)
            continue
        opened += 1
        try:
            assert np.isfinite(released.output(part, outputs["image"])[..., :5]).all(), "not finite"
        except Exception as error:
            if "fitted on scores in 0..1" in str(error):  # only the scores can show that, and do
                continue
            wrong = kind_of(value) if isinstance(value, h5py.Group) else value
            place = f"{Path(group.file.filename).name}:{group.name}/{name}"
            faults.append(f"{place} = {wrong!r:.40}: {error!r:.90}")
    assert opened > 100
    assert not faults, "\n".join(faults)


def test_cut_or_flipped_bytes_never_change_the_output(copy, released, outputs):
    whole, rng = copy.read_bytes(), np.random.default_rng(0)
    expected = released.output(load(copy, object), outputs["image"])
    for length in (0, 8, *rng.integers(len(whole), size=20), len(whole) - 1):
        copy.write_bytes(whole[:length])
        refusal(copy)
    refused = 0
    for place in rng.integers(len(whole), size=200):
        flipped = bytearray(whole)
        flipped[place] ^= 1 << int(rng.integers(8))
        copy.write_bytes(flipped)
        try:
            part = load(copy, object)
        except PedlabError:
            refused += 1
        else:
            assert np.array_equal(released.output(part, outputs["image"]), expected)
    assert refused > 50


def test_a_wrong_size_among_the_texts_does_not_hang_hdf5(copy):
    damaged = bytearray(copy.read_bytes())
    damaged[damaged.index(b"GCOL") + 25] ^= 8
    copy.write_bytes(damaged)
    assert "texts are damaged" in refusal(copy)


@pytest.mark.parametrize("version", [0, 2, 1.5, np.nan, "1", [1, 1]])
def test_another_format_is_named(copy, version):
    with h5py.File(copy, "r+") as file:
        file.attrs["pedlab_format"] = version
    assert f"its format is {version!r}; this pedlab reads 1" in refusal(copy)


def test_a_forest_whose_child_leads_back_is_refused(copy):
    with h5py.File(copy, "r+") as file:
        file["content/classifier/final/left"][1] = 0
    assert "do not form trees" in refusal(copy)


@pytest.mark.parametrize("chunks", [None, True])
def test_a_terabyte_that_the_file_does_not_hold_is_not_allocated(copy, chunks):
    with h5py.File(copy, "r+") as file:
        file["content"].create_dataset("huge", (2**40,), np.uint8, chunks=chunks)
    assert "does not hold" in refusal(copy)


def test_links_are_not_followed(copy):
    other = shutil.copy(copy, copy.with_name("other.h5"))
    for link in (h5py.SoftLink("/content"), h5py.ExternalLink(other, "/content/suppression"), None):
        with h5py.File(shutil.copy(other, copy), "r+") as file:
            del file["content/suppression"]
            file["content/suppression"] = link or file["content"]
        assert "is a link" in refusal(copy)


def test_the_command_prints_one_line(copy, monkeypatch, capsys, tiny_inria):
    with h5py.File(copy, "r+") as file:
        file["content/suppression"].attrs["overlap"] = "much"
    arguments = ["detect", tiny_inria / "Test/pos", "--model", copy]
    monkeypatch.setattr(sys, "argv", ["pedlab", *map(str, arguments)])
    with pytest.raises(SystemExit, match="1"):
        main()
    reason = "/content/suppression: threshold_nms: overlap must be a number, not 'much'"
    assert capsys.readouterr() == ("", f"pedlab: cannot open {copy}: {reason}\n")
