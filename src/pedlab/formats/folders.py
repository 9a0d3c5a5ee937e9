"""Finding a data set's files."""

import os
from collections.abc import Collection, Iterator
from pathlib import Path

from pedlab.core.errors import PedlabError

IMAGE_SUFFIXES = frozenset(
    {".avif", ".bmp", ".gif", ".heic", ".heif", ".hif", ".jfif", ".jp2", ".jpe", ".jpeg", ".jpg"}
    | {".pfm", ".pgm", ".png", ".pnm", ".ppm", ".tif", ".tiff", ".webp"}
)


def files_by_stem(folder: Path, suffixes: Collection[str]) -> dict[str, Path]:
    """The folder's visible files of these types, in order. An absent folder has none."""
    files: dict[str, Path] = {}
    for path in sorted(folder.iterdir()) if folder.is_dir() else ():
        if path.suffix.lower() in suffixes and not path.name.startswith("."):
            if path.stem in files:
                raise PedlabError(f"{files[path.stem]} and {path} share a name; keep one of them")
            files[path.stem] = path
    return files


def files_under(folder: Path, suffixes: Collection[str]) -> Iterator[Path]:
    """Visible files of these types at any depth, in order. Links are followed, but not round."""
    return (folder / name for name in names_under(folder, suffixes))


def names_under(folder: Path, suffixes: Collection[str]) -> Iterator[str]:
    """The paths of `files_under` from the folder, as text, which is many times quicker."""
    if not folder.is_dir():
        raise PedlabError(f"there is no folder {folder}")
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        name = entry.name
        if name.startswith(".") or name == "__MACOSX":
            continue
        if not entry.is_dir():
            yield from [name] if name[name.rfind(".") :].lower() in suffixes else ()
            continue
        path = folder / name
        if not (entry.is_symlink() and path.resolve() in map(Path.resolve, path.parents)):
            yield from (f"{name}/{inner}" for inner in names_under(path, suffixes))


def name_within(folder: Path, path: Path) -> str:
    """A file's path from the folder, without its suffix."""
    return path.relative_to(folder).with_suffix("").as_posix()
