"""Which scene a detection's image means: a path, a frame of a video, an id or a place in order."""

import re
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple
from unicodedata import normalize
from urllib.parse import unquote

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.scenes import Scene
from pedlab.formats.folders import IMAGE_SUFFIXES

_SHIFTED = ("id", "stem", "frame", "position")
IMAGE_IDS = (*_SHIFTED, "name", *(way + shift for shift in ("+1", "-1") for way in _SHIFTED))
"""What a file's images may mean. `+1` and `-1` are added to its numbers first."""

UNSCORED, UNKNOWN = -1, -2
"""In place of a scene's position: a frame that is no scene, and an image that the data lacks."""

_AMBIGUOUS = -3
# Label Studio puts a hash before the name that a file had, and Roboflow one after it.
_DECORATION = re.compile(r"^[0-9a-f]{8}(__|-(?![0-9a-f]{4}-))|_[a-z]{3,4}\.rf\.[0-9a-z]+$")
# The ways in which Caltech's and KAIST's frames are saved.
_FRAME_FILE = re.compile(
    r"(set\d\d)[/_](V\d{3})[/_](?:(?:visible|lwir)[/_])?(I\d{5})(?:_visible|_lwir)?$"
)
_DIGITS = "0123456789"


def unshifted(way: str) -> str:
    """One of `IMAGE_IDS` without its `+1` or `-1`."""
    return way.removesuffix("+1").removesuffix("-1")


def plain_name(name: str) -> str:
    """A path with forward slashes, in one Unicode form, and without an image's suffix."""
    name = normalize("NFC", name).replace("\\", "/")
    if "./" in name or "//" in name:
        name = "/".join(part for part in name.split("/") if part not in ("", "."))
    while (dot := name.rfind(".")) > 0 and name[dot:].lower() in IMAGE_SUFFIXES:
        name = name[:dot]
    return (_FRAME_FILE.sub(r"\1/\2/\3", name) if "set" in name else name).lstrip("/")


def endings(name: str) -> list[str]:
    """A plain name, then the same without its first folder, and so on."""
    found = [name]
    while "/" in name:
        found.append(name := name.partition("/")[2])
    return found


def sequence_name(name: str) -> str:
    """MOT17 holds each video three times, once for each public detector."""
    return re.sub(r"-(DPM|FRCNN|SDP)$", "", name)


def video_named(path: str, videos: Collection[str], alone: bool) -> str | None:
    """The video that a path means. If it is `alone`, any name will do for the only video."""
    plain = plain_name(path)
    names = [*endings(plain), *endings(plain.rpartition(".")[0] or plain)]
    spellings = {normalize("NFC", video): video for video in videos}
    found = (spellings[name] for name in map(sequence_name, names) if name in spellings)
    return next(found, next(iter(videos)) if alone and len(videos) == 1 else None)


class Places(NamedTuple):
    """Where each image lies among the scenes, and what is wrong with the first that has none."""

    positions: np.ndarray
    complaint: str


class Locator:
    """Finds a file's distinct images among the parts of a data set."""

    def __init__(
        self,
        images: Sequence[str],
        parts: Mapping[str, Sequence[Scene]],
        lengths: Mapping[str, int],
    ) -> None:
        self._images, self._lengths = images, lengths
        self._parts = {name: _Part(scenes) for name, scenes in parts.items()}

    def places(self, way: str, part: str) -> Places:
        """Positions under one of `IMAGE_IDS`. The scenes of `part` come first, then the others'."""
        if way not in IMAGE_IDS:
            raise PedlabError(f"unknown image ids {way!r}; use one of {', '.join(IMAGE_IDS)}")
        parts = [self._parts[part], *(each for name, each in self._parts.items() if name != part)]
        base = unshifted(way)
        if base == "name":
            keys: Sequence[Hashable] = self._names
            found = self._by_name(parts)
        else:
            shift = int(way.removeprefix(base) or 0)
            numbered = {"stem": "_stems", "frame": "_frames"}.get(base, "_numbers")
            keys = [(text, n if n is None else n + shift) for text, n in getattr(self, numbered)]
            found = self._by_key(keys, base, parts)
        positions = np.array(found, np.int32)
        scenes = [scene for each in parts for scene in each.scenes]
        return Places(positions, self._complaint(positions, base, keys, scenes))

    def _by_name(self, parts: list["_Part"]) -> list[int]:
        """A path may have more folders than the scene's name, or fewer, but no others."""
        starts = np.cumsum([0, *(len(part.scenes) for part in parts)]).tolist()

        def position(name: str) -> int:
            for ending in endings(name):
                for start, part in zip(starts, parts, strict=False):
                    found = part.name.get(ending)
                    if found is None and ending is name:
                        found = part.ending.get(name)
                    if found is not None:
                        return found if found < 0 else start + found
            return UNKNOWN

        exact = parts[0].name
        return [exact[name] if exact.get(name, -1) >= 0 else position(name) for name in self._names]

    def _by_key(self, keys: Sequence, base: str, parts: list["_Part"]) -> list[int]:
        index, start = getattr(parts[0], base), len(parts[0].scenes)
        found = [index.get(key, UNKNOWN) for key in keys]
        for part in parts[1:] if UNKNOWN in found else ():
            other = getattr(part, base)
            if other.keys().isdisjoint(index):  # or else numbers restart in each part
                for at, key in enumerate(keys):
                    if found[at] == UNKNOWN and other.get(key, UNKNOWN) >= 0:
                        found[at] = start + other[key]
            start += len(part.scenes)
        if base == "frame":
            for at, (video, frame) in enumerate(keys):
                if found[at] == UNKNOWN and 1 <= (frame or 0) <= self._lengths.get(video, 0):
                    found[at] = UNSCORED
        return found

    def _complaint(
        self, positions: np.ndarray, base: str, keys: Sequence, scenes: Sequence[Scene]
    ) -> str:
        if (lost := np.flatnonzero(positions < UNSCORED)).size:
            image, key = self._images[lost[0]], keys[lost[0]]
            if positions[lost[0]] == _AMBIGUOUS:
                return f"{image!r} could be several images of the data set; give its folder"
            if base == "frame" and key[0] in self._lengths:
                return f"there is no frame {key[1]}: frames count from 1 to {self._lengths[key[0]]}"
            if base in ("id", "position"):
                return f"the data set has no image with the {base} {image}"
            return f"the data set has no image {image!r} to score"
        uses = np.bincount(positions[positions >= 0], minlength=1)
        if uses[twice := int(uses.argmax())] > 1:
            first, second, *_ = (
                self._images[at] for at in np.flatnonzero(positions == twice).tolist()
            )
            return (
                f"{first!r} and {second!r} both look like the image "
                f"{scenes[twice].name!r}; keep the detections of one"
            )
        return ""

    @cached_property
    def _names(self) -> list[str]:
        return [plain_name(image) for image in self._images]

    @cached_property
    def _stems(self) -> list[tuple[str, int | None]]:
        return [_stem(name) for name in self._names]

    @cached_property
    def _numbers(self) -> list[tuple[str, int | None]]:
        """A frame's number counts too, if all are frames of one video."""
        one_video = len({image.rpartition("#")[0] for image in self._images}) == 1
        return [_number(i.rpartition("#")[2] if one_video else i) for i in self._images]

    @cached_property
    def _frames(self) -> list[tuple[str | None, int | None]]:
        """Like `clip.mp4#12`, or `clip_12` as Ultralytics names them."""
        split = [_numbered(name) for name in self._names]
        files = {file for file, _ in split}
        videos = {f: video_named(f[:-1], self._lengths, len(files) == 1) for f in files}
        return [(videos[file], number) for file, number in split]


class _Part:
    """The position of each scene, under each kind of key."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        self.scenes = scenes

    @cached_property
    def _names(self) -> list[str]:
        return [plain_name(scene.name) for scene in self.scenes]

    @cached_property
    def name(self) -> dict[Hashable, int]:
        return _index(enumerate(self._names))

    @cached_property
    def ending(self) -> dict[Hashable, int]:
        return _index((at, end) for at, name in enumerate(self._names) for end in endings(name)[1:])

    @cached_property
    def stem(self) -> dict[Hashable, int]:
        return _index(enumerate(map(_stem, self._names)))

    @cached_property
    def id(self) -> dict[Hashable, int]:
        ids = enumerate(scene.coco_id for scene in self.scenes)
        return _index((at, _number(str(key))) for at, key in ids if key is not None)

    @cached_property
    def frame(self) -> dict[Hashable, int]:
        return _index((at, (s.sequence, s.frame)) for at, s in enumerate(self.scenes) if s.frame)

    @cached_property
    def position(self) -> dict[Hashable, int]:
        return {("", at + 1): at for at in range(len(self.scenes))}


def _index(pairs: Iterable[tuple[int, Hashable]]) -> dict[Hashable, int]:
    index: dict[Hashable, int] = {}
    for position, key in pairs:
        index[key] = _AMBIGUOUS if key in index else position
    return index


def _number(text: str) -> tuple[str, int | None]:
    return ("", int(text)) if text.isdecimal() else (text, None)


def _numbered(name: str) -> tuple[str, int | None]:
    text = name.rstrip(_DIGITS)
    return text, int(name[len(text) :]) if len(text) < len(name) else None


def _stem(name: str) -> tuple[str, int | None]:
    """The file's own name, whatever its folder, letter case or leading zeros."""
    stem = normalize("NFC", unquote(name.rpartition("/")[2].rpartition("#")[2])).lower()
    return _numbered(_DECORATION.sub("", stem))
