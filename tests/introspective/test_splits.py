"""Nothing that is fitted sees a test scene."""

import ast
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from pedlab.datasets.inria import Inria
from pedlab.recipes import Holdout

ROOT = Path(__file__).parents[2]


@pytest.fixture(params=["drawn", "real"])
def dataset(request):
    if request.param == "real":
        return Inria().read(request.getfixturevalue("shared") / "data/INRIAPerson")
    return Inria().read(request.getfixturevalue("tiny_inria"))


def test_training_calibration_and_test_share_no_scene(dataset):
    holdout, scenes = Holdout.choose(dataset.train, 0, people=0.2), dataset.train
    sides = [holdout.training_scenes(scenes), holdout.calibration_scenes(scenes), dataset.test]
    groups = [{scene.group for scene in side} for side in sides]
    assert all(groups)
    assert len(set.union(*groups)) == sum(map(len, groups))


@pytest.mark.parametrize("script", ["train_introspective_model", "fit_corrections"])
def test_fitting_scripts_ask_for_no_test_scene(script):
    tree = ast.parse((ROOT / f"workflow/scripts/{script}.py").read_bytes())
    uses = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    assert "dataset" in uses and "test" not in uses


def plan(folder, *targets):
    environment = {key: value for key, value in os.environ.items() if "SNAKEMAKE" not in key}
    command = [sys.executable, "-m", "snakemake", "--dry-run", "--snakefile", ROOT / "Snakefile"]
    text = subprocess.check_output(
        [*command, *targets], cwd=folder, env=environment, text=True, stderr=subprocess.STDOUT
    )
    return re.findall(r"^ *(?:local)?rule (\w+):", text, re.MULTILINE)


def test_a_target_builds_only_what_it_needs(tiny_inria, tmp_path):
    rules = plan(tmp_path, "introspective_fig2", "--config", f"data={tiny_inria.parent}")
    assert (rules.count("train_introspective_model"), rules.count("infer_windows")) == (1, 2)
