"""What `pedlab detect` reads."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from pedlab.core.errors import PedlabError
from pedlab.core.files import is_drawing
from pedlab.datasets.images import image_size
from pedlab.formats.folders import IMAGE_SUFFIXES
from pedlab.live.sources import Source

VIDEO_SUFFIXES = frozenset(
    {".3g2", ".3gp", ".asf", ".avi", ".dav", ".dv", ".f4v", ".flv", ".m4v", ".mkv", ".mov", ".mp4"}
    | {".m2t", ".m2ts", ".m2v", ".mod", ".mpeg", ".mpg", ".mts", ".mxf", ".ts", ".vob"}
    | {".264", ".265", ".h264", ".h265", ".hevc", ".ivf", ".mjpeg", ".mjpg", ".y4m"}
    | {".ogv", ".seq", ".webm", ".wmv"}
)
_DRAWING = "drawn by pedlab"


@dataclass(frozen=True)
class Inputs:
    places: dict[Path, Path]
    """Each file, in order, with its path from the folder that all inputs share."""
    videos: frozenset[Path]
    passed_over: Counter[str]
    """What else the folders hold, by sort."""
    stream: Source | None = None
    """If it is the input, it stands among the files as a video, under a name fit for a file."""

    @property
    def summary(self) -> str:
        images, videos = len(self.places) - len(self.videos), len(self.videos)
        counts = f"{images} image{'s' * (images != 1)} and {videos} video{'s' * (videos != 1)}"
        return f"found {counts}{_describe(self.passed_over)}"


def find_inputs(given: Sequence[str]) -> Inputs:
    """Files and folders, or one stream."""
    sources = [Source.of(each) for each in given]
    stream = next((source for source in sources if source.kind != "file"), None)
    if stream is None:
        return _find_files([*map(Path, given)])
    if len(sources) > 1:
        raise PedlabError(f"{stream.name} is a stream, which may never end; give it alone")
    path = Path(stream.stem)
    return Inputs({path: path}, frozenset({path}), Counter(), stream)


def _find_files(given: Sequence[Path]) -> Inputs:
    """Files as given, and the images and videos under folders; each once."""
    files: dict[Path, Path] = {}
    passed_over: dict[Path, str] = {}
    for source in given:
        sorts = dict(_walk(source)) if source.is_dir() else {source: ""}
        # Drawings beside the photos are no input, but a folder of nothing else is meant as one.
        wanted = "" if "" in sorts.values() else _DRAWING
        if wanted not in sorts.values():
            others = _describe(Counter(sorts.values()))
            raise PedlabError(f"there are no images or videos in {source}{others}")
        for path, sort in sorts.items():
            if sort == wanted:
                files.setdefault(_absolute(path), path)
            else:
                passed_over[_absolute(path)] = sort
    root = os.path.commonpath([_absolute(p if p.is_dir() else p.parent) for p in given])
    return Inputs(
        {path: whole.relative_to(root) for whole, path in files.items()},
        frozenset(filter(_is_video, files.values())),
        Counter(sort for path, sort in passed_over.items() if path not in files),
    )


def _walk(folder: Path) -> Iterator[tuple[Path, str]]:
    """Each entry, with what sort it is unless it is an image or a video."""
    for path in sorted(folder.iterdir()):
        suffix = path.suffix.lower()
        if path.name.startswith("."):
            yield path, "hidden"
        elif path.is_dir():  # links may form a loop
            yield from [(path, "linked folder")] if path.is_symlink() else _walk(path)
        elif suffix in IMAGE_SUFFIXES or suffix in VIDEO_SUFFIXES:
            yield path, _DRAWING if is_drawing(path) else ""
        else:
            yield path, suffix or "without a suffix"


def _describe(passed_over: Counter[str]) -> str:
    total = passed_over.total()
    sorts = [f"{count} {sort}" for sort, count in passed_over.most_common(6)]
    listed = ", ".join(sorts + ["..."] * (len(passed_over) > len(sorts)))
    return f"; passed over {total} other file{'s' * (total != 1)} ({listed})" if total else ""


def _is_video(path: Path) -> bool:
    """By its suffix or, for a file that was named although its suffix is unknown, by its header."""
    suffix = path.suffix.lower()
    if suffix in IMAGE_SUFFIXES or suffix in VIDEO_SUFFIXES:
        return suffix in VIDEO_SUFFIXES
    try:
        image_size(path)
    except PedlabError:
        return True
    return False


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))
