"""`pedlab detect`: images, folders and video in; CSV and drawings out."""

import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from tqdm import tqdm

import pedlab
from pedlab.commands.drawing import draw_boxes, save_image, video_writer
from pedlab.commands.inputs import drawing_paths, find_files, is_video
from pedlab.datasets.images import read_image
from pedlab.datasets.videos import Video
from pedlab.errors import PedlabError
from pedlab.formats.csv_writer import print_detections, write_detections
from pedlab.parallel import available_cores, thread_map

DRAWN_PROBABILITY = 0.5

Found = Iterator[tuple[str, np.ndarray]]


def run(
    inputs: Sequence[Path],
    model: str,
    out: Path | None,
    draw: Path | None,
    min_probability: float | None,
    threads: int | None,
) -> None:
    if out and (out.suffix.lower() != ".csv" or out.is_dir()):
        raise PedlabError(f"--out takes a .csv file, not {out}")
    files = find_files(inputs)
    drawings = drawing_paths(inputs, files, draw) if draw else {}
    detector = pedlab.load_detector(model)
    if min_probability is not None and detector.calibrator is None:
        raise PedlabError(f"--min-probability needs a calibrated model, and {model} is not one")
    batch = _Batch(detector.detect, min_probability, drawings, threads or available_cores())
    # A bar would clutter a log, and garble rows that go to the same terminal.
    rows_on_screen = out is None and sys.stdout.isatty()
    found = batch.process(files, show_progress=sys.stderr.isatty() and not rows_on_screen)
    if out:
        write_detections(out, found)
    else:
        print_detections(sys.stdout, found)
    if batch.failures:
        raise PedlabError(f"{batch.failures} of {len(files)} files failed; the rest are done")


@dataclass
class _Batch:
    detect: Callable[[np.ndarray], np.ndarray]
    min_probability: float | None
    drawings: Mapping[Path, Path]
    threads: int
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
        for path, outcome in zip(paths, thread_map(self._image, paths, self.threads), strict=True):
            progress.update()
            if isinstance(outcome, PedlabError):
                self._fail(outcome)
            else:
                yield str(path), outcome

    def _image(self, path: Path) -> np.ndarray | PedlabError:
        try:
            image = read_image(path)
        except PedlabError as error:
            return error
        detections, drawing = self._look_at(image)
        if drawing is not None:
            save_image(drawing, self.drawings[path])
        return detections

    def _videos(self, paths: list[Path], progress: tqdm) -> Found:
        for path in paths:
            try:
                yield from self._video(Video(path), progress)
            except PedlabError as error:
                self._fail(error)

    def _video(self, video: Video, progress: tqdm) -> Found:
        progress.total += video.declared_frames - 1
        target = self.drawings.get(video.path)
        with video_writer(target, video) if target else nullcontext() as write:
            results = thread_map(self._look_at, video, self.threads)
            for number, (detections, drawing) in enumerate(results, start=1):
                progress.update()
                if write and drawing is not None:
                    write(drawing)
                yield f"{video.path}#{number}", detections
        video.check_complete()

    def _look_at(self, image: np.ndarray) -> tuple[np.ndarray, np.ndarray | None]:
        detections = self.detect(image)
        if self.min_probability is None:
            drawn = detections[~(detections["probability"] < DRAWN_PROBABILITY)]  # keeps NaN
        else:
            drawn = detections = detections[detections["probability"] >= self.min_probability]
        return detections, draw_boxes(image, drawn) if self.drawings else None

    def _fail(self, error: PedlabError) -> None:
        self.failures += 1
        tqdm.write(f"pedlab: {error}", file=sys.stderr)
