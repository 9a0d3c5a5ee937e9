import os
import random
import re
import shutil
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

from pedlab.datasets.inria import SYNTHETIC_MARKER
from pedlab.datasets.synthetic import write_demo

ROOT = Path(__file__).parents[2]
SMALL = """
seeds: [0]
experiments:
  acf:
    random_negatives: {negatives: 200}
    training:
      {learner: {trees: 16}, warm_up: [4], new_negatives: 200, body_parts: 10, final_drift: 0.5}
    calibration_share: 0.3
"""
CHAIN = [
    *("check_scenes", "choose_holdout", "train_cascade", "calibrate_experiment", "detect_people"),
    *("score_detections", "tabulate_experiments", "render_table"),
    *("plot_miss_rate", "plot_reliability"),
]


class Project:
    """A copy of the checkout that tests may edit."""

    def __init__(self, root):
        self.root = root
        # As in a checkout's own .venv, the path of its Python has a space too.
        (root / "the venv").symlink_to(sys.prefix)
        self.python = root / "the venv" / Path(sys.executable).relative_to(sys.prefix)

    def start(self, *arguments, config=(), cores=2, **options):
        command = [self.python, "-m", "snakemake", *arguments, "--cores", str(cores)]
        return subprocess.Popen(
            [*command, "--configfile", self.root / "small.yaml", *config],
            cwd=self.root,
            env={key: value for key, value in os.environ.items() if "SNAKEMAKE" not in key},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def snakemake(self, *arguments, check=True, **options):
        run = self.start(*arguments, **options)
        output = run.communicate()[0]
        assert (run.returncode == 0) == check, output
        return output

    def pending(self, *arguments):
        """The rules that `acf` would run."""
        return self.rules_in(self.snakemake("acf", "--dry-run", *arguments))

    @staticmethod
    def chain_from(rule):
        """A rule of `acf` and those that follow from it."""
        return set(CHAIN[CHAIN.index(rule) :])

    @staticmethod
    def rules_in(plan):
        rules = re.findall(r"^ *(?:local)?rule (\w+):", plan, re.MULTILINE)
        return {rule.replace("_base_", "_") for rule in rules} - {"acf"}

    @contextmanager
    def edited(self, name, old, new):
        path = self.root / name
        original, status = path.read_bytes(), path.stat()
        assert old.encode() in original
        path.write_bytes(original.replace(old.encode(), new.encode(), 1))
        try:
            yield
        finally:
            path.write_bytes(original)
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture(scope="session")
def project(tmp_path_factory):
    """With `acf` finished, on drawn scenes that pass for real ones."""
    root = tmp_path_factory.mktemp("a project")
    for folder in ("config", "envs", "profiles", "src", "workflow"):
        shutil.copytree(ROOT / folder, root / folder, True, shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "Snakefile", root)
    (root / "small.yaml").write_text(SMALL)
    inria = write_demo(root / "resources", 0, 20, 10, 6, 4)
    (inria / SYNTHETIC_MARKER).unlink()
    made = Project(root)
    made.snakemake("acf")
    return made


@pytest.fixture
def copy(project, tmp_path):
    """Its data and results as if from another machine: no `.snakemake/`, and dates at random."""
    for folder in ("resources", "results"):
        shutil.copytree(project.root / folder, tmp_path / folder)
    rng = random.Random(0)
    for path in sorted(tmp_path.rglob("*")):
        os.utime(path, 2 * (rng.uniform(1e8, 1e9),))
    return tmp_path
