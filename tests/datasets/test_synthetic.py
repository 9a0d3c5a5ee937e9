import numpy as np
import pytest

from pedlab import PedlabError
from pedlab.datasets.inria import Inria
from pedlab.datasets.synthetic import write_demo
from pedlab.datasets.synthetic_people import draw_person
from pedlab.datasets.synthetic_streets import HEIGHT, WIDTH, draw_street


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.*")}


def test_a_seed_fixes_the_files_and_a_rerun_leaves_no_old_ones(tmp_path):
    first = contents(write_demo(tmp_path / "a", 1, 1, 1, 1, 1))
    other = contents(write_demo(tmp_path / "b", 2, 2, 1, 1, 1))
    assert all(first[name] != other[name] for name in first.keys() & other.keys())
    assert contents(write_demo(tmp_path / "b", 1, 1, 1, 1, 1)) == first


def test_real_data_is_never_replaced(tmp_path):
    (tmp_path / "INRIAPerson/Test").mkdir(parents=True)
    with pytest.raises(PedlabError, match="did not draw"):
        write_demo(tmp_path)
    assert (tmp_path / "INRIAPerson/Test").is_dir()


@pytest.mark.parametrize("seed", range(5))
def test_a_person_fills_the_height_of_the_box(seed):
    image = np.zeros((200, 200, 3), np.uint8)
    draw_person(image, np.random.default_rng(seed), centre=100, top=20, height=150)
    rows, columns = np.nonzero(image.any(axis=2))
    assert (rows.min(), rows.max(), columns.mean()) == pytest.approx((20, 170, 100), abs=6)


def test_boxes_lie_inside_the_street():
    random = np.random.default_rng(0)
    boxes = np.concatenate([draw_street(random, 3)[1] for _ in range(15)])
    assert (boxes[:, :2] >= 0).all()
    assert (boxes[:, :2] + boxes[:, 2:] <= (WIDTH, HEIGHT)).all()
    assert 100 <= boxes[:, 3].min() <= boxes[:, 3].max() <= 200


def test_crops_come_with_their_mirror_image(tiny_inria):
    crops = [scene.read() for scene in Inria().read(tiny_inria).train if scene.crop]
    np.testing.assert_array_equal(crops[::2], np.flip(crops[1::2], axis=2))
