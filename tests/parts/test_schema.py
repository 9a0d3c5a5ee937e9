import json

import pytest
from jsonschema import Draft202012Validator

from pedlab import PedlabError
from pedlab.parts import build
from pedlab.parts.schema import parts_schema

GP = {"kind": "gaussian_process", "covariance": {"kind": "squared_exponential"}}
JOINED = {"kind": "joined", "parts": [{"kind": "hog"}, {"kind": "edges"}]}


@pytest.fixture(scope="module")
def validator():
    Draft202012Validator.check_schema(parts_schema())
    return Draft202012Validator(parts_schema())


def test_the_workflows_copy_is_current(pytestconfig):
    path = "src/pedlab_recipes/parts.schema.json"
    stored = json.loads((pytestconfig.rootpath / path).read_bytes())
    assert stored == parts_schema(), f"run: python -m pedlab.parts.schema {path}"


@pytest.mark.parametrize("spec", [GP, JOINED, {"kind": "rvm", "lengths": [1, 2], "rounds": 3.0}])
def test_the_schema_takes_what_builds(validator, spec):
    build(spec)
    validator.validate(spec)


@pytest.mark.parametrize(
    ("spec", "place"),
    [
        ({"kind": "abacus"}, "$.kind"),
        ({"kind": "gaussian_process"}, "$"),
        (GP | {"step": 3}, "$"),
        (GP | {"steps": -1}, "$.steps"),
        (GP | {"covariance": {"kind": "linear_svm"}}, "$.covariance.kind"),
        (GP | {"covariance": {"kind": "squared_exponential", "length": 0}}, "$.covariance.length"),
        (JOINED | {"parts": []}, "$.parts"),
        (JOINED | {"parts": [{"kind": "recall"}]}, "$.parts[0].kind"),
        ({"kind": "acf", "height": 126}, "$.height"),
        ({"kind": "em", "learner": GP, "objective": {"kind": "recall"}}, "$.learner.kind"),
    ],
)
def test_the_schema_refuses_what_does_not_build(validator, spec, place):
    with pytest.raises(PedlabError):
        build(spec)
    assert [error.json_path for error in validator.iter_errors(spec)] == [place]


def test_config_is_held_to_a_range_that_released_files_were_not(validator):
    spec = {"kind": "soft_nms", "overlap": 85}
    assert build(spec).overlap == 85
    assert not validator.is_valid(spec)
