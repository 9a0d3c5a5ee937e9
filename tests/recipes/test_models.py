"""From config to the list of models."""

import re

import pytest

from pedlab.core.boxes import BOX_FORMATS
from pedlab.formats.image_names import IMAGE_IDS
from pedlab.formats.result_files import FORMATS
from pedlab.parts import build
from pedlab_recipes import SettingsError, load_config, recipes_of, settings_of
from pedlab_recipes.schemas import config_schema


def recipes(changes, name="inria"):
    return recipes_of(load_config(changes), name)


def learner(recipe):
    return recipe.settings["cascade"]["training"]["learner"]


@pytest.mark.parametrize("name", ["inria", "caltech", "demo", "inria-scale0.1"])
def test_every_default_recipe_builds(name):
    models = recipes({}, name)
    assert {"acf", "best", "best/whole", "fairtrain/run1", "introspective/rvm"} <= models.keys()
    for recipe in models.values():
        assert build(recipe.settings).keys() == recipe.settings.keys()


def test_a_row_inherits_from_its_parent_but_not_what_that_is_about():
    rows = {
        "deep": {"about": "Deeper", "training": {"learner": {"depth": 4}}},
        "short": {"parent": "deep", "training": {"learner": {"trees": 8}}},
        "logit": {"parent": "short", "training": {"learner": {"kind": "logitboost", "trees": 2}}},
    }
    models = recipes({"experiments": rows})
    assert learner(models["short"]) == learner(models["acf"]) | {"depth": 4, "trees": 8}
    assert learner(models["logit"]) == {"kind": "logitboost", "trees": 2}
    assert "about" not in models["short"].row and models["deep"].row["parent"] == "acf"


def test_lists_make_a_sweep_unless_the_key_takes_one():
    training = {"learner": {"depth": [3, 4], "feature_share": [0.5]}, "warm_up": [1, 2]}
    models = recipes({"experiments": {"a": {"training": training, "seeds": [0, 1]}}})
    assert [name for name in models if name.startswith("a_")] == ["a_3_0_5", "a_4_0_5"]
    assert learner(models["a_4_0_5"])["depth"] == 4 and models["a_4_0_5"].seeds == [0, 1]
    assert models["a_4_0_5"].row["about"] == "depth 4, feature_share 0.5"

    models = recipes({"experiments": {"a": {"training": {"warm_up": [[1], [1, 2]]}}}})
    assert models["a_2"].settings["cascade"]["training"]["warm_up"] == [1, 2]


def test_a_swept_row_keeps_its_name_when_it_is_scaled():
    rows = {"v": {"parent": "run2", "validation_size": [1000, 2000]}}
    recipe = recipes({"fairtrain": {"rows": rows}}, "inria-scale0.5")["fairtrain/v_2000"]
    assert recipe.settings["validation_size"] == 1000 and not recipe.settings["cascade"]["balanced"]


def test_the_lists_of_a_users_own_class_are_its_arguments():
    rows = {"own": {"features": {"kind": "mine:Slopes", "gains": [1, 2]}}}
    features = recipes({"experiments": rows})["own"].settings["cascade"]["features"]
    assert features["options"] == '{"gains": [1, 2]}'


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"experiments": {"acf": {"training": {"learner": {"tress": 3}}}}}, "'tress' was unexp"),
        ({"experiments": {"a": {"training": {"learner": {"depth": [2, 99]}}}}}, "a_99.training"),
        ({"experiments": {"acf": {"features": {"kind": "afc"}}}}, "'afc' is not one of"),
        ({"experiments": {"a": {"suppression": {"kind": "hog"}}}}, "'hog' is not one of"),
        ({"experiments": {"a": {"training": {"kind": "growing"}}}}, "is a required property"),
        ({"experiments": {"a": {"parent": "b"}}}, "its parent 'b' is not among"),
        ({"experiments": {"a": {"parent": "b"}, "b": {"parent": "a"}}}, "descends from itself"),
        (
            {"experiments": {"a": {"calibration_share": [0.1, 0.2]}, "b": {"parent": "a"}}},
            "a sweep",
        ),
        ({"experiments": {"a": None}}, "experiments.a: None is not"),
        ({"scale": 2}, "scale: 2 is greater"),
        ({"dataset": "inira"}, "'inira' is not among"),
        ({"runs": [13]}, "runs: '13' is not among"),
        ({"best": {"shipped": "hole"}}, "'hole' is not among best.rows"),
        ({"fairtrain": {"rows": {"a": {"pool": "puddle"}}}}, "not among fairtrain.pools"),
        ({"fairtrain": {"only": {"inria": ["run99"]}}}, "'run99' is not among"),
        ({"introspective": {"experiment": "afc"}}, "'afc' is not among the experiments"),
        ({"introspective": {"detectors": {"rvm": {"scan": "rwm"}}}}, "'rwm' is not among"),
        ({"datasets": {"caltech": {"parts": {"acf": {"hight": 64}}}}}, "'hight' was unexpected"),
    ],
)
def test_a_mistake_is_named(changes, message):
    with pytest.raises(SettingsError, match=re.escape(message)):
        load_config(changes)


@pytest.mark.parametrize(
    ("changes", "fairtrain", "gp"),
    [
        ({}, [0, 1, 2], False),
        ({"seeds": [1, 2]}, [1, 2], True),
        ({"fairtrain": {"seeds": [4, 5]}}, [4, 5], False),
        ({"seeds": [1, 2], "fairtrain": {"seed": 3}}, [3], True),
    ],
)
def test_which_seeds_the_papers_get(changes, fairtrain, gp):
    settings = settings_of(load_config(changes), "inria")
    assert settings["fairtrain"]["seeds"] == fairtrain
    assert settings["introspective"]["detectors"]["se_gp"]["every_seed"] == gp


def test_a_row_may_have_the_first_seed_alone_unless_seeds_are_asked_for():
    rows = "fairtrain/run4", "fairtrain/uniform"
    assert [recipes({})[row].seeds for row in rows] == [[0, 1, 2], [0]]
    assert [recipes({"seeds": [3, 4]})[row].seeds for row in rows] == [[3, 4], [3, 4]]


def test_given_detections_may_be_read_in_every_way_that_the_library_knows():
    keys = config_schema()["properties"]["detections"]["additionalProperties"]["properties"]
    listed = [tuple(keys[key]["enum"]) for key in ("format", "box_format", "image_ids")]
    assert listed == [FORMATS, BOX_FORMATS, IMAGE_IDS]
