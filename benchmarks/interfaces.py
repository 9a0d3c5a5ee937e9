"""Time every feature through Python, the command line and the workflow."""

import argparse
import shutil
import sys
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import cv2
import numpy as np
from detect import against_peers, own_detectors
from measure import CORES, SHIPPED, Detect, Row, command, milliseconds, photos, report
from peers import add_networks, networks
from workloads import crowd, mosaic, write_boxes, write_folder, write_photo, write_video

SIZES = (320, 240), (1280, 720), (1920, 1080), (3840, 2160)
BATCH = 2000
"""Enough frames that starting up, which a second core cannot shorten, counts for little."""
ROOT = Path(__file__).parents[1]
CLI = "command line"

Frames = Sequence[np.ndarray]


def sizes(frames: Frames, peers: Mapping[str, Detect]) -> Iterator[Row]:
    images = {f"{width}x{height}": mosaic(frames, width, height) for width, height in SIZES}
    detectors = {**peers, **own_detectors()}
    for given, image in (images | {"crowd": crowd(frames)}).items():
        for name, time in milliseconds(detectors, [image]).items():
            yield Row("Python", name, given, "ms_per_frame", time)


def starts(frames: Frames, scratch: Path) -> Iterator[Row]:
    photo = write_photo(scratch / "photo.jpg", frames[0])
    large = write_photo(scratch / "large.jpg", mosaic(frames, *SIZES[-1]))
    yield from command("pedlab", "--help").rows(CLI, "--help", "")
    for name in SHIPPED:
        cost = command("pedlab", "detect", photo, "--model", name)
        yield from cost.rows(CLI, f"detect --model {name}", "1 photo of 640x480")
    yield from command("pedlab", "detect", large).rows(CLI, "detect", "1 photo of 3840x2160")
    cost = command("pedlab", "detect", photo, rounds=1, NUMBA_CACHE_DIR=scratch / "kernels")
    yield from cost.rows(CLI, "detect, cold", "1 photo of 640x480")
    program = "import numpy, pedlab; pedlab.load_detector().detect(numpy.zeros((480, 640, 3), 'B'))"
    cost = command(Path(sys.executable).name, "-c", program)
    yield from cost.rows("Python", "import, load and detect", "1 blank of 640x480")


def batches(frames: Frames, scratch: Path) -> Iterator[Row]:
    small = [cv2.resize(frame, SIZES[0], interpolation=cv2.INTER_AREA) for frame in frames]
    many = write_folder(scratch / "many", small, 10_000)
    folder = write_folder(scratch / "few", frames, 100)
    video = write_video(scratch / "short.mp4", frames, 100)
    detect = partial(command, "pedlab", "detect", "--model", "acf", rounds=1)
    task = "detect --model acf"
    yield from detect(many).rows(CLI, task, "10,000 photos of 320x240")
    for path, given in (folder, "100 photos of 640x480"), (video, "100 video frames of 640x480"):
        yield from detect(path).rows(CLI, task, given)
        yield from detect(path, "--draw", scratch / "drawn").rows(CLI, f"{task} --draw", given)


def cores(frames: Frames, scratch: Path) -> Iterator[Row]:
    if len(CORES) < 2:
        sys.exit("comparing one core with two needs two")
    detect = partial(command, "pedlab", "detect", rounds=1)
    inputs = ("photos", write_folder, ""), ("video frames", write_video, ".mp4")
    for kind, write, suffix in inputs:
        whole, half = (write(scratch / f"{n}{suffix}", frames, n) for n in (BATCH, BATCH // 2))
        one = detect(whole, cores=1)
        two = {
            "detect, 2 cores": detect(whole, cores=2),
            "detect, 2 processes with half each": detect(half, "--threads", 1, cores=2, copies=2),
        }
        given = f"{BATCH:,} {kind} of 640x480"
        yield from one.rows(CLI, "detect, 1 core", given)
        for task, cost in two.items():
            yield from cost.rows(CLI, task, given)
            yield Row(CLI, task, given, "speed_up", one.seconds / cost.seconds)


def scoring(scratch: Path) -> Iterator[Row]:
    for images in 100, 10_000:
        people, found = write_boxes(scratch, images)
        saved = scratch / f"calibration{images}.h5"
        lines = {
            "evaluate": ("evaluate", people, found),
            "evaluate --plot": ("evaluate", people, found, "--plot", scratch / f"plot{images}.png"),
            "calibrate": ("calibrate", people, found, "--save", saved),
            "calibrate --apply": ("calibrate", "--apply", saved, found),
        }
        for task, words in lines.items():
            cost = command("pedlab", *words, rounds=1)
            yield from cost.rows(CLI, task, f"{images:,} images of random boxes")


def workflow(data: Path, scratch: Path) -> Iterator[Row]:
    shutil.copytree(ROOT / "results/published", scratch / "workflow/results/published")
    where = "--snakefile", ROOT / "Snakefile", "--directory", scratch / "workflow", "--cores", 1
    snakemake = partial(command, "snakemake", *where, rounds=1)
    for target in "demo", "paper":
        cost = snakemake(target, "--dry-run", "--config", f"data={data.absolute()}")
        yield from cost.rows("workflow", "dry run", target)
    table = "results/redrawn/acf/table.md"
    planned, made = snakemake(table, "--dry-run"), snakemake(table)
    yield Row("workflow", "one small job", "a table", "seconds", made.seconds - planned.seconds)


def main(data: Path, chosen: Sequence[str], peers: Mapping[str, Detect], out: Path | None) -> None:
    frames = photos(data / "INRIAPerson/Test/pos")
    with TemporaryDirectory() as folder:
        scratch = Path(folder)
        parts = {
            "opencv": against_peers(frames, peers),
            "sizes": sizes(frames, peers),
            "starts": starts(frames, scratch),
            "batches": batches(frames, scratch),
            "cores": cores(frames, scratch),
            "scoring": scoring(scratch),
            "workflow": workflow(data, scratch),
        }
        if unknown := sorted(set(chosen) - set(parts)):
            sys.exit(f"there is no part {unknown[0]}; choose from {', '.join(parts)}")
        report(chain.from_iterable(parts[name] for name in chosen or parts), out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds INRIAPerson")
    parser.add_argument("parts", nargs="*", help="run only these")
    parser.add_argument("--out", type=Path, help="save the figures as CSV")
    add_networks(parser)
    arguments = parser.parse_args()
    main(arguments.data, arguments.parts, networks(arguments), arguments.out)
