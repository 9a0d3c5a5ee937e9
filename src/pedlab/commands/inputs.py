"""Which files `pedlab detect` reads, and where their drawings go."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from pedlab.core.errors import PedlabError
from pedlab.formats.folders import IMAGE_SUFFIXES

VIDEO_SUFFIXES = frozenset(
    {".avi", ".m4v", ".mkv", ".mov", ".mp4", ".mpeg", ".mpg", ".mts", ".seq", ".webm", ".wmv"}
)


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def find_files(inputs: Sequence[Path]) -> list[Path]:
    """Files as given, and the images and videos under folders; each once."""
    files: dict[Path, Path] = {}
    for given in inputs:
        if not given.exists():
            raise PedlabError(f"there is no file or folder {given}")
        found = list(_walk(given)) if given.is_dir() else [given]
        if not found:
            raise PedlabError(f"there are no images or videos in {given}")
        for path in found:
            files.setdefault(_absolute(path), path)
    return list(files.values())


def relative_paths(inputs: Sequence[Path], files: Sequence[Path]) -> dict[Path, Path]:
    """Each file's path from the folder that all inputs share."""
    root = os.path.commonpath([_absolute(p if p.is_dir() else p.parent) for p in inputs])
    return {path: _absolute(path).relative_to(root) for path in files}


def drawing_paths(inputs: Sequence[Path], files: Sequence[Path], folder: Path) -> dict[Path, Path]:
    """Mirror the inputs' folders under `folder`, so that files of one name stay apart."""
    mirrored = relative_paths(inputs, files)
    originals = {_identity(path): path for path in files if path.exists()}
    drawings = {}
    for path in files:
        drawing = folder / mirrored[path]
        if path.suffix.lower() not in IMAGE_SUFFIXES | {".mp4"}:
            drawing = drawing.with_name(drawing.name + (".mp4" if is_video(path) else ".png"))
        if drawing.exists() and _identity(drawing) in originals:
            raise PedlabError(
                f"a drawing would replace the input {originals[_identity(drawing)]}; "
                "give --draw a folder outside the inputs"
            )
        drawings[path] = drawing
    return drawings


def _walk(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith("."):
            continue
        if path.is_dir():
            yield from () if path.is_symlink() else _walk(path)  # links may form a loop
        elif path.suffix.lower() in IMAGE_SUFFIXES or is_video(path):
            yield path


def _absolute(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _identity(path: Path) -> tuple[int, int]:
    """The same for every spelling of a file: links, and letter case where that is ignored."""
    status = path.stat()
    return status.st_dev, status.st_ino
