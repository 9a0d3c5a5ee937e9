"""PETS 2009 (Ferryman and Shahrokni 2009), with Milan's boxes in CVML."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from pedlab.core.boxes import checked_boxes, from_centres
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Count, Dataset, Scene
from pedlab.datasets.benchmarks import RESHAPED
from pedlab.datasets.images import read_image
from pedlab.datasets.inria import SYNTHETIC_MARKER
from pedlab.datasets.mot import Mot
from pedlab.datasets.tracks import TrackReader
from pedlab.formats.folders import IMAGE_SUFFIXES, files_under, name_within
from pedlab.formats.text import read_xml, reading
from pedlab.parts import Share

FOLDER_NAME = "PETS2009"
MOT_SEQUENCE = "PETS09-S2L1"

# PETS2009-S2L1.xml, or PETS2009-S1L1-2.xml for the second recording of S1/L1.
_ANNOTATION = re.compile(r"PETS2009-(S\d)(L\d|MF)(?:-?(\d))?", re.IGNORECASE)


@dataclass(frozen=True, kw_only=True)
class Pets(TrackReader):
    """A copy with only some of the frames has those as its scenes."""

    benchmark = RESHAPED

    test_share: Share = 0.0

    def read_parts(self, folder: Path) -> tuple[Mapping[str, list[Scene]], Dataset]:
        """Every recording that has an annotation. PETS has no split."""
        scenes, lengths = [], {}
        images = [p for p in files_under(folder, IMAGE_SUFFIXES) if p.stem.startswith("frame_")]
        for path in files_under(folder, {".xml"}):
            if people := _read_cvml(path):
                sequence = path.stem.replace("PETS2009", "PETS09")  # as MOT15 names it
                scenes += _scenes(folder, path, sequence, people, _frames_of(path, images))
                lengths[sequence] = max(people) + 1
        if not scenes and (inside_mot := next(folder.rglob(MOT_SEQUENCE), None)):
            parts, dataset = Mot().read_parts(inside_mot)
            return parts, replace(dataset, name="PETS")
        if not scenes:
            raise PedlabError(f"no CVML annotations, such as PETS2009-S2L1.xml, in {folder}")
        counts = {"frames": Count(len(scenes), sum(lengths.values()))}
        synthetic = (folder / SYNTHETIC_MARKER).exists()
        return {"": scenes}, Dataset("PETS", [], [], counts, synthetic, lengths)


def _read_cvml(path: Path) -> dict[int, np.ndarray]:
    """Boxes by frame number, counted from 0. Camera calibrations and other XML have none."""
    with reading(path):
        return {
            int(frame.attrib["number"]): from_centres(
                checked_boxes(
                    [[box.attrib[k] for k in ("xc", "yc", "w", "h")] for box in frame.iter("box")]
                )
            )
            for frame in read_xml(path).iter("frame")
        }


def _frames_of(annotation: Path, images: list[Path]) -> list[Path]:
    """The frames of the one recording that an annotation describes, as seen in view 1."""
    views = sorted({p.parent for p in images if not re.match(r"View_00[2-8]", p.parent.name)})
    if (name := _ANNOTATION.match(annotation.stem)) and any("Time_" in str(v) for v in views):
        scenario, level, take = name.groups()
        level = level.upper().replace("MF", "Multiple_Flow")
        views = [view for view in views if f"/{scenario.upper()}/{level}/" in view.as_posix()]
        views = views[int(take) - 1 : int(take)] if take else views
    if len(views) > 1 or (images and not views):
        raise PedlabError(f"cannot tell which folder of frames {annotation} describes")
    return [path for path in images if path.parent in views]


def _scenes(
    folder: Path, source: Path, sequence: str, people: dict[int, np.ndarray], frames: list[Path]
) -> list[Scene]:
    frames = frames or [folder / sequence / f"frame_{number:04}.jpg" for number in people]
    paths = {int(path.stem[6:]): path for path in frames if path.stem[6:].isdecimal()}
    return [
        Scene(
            name=name_within(folder, path),
            read=partial(read_image, path),
            group=sequence,
            people=people[number],
            sequence=sequence,
            frame=number + 1,
            image=path if path.is_file() else None,
            annotation=source,
        )
        for number, path in paths.items()
        if number in people
    ]
