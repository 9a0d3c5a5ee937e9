"""Unpacking an archive from a stranger: plain files only, and only inside the folder."""

import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import IO

from pedlab.core.errors import PedlabError

_NESTED = (".tar", ".zip")
_DEEPEST = 3


def unpack(archive: Path, folder: Path, max_bytes: int, only: str = "", depth: int = 1) -> int:
    """Unpack the files whose path holds `only`, and archives among them. Give the bytes written."""
    written = 0
    try:
        for name, size, content in _files(archive):
            path = PureWindowsPath(name)  # knows both kinds of slash, and drives
            if path.anchor or ".." in path.parts or not path.parts:
                raise PedlabError(f"its file {name!r} would land outside the folder")
            if only not in name or "__MACOSX" in path.parts or path.name.startswith("._"):
                continue
            if (written := written + size) > max_bytes:
                raise PedlabError("it unpacks to far more than the data set's size")
            target = folder.joinpath(*path.parts)
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as file:
                shutil.copyfileobj(content, file, 1 << 20)
            if target.suffix in _NESTED and depth < _DEEPEST:
                room = max_bytes - written
                written += unpack(target, target.with_suffix(""), room, depth=depth + 1)
                target.unlink()
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError, PedlabError) as error:
        cause = str(error).partition(":\n")[0]  # tarfile lists every codec that it tried
        raise PedlabError(f"cannot unpack {archive.name}: {cause}") from error
    return written


def _files(archive: Path) -> Iterator[tuple[str, int, IO[bytes]]]:
    with archive.open("rb") as file:
        zipped = file.read(2) == b"PK"  # `is_zipfile` also says yes to a tar that ends in a zip
    if zipped:
        with zipfile.ZipFile(archive) as bundle:
            for entry in bundle.infolist():
                if not entry.is_dir():
                    with bundle.open(entry) as content:
                        yield entry.filename, entry.file_size, content
    else:
        with tarfile.open(archive) as tar:
            for member in tar:
                if member.isfile() and (stream := tar.extractfile(member)):
                    yield member.name, member.size, stream
