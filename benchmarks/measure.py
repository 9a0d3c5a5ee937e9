"""What the benchmarks share: their photos, their clocks and their table."""

import os
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, NamedTuple

import cv2
import numpy as np
import pandas as pd
from llvmlite.binding import get_host_cpu_name

from pedlab.datasets.images import read_image
from pedlab.detection.shipped import MODELS
from pedlab.reporting.tidy import write_tidy

SHIPPED = sorted(path.stem for path in MODELS.glob("*.h5"))
CORES = sorted(os.sched_getaffinity(0))
ROUNDS = 3

Detect = Callable[[np.ndarray], np.ndarray]


class Row(NamedTuple):
    interface: str
    task: str
    input: str
    quantity: str
    measured: float


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float

    def rows(self, interface: str, task: str, given: str) -> list[Row]:
        return [Row(interface, task, given, *pair) for pair in self._asdict().items()]


def photos(folder: Path) -> list[np.ndarray]:
    images = (read_image(path) for path in sorted(folder.iterdir()))
    frames = [image for image in images if image.shape == (480, 640, 3)]
    return frames or sys.exit(f"{folder} has no 640x480 image")


def milliseconds(detectors: Mapping[str, Detect], frames: Sequence[np.ndarray]) -> dict[str, float]:
    """CPU time on one core: the mean over the frames of each frame's best round."""
    cv2.setNumThreads(1)
    best = {name: np.full(len(frames), np.inf) for name in detectors}
    for _ in range(ROUNDS):  # in turns, so that a slow spell of the machine hits all alike
        for name, detect in detectors.items():
            for index, frame in enumerate(frames):
                start = time.process_time()
                detect(frame)
                best[name][index] = min(best[name][index], time.process_time() - start)
    return {name: 1000 * seconds.mean() for name, seconds in best.items()}


def command(
    *words: object,
    rounds: int = ROUNDS,
    cores: int | None = None,
    copies: int = 1,
    **variables: Path,
) -> Cost:
    """The quickest run of one of this environment's programs, from its start to its exit.

    `copies` of it run side by side.
    """
    line = [str(Path(sys.executable).with_name(str(words[0]))), *map(str, words[1:])]
    return min(_run(line, CORES[:cores], copies, variables) for _ in range(rounds))


def _run(line: list[str], cores: list[int], copies: int, variables: Mapping[str, Path]) -> Cost:
    with TemporaryFile("w+") as messages:
        start, before = time.perf_counter(), os.times()
        processes = [
            subprocess.Popen(
                line,
                stdout=messages,
                stderr=subprocess.STDOUT,
                env={**os.environ, **variables},
                preexec_fn=lambda: os.sched_setaffinity(0, cores),
            )
            for _ in range(copies)
        ]
        statuses = [process.wait() for process in processes]
        seconds, after = time.perf_counter() - start, os.times()
        if any(statuses):
            messages.seek(0)
            sys.exit(f"{' '.join(line)} failed:\n{messages.read()[-2000:]}")
    user = after.children_user - before.children_user
    return Cost(seconds, user + after.children_system - before.children_system)


def with_memory(task: str, given: str, *words: object, cores: int) -> list[Row]:
    """The rows of one run of a command, with its peak of memory."""
    cost, peak = apart(_with_peak, words, cores)
    where = "command line", task, given
    return [*cost.rows(*where), Row(*where, "peak_gb", peak)]


def _with_peak(words: Sequence[object], cores: int) -> tuple[Cost, float]:
    cost = command(*words, rounds=1, cores=cores)
    return cost, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * 1024 / 1e9


def apart(function: Callable[..., Any], *arguments: object) -> Any:
    """In a process of its own, since a peak of memory covers the parent and earlier children."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(function, *arguments).result()


def report(rows: Iterable[Row], out: Path | None) -> None:
    """Print each row as it comes, and save them all."""
    kept = []
    for row in rows:
        print("{:14}{:38}{:34}{:20}{:8.2f}".format(*row), flush=True)
        kept.append(row)
    if out:
        cpu = os.environ.get("NUMBA_CPU_NAME") or get_host_cpu_name()
        table = pd.DataFrame(kept).round(3)
        write_tidy(table.assign(cpu=cpu, cores=len(CORES), opencv=cv2.__version__), out)
