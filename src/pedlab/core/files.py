"""Writing files so that nothing is lost: neither half an output nor anything of the user's."""

import os
import secrets
import shutil
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from pedlab.core.errors import PedlabError

AnyPath = str | os.PathLike[str]

# Image decoders stop before it, and to an MP4 reader it is an empty box.
_MARK = b"\0\0\0\x17freedrawn by pedlab"


@contextmanager
def atomic_path(path: AnyPath) -> Iterator[Path]:
    """Yield a path to write to, which replaces `path` only if the block succeeds."""
    _refuse_clashes()
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    # The suffix stays, because writers choose their format by it. A process id would not be unique
    # among the machines that share a disk.
    partial = path.with_name(f".{path.stem[:48]}.{secrets.token_hex(4)}.partial{path.suffix}")
    try:
        yield partial
        _refuse_clashes()
        partial.replace(path)
    finally:
        if partial.is_dir():
            shutil.rmtree(partial)
        partial.unlink(missing_ok=True)


@contextmanager
def keeping_inputs(
    outputs: Mapping[str, Path | None], inputs: Iterable[AnyPath | None] = ()
) -> Iterator[None]:
    """Wrap a command, so that none of its outputs, keyed by their options, replaces an input.

    Inputs are the files in `inputs`, which are checked at once, and every file that Python opens
    for reading inside the block. Once an output has been read, `atomic_path` writes nothing more.
    A PNG file is replaced only if it is a figure or a drawing, since it may be a photo.
    """
    given = {option: path for option, path in outputs.items() if path is not None}
    if len({path.resolve() for path in given.values()}) < len(given):
        raise PedlabError(f"give {' and '.join(given)} a file each")
    guard = _Guard({identity(path): option for option, path in given.items() if path.is_file()})
    for option, path in given.items():
        if path.suffix.lower() == ".png" and path.is_file() and not _is_figure(path):
            raise PedlabError(
                f"{option} would replace {path}, which pedlab did not draw; choose another file"
            )
    if guard.options:
        _watch_reading()
        for source in filter(None, inputs):
            guard.note(source)
    _guards.append(guard)
    try:
        _refuse_clashes()
        yield
    finally:
        _guards.remove(guard)


def identity(path: AnyPath) -> tuple[int, int]:
    """The same for every spelling of a file: links, and letter case where that is ignored."""
    status = Path(path).stat()
    return status.st_dev, status.st_ino


def mark_as_drawing(path: Path) -> None:
    """End an image or an MP4 file with the mark that `is_drawing` looks for."""
    with path.open("ab") as file:
        file.write(_MARK)


def is_drawing(path: AnyPath) -> bool:
    """Whether `pedlab detect --draw` wrote this file. It reads only the last few bytes."""
    with suppress(OSError), Path(path).open("rb", buffering=0) as file:
        file.seek(-len(_MARK), os.SEEK_END)
        return file.read() == _MARK
    return False


def _is_figure(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(128)
    return not head or b"Software\0Matplotlib" in head or is_drawing(path)


@dataclass(eq=False)
class _Guard:
    options: Mapping[tuple[int, int], str]
    """The option that names each output which exists already."""
    clash: str = ""

    def note(self, source: AnyPath) -> None:
        with suppress(OSError, ValueError):
            if option := self.options.get(identity(source)):
                self.clash = f"{option} would replace the input {source}; choose another file"


_guards: list[_Guard] = []


def _refuse_clashes() -> None:
    for guard in _guards:
        if guard.clash:
            raise PedlabError(guard.clash)


@cache  # a hook cannot be removed, so it is added once
def _watch_reading() -> None:
    """A data set names more files than its reader is given, and only `open` sees them all."""

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and not isinstance(arguments[0], int) and not arguments[2] & os.O_WRONLY:
            for guard in _guards:
                guard.note(os.fsdecode(arguments[0]))

    sys.addaudithook(note)
