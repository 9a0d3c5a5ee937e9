"""MOT15, MOT16 and MOT17 (Leal-Taixé et al. 2015, Milan et al. 2016)."""

import re
from collections import defaultdict
from configparser import ConfigParser
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from pedlab.core.boxes import by_image, checked_boxes
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Count, Dataset, Scene
from pedlab.datasets.images import read_image
from pedlab.datasets.stills import split_named
from pedlab.datasets.tracks import TrackReader
from pedlab.formats.classes import PersonClass, is_person
from pedlab.formats.folders import IMAGE_SUFFIXES, files_by_stem, files_under
from pedlab.formats.number_rows import read_number_rows, whole_numbers
from pedlab.formats.text import reading

MAX_FRAMES = 1_000_000

_VEHICLES_AND_OCCLUDERS = (3, 4, 5, 6, 9, 10, 11)
_WIDTHS_WITH_CLASSES = (8, 9)  # MOT15 has ten columns, the last three a place in the world


@dataclass(frozen=True, kw_only=True)
class Mot(TrackReader):
    """Every sequence with a `gt/gt.txt`. MOT's own test sequences have none."""

    person_class: PersonClass = 1
    """Only MOT16 and later have classes."""

    def read_undivided(self, folder: Path) -> Dataset:
        homes: dict[str, Path] = {}
        splits = {}
        for path in files_under(folder, {".txt"}):
            if path.match("gt/gt.txt"):
                home = path.absolute().parent.parent.resolve()
                first = homes.setdefault(sequence_name(home.name), home)
                splits[sequence_name(home.name)] = split_named(path.relative_to(folder).parts[:-3])
                if first != home and first.name == home.name:
                    raise PedlabError(f"{first} and {home} share a name; keep one of them")
        if not homes:
            raise PedlabError(f"no sequence in {folder} has a gt/gt.txt")
        parts: dict[str, list[Scene]] = defaultdict(list)
        lengths = {}
        for sequence, home in homes.items():
            frames, lengths[sequence] = self._read_sequence(sequence, home)
            parts[splits[sequence]] += frames
        counts = {"frames": Count(sum(map(len, parts.values())), sum(lengths.values()))}
        test = (parts.pop("test", []) or parts.pop("val", [])) if len(parts) > 1 else []
        train = [scene for part in parts.values() for scene in part]
        listings = [home / "seqinfo.ini" for home in homes.values()]
        return Dataset("MOT", train, test, counts, lengths=lengths, listings=listings)

    def _read_sequence(self, sequence: str, home: Path) -> tuple[list[Scene], int]:
        info = _read_info(home / "seqinfo.ini")
        image_folder = info.get("imdir", "img1")
        images = files_by_stem(home / image_folder, IMAGE_SUFFIXES)
        paths = {int(stem): path for stem, path in images.items() if stem.isdecimal()}
        with reading(home / "gt/gt.txt"):
            rows = read_number_rows(home / "gt/gt.txt", "frame id x y w h", range(6, 11))
            frame, boxes = whole_numbers(rows[:, 0], "frame"), checked_boxes(rows[:, 2:6])
            length = int(info.get("seqlength", max([frame.max(initial=0), *paths])))
            if length > MAX_FRAMES:
                raise PedlabError(f"{length} frames are over the limit of {MAX_FRAMES}")
            check_frames(np.append(frame, list(paths)), length)
            person, ignored = self._roles(rows)
            size = (int(info["imwidth"]), int(info["imheight"])) if "imwidth" in info else None
        people, regions = (by_image(boxes[r], frame[r] - 1, length) for r in (person, ignored))
        paths = paths or {n: home / image_folder / f"{n:06}.jpg" for n in range(1, length + 1)}
        scenes = [
            Scene(
                name=f"{home.name}/{image_folder}/{path.stem}",
                read=partial(read_image, path),
                group=sequence,
                people=people[number - 1],
                ignored=regions[number - 1],
                size=size,
                sequence=sequence,
                frame=number,
                image=path if images else None,
                annotation=home / "gt/gt.txt",
            )
            for number, path in paths.items()
        ]
        return scenes, length

    def _roles(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Which rows are people, and which ignore regions."""
        flagged = rows[:, 6] != 0 if rows.shape[1] > 6 else np.ones(len(rows), bool)
        if rows.shape[1] not in _WIDTHS_WITH_CLASSES or (rows[:, 7] == -1).all():
            return flagged, ~flagged
        wanted = is_person([f"{label:g}" for label in rows[:, 7]], self.person_class)
        background = np.isin(rows[:, 7], _VEHICLES_AND_OCCLUDERS) & ~wanted
        return flagged & wanted, ~(flagged & wanted) & ~background


def sequence_name(name: str) -> str:
    """MOT17 holds each video three times, once for each public detector."""
    return re.sub(r"-(DPM|FRCNN|SDP)$", "", name)


def check_frames(frames: np.ndarray, length: int) -> None:
    outside = frames[(frames < 1) | (frames > length)]
    if outside.size:
        raise PedlabError(f"there is no frame {outside[0]:.0f}: frames count from 1 to {length}")


def _read_info(path: Path) -> dict[str, str]:
    if not path.exists():
        return {}
    with reading(path):
        info = ConfigParser(interpolation=None, inline_comment_prefixes=(";", "#"))
        info.read(path, encoding="utf-8-sig")
        return {key: value for name in info.sections() for key, value in info[name].items()}
