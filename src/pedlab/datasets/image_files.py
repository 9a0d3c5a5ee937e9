"""Finding the image that an annotation names, among the files of a data set."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from pedlab.core.errors import PedlabError
from pedlab.core.files import is_drawing
from pedlab.core.scenes import Scene
from pedlab.datasets.images import image_size, read_image
from pedlab.datasets.splits import natural_order, split_word
from pedlab.formats.folders import IMAGE_SUFFIXES, names_under
from pedlab.formats.image_names import endings, plain_name

_ELSEWHERE = re.compile(r"[/\\]|\.\.[/\\]|\w+:[/\\]")
_IMAGE_FOLDERS = {"images", "jpegimages", "visible", "data"}


class Wanted(NamedTuple):
    """An image as an annotation names it."""

    image: str
    source: Path
    split: str


def image_names(root: Path) -> list[str]:
    """The paths from `root` of its images, without any folder that `detect --draw` filled."""
    names = list(names_under(root, IMAGE_SUFFIXES))
    examples = {name.rpartition("/")[0]: name for name in names}
    drawn = {folder for folder, name in examples.items() if is_drawing(root / name)}
    return [n for n in names if n.rpartition("/")[0] not in drawn or not is_drawing(root / n)]


def image_scenes(root: Path) -> list[Scene]:
    """A scene without boxes for each image under a folder, in order."""
    files = {n.rpartition(".")[0]: root / n for n in sorted(image_names(root), key=natural_order)}
    if not files:
        raise PedlabError(f"there are no images in {root}")
    return [
        Scene(name, partial(read_image, file), name, size=image_size(file), image=file)
        for name, file in files.items()
    ]


def is_from_elsewhere(image: str) -> bool:
    """Whether a path leads outside the data set, as to a labelling tool's own storage."""
    return bool(_ELSEWHERE.match(image))


def find_images(root: Path, wanted: Sequence[Wanted]) -> list[list[str]]:
    """For each, the paths from `root` that fit it best. More than one leaves it open."""
    by_ending: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for name in image_names(root):
        for end in endings(plain_name(name)):
            by_ending[end][name.rpartition("/")[0]].append(name)
    if not by_ending:
        return [[]] * len(wanted)
    plains = [plain_name(each.image) for each in wanted]
    stems = Counter(plain.rpartition("/")[2] for plain in plains)
    # Sequences repeat their frames' names, so their folders are ranked once and not for each.
    interned: dict[frozenset[str], frozenset[str]] = {}
    folders_of = cache(lambda end: interned.setdefault(key := frozenset(by_ending[end]), key))
    nearest = cache(lambda *arguments: _nearest(root, *arguments))

    found = []
    for (image, source, split), plain in zip(wanted, plains, strict=True):
        ending = next((each for each in endings(plain) if each in by_ending), None)
        stem = plain.rpartition("/")[2]
        paths = []
        if ending is not None:
            folders = (
                list(by_ending[ending]) if len(by_ending[ending]) == stems[stem] == 1 else None
            )
            owner = source.stem if source.stem != stem else ""
            folders = folders or nearest(folders_of(ending), source.parent, owner, split)
            paths = [path for folder in folders for path in by_ending[ending][folder]]
        if ending not in (None, plain) and (stems[stem] > 1 or stem.isdecimal()):
            # Where folders disagree, only a name that cannot be another image's is believed.
            trusted = is_from_elsewhere(image) and (ending != stem or stems[stem] == 1)
            paths = [path for path in paths if trusted or plain_name(path) == ending]
        if len(paths) > 1:
            suffix = image[image.rfind(".") :]
            exact = [path for path in paths if "/" in plain and plain_name(path) == plain] or paths
            paths = [path for path in exact if path.endswith(suffix)] or exact
        found.append(paths)
    return found


def _nearest(root: Path, folders: frozenset[str], home: Path, owner: str, split: str) -> list[str]:
    """The folders that lie nearest to an annotation file, named `owner`, in the folder `home`."""
    steps = home.absolute().parts[len(root.absolute().parts) :]
    near, beside = {*steps, owner} - {""}, "/".join(steps)
    ranks = {}
    for folder in folders:
        names, its_split, usual = _described(folder)
        if not (split and its_split) or its_split == split or len(folders) > 1:
            ranks[folder] = (its_split == split, len(names & near), folder == beside, usual)
    best = max(ranks.values(), default=None)
    return sorted(folder for folder, rank in ranks.items() if rank == best)


@cache
def _described(folder: str) -> tuple[frozenset[str], str, bool]:
    names = folder.split("/")
    return frozenset(names), split_word(names), names[-1].lower() in _IMAGE_FOLDERS
