"""`pedlab detect`: images, folders and video in; detections and drawings out."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import groupby
from pathlib import Path

import cv2
import numpy as np
from tqdm import tqdm

import pedlab
from pedlab.commands.drawing import draw_boxes, save_image, video_writer
from pedlab.commands.inputs import drawing_paths, find_files, is_video, relative_paths
from pedlab.commands.startup import loading
from pedlab.core.errors import PedlabError
from pedlab.core.parallel import available_cores, thread_map
from pedlab.datasets.images import read_image
from pedlab.datasets.seq import Seq
from pedlab.datasets.videos import Video, open_video
from pedlab.features.pyramid import first_step
from pedlab.formats.csv_writer import print_detections, write_detections
from pedlab.formats.result_writers import FORMATS, Finding, write_by_video, write_coco, write_yolo
from pedlab.native.devices import chosen_device

DRAWN_PROBABILITY = 0.5

Found = Iterator[Finding]


@dataclass(frozen=True)
class Output:
    path: Path | None
    kind: str | None = None
    category: int | None = None

    @property
    def format(self) -> str:
        return self.kind or ("coco" if self.path and self.path.suffix.lower() == ".json" else "csv")

    def check(self) -> None:
        path, suffix = self.path, {"csv": ".csv", "coco": ".json"}.get(self.format)
        if self.format not in FORMATS:
            raise PedlabError(f"unknown format {self.format!r}; choose from {', '.join(FORMATS)}")
        if path is None:
            if self.format != "csv":
                raise PedlabError(f"--format {self.format} needs --out")
        elif suffix:
            if path.suffix.lower() != suffix or path.is_dir():
                raise PedlabError(f"--out takes a {suffix} file for {self.format}, not {path}")
        elif path.is_file() or path.suffix == ".txt" or not path.name or any(path.glob("*")):
            raise PedlabError(f"--out takes a new or empty folder for {self.format}, not {path}")

    def write(self, found: Found, places: Mapping[Path, Path]) -> None:
        named = ((finding.name, finding.detections) for finding in found)
        if self.path is None:
            print_detections(sys.stdout, named)
        elif self.format == "csv":
            write_detections(self.path, named)
        elif self.format == "coco":
            write_coco(self.path, found, 1 if self.category is None else self.category)
        elif self.format == "yolo":
            write_yolo(self.path, found, self.category or 0, places)
        else:
            write_by_video(self.path, found, self.format)


def run(
    inputs: Sequence[Path],
    model: str,
    out: Output,
    draw: Path | None,
    min_probability: float | None,
    threads: int | None,
    every: int = 1,
    min_height: float | None = None,
) -> None:
    out.check()
    if draw and out.path and draw.resolve().is_relative_to(out.path.resolve()):
        raise PedlabError("give --draw a folder outside --out")
    files = find_files(inputs)
    drawings = drawing_paths(inputs, files, draw) if draw else {}
    with loading():
        detector = pedlab.load_detector(model)
    if min_probability is not None and detector.calibrator is None:
        raise PedlabError(f"--min-probability needs a calibrated model, and {model} is not one")
    # These two refuse once what would otherwise fail for every file.
    first_step(detector.features.window, min_height)
    chosen_device()
    cv2.setNumThreads(1)  # whole images share out the cores better
    detect = partial(detector.detect, min_height=min_height)
    batch = _Batch(detect, min_probability, drawings, threads or available_cores(), every)
    # A bar would clutter a log, and garble rows that go to the same terminal.
    rows_on_screen = out.path is None and sys.stdout.isatty()
    found = batch.process(files, show_progress=sys.stderr.isatty() and not rows_on_screen)
    out.write(found, relative_paths(inputs, files))
    if batch.failures:
        raise PedlabError(f"{batch.failures} of {len(files)} files failed; the rest are done")


@dataclass
class _Batch:
    detect: Callable[[np.ndarray], np.ndarray]
    min_probability: float | None
    drawings: Mapping[Path, Path]
    threads: int
    every: int
    failures: int = 0

    def process(self, files: Sequence[Path], show_progress: bool) -> Found:
        with tqdm(total=len(files), unit="image", disable=not show_progress) as progress:
            anything_read = False
            for video, paths in groupby(files, is_video):
                process = self._videos if video else self._images
                for found in process(list(paths), progress):
                    anything_read = True
                    yield found
        if not anything_read:  # raised while writing, so an earlier CSV survives
            raise PedlabError("no input could be read")

    def _images(self, paths: list[Path], progress: tqdm) -> Found:
        for outcome in thread_map(self._image, paths, self.threads):
            progress.update()
            if isinstance(outcome, PedlabError):
                self._fail(outcome)
            else:
                yield outcome

    def _image(self, path: Path) -> Finding | PedlabError:
        try:
            image = read_image(path)
            detections, drawing = self._look_at(path, image)
        except PedlabError as error:
            return error
        if drawing is not None:
            save_image(drawing, self.drawings[path])
        return Finding(path, None, (image.shape[1], image.shape[0]), detections)

    def _videos(self, paths: list[Path], progress: tqdm) -> Found:
        for path in paths:
            try:
                yield from self._video(open_video(path), progress)
            except PedlabError as error:
                self._fail(error)

    def _video(self, video: Video | Seq, progress: tqdm) -> Found:
        progress.total += video.declared_frames // self.every - 1
        target = self.drawings.get(video.path)
        with video_writer(target, video, self.every) if target else nullcontext() as write:
            look_at = partial(self._look_at, video.path)
            results = thread_map(look_at, video.every(self.every), self.threads)
            for number, (detections, drawing) in enumerate(results, start=1):
                progress.update()
                if write and drawing is not None:
                    write(drawing)
                size = video.width, video.height
                yield Finding(video.path, number * self.every, size, detections)
        video.check_complete()

    def _look_at(self, path: Path, image: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        try:
            detections = self.detect(image)
        except PedlabError as error:
            raise PedlabError(f"{path}: {error}") from error
        if self.min_probability is None:
            drawn = detections[~(detections["probability"] < DRAWN_PROBABILITY)]  # keeps NaN
        else:
            drawn = detections = detections[detections["probability"] >= self.min_probability]
        return detections, draw_boxes(image, drawn) if self.drawings else None

    def _fail(self, error: PedlabError) -> None:
        self.failures += 1
        tqdm.write(f"pedlab: {error}", file=sys.stderr)
