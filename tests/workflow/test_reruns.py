import ast
import json
import os
import shutil
import subprocess
import sys

import pytest

import pedlab
from pedlab.storage import save
from pedlab_jobs.hashes import logic_hash

MODEL = "results/inria/acf/seed0/detector.h5"


def test_a_finished_target_reruns_nothing(project):
    assert project.pending() == set()


@pytest.mark.parametrize(
    ("file", "old", "new", "first"),
    [
        ("src/pedlab/features/channels.py", '"""', '"""Reworded. ', None),
        ("workflow/scripts/train_cascade.py", "with running", "# why\nwith running", None),
        ("src/pedlab/cli/__init__.py", "\napp =", "\n_ = 1\napp =", None),
        ("src/pedlab/learners/adaboost.py", "\n@data", "\n_ = 1\n@data", "train_cascade"),
        ("src/pedlab/calibration/unlabelled.py", "= 0.5", "= 0.6", "calibrate_experiment"),
        ("config/papers.csv", "0.331", "0.332", "tabulate_experiments"),
        ("src/pedlab/reporting/reliability_plot.py", "(5, 6)", "(6, 6)", "plot_reliability"),
        ("small.yaml", "trees: 16", "trees: 17", "train_cascade"),
    ],
)
def test_an_edit_reruns_exactly_what_it_affects(project, file, old, new, first):
    with project.edited(file, old, new):
        assert project.pending() == (project.chain_from(first) if first else set())


def test_a_changed_test_annotation_retrains_nothing(project):
    annotation = min((project.root / "resources/INRIAPerson/Test/annotations").iterdir())
    with project.edited(annotation, "(Xmax, Ymax) : (", "(Xmax, Ymax) : (0"):
        assert project.pending() == {"check_scenes", *project.chain_from("detect_people")}


def test_moved_data_reruns_nothing(project, tmp_path):
    moved = shutil.copytree(
        project.root / "resources", tmp_path / "moved", copy_function=shutil.copy
    )
    assert project.pending("--config", f"data={moved}") == set()


def test_vouching_keeps_the_results_of_one_edit_and_no_other(project):
    edit = "src/pedlab/features/resample.py", "\n@kernel"
    try:
        with project.edited(*edit, "\n_ = 1\n@kernel"):
            assert "train_cascade" in project.pending()
            project.snakemake("vouch")
            assert project.pending() == set()
            with project.edited("small.yaml", "trees: 16", "trees: 17"):
                project.snakemake("vouch")
                assert project.pending() == project.chain_from("train_cascade")
        with project.edited(*edit, "\n_ = 2\n@kernel"):
            assert "train_cascade" in project.pending()
    finally:
        (project.root / "results/vouched.json").unlink()


def test_the_library_on_one_core_trains_the_workflows_model(project, tmp_path):
    data, config = project.root / "resources/INRIAPerson", project.root / "small.yaml"
    save(pedlab.train(data, "acf", config=config, threads=1), tmp_path / "model.h5")
    assert (tmp_path / "model.h5").read_bytes() == (project.root / MODEL).read_bytes()


def test_other_code_leaves_a_models_bytes_alone_but_reruns_what_opens_it(project, copy):
    cascade = "results/inria/acf/seed0/all/cascade.h5"
    with project.edited("src/pedlab/training/mining.py", "\n@data", "\n_ = 1\n@data"):
        project.snakemake(cascade, cascade.replace("all", "fold"), "--directory", copy)
        assert project.pending("--directory", copy) == project.chain_from("calibrate_experiment")
    assert (copy / cascade).read_bytes() == (project.root / cascade).read_bytes()


def test_provenance_lies_beside_each_result(project):
    path = project.root / "results/inria/acf/seed0/all/cascade.h5.provenance.json"
    record = json.loads(path.read_text())
    assert record["wildcards"]["seed"] == "0" and record["cpu"] and record["versions"]["numba"]
    assert record["params"]["cascade"]["training"]["learner"]["trees"] == 16
    (summary,) = record["inputs"]
    counts = json.loads((project.root / f"{summary}.provenance.json").read_text())["facts"][
        "counts"
    ]
    assert counts["training scenes"] == {"found": 20, "official": 614}


def test_a_name_from_a_package_is_followed_to_its_own_module(project, tmp_path):
    """So an edit there changes the hash, and an edit to the package's other modules does not."""
    (tmp_path / "script.py").write_text("from pedlab.learners import Rvm")
    program = "from pedlab_jobs.hashes import *; print(code_hash(Path('script.py'), []))"
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(project.root / "src")}}

    def digest():
        return subprocess.check_output([sys.executable, "-c", program], **options)

    before = digest()
    for module, matters in (("rvm", True), ("svm", False)):
        with project.edited(f"src/pedlab/learners/{module}.py", "\n@data", "\n_ = 1\n@data"):
            assert (digest() != before) == matters


def test_a_logic_hash_ignores_fields_that_newer_pythons_add():
    older, newer = (ast.parse("def f(x):\n    return x + 0") for _ in range(2))
    newer.body[0]._fields += ("some_later_field",)
    newer.body[0].some_later_field = []
    assert logic_hash(older) == logic_hash(newer)
    assert logic_hash(older) != logic_hash(ast.parse("def f(x):\n    return x + 0.0"))


def test_vouching_leaves_out_results_from_before_the_pins_changed(project):
    pins = project.root / "tests/pins"
    (pins / "values").mkdir(parents=True)
    (pins / "values/acf.json").write_text("{}")
    (pins / "test_acf.py").write_text("def test_sum():\n    assert 1 + 1 == 2")
    try:
        with project.edited("src/pedlab/training/mining.py", "\n@data", "\n_ = 1\n@data"):
            project.snakemake("vouch")
            assert "train_cascade" in project.pending()
    finally:
        shutil.rmtree(pins.parent)
        (project.root / "results/vouched.json").unlink()
