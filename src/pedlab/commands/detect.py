"""`pedlab detect`: images, folders, video and streams in; detections and drawings out."""

import math
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from itertools import count, groupby
from pathlib import Path

import cv2
import numpy as np

import pedlab
from pedlab.commands.drawing import draw_boxes, drawing_paths, save_image, video_writer
from pedlab.commands.inputs import Inputs, find_inputs
from pedlab.commands.outputs import Finding, Output
from pedlab.commands.progress import Progress
from pedlab.commands.startup import announcing_compilation, loading
from pedlab.commands.streaming import Streaming
from pedlab.core.errors import PedlabError
from pedlab.core.files import keeping_inputs
from pedlab.core.parallel import available_cores, prompt_map, thread_map
from pedlab.datasets.images import read_image
from pedlab.native.devices import chosen_device

DRAWN_PROBABILITY = 0.5

Found = Iterator[Finding]
Frame = tuple[int, float, np.ndarray]
"""Its number, its time and its pixels."""


def run(
    sources: Sequence[str],
    model: str,
    out: Output,
    draw: Path | None,
    min_probability: float | None,
    threads: int | None,
    every: int,
    min_height: float | None,
    streaming: Streaming,
) -> None:
    out.check()
    if draw and out.path and draw.resolve().is_relative_to(out.path.resolve()):
        raise PedlabError("give --draw a folder outside --out")
    inputs = find_inputs(sources)
    if not inputs.stream and streaming != Streaming():
        raise PedlabError("--live, --no-live, --timeout, --retry and --ffmpeg are for streams")
    drawings = drawing_paths(inputs, draw) if draw else {}
    with loading():
        from pedlab.features.pyramid import first_step  # Numba is slow to import

        detector = pedlab.load_detector(model)
    if min_probability is not None and detector.calibrator is None:
        raise PedlabError(f"--min-probability needs a calibrated model, and {model} is not one")
    # These two refuse once what would otherwise fail for every file.
    first_step(detector.features.window, min_height)
    chosen_device()
    cv2.setNumThreads(1)  # whole images share out the cores better
    detect = partial(detector.detect, min_height=min_height)
    # A bar would clutter a log, and garble rows that go to the same terminal.
    rows_on_screen = out.path is None and sys.stdout.isatty()
    shown = sys.stderr.isatty() and not rows_on_screen
    progress = Progress(0 if inputs.stream else len(inputs.places), shown)
    threads = threads or available_cores()
    batch = _Batch(detect, min_probability, drawings, threads, every, progress)
    with (
        closing(progress),
        announcing_compilation(progress.say, model if detector.review and threads > 1 else None),
        keeping_inputs({"--out": out.path}, [model, out.ids, *inputs.places]),
    ):
        if inputs.stream:
            outputs = filter(None, [out.path, *drawings.values()])
            with streaming.watch(inputs.stream, every, outputs, progress.say) as stream:
                (path,) = inputs.places
                out.write(batch.frames(path, stream.name, stream, stream.fps), inputs)
        else:
            out.write(batch.process(inputs), inputs)
    if inputs.passed_over:
        print(f"pedlab: {inputs.summary}", file=sys.stderr)
    if batch.failures:
        total = len(inputs.places)
        raise PedlabError(f"{batch.failures} of {total} files failed; the rest are done")


@dataclass
class _Batch:
    detect: Callable[[np.ndarray], np.ndarray]
    min_probability: float | None
    drawings: Mapping[Path, Path]
    threads: int
    every: int
    progress: Progress
    failures: int = 0

    def process(self, inputs: Inputs) -> Found:
        anything_read = False
        for video, paths in groupby(inputs.places, inputs.videos.__contains__):
            for finding in (self._videos if video else self._images)(paths):
                anything_read = True
                yield finding
        if not anything_read:  # raised while writing, so an earlier CSV survives
            raise PedlabError(
                "no input could be read"
                if self.failures
                else f"no video has {self.every} frames; lower --every"
            )

    def _images(self, paths: Iterable[Path]) -> Found:
        for outcome in thread_map(self._image, paths, self.threads):
            self.progress.advance()
            if isinstance(outcome, PedlabError):
                self._fail(outcome)
            else:
                yield outcome

    def _image(self, path: Path) -> Finding | PedlabError:
        try:
            finding, drawing = self._look_at(path, str(path), None, math.nan, read_image(path))
        except PedlabError as error:
            return error
        if drawing is not None:
            save_image(drawing, self.drawings[path])
        return finding

    def _videos(self, paths: Iterable[Path]) -> Found:
        for path in paths:
            try:
                yield from self._video(path)
            except PedlabError as error:
                self._fail(error)

    def _video(self, path: Path) -> Found:
        from pedlab.datasets.videos import open_video  # PyAV is slow to import

        video = open_video(path)
        self.progress.extend(video.declared_frames // self.every - 1)
        numbered = zip(count(self.every, self.every), video.every(self.every), strict=False)
        yield from self.frames(path, str(path), ((n, *frame) for n, frame in numbered), video.fps)
        video.check_complete()

    def frames(self, path: Path, name: str, frames: Iterable[Frame], fps: float) -> Found:
        def look_at(frame: Frame) -> tuple[Finding, np.ndarray | None]:
            return self._look_at(path, f"{name}#{frame[0]}", *frame)

        write = None
        with ExitStack() as stack:
            try:
                for finding, drawing in prompt_map(look_at, frames, self.threads):
                    self.progress.advance()
                    yield finding
                    if drawing is not None:
                        if write is None:
                            writer = video_writer(self.drawings[path], fps / self.every, drawing)
                            write, start = stack.enter_context(writer), finding.time
                        write(finding.time - start, drawing)
            except PedlabError:
                stack.close()  # which keeps the drawing of the good frames
                raise

    def _look_at(
        self, path: Path, name: str, frame: int | None, time: float, image: np.ndarray
    ) -> tuple[Finding, np.ndarray | None]:
        try:
            detections = np.asarray(self.detect(image))  # a record array is slow to index
        except PedlabError as error:
            raise PedlabError(f"{name}: {error}") from error
        if self.min_probability is not None:
            detections = detections[detections["probability"] >= self.min_probability]
        finding = Finding(path, name, frame, time, (image.shape[1], image.shape[0]), detections)
        if not self.drawings:
            return finding, None
        if self.min_probability is None:
            detections = detections[~(detections["probability"] < DRAWN_PROBABILITY)]  # keeps NaN
        return finding, draw_boxes(image, detections)

    def _fail(self, error: PedlabError) -> None:
        self.failures += 1
        self.progress.say(str(error))
