"""The frames to train on: which of a data set's, and whether they are enough."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pedlab.adaptation.folds import spread
from pedlab.core.errors import PedlabError
from pedlab.core.groups import independent_groups
from pedlab.core.scenes import Dataset, Scene
from pedlab.datasets.layouts import recognise
from pedlab.datasets.reader import Reader
from pedlab.datasets.splits import SplitReader
from pedlab.parts.registry import build

FEWEST_PEOPLE = 50
MOST_FRAMES = 2000

_PEOPLE_A_FRAME = 5  # a few frames of a crowd would leave some folds without any


def read_frames(location: Path) -> Dataset:
    """The training scenes of data in any format: all of them, unless it has a part to test on."""
    reader = build({"kind": recognise(location)})
    if isinstance(reader, SplitReader):
        reader = replace(reader, test_share=0)
    return training_part(reader, reader.read_everybody(location, training=True), location)


def training_part(reader: Reader, everybody: Dataset, location: Path) -> Dataset:
    """The training scenes of what a reader has read, under the set-up that it has for tests."""
    chosen = reader.apply_setup(replace(everybody, test=everybody.train))
    return replace(chosen, name=location.resolve().name, train=chosen.test, test=[], counts={})


def usable_frames(scenes: Sequence[Scene], fewest_people: int) -> list[Scene]:
    """Whole scenes, evenly thinned if they are very many, in groups that share few people."""
    frames = spread([scene for scene in scenes if not scene.crop], MOST_FRAMES)
    people, peopled = people_in(frames), sum(len(frame.people) > 0 for frame in frames)
    fewest_frames = fewest_people // _PEOPLE_A_FRAME
    if people < fewest_people or peopled < fewest_frames:
        raise PedlabError(
            f"training needs at least {fewest_people} labelled people in at least {fewest_frames} "
            f"frames, but there are {people} in {peopled}; a person counts in each frame"
        )
    groups = independent_groups(frames)
    return [frame.changed(group=group) for frame, group in zip(frames, groups, strict=True)]


def people_in(scenes: Sequence[Scene]) -> int:
    return sum(len(scene.people) for scene in scenes)
