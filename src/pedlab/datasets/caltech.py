"""The Caltech Pedestrian data set (Dollár et al. 2012), read in place."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np

from pedlab import parts
from pedlab.core.boxes import by_image
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Count, Dataset, Scene
from pedlab.datasets.benchmarks import CALTECH
from pedlab.datasets.inria import SYNTHETIC_MARKER
from pedlab.datasets.reader import Reader
from pedlab.datasets.seq import Seq
from pedlab.datasets.setups import clear_of_border, visible_shares
from pedlab.datasets.vbb import read_vbb
from pedlab.formats.folders import files_under

FOLDER_NAME = "Caltech"
TRAINING_SETS, TEST_SETS = range(6), range(6, 11)
TRAINING_VIDEOS, TEST_VIDEOS = 71, 66
TEST_STEP = 30

_LABELS = {"person", "people", "person?", "ignore"}  # `person-fa` marks no person at all
_VIDEO = re.compile(r"set(\d\d)/V\d{3}")


@dataclass(frozen=True, kw_only=True)
class Caltech(Reader):
    """A scene is named like `set06/V000.seq#30`. Each video is a group."""

    benchmark = CALTECH

    train_setup: str = "Occ=none"
    """Who is trained on. Everybody else is an ignore region, and so gives no negative."""
    train_step: parts.Count = 30
    frame_size: tuple[parts.Count, parts.Count] = (640, 480)

    def check(self) -> None:
        """Both set-ups must exist."""
        super().check()
        CALTECH.setup_name(self.train_setup)

    def read_everybody(self, location: Path, training: bool) -> Dataset:
        """The test scenes need only the `.vbb` files."""
        annotated = find_videos(location, ".vbb", TEST_SETS)
        if not annotated:
            raise PedlabError(f"no test annotations, such as set06/V000.vbb, in {location}")
        filmed = find_videos(location, ".seq", TEST_SETS)
        test, lengths = _read_frames(location, annotated, filmed, TEST_STEP, self.frame_size)
        counts = {
            "test videos": Count(len(lengths), TEST_VIDEOS),
            "test scenes": Count(len(test), 4024),
        }
        train: list[Scene] = []
        if training:
            train, more = self._read_training(location)
            lengths |= more
            counts |= {
                "test .seq files": Count(len(filmed), TEST_VIDEOS),
                "training videos": Count(len(more), TRAINING_VIDEOS),
                "training scenes": Count(len(train)),
                "training people": Count(sum(len(scene.people) for scene in train)),
            }
        synthetic = (location / SYNTHETIC_MARKER).exists()
        return Dataset("Caltech", train, test, counts, synthetic, lengths)

    def _read_training(self, folder: Path) -> tuple[list[Scene], dict[str, int]]:
        filmed = find_videos(folder, ".seq", TRAINING_SETS)
        if not filmed:
            raise PedlabError(f"no training video, such as set00/V000.seq, in {folder}")
        annotated = find_videos(folder, ".vbb", TRAINING_SETS)
        if unlabelled := sorted(filmed.keys() - annotated.keys()):
            raise PedlabError(f"{filmed[unlabelled[0]]} has no annotation {unlabelled[0]}.vbb")
        paths = {video: annotated[video] for video in filmed}
        scenes, lengths = _read_frames(folder, paths, filmed, self.train_step, self.frame_size)
        return CALTECH.select(CALTECH.setups[CALTECH.setup_name(self.train_setup)], scenes), lengths


def find_videos(folder: Path, suffix: str, sets: Collection[int]) -> dict[str, Path]:
    """Files like `set06/V000.vbb` at any depth, since copies differ in their outer folders."""
    videos: dict[str, Path] = {}
    for path in files_under(folder, {suffix}):
        name = _VIDEO.fullmatch(f"{path.absolute().parent.name}/{path.stem}")
        if name and int(name[1]) in sets and videos.setdefault(name[0], path) != path:
            raise PedlabError(f"{videos[name[0]]} and {path} are the same video; keep one of them")
    return dict(sorted(videos.items()))


def _read_frames(
    folder: Path,
    annotated: Mapping[str, Path],
    filmed: Mapping[str, Path],
    step: int,
    size: tuple[int, int],
) -> tuple[list[Scene], dict[str, int]]:
    bare: list[Scene] = []
    lengths, rows = {}, []
    for video, path in annotated.items():
        frames, lengths[video] = read_vbb(path, step)
        opened = cache(partial(Seq, filmed.get(video, folder / f"{video}.seq")))
        frame = partial(Scene, size=size, sequence=video, image=filmed.get(video), annotation=path)
        for number, objects in frames.items():
            rows += [
                (len(bare), label == "person", *box, *visible)
                for label, box, visible in objects
                if label in _LABELS
            ]
            name, read = f"{video}.seq#{number}", partial(_read_frame, opened, number)
            bare.append(frame(name, read, video, frame=number))
    table = np.array(rows, float).reshape(-1, 10)
    image, boxes, visible = table[:, 0].astype(int), table[:, 2:6], table[:, 6:]
    person = (table[:, 1] == 1) & clear_of_border(boxes, size)
    seen = np.where(visible.any(axis=1), visible_shares(boxes, visible), np.inf)
    people, shares, regions = (
        by_image(values[rows], image[rows], len(bare))
        for values, rows in ((boxes, person), (seen, person), (boxes, ~person))
    )
    scenes = [
        scene.changed(people=scored, visibility=share, ignored=ignored)
        for scene, scored, share, ignored in zip(bare, people, shares, regions, strict=True)
    ]
    return scenes, lengths


def _read_frame(opened: Callable[[], Seq], number: int) -> np.ndarray:
    return opened()[number - 1]
