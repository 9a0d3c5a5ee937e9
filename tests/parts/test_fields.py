import time
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np
import pytest

from pedlab import PedlabError, load_detector
from pedlab.datasets.citypersons import CityPersons
from pedlab.detection.soft_nms import SoftNms
from pedlab.learners.logitboost import LogitBoost
from pedlab.learners.svm import LinearSvm
from pedlab.parts import Count, NonEmpty, Part, Positive, Shaped, build
from pedlab.storage import load, save
from pedlab.training.mining import Mining

MINING = Mining(LogitBoost(48), (16,), 200, 25, 600, 0, 0.0, 0.02)


@dataclass(frozen=True)
class Example(Part):
    count: Count | None = None
    lengths: Annotated[tuple[Positive, ...], NonEmpty()] = (1.0,)
    span: tuple[int, int] = (0, 1)
    bins: Literal[2, 4] = 2
    label: str | int = ""
    rows: Annotated[np.ndarray, Shaped(np.float32, ("n", 2))] | None = None
    weights: Annotated[np.ndarray, Shaped(np.float64, ("n",))] | None = None


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"count": 0}, "count must be at least 1, not 0"),
        ({"count": 1.5}, "count must be a whole number or empty, not 1.5"),
        ({"count": np.inf}, "count must be a whole number or empty, not inf"),
        ({"count": True}, "count must be a whole number or empty, not True"),
        ({"lengths": []}, "lengths must not be empty"),
        ({"lengths": 2}, "lengths must be a list, not 2"),
        ({"lengths": [1, np.nan]}, "lengths must be above 0 and finite, not nan"),
        ({"span": (1, 2, 3)}, "span must be a list of 2, not (1, 2, 3)"),
        ({"bins": 3}, "bins must be one of 2, 4, not 3"),
        ({"rows": np.full((1, 2), np.inf, "f")}, "rows must be finite"),
        (
            {"rows": np.ones((3, 2), "f"), "weights": np.ones(4)},
            "weights must be float64 of shape (3,), not float64 of shape (4,)",
        ),
    ],
)
def test_a_refusal_names_the_field_and_what_it_takes(fields, message):
    with pytest.raises(PedlabError) as caught:
        Example(**fields)
    assert str(caught.value) == message


def test_values_take_exactly_their_declared_types():
    loose = Example(np.float32(3), [np.int64(2)], [0.0, 1], 4.0, "7")
    assert repr(loose) == repr(Example(3, (2.0,), (0, 1), 4, "7"))


def test_config_is_told_of_unknown_and_missing_fields():
    with pytest.raises(PedlabError, match="linear_svm has no 'C'; its fields are cost"):
        build({"kind": "linear_svm", "C": 1})
    with pytest.raises(PedlabError, match="gaussian_process needs covariance"):
        build({"kind": "gaussian_process"})


def test_a_part_of_the_wrong_role_is_refused():
    with pytest.raises(PedlabError, match=r"learner must be .*, not of type LinearSvm"):
        replace(MINING, learner=LinearSvm())


def test_a_users_own_object_fills_a_role_but_is_not_stored(tmp_path):
    class Halves:
        def predict_proba(self, values, sizes):
            return np.full(len(values), 0.5)

    detector = replace(load_detector("acf"), calibrator=Halves())
    with pytest.raises(PedlabError, match="Halves is not one of pedlab's parts"):
        save(detector, tmp_path / "model.h5")
    assert not list(tmp_path.iterdir())


def test_mining_with_logitboost_is_stored_by_a_path_given_as_text(tmp_path):
    save(MINING, str(tmp_path / "mining.h5"))
    assert load(str(tmp_path / "mining.h5"), Mining) == MINING


def test_equal_parts_give_equal_bytes_at_any_time(tmp_path):
    windows = np.arange(6).reshape(2, 3)
    save((SoftNms(1, 0.5, np.float32(3)), windows), tmp_path / "first.h5")
    time.sleep(1.1)  # HDF5 can stamp its objects, to the second
    save((SoftNms(1.0, 0.5, 3), np.asfortranarray(windows)), tmp_path / "second.h5")
    assert (tmp_path / "first.h5").read_bytes() == (tmp_path / "second.h5").read_bytes()


def test_an_empty_field_stays_empty_whatever_its_default(tmp_path):
    content = CityPersons(align=None), None
    assert CityPersons().align is not None
    save(content, tmp_path / "reader.h5")
    assert load(tmp_path / "reader.h5", tuple) == content
