import shutil
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("sedes=[1]", "'sedes' was unexpected"),
        ("introspective={models: {rvm: {training_size: 10}}}", "introspective.models.rvm"),
        ("experiments={own: {features: {kind: 'absent:Slopes'}}}", "cannot find absent:Slopes"),
        ("datasets={inria: {train: [Trian]}}", "matches the train patterns"),
        ("data=nowhere", "no folder nowhere/INRIAPerson"),
    ],
)
def test_a_bad_setting_stops_the_run_by_name(project, setting, message):
    output = project.snakemake("acf", "--dry-run", "--config", setting, check=False)
    assert message in output
    assert "Traceback" not in output


def test_an_unreadable_image_is_named_and_leaves_no_output(project, tmp_path):
    data = shutil.copytree(project.root / "resources", tmp_path / "resources")
    image = min((data / "INRIAPerson/Train/pos").iterdir())
    image.write_bytes(image.read_bytes()[:500])
    windows = "results/inria/acf/seed0/all/cascade.h5"
    assert image.name in project.snakemake(windows, "--directory", str(tmp_path), check=False)
    assert not list(tmp_path.rglob("*.h5"))


def test_a_new_row_leaves_the_old_ones_alone(project):
    row = "experiments={deeper: {training: {learner: {depth: 3}}}}"
    plan = project.snakemake("acf", "--dry-run", "--config", row)
    assert "output: results/inria/deeper/seed0/all/cascade.h5" in plan
    assert "output: results/inria/acf/seed0" not in plan


def test_a_repeated_key_is_refused(project, tmp_path):
    (tmp_path / "twice.yaml").write_text("experiments:\n  a: {}\nscale: 1\nexperiments:\n  b: {}\n")
    output = project.snakemake("acf", "--dry-run", config=[tmp_path / "twice.yaml"], check=False)
    assert "line 4: the key 'experiments' is repeated from line 1" in output


def test_planning_needs_no_scientific_package(project, tmp_path):
    program = (
        "import sys, snakemake.api;"  # its SLURM plugin imports pandas
        "sys.modules.update(dict.fromkeys(['pedlab', 'numpy', 'numba', 'pandas']));"
        "from snakemake.cli import main; main()"
    )
    plan = ["--dry-run", "--snakefile", project.root / "Snakefile"]
    output = subprocess.check_output(
        [sys.executable, "-c", program, *plan], cwd=tmp_path, text=True
    )
    assert "train_cascade" in output
