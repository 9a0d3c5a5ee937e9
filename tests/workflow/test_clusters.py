import fcntl
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from pedlab.detection.detector import Detector
from pedlab.storage import load, save

ROOT = Path(__file__).parents[2]
DETECTIONS = "results/inria/acf/seed0/detections.csv"
# The scheduler kills the first job, which so leaves no sign of its own. The second it runs, but its
# result appears later than Snakemake's own patience, five seconds, allows.
QSUB = f"""#!/usr/bin/env bash
echo "$@" >> submitted
script=${{@: -1}}
if (($(wc -l < submitted) == 1)); then
    echo "Exit_status = 271" > status
else
    bash "$script" &> job.log
    echo "Exit_status = $?" > status
    mv {DETECTIONS} late
    (sleep 9 && mv late {DETECTIONS}) &> /dev/null &
fi
echo 1
"""


def test_a_cluster_job_that_is_killed_is_retried_with_more_and_may_appear_late(
    project, tmp_path, monkeypatch
):
    for folder in ("resources", "results"):
        shutil.copytree(project.root / folder, tmp_path / folder)
    (tmp_path / DETECTIONS).unlink()
    for name, text in {"qsub": QSUB, "qstat": "#!/bin/sh\ncat status"}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.chdir(tmp_path)
    subprocess.check_call(
        [
            *(project.python, "-m", "snakemake", DETECTIONS),
            *("--snakefile", project.root / "Snakefile"),
            *("--profile", project.root / "profiles/cluster-generic"),
            *("--configfile", project.root / "small.yaml", "--seconds-between-status-checks", "1"),
        ],
    )
    pattern = r"ncpus=(\d+):mem=(\d+)mb -l walltime=(\d+)"
    asked = re.findall(pattern, (tmp_path / "submitted").read_text())
    (threads, memory, seconds), second = ([*map(int, numbers)] for numbers in asked)
    assert threads == 2 and second == [2, 2 * memory, 2 * seconds]
    assert (tmp_path / DETECTIONS).read_bytes() == (project.root / DETECTIONS).read_bytes()


def local_rules():
    text = "".join(path.read_text() for path in ROOT.glob("workflow/rules/*.smk"))
    return {rule.split(":")[0] for rule in text.split("\nrule ") if "localrule: True" in rule}


@pytest.mark.parametrize("profile", ["slurm", "cluster-generic"])
def test_every_submitted_job_asks_for_its_own_memory_and_time(tmp_path, profile):
    plan = subprocess.check_output(
        [
            *(sys.executable, "-m", "snakemake", "--dry-run", "--snakefile", ROOT / "Snakefile"),
            *("--profile", ROOT / "profiles" / profile, "--config", "shards=2"),
            *("--default-resources", "mem_mb_per_cpu=1"),
        ],
        cwd=tmp_path,
        text=True,
    )
    jobs = re.findall(
        r"^ *rule (?!all:|plot_)(\w+):.*?resources: ([^\n]*)", plan, re.MULTILINE | re.DOTALL
    )
    submitted = [(rule, resources) for rule, resources in jobs if rule not in local_rules()]
    for rule, resources in submitted:
        assert "runtime=" in resources and "mem_mb_per_cpu" not in resources, rule
    assert len(submitted) > 80 and max(map(int, re.findall(r"threads: (\d+)", plan))) == 2


def test_a_users_profile_keeps_its_own_core_count(tmp_path):
    (tmp_path / "config.yaml").write_text("cores: 1")
    plan = subprocess.check_output(
        [
            *(sys.executable, "-m", "snakemake", "results/demo/acf/seed0/detections.csv"),
            *("--dry-run", "--profile", tmp_path, "--directory", tmp_path),
        ],
        cwd=ROOT,
        env=os.environ | {"SNAKEMAKE_PROFILE": str(ROOT / "profiles/local")},  # as ./run sets it
        text=True,
    )
    assert "detect_people" in plan and "threads: 2" not in plan


@pytest.mark.parametrize(
    ("report", "status"),
    [
        ("job_state = R", "running"),
        ("Connection refused", "running"),
        ("job_state = F\n Exit_status = 0", "success"),
        ("job_state = C\n exit_status = -11", "failed"),
        ("job_state = C", "failed"),
        ("qstat: Unknown Job Id 7", "success"),
    ],
)
def test_what_pbs_says_of_a_job_is_understood(tmp_path, monkeypatch, report, status):
    (tmp_path / "qstat").write_text(f"#!/bin/sh\necho '{report}'")
    (tmp_path / "qstat").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    profile = yaml.safe_load((ROOT / "profiles/cluster-generic/config.yaml").read_text())
    assert subprocess.getoutput(profile["cluster-generic-status-cmd"] + " '7'") == status


def test_requests_grow_with_the_data_and_time_shrinks_with_shards(project, tmp_path):
    def asked(megabytes, shard=""):
        folder = tmp_path / f"{megabytes}/resources/INRIAPerson"
        for part in ("Train", "Test"):
            (folder / part).mkdir(parents=True, exist_ok=True)
            with (folder / part / "scenes").open("wb") as file:
                file.truncate(megabytes * 500_000)
        target = DETECTIONS.replace(".csv", f"{shard}.csv")
        plan = project.snakemake(target, "--dry-run", "--directory", folder.parents[1])
        job = plan.partition("rule detect_people:")[2]
        return [int(re.search(rf"{name}=(\d+)", job)[1]) for name in ("mem_mb", "runtime")]

    small, large, shard = asked(10), asked(600), asked(600, "-1of8")
    assert small[0] < large[0] == shard[0] and small[1] < shard[1] < large[1] / 4


def test_models_are_read_and_replaced_without_hdf5s_locks(project, tmp_path):
    """On NFS and Lustre such a lock may fail, as it would here."""
    path = tmp_path / "model.h5"
    shutil.copy(project.root / "results/inria/acf/seed0/detector.h5", path)
    with path.open() as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        save(load(path, Detector), path)
