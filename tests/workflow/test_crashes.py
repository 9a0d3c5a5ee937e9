import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
HOLDOUT = "results/inria/acf/seed0/holdout.json"
STALL = """.write(job.output("holdout"))
    import pathlib, time
    with open("started", "a") as starts:
        starts.write("x")
    while not pathlib.Path("go").exists():
        time.sleep(0.1)
"""


def test_kills_and_a_full_disk_change_no_result(project):
    mount = ["unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "test", project.root]
    can_mount = bool(shutil.which("unshare")) and subprocess.call(mount) == 0
    check = [sys.executable, ROOT / ".ci/check_crashes.py", "--reference", project.root]
    check += ["--seed", "0", "--kills", "2", "--full-disks", str(int(can_mount)), "--"]
    check += ["acf", "--cores", "2", "--configfile", project.root / "small.yaml"]
    subprocess.check_call([*check, "--config", f"data={project.root / 'resources'}"])
    if not can_mount:
        pytest.skip("the kills passed, but no small disk can be mounted here")


@contextmanager
def stalled(project, folder):
    """A run whose job has written its partial file, and waits for a file named `go`."""
    (folder / "resources").symlink_to(project.root / "resources")
    old = STALL.splitlines(keepends=True)[0]
    with project.edited("workflow/scripts/choose_holdout.py", old, STALL):
        run = project.start(HOLDOUT, "--directory", folder, start_new_session=True)
        try:
            while not (folder / "started").exists():
                assert run.poll() is None, run.stdout.read()
                time.sleep(0.1)
            yield run
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)


def test_a_second_run_leaves_a_live_one_alone(project, tmp_path):
    with stalled(project, tmp_path) as run:
        second = project.snakemake(HOLDOUT, "--directory", tmp_path, check=False)
        assert "Directory cannot be locked" in second
        (tmp_path / "go").touch()
        run.communicate()
        assert run.returncode == 0 and (tmp_path / HOLDOUT).exists()


def test_a_killed_run_leaves_no_lock_and_no_partial_file(project, tmp_path):
    with stalled(project, tmp_path) as run:
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
        assert list(tmp_path.glob("results/**/.*.partial*")) and not (tmp_path / HOLDOUT).exists()
        (tmp_path / "go").touch()
        project.snakemake(HOLDOUT, "--directory", tmp_path)
    assert (tmp_path / HOLDOUT).read_bytes() == (project.root / HOLDOUT).read_bytes()
    assert not list(tmp_path.glob("results/**/.*.partial*"))


def test_the_lock_of_a_run_on_another_machine_is_respected(project, tmp_path):
    with stalled(project, tmp_path) as run:
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
        (tmp_path / ".snakemake/pedlab/runs.lock").write_text("another-login-node")
        assert "--unlock" in project.snakemake(HOLDOUT, "--directory", tmp_path, check=False)


def test_a_job_that_outlives_snakemake_is_awaited_and_its_work_kept(project, tmp_path):
    with stalled(project, tmp_path) as run:
        run.kill()
        run.wait()
        again = project.start(HOLDOUT, "--directory", tmp_path)
        assert any("Waiting for the jobs" in line for line in again.stdout)
        (tmp_path / "go").touch()
        assert "Nothing to be done" in again.communicate()[0]
    assert (tmp_path / "started").read_text() == "x"
