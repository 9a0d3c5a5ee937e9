"""Clearing up after a run that was killed, and never after one that is alive.

Each Snakemake and each job holds a share of a file lock, which the system lets go when it dies.
"""

import atexit
import fcntl
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from fnmatch import filter as matching
from pathlib import Path

from pedlab_jobs.records import record_path, results_in

_STATE = Path(".snakemake/pedlab")


def is_planner() -> bool:
    """Whether this is the Snakemake that the user started, and not one that it runs for a job."""
    this = f"{socket.gethostname()}-{os.getpid()}"
    return os.environ.setdefault("PEDLAB_PLANNER", this) == this


def begin_run(folders: list[Path]) -> None:
    # On a disk without file locks nothing is cleared, and Snakemake's own lock has the last word.
    with suppress(OSError):
        runs, host = _open("runs.lock"), socket.gethostname().encode()
        with suppress(OSError):
            fcntl.flock(runs, fcntl.LOCK_EX | fcntl.LOCK_NB)
            # Some cluster file systems hide one machine's file locks from the others.
            if os.pread(runs, 1000, 0).strip() == host:
                _recover(folders, os.fstat(runs).st_mtime)
            os.pwrite(runs, host.ljust(255), 0)
            atexit.register(_end_run, runs)
        fcntl.flock(runs, fcntl.LOCK_SH)


def begin_job() -> None:
    with suppress(OSError):
        fcntl.flock(_open("jobs.lock"), fcntl.LOCK_SH)


def _open(name: str) -> int:
    _STATE.mkdir(parents=True, exist_ok=True)
    return os.open(_STATE / name, os.O_RDWR | os.O_CREAT, 0o666)


def _end_run(runs: int) -> None:
    """After a full disk Snakemake may fail to tidy up, so only a run that could is called ended."""
    with suppress(OSError):
        if shutil.disk_usage(_STATE).free > 10**7:
            os.pwrite(runs, b" " * 255, 0)


def _recover(folders: list[Path], since: float) -> None:
    with os.fdopen(_open("jobs.lock")) as jobs:  # jobs outlive a Snakemake that is killed alone
        try:
            fcntl.flock(jobs, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for the jobs that an interrupted run left behind.", file=sys.stderr)
            fcntl.flock(jobs, fcntl.LOCK_EX)
    for top in (*folders, _STATE):
        for folder, subfolders, files in os.walk(top, followlinks=True):
            for name in matching(subfolders + files, ".*." + 8 * "[0-9a-f]" + ".partial*"):
                (shutil.rmtree if name in subfolders else os.unlink)(Path(folder, name))
    _snakemake(["--unlock"])
    # A result appears only when it is whole, although Snakemake may not have lived to see it.
    records = {path: record_path(path) for folder in folders for path in results_in(folder)}
    if made := [p for p, record in records.items() if record.exists() and _date(record) >= since]:
        _snakemake(["--cleanup-metadata", *made])


def _date(path: Path) -> float:
    return path.stat().st_mtime


def _snakemake(options: Iterable[str | Path]) -> None:
    with tempfile.NamedTemporaryFile() as empty:
        command = [
            sys.executable,
            "-m",
            "snakemake",
            "--snakefile",
            empty.name,
            "--profile",
            "none",
        ]
        subprocess.run([*command, *options], capture_output=True)
