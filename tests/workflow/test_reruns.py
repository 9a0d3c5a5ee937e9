import ast
import json
import shutil

import pytest

from support.fingerprints import logic_hash

PLOTS = {"plot_miss_rate", "plot_reliability"}
SCORING = {"score_detections", "render_table", *PLOTS}
DETECTION = {"detect_people", *SCORING}
CALIBRATION = {"calibrate_detector", *DETECTION}
TRAINING = {"train_detector", *CALIBRATION}
SAMPLING = {"sample_windows", *TRAINING}


def test_a_finished_target_reruns_nothing(project):
    assert project.pending() == set()


@pytest.mark.parametrize(
    ("file", "old", "new", "rules"),
    [
        ("src/pedlab/features/channels.py", "# of the triangle", "# of the blur", set()),
        ("src/pedlab/features/channels.py", "The image streams", "It streams", set()),
        ("workflow/scripts/train_detector.py", "def run", "# why\ndef run", set()),
        ("src/pedlab/cli.py", "sys.exit(1)", "sys.exit(2)", set()),
        ("src/pedlab/features/colour.py", "88 / 270", "89 / 270", SAMPLING),
        ("src/pedlab/learners/boosting.py", "_MAX_LEAF = 5.0", "_MAX_LEAF = 4.0", TRAINING),
        ("src/pedlab/calibration/unlabelled.py", "= 0.5", "= 0.6", CALIBRATION),
        ("src/pedlab/evaluation/bootstrap.py", "= 1000", "= 2000", SCORING),
        ("src/pedlab/reporting/style.py", "#0072B2", "#0072B3", PLOTS),
        ("src/pedlab/reporting/miss_rate_plot.py", '"Miss rate"', '"Misses"', {"plot_miss_rate"}),
        ("workflow/support/papers.py", "= float(", "= 2 * float(", SCORING),
        ("config/papers.csv", "0.331", "0.332", SCORING),
        ("small.yaml", "trees: 16", "trees: 17", TRAINING),
        ("small.yaml", "{negatives: 200}", "{negatives: 201}", SAMPLING),
    ],
)
def test_an_edit_reruns_exactly_what_it_affects(project, file, old, new, rules):
    with project.edited(file, old, new):
        assert project.pending() == rules


@pytest.mark.parametrize(
    ("split", "rules"), [("Test", DETECTION), ("Train", {"choose_holdout", *SAMPLING})]
)
def test_changed_data_reruns_what_reads_it(project, split, rules):
    annotation = min((project.root / "resources/INRIAPerson" / split / "annotations").iterdir())
    with project.edited(annotation, "(Xmax, Ymax) : (", "(Xmax, Ymax) : (0"):
        assert project.pending() == rules


def test_moved_data_reruns_nothing(project, tmp_path):
    moved = shutil.copytree(
        project.root / "resources", tmp_path / "moved", copy_function=shutil.copy
    )
    assert project.pending("--config", f"data={moved}") == set()


def test_one_core_gives_the_same_results_as_two(project, tmp_path):
    data = f"data={project.root / 'resources'}"
    table = "results/inria/acf/table.csv"
    project.snakemake(table, "--directory", str(tmp_path), "--config", data, cores=1)
    for file in ("results/inria/acf/seed0/detector.h5", table):
        assert (tmp_path / file).read_bytes() == (project.root / file).read_bytes()


def test_provenance_lies_beside_each_result(project):
    path = project.root / "results/inria/acf/seed0/full/uncalibrated.h5.provenance.json"
    record = json.loads(path.read_text())
    assert record["wildcards"]["seed"] == "0"
    assert record["recipe"]["settings"]["experiments.acf.training"]["learner"]["trees"] == 16
    assert "src/pedlab/features/colour.py" in record["recipe"]["code"]
    assert record["counts"]["training scenes"] == {"found": 20, "official": 614}
    assert record["recipe"]["data"]["train"] and record["cpu"] and record["versions"]["numba"]


def test_a_logic_hash_ignores_fields_that_newer_pythons_add():
    older, newer = (ast.parse("def f(x):\n    return x + 0") for _ in range(2))
    newer.body[0]._fields += ("some_later_field",)
    newer.body[0].some_later_field = []
    assert logic_hash(older) == logic_hash(newer)
    assert logic_hash(older) != logic_hash(ast.parse("def f(x):\n    return x + 0.0"))


def test_new_scan_code_gives_a_model_other_bytes(project, tmp_path):
    """Else a run that stopped after training would never detect again."""
    for folder in ("resources", "results", ".snakemake"):
        shutil.copytree(project.root / folder, tmp_path / folder)
    model = "results/inria/acf/seed0/full/uncalibrated.h5"
    with project.edited("src/pedlab/detection/scan.py", "def scan(pyr", "_ = 1\ndef scan(pyr"):
        project.snakemake(model, "--directory", tmp_path)
    assert (tmp_path / model).read_bytes() != (project.root / model).read_bytes()
