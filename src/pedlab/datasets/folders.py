"""Finding a data set's files."""

from collections.abc import Collection
from pathlib import Path

from pedlab.errors import PedlabError

IMAGE_SUFFIXES = frozenset(
    {".bmp", ".gif", ".jpeg", ".jpg", ".pgm", ".png", ".ppm", ".tif", ".tiff", ".webp"}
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
