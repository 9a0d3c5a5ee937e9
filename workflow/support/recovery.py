"""Clearing up after a run that was killed, and never after one that is alive.

Each Snakemake and each job holds a share of a file lock, which the system lets go when it dies.
"""

import fcntl
import os
import shutil
import socket
import sys
from contextlib import suppress
from fnmatch import filter as matching
from pathlib import Path

_STATE = Path(".snakemake/pedlab")
_SNAKEMAKE_LOCKS = Path(".snakemake/locks")
_SNAKEMAKE_SCRIPTS = Path(".snakemake/scripts")


def begin_run() -> None:
    # On a disk without file locks nothing is cleared, and Snakemake's own lock has the last word.
    with suppress(OSError):
        runs = _open("runs.lock")
        with suppress(OSError):
            fcntl.flock(runs, fcntl.LOCK_EX | fcntl.LOCK_NB)
            _recover(runs)
        fcntl.flock(runs, fcntl.LOCK_SH)


def begin_job() -> None:
    with suppress(OSError):
        fcntl.flock(_open("jobs.lock"), fcntl.LOCK_SH)


def _open(name: str) -> int:
    _STATE.mkdir(parents=True, exist_ok=True)
    return os.open(_STATE / name, os.O_RDWR | os.O_CREAT, 0o666)


def _recover(runs: int) -> None:
    host, locks = socket.gethostname().encode(), list(_SNAKEMAKE_LOCKS.glob("*.lock"))
    if locks and os.pread(runs, 1000, 0) not in (host, b""):
        return  # some cluster file systems hide one machine's file locks from the others
    _await_jobs()
    for path in [*locks, *_SNAKEMAKE_SCRIPTS.glob("*.entry.py")]:
        path.unlink()
    for top in (Path("results"), _STATE):
        _remove_partial_files(top)
    os.ftruncate(runs, 0)
    os.pwrite(runs, host, 0)


def _await_jobs() -> None:
    """Jobs outlive a Snakemake that is killed alone. What they finish is kept."""
    with os.fdopen(_open("jobs.lock")) as jobs:
        try:
            fcntl.flock(jobs, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            print("Waiting for the jobs that an interrupted run left behind.", file=sys.stderr)
            fcntl.flock(jobs, fcntl.LOCK_EX)


def _remove_partial_files(top: Path) -> None:
    """As `pedlab.core.files.atomic_path` names them."""
    for folder, folders, files in os.walk(top, followlinks=True):
        for name in matching(folders + files, ".*." + 8 * "[0-9a-f]" + ".partial*"):
            (shutil.rmtree if name in folders else os.unlink)(Path(folder, name))
