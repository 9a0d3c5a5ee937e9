"""Parts on disk, as versioned HDF5.

A part is a dataclass listed in `parts.toml`. It becomes a group whose `kind` attribute names it,
with a data set for each array, a subgroup for each part or tuple, and an attribute for each
number or text. Nothing in a file is executed. Each field must keep to its annotation.
"""

import dataclasses
from pathlib import Path
from struct import Struct
from typing import Any, TypeVar

import h5py
import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.core.files import AnyPath, atomic_path
from pedlab.parts.registry import create, kind_of

FORMAT_VERSION = 1
_HDF5 = "v110", "v110"  # its own structures have checksums too
_HEAP_SIGNATURE, _HEAP_HEADER = b"GCOL\1\0\0\0", Struct("<H6xQ")

Content = TypeVar("Content")


def save(part: object, path: AnyPath) -> None:
    """Write a part, an array or a tuple of them, all at once. Equal parts give equal bytes."""
    with atomic_path(path) as partial, h5py.File(partial, "w", libver=_HDF5, locking=False) as file:
        file.attrs["pedlab_format"] = FORMAT_VERSION
        _write(file, "content", part)


def load(path: AnyPath, expected: type[Content]) -> Content:
    """Open what `save` wrote. A damaged file, or one of another type, raises a `PedlabError`.

    >>> from tempfile import TemporaryDirectory
    >>> from pedlab.learners import LinearSvm
    >>> with TemporaryDirectory() as folder:
    ...     save(LinearSvm(cost=2), f"{folder}/svm.h5")
    ...     load(f"{folder}/svm.h5", LinearSvm)
    LinearSvm(cost=2.0)
    """
    try:
        _check_text_heap(path)
        with h5py.File(path, "r", locking=False) as file:
            version = _plain(file.attrs.get("pedlab_format"))
            if version is None:
                raise PedlabError("it is not a pedlab file")
            if version != FORMAT_VERSION:
                raise PedlabError(f"its format is {version!r}; this pedlab reads {FORMAT_VERSION}")
            part = _read(file, "content")
    except Exception as error:  # h5py, and parts built from damaged values, raise all kinds
        raise PedlabError(f"cannot open {path}: {' '.join(str(error).split())}") from error
    if not isinstance(part, expected):
        raise PedlabError(f"{path} holds a {type(part).__name__}, not a {expected.__name__}")
    return part


def _write(parent: h5py.Group, name: str, value: Any) -> None:
    if isinstance(value, np.ndarray):
        parent.create_dataset(name, data=value, fletcher32=value.size > 0)
    elif isinstance(value, tuple):
        group = parent.create_group(name)
        for index, item in enumerate(value):
            _write(group, str(index), item)
    elif isinstance(value, int | float | str | np.generic):
        parent.attrs[name] = value
    elif value is None:
        parent.attrs[name] = h5py.Empty("f")
    else:
        group = parent.create_group(name)
        group.attrs["kind"] = kind_of(value)
        for field in dataclasses.fields(value):
            if getattr(value, field.name) is not None or field.default is not None:
                _write(group, field.name, getattr(value, field.name))


def _check_text_heap(path: AnyPath) -> None:
    """Texts lie in a heap without a checksum, where one wrong size makes HDF5 loop for ever."""
    with Path(path).open("rb") as file:
        _, found, rest = file.read(1 << 17).partition(_HEAP_SIGNATURE)
    if not found:
        return
    heap = found + rest
    place, end = _HEAP_HEADER.size, _HEAP_HEADER.unpack_from(heap)[1]
    while place + _HEAP_HEADER.size <= min(end, len(heap)):
        index, size = _HEAP_HEADER.unpack_from(heap, place)
        step = _HEAP_HEADER.size + -(-size // 8) * 8 if index else size  # index 0 is free space
        if not 0 < step <= end - place:
            raise PedlabError("its texts are damaged")
        place += step


def _read(parent: h5py.Group, name: str) -> Any:
    # A link could lead into another file, or round in a circle.
    is_own = isinstance(parent.get(name, getlink=True), h5py.HardLink)
    if not is_own or h5py.h5o.get_info((node := parent[name]).id).rc != 1:
        raise PedlabError(f"{name} in {parent.name} is missing, or is a link")
    if isinstance(node, h5py.Dataset):
        room = 16 * node.id.get_storage_size() + (1 << 16)  # a user may have compressed the file
        if node.external or node.is_virtual or node.nbytes > room:
            raise PedlabError(f"{node.name} has shape {node.shape}, which the file does not hold")
        return node[()]
    fields = {key: _plain(value) for key, value in node.attrs.items()}
    fields |= {child: _read(node, child) for child in node}
    if "kind" in fields:
        return _part(fields.pop("kind"), fields, node.name)
    if set(fields) != set(map(str, range(len(fields)))):
        raise PedlabError(f"{node.name} is neither a part with a kind nor a whole tuple")
    return tuple(fields[str(index)] for index in range(len(fields)))


def _plain(value: Any) -> Any:
    return None if isinstance(value, h5py.Empty) else np.asarray(value).tolist()


def _part(kind: str, fields: dict[str, Any], place: str) -> Any:
    try:
        return create(kind, fields)
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        raise PedlabError(f"{place}: {error}") from error
