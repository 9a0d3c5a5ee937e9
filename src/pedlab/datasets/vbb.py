"""Caltech's `.vbb` annotations: a MATLAB file with a list of objects for each frame."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pedlab.core.files import atomic_path
from pedlab.formats.text import read_mat, reading

_OBJECT = np.dtype([(name, object) for name in ("id", "pos", "occl", "lock", "posv")])


class Labelled(NamedTuple):
    """One object in one frame. Boxes are x, y, w, h."""

    label: str
    box: Sequence[float]
    visible: Sequence[float] = (0, 0, 0, 0)
    """The part that can be seen; all zero where nothing hides it."""


def read_vbb(path: Path, step: int = 1) -> tuple[dict[int, list[Labelled]], int]:
    """The objects of frames step, 2 x step, ..., counted from 1; and the number of frames."""
    with reading(path):
        video = read_mat(path)["A"][0, 0]
        labels = ["".join(label.ravel()) for label in video["objLbl"].ravel()]
        frames = video["objLists"].ravel()
        return {
            number: [
                Labelled(labels[int(each["id"].item()) - 1], _box(each["pos"]), _box(each["posv"]))
                for each in frames[number - 1].ravel()
            ]
            for number in range(step, len(frames) + 1, step)
        }, len(frames)


def write_vbb(path: Path, frames: Sequence[Sequence[Labelled]]) -> None:
    """Each object is a track of its own, one frame long."""
    import scipy.io  # slow to import

    lists = np.empty((1, len(frames)), object)
    labels: list[str] = []
    starts: list[int] = []
    for index, objects in enumerate(frames):
        records = np.empty((1, len(objects)), _OBJECT)
        for position, (label, box, visible) in enumerate(objects):
            labels.append(label)
            starts.append(index + 1)
            pos, posv = np.array([box, visible], float)
            records[0, position] = float(len(labels)), pos, float(posv.any()), 0.0, posv
        lists[0, index] = records if objects else np.empty((0, 0))
    video = {
        "nFrame": float(len(frames)),
        "objLists": lists,
        "maxObj": float(len(labels)),
        "objInit": np.ones(len(labels)),
        "objLbl": np.array(labels, object),
        "objStr": np.array(starts, float),
        "objEnd": np.array(starts, float),
        "objHide": np.zeros(len(labels)),
        **dict.fromkeys(("altered", "log", "logLen"), 0.0),
    }
    with atomic_path(path) as partial, partial.open("wb") as file:
        scipy.io.savemat(file, {"A": video, "vers": 1.4}, do_compression=True)
        file.seek(0)
        file.write(b"MATLAB 5.0 MAT-file".ljust(116))  # over the date, so that the bytes repeat


def _box(values: np.ndarray) -> list[float]:
    return values.ravel().astype(float).tolist() or [0, 0, 0, 0]
