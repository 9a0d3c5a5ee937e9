"""MOT15, MOT16 and MOT17 (Leal-Taixé et al. 2015, Milan et al. 2016), and CVAT's export as MOT."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from configparser import ConfigParser
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from pedlab.core.boxes import by_image, checked_boxes
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Count, Dataset, Doubt, Scene
from pedlab.datasets.images import read_image
from pedlab.datasets.splits import splits_named
from pedlab.datasets.tracks import MAX_FRAMES, TrackReader
from pedlab.formats.classes import PersonClass, asked_classes, describe_class, person_classes
from pedlab.formats.folders import IMAGE_SUFFIXES, files_by_stem, files_under
from pedlab.formats.image_names import sequence_name
from pedlab.formats.number_rows import read_number_rows, whole_numbers
from pedlab.formats.text import read_lines, reading

_VEHICLES_AND_OCCLUDERS = {"3", "4", "5", "6", "9", "10", "11"}
_LIKE_A_PERSON = re.compile(r"person.on.vehicle|static.person|distractor|reflection", re.IGNORECASE)
_WIDTHS_WITH_CLASSES = (8, 9)  # MOT15 has ten columns, the last three a place in the world


class _Truth(NamedTuple):
    """A sequence's rows. `labels` are "" where it has no classes."""

    home: Path
    frames: np.ndarray
    boxes: np.ndarray
    flagged: np.ndarray
    labels: np.ndarray
    visibility: np.ndarray | None
    names: dict[str, str]
    """From CVAT's `labels.txt`, whose lines are the classes 1, 2, ..."""


@dataclass(frozen=True, kw_only=True)
class Mot(TrackReader):
    """Every sequence with a `gt/gt.txt`. MOT's own test sequences have none."""

    person_class: PersonClass = None
    """By default the one named so in `gt/labels.txt`, or else MOT's own class 1."""

    def read_parts(self, location: Path) -> tuple[Mapping[str, list[Scene]], Dataset]:
        """The frames of each sequence, in the split of the folders that it lies in."""
        homes, folders = _find_sequences(location)
        splits = splits_named(folders.values())
        truths = {sequence: _read_truth(home) for sequence, home in homes.items()}
        parts: dict[str, list[Scene]] = defaultdict(list)
        lengths = {}
        classes: dict[str, str] = {}
        people: set[str] = set()
        dropped: Counter[str] = Counter()
        for sequence, truth in truths.items():
            names = {label: label for label in np.unique(truth.labels).tolist()} | truth.names
            info = _read_info(truth.home / "seqinfo.ini")
            with reading(truth.home / "gt/gt.txt"):
                wanted = self._people(names, named=bool(truth.names))
                background = _background(names, named=bool(truth.names)) - wanted
                frames, lengths[sequence] = _scenes(sequence, truth, info, wanted, background)
            parts[splits[folders[sequence]]] += frames
            classes, people = classes | names, people | wanted
            for label in background:
                dropped[f"boxes of class {describe_class(label, names)}"] += int(
                    np.count_nonzero(truth.labels == label)
                )
        settled = self.person_class is not None or any(truth.names for truth in truths.values())
        others = {key: partial(_of_class, truths, key) for key in classes.keys() - people}
        return parts, Dataset(
            name="MOT",
            train=[],
            test=[],
            counts={"frames": Count(sum(map(len, parts.values())), sum(lengths.values()))},
            lengths=lengths,
            classes=classes,
            person_classes=tuple(sorted(people)),
            dropped=+dropped,
            doubts=[] if settled else [Doubt("dataset_class", min(people, default=""), others)],
            listings=[
                h / name for h in homes.values() for name in ("seqinfo.ini", "gt/labels.txt")
            ],
        )

    def _people(self, names: dict[str, str], named: bool) -> set[str]:
        by_number = any(each.isdecimal() for each in asked_classes(self.person_class))
        return (
            {"1"}
            if "1" in names and not (named or by_number)
            else person_classes(names, self.person_class)
        )


def _find_sequences(folder: Path) -> tuple[dict[str, Path], dict[str, tuple[str, ...]]]:
    homes: dict[str, Path] = {}
    folders = {}
    if folder.is_file() or (folder / "gt.txt").is_file():
        folder = folder.absolute().parents[int(folder.is_file())]
    for path in files_under(folder, {".txt"}):
        if path.match("gt/gt.txt"):
            home = path.absolute().parent.parent.resolve()
            first = homes.setdefault(sequence_name(home.name), home)
            folders[sequence_name(home.name)] = path.relative_to(folder).parts[:-3]
            if first != home and first.name == home.name:
                raise PedlabError(f"{first} and {home} share a name; keep one of them")
    if not homes:
        raise PedlabError(f"no sequence in {folder} has a gt/gt.txt")
    return homes, folders


def _read_truth(home: Path) -> _Truth:
    with reading(home / "gt/gt.txt"):
        rows = read_number_rows(home / "gt/gt.txt", "frame id x y w h", range(6, 11))
        frames, boxes = whole_numbers(rows[:, 0], "frame"), checked_boxes(rows[:, 2:6])
        flagged = rows[:, 6] != 0 if rows.shape[1] > 6 else np.ones(len(rows), bool)
        labels = np.full(len(rows), "")
        if rows.shape[1] in _WIDTHS_WITH_CLASSES and (rows[:, 7] != -1).any():
            labels = whole_numbers(rows[:, 7], "class").astype(str)
    visibility = rows[:, 8] if rows.shape[1] == 9 and (rows[:, 8] >= 0).all() else None
    listed = read_lines(home / "gt/labels.txt") if (home / "gt/labels.txt").exists() else []
    names = {str(number): name for number, name in enumerate(listed, start=1)}
    return _Truth(home, frames, boxes, flagged, labels, visibility, {} if "" in labels else names)


def _background(names: Mapping[str, str], named: bool) -> set[str]:
    """The classes on which a detection is a false positive. The others are ignore regions."""
    if named:
        return {key for key, name in names.items() if not _LIKE_A_PERSON.fullmatch(name)}
    return names.keys() & _VEHICLES_AND_OCCLUDERS


def _scenes(
    sequence: str, truth: _Truth, info: Mapping[str, str], wanted: set[str], background: set[str]
) -> tuple[list[Scene], int]:
    folder = truth.home / info.get("imdir", "img1")
    paths = _frame_files(folder)
    length = int(info.get("seqlength", max([truth.frames.max(initial=0), *paths])))
    if length > MAX_FRAMES:
        raise PedlabError(f"{length} frames are over the limit of {MAX_FRAMES}")
    numbers = np.append(truth.frames, list(paths))
    if (outside := numbers[(numbers < 1) | (numbers > length)]).size:
        remedy = "; add 1 to each frame, here and in the results" if outside[0] == 0 else ""
        raise PedlabError(
            f"there is no frame {outside[0]:.0f}: frames count from 1 to {length}{remedy}"
        )
    person = truth.flagged & np.isin(truth.labels, list(wanted))
    ignored = ~person & ~np.isin(truth.labels, list(background))
    people, regions = (
        by_image(truth.boxes[r], truth.frames[r] - 1, length) for r in (person, ignored)
    )
    seen: Sequence[np.ndarray | None] = [None] * length
    if truth.visibility is not None:
        seen = by_image(truth.visibility[person], truth.frames[person] - 1, length)
    size = (int(info["imwidth"]), int(info["imheight"])) if "imwidth" in info else None
    frame = partial(
        Scene, group=sequence, size=size, sequence=sequence, annotation=truth.home / "gt/gt.txt"
    )
    place = f"{truth.home.name}/{info.get('imdir', 'img1')}"
    stems = {n: path.stem for n, path in paths.items()} or {
        n: f"{n:06}" for n in range(1, length + 1)
    }
    return [
        frame(
            name=f"{place}/{stem}",
            read=partial(read_image, paths.get(number) or f"{folder}/{stem}.jpg"),
            people=people[number - 1],
            ignored=regions[number - 1],
            frame=number,
            image=paths.get(number),
            visibility=seen[number - 1],
        )
        for number, stem in stems.items()
    ], length


def _frame_files(folder: Path) -> dict[int, Path]:
    """MOT's `000001.jpg`, or CVAT's `frame_000000.png`, which count from 0."""
    files = files_by_stem(folder, IMAGE_SUFFIXES)
    numbered = {int(stem): path for stem, path in files.items() if stem.isdecimal()}
    if not numbered and all(re.fullmatch(r"frame_\d+", stem) for stem in files):
        return {int(stem[6:]) + 1: path for stem, path in files.items()}
    return numbered if numbered and 0 not in numbered else dict(enumerate(files.values(), start=1))


def _of_class(truths: Mapping[str, _Truth], label: str, scene: Scene) -> np.ndarray:
    truth = truths[scene.sequence]
    rows = np.flatnonzero(truth.frames == scene.frame)
    return truth.boxes[rows[truth.flagged[rows] & (truth.labels[rows] == label)]]


def _read_info(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    with reading(path):
        info = ConfigParser(interpolation=None, inline_comment_prefixes=(";", "#"))
        info.read(path, encoding="utf-8-sig")
        values = {k: v.strip("'\"") for name in info.sections() for k, v in info[name].items()}
        for key in values.keys() & {"seqlength", "imwidth", "imheight"}:
            if not values[key].isdecimal():
                raise PedlabError(f"{key} is {values[key]!r}, not a whole number")
        return values
