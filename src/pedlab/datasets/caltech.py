"""The Caltech Pedestrian data set (Dollár et al. 2012), read in place."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

import numpy as np

from pedlab.core.boxes import by_image
from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Count, Dataset, Scene
from pedlab.datasets.caltech_setups import SETUPS, setup_name
from pedlab.datasets.inria import SYNTHETIC_MARKER
from pedlab.datasets.seq import Seq
from pedlab.datasets.vbb import read_vbb
from pedlab.formats.folders import files_under

FOLDER_NAME = "Caltech"
TRAINING_SETS, TEST_SETS = range(6), range(6, 11)
TRAINING_VIDEOS, TEST_VIDEOS = 71, 66
TEST_STEP = 30

_BORDER = 5
_LABELS = {"person", "people", "person?", "ignore"}  # `person-fa` marks no person at all
_VIDEO = re.compile(r"set(\d\d)/V\d{3}")


@dataclass(frozen=True, kw_only=True)
class Caltech:
    """A scene is named like `set06/V000.seq#30`. Each video is a group."""

    setup: str = "Reasonable"
    train_setup: str = "Occ=none"
    """Who is trained on. Everybody else is an ignore region, and so gives no negative."""
    train_step: int = 30
    frame_size: tuple[int, int] = (640, 480)

    def __post_init__(self) -> None:
        setup_name(self.setup), setup_name(self.train_setup)
        if self.train_step < 1:
            raise PedlabError(f"train_step must be at least 1, not {self.train_step}")

    def read(self, folder: Path) -> Dataset:
        tests = self.read_test(folder)
        filmed = find_videos(folder, ".seq", TRAINING_SETS)
        if not filmed:
            raise PedlabError(f"no training video, such as set00/V000.seq, in {folder}")
        annotated = find_videos(folder, ".vbb", TRAINING_SETS)
        if unlabelled := sorted(filmed.keys() - annotated.keys()):
            raise PedlabError(f"{filmed[unlabelled[0]]} has no annotation {unlabelled[0]}.vbb")
        paths = {video: annotated[video] for video in filmed}
        frames = _read_frames(folder, paths, filmed, self.train_step, self.frame_size)
        train = frames.scenes(self.train_setup)
        counts = {
            **tests.counts,
            "test .seq files": Count(len(find_videos(folder, ".seq", TEST_SETS)), TEST_VIDEOS),
            "training videos": Count(len(filmed), TRAINING_VIDEOS),
            "training scenes": Count(len(train)),
            "training people": Count(sum(len(scene.people) for scene in train)),
        }
        return replace(
            tests, train=train, counts=counts, lengths={**tests.lengths, **frames.lengths}
        )

    def read_test(self, folder: Path) -> Dataset:
        """The test scenes alone, which need only the `.vbb` files."""
        return self.read_test_frames(folder).as_test_set(self.setup)

    def read_test_frames(self, folder: Path) -> "Frames":
        """Read once, for any number of set-ups."""
        annotated = find_videos(folder, ".vbb", TEST_SETS)
        if not annotated:
            raise PedlabError(f"no test annotations, such as set06/V000.vbb, in {folder}")
        filmed = find_videos(folder, ".seq", TEST_SETS)
        return _read_frames(folder, annotated, filmed, TEST_STEP, self.frame_size)


@dataclass(frozen=True, eq=False)
class Frames:
    """Frames and their objects, before a set-up says which are scored."""

    bare: list[Scene]
    lengths: Mapping[str, int]
    synthetic: bool
    image: np.ndarray
    """Each object's position in `bare`."""
    boxes: np.ndarray
    visible: np.ndarray
    eligible: np.ndarray
    """Labelled as one certain person, and clear of the frame's border."""

    def scenes(self, setup: str) -> list[Scene]:
        scored = self.eligible & SETUPS[setup_name(setup)].admits(self.boxes, self.visible)
        people, ignored = (
            by_image(self.boxes[rows], self.image[rows], len(self.bare))
            for rows in (scored, ~scored)
        )
        return [
            replace(scene, people=boxes, ignored=regions) if len(boxes) or len(regions) else scene
            for scene, boxes, regions in zip(self.bare, people, ignored, strict=True)
        ]

    def as_test_set(self, setup: str) -> Dataset:
        test, rules = self.scenes(setup), SETUPS[setup_name(setup)]
        counts = {
            "test videos": Count(len(self.lengths), TEST_VIDEOS),
            "test scenes": Count(len(test), 4024),
            "test people": Count(sum(len(scene.people) for scene in test)),
        }
        dataset = Dataset("Caltech", [], test, counts, self.synthetic, self.lengths)
        return replace(dataset, overlap=rules.overlap, scored_heights=rules.scored_heights)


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
) -> Frames:
    bare: list[Scene] = []
    lengths, rows = {}, []
    for video, path in annotated.items():
        frames, lengths[video] = read_vbb(path, step)
        opened = cache(partial(Seq, filmed.get(video, folder / f"{video}.seq")))
        files = {"image": filmed.get(video), "annotation": path}
        frame = partial(Scene, group=video, size=size, sequence=video, **files)
        for number, objects in frames.items():
            rows += [
                (len(bare), label == "person", *box, *visible)
                for label, box, visible in objects
                if label in _LABELS
            ]
            name, read = f"{video}.seq#{number}", partial(_read_frame, opened, number)
            bare.append(frame(name, read, frame=number))
    table = np.array(rows, float).reshape(-1, 10)
    boxes = table[:, 2:6]
    inside = (boxes[:, :2] >= _BORDER) & (boxes[:, :2] + boxes[:, 2:] <= np.subtract(size, _BORDER))
    eligible = (table[:, 1] == 1) & inside.all(axis=1)
    synthetic = (folder / SYNTHETIC_MARKER).exists()
    return Frames(bare, lengths, synthetic, table[:, 0].astype(int), boxes, table[:, 6:], eligible)


def _read_frame(opened: Callable[[], Seq], number: int) -> np.ndarray:
    return opened()[number - 1]
