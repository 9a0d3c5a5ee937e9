"""Results by video and frame: Caltech's and MOT's text files, and names like `clip.mp4#12`."""

from collections.abc import Iterable, Sequence
from pathlib import Path, PureWindowsPath

import numpy as np
import pandas as pd

from pedlab.core.boxes import checked_boxes
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset
from pedlab.datasets.mot import MAX_FRAMES, check_frames, sequence_name
from pedlab.formats.folders import files_under
from pedlab.formats.number_rows import read_number_rows, whole_numbers
from pedlab.formats.table import SIDES
from pedlab.formats.text import reading

UNSCORED = ""

_LAYOUTS = {"caltech": "frame x y w h score", "mot": "frame id x y w h score"}


def read_video_results(path: Path, dataset: Dataset, kind: str) -> pd.DataFrame:
    """Every test video needs a file, so that a missing one cannot pass for missed people."""
    if not dataset.lengths:
        raise PedlabError(f"{path} holds {kind} results, by frame, but the data set is not video")
    files = _files_by_video(path, dataset)
    names, tables = _scene_names(dataset), []
    for video in dict.fromkeys(scene.sequence for scene in dataset.test):
        if video not in files:
            raise PedlabError(f"{path} has no results for {video}; an empty file means none")
        frames, table = _read_file(files[video], kind, dataset.lengths[video])
        images = [names.get((video, frame), UNSCORED) for frame in frames]
        table.insert(0, "image", pd.Series(images, dtype=object))
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def read_unmatched_video_results(path: Path, kind: str) -> pd.DataFrame:
    """Without a data set, images are named like `set06/V000#30`."""
    tables = []
    for file in video_files(path):
        frames, table = _read_file(file, kind, MAX_FRAMES)
        video = "/".join(_video_path(file)[-2 if kind == "caltech" else -1 :])
        table.insert(0, "image", pd.Series([f"{video}#{frame}" for frame in frames], dtype=object))
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def frame_names(images: Iterable[str], dataset: Dataset) -> dict[str, str]:
    """The scene, or `UNSCORED`, for each name like `clip.mp4#12` that means one of the videos."""
    names = _scene_names(dataset)
    found: dict[str, str] = {}
    videos: dict[str, str | None] = {}
    for image in images:
        file, _, frame = image.rpartition("#")
        if not (file and frame.isdecimal()):
            continue
        if file not in videos:
            path = PureWindowsPath(file)
            video = _video_named([*path.parts[:-1], path.stem], dataset)
            if video and video in videos.values():
                raise PedlabError(f"two files look like the video {video}; keep one's detections")
            videos[file] = video
        if video := videos[file]:
            check_frames(np.array([float(frame)]), dataset.lengths[video])
            found[image] = names.get((video, int(frame)), UNSCORED)
    return found


def video_files(path: Path) -> list[Path]:
    """MOT keeps its public detections beside the truth, which is left out."""
    if path.is_file():
        return [path]
    files = [file for file in files_under(path, {".txt"}) if not file.match("gt/gt.txt")]
    if not files:
        raise PedlabError(f"there are no .txt files of detections in {path}")
    return files


def _read_file(path: Path, kind: str, length: int) -> tuple[list[int], pd.DataFrame]:
    with reading(path):
        rows = read_number_rows(path, _LAYOUTS[kind], range(7, 11) if kind == "mot" else None)
        rows = rows[:, [0, 2, 3, 4, 5, 6]] if kind == "mot" else rows
        frames = whole_numbers(rows[:, 0], "frame")
        check_frames(frames, length)
        table = pd.DataFrame(checked_boxes(rows[:, 1:5]), columns=SIDES)
    return frames.tolist(), table.assign(score=rows[:, 5])


def _video_path(file: Path) -> tuple[str, ...]:
    parts = file.absolute().with_suffix("").parts
    return parts[:-2] if parts[-2:] == ("det", "det") else parts


def _files_by_video(path: Path, dataset: Dataset) -> dict[str, Path]:
    files = video_files(path)
    found: dict[str, Path] = {}
    for file in files:
        video = _video_named(_video_path(file), dataset)
        if video is None and len(files) == len(dataset.lengths) == 1:
            video = next(iter(dataset.lengths))
        if video is None and file.match("det/det.txt"):  # MOT's test videos, which have no truth
            continue
        if video is None:
            raise PedlabError(
                f"{file} is named after no video of the data set, "
                f"such as {next(iter(dataset.lengths))}"
            )
        if video in found:
            raise PedlabError(f"{found[video]} and {file} are both for {video}; keep one of them")
        found[video] = file
    return found


def _video_named(parts: Sequence[str], dataset: Dataset) -> str | None:
    names = ("/".join(parts[-2:]), sequence_name(parts[-1]))
    return next((name for name in names if name in dataset.lengths), None)


def _scene_names(dataset: Dataset) -> dict[tuple[str, int], str]:
    return {(scene.sequence, scene.frame): scene.name for scene in dataset.test}
