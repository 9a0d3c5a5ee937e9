"""Results by video and frame, in the text files of Caltech and MOT."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Dataset
from pedlab.formats.coded import Coded
from pedlab.formats.folders import files_under, name_within
from pedlab.formats.image_names import video_named
from pedlab.formats.number_rows import read_number_rows, whole_numbers
from pedlab.formats.rows import Columns, Rows
from pedlab.formats.text import reading

_LAYOUTS = {"caltech": "frame x y w h score", "mot": "frame id x y w h score"}
_MOT_WIDTHS = range(7, 13)
_NEVER_SCORED = ("det/det.txt", "set0[0-5]/V???.txt")  # MOT's test videos; Caltech's for training


def read_video_rows(
    path: Path, kind: str, dataset: Dataset | None, score_column: str | None
) -> Rows:
    """Frames are named like `set06/V000#30`. A lone file may number a data set's images instead."""
    files, image_ids, dropped = video_files(path), ("frame",), {}
    if dataset is None:
        by_video = {"/".join(_video_path(f)[-2 if kind == "caltech" else -1 :]): f for f in files}
        if len(by_video) < len(files):  # namesakes in different folders
            by_video = {name_within(path, file): file for file in files}
    elif path.is_file() and not _video_of(path, dataset.lengths, alone=True):
        by_video, image_ids = {"": path}, ("position",)
        if kind == "mot" and len(dataset.lengths) > 1:
            raise _unknown_video(path, dataset)
    elif not dataset.lengths:
        raise PedlabError(f"{path} holds {kind} results, by frame, but the data set is not video")
    else:
        by_video, others = _scored_files(path, files, dataset)
        dropped = {"files of videos that are not scored": others}
    keys: list[str] = []
    codes, tables = [], []
    for video, file in by_video.items():
        with reading(file):
            table = read_number_rows(file, _LAYOUTS[kind], _MOT_WIDTHS if kind == "mot" else None)
            frames, code = np.unique(whole_numbers(table[:, 0], "frame"), return_inverse=True)
        codes.append(code + len(keys))
        keys += [f"{video}#{frame}" if video else str(frame) for frame in frames.tolist()]
        tables.append(table)
    width = min((table.shape[1] for table in tables if len(table)), default=tables[0].shape[1])
    values = np.vstack([table[:, :width].reshape(-1, width) for table in tables])
    images = Coded(keys, np.concatenate(codes))
    columns, classes = {"": Columns(values[:, 1:5], values[:, 5])}, Coded.constant("", len(values))
    if kind == "mot":
        with reading(path):
            columns, classes = _mot_layout(values, score_column)
    return Rows(images, image_ids, columns, classes, dropped=dropped)


def video_files(path: Path) -> list[Path]:
    """MOT keeps its public detections beside the truth, which is left out."""
    if path.is_file():
        return [path]
    files = [file for file in files_under(path, {".txt"}) if file.parent.name != "gt"]
    if not files:
        raise PedlabError(f"there are no .txt files of detections in {path}")
    return files


def _mot_layout(values: np.ndarray, asked: str | None) -> tuple[dict[str, Columns], Coded]:
    """The columns that may hold the score, and the classes.

    Some trackers put a filler or the class in column 7 and the confidence further on. Column 8 is
    the class, unless it is a filler or the start of a place in the world.
    """
    after_box = range(6, values.shape[1])
    varying = [at for at in after_box if len(values) and np.ptp(values[:, at])]
    real = [at for at in after_box if (values[:, at] % 1).any()]
    rates = [at for at in real if values[:, at].min() >= 0 and values[:, at].max() <= 1]
    score = 6 if 6 in real else next(iter(rates or (real if len(real) == 1 else ())), 6)
    whole = [at for at in varying if at not in real]
    is_filler = score == 6 and 6 not in varying + real
    if asked is None and is_filler and (later := [at + 1 for at in whole if at > 7]):
        raise PedlabError(
            f"its scores in column 7 are all equal, while column {later[0]} varies; "
            f"give --score-column {later[0]} or --score-column 7"
        )
    given = [at for at in after_box if str(at + 1) == asked]
    order = [*given, score, *real]
    columns = {str(at + 1): Columns(values[:, 2:6], values[:, at]) for at in order}
    for at in (at for at in (7, 6) if at in whole and at != order[0]):
        labels, codes = np.unique(values[:, at].astype(int), return_inverse=True)
        return columns, Coded([str(label) for label in labels], codes)
    return columns, Coded.constant("", len(values))


def _video_path(file: Path) -> tuple[str, ...]:
    parts = file.absolute().with_suffix("").parts
    return parts[:-2] if parts[-2:] == ("det", "det") else parts


def _video_of(file: Path, videos: Mapping[str, int], alone: bool) -> str | None:
    return video_named("/".join(_video_path(file)[-2:]), videos, alone)


def _scored_files(
    path: Path, files: Sequence[Path], dataset: Dataset
) -> tuple[dict[str, Path], int]:
    """Every test video needs a file, so that a missing one cannot pass for missed people."""
    found: dict[str, Path] = {}
    for file in files:
        video = _video_of(file, dataset.lengths, alone=len(files) == 1)
        if video is None and any(map(file.match, _NEVER_SCORED)):
            continue
        if video is None:
            raise _unknown_video(file, dataset)
        if found.setdefault(video, file) != file:
            raise PedlabError(f"{found[video]} and {file} are both for {video}; keep one of them")
    scored = list(dict.fromkeys(scene.sequence for scene in dataset.test))
    if missing := [video for video in scored if video not in found]:
        splits = [s for s in dataset.rival_splits if dataset.unscored[s][0].sequence in found]
        remedy = (
            f"give --split {splits[0]} if it is for that" if splits else "an empty file means none"
        )
        raise PedlabError(f"{path} has no results for {missing[0]}; {remedy}")
    return {video: found[video] for video in scored}, len(files) - len(scored)


def _unknown_video(file: Path, dataset: Dataset) -> PedlabError:
    example = next(iter(dataset.lengths))
    return PedlabError(f"{file} is named after no video of the data set, such as {example}")
