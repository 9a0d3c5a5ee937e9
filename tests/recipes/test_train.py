import pytest

import pedlab
from pedlab.datasets.synthetic import write_demo
from pedlab.datasets.synthetic_videos import write_caltech_demo

SMALL = {
    "random_negatives": {"negatives": 200},
    "training": {"learner": {"trees": 16}, "warm_up": [], "final_drift": 0.5},
    "calibration_share": 0.4,
}


def test_a_known_data_set_brings_its_own_window(tmp_path):
    write_caltech_demo(tmp_path, 0)
    assert pedlab.train(tmp_path / "Caltech", SMALL).features.person_height == 50


def test_a_recipe_may_name_a_class_that_is_not_yet_imported(tmp_path, monkeypatch):
    monkeypatch.delenv("PEDLAB_OUTSIDE_CODE", raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "own_ridge.py").write_text("from sklearn.linear_model import RidgeClassifier")
    recipe = SMALL | {"classifier": {"kind": "own_ridge:RidgeClassifier"}}
    detector = pedlab.train(str(write_demo(tmp_path, 0, 20, 10, 1, 4)), recipe)
    assert detector.classifier.classifier.location == "own_ridge:RidgeClassifier"


@pytest.mark.parametrize(
    ("recipe", "message"),
    [
        ("afc", "no recipe 'afc'; choose from acf, best"),
        ({"training": {"learner": {"depth": [2, 3]}}}, "one call trains one model"),
        ({"training": {"learner": {"dpeth": 2}}}, "'dpeth' was unexpected"),
    ],
)
def test_a_bad_recipe_is_refused(tiny_inria, recipe, message):
    with pytest.raises(pedlab.PedlabError, match=message):
        pedlab.train(tiny_inria, recipe)
