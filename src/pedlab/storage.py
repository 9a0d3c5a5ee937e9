"""Parts on disk, as versioned HDF5.

A part is a dataclass listed in `parts.toml`. It becomes a group whose `kind` attribute names it,
with a data set for each array, a subgroup for each part or tuple, and an attribute for each
number or text. Nothing in a file is executed, and each part checks itself as it is built.
"""

import dataclasses
from pathlib import Path
from typing import Any, TypeVar

import h5py
import numpy as np

from pedlab.errors import PedlabError
from pedlab.files import atomic_path
from pedlab.parts import kind_of, part_class

FORMAT_VERSION = 1
_HDF5 = "v110", "v110"  # its own structures have checksums too

Part = TypeVar("Part")


def save(part: object, path: Path) -> None:
    with atomic_path(path) as partial, h5py.File(partial, "w", libver=_HDF5, locking=False) as file:
        file.attrs["pedlab_format"] = FORMAT_VERSION
        _write(file, "content", part)


def load(path: Path, expected: type[Part]) -> Part:
    try:
        with h5py.File(path, "r", locking=False) as file:
            version = file.attrs.get("pedlab_format")
            if version is None:
                raise PedlabError("it is not a pedlab file")
            if version != FORMAT_VERSION:
                raise PedlabError(f"its format is {version}; this pedlab reads {FORMAT_VERSION}")
            part = _read(file["content"])
    except (OSError, AttributeError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise PedlabError(f"cannot open {path}: {error}") from error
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
    elif dataclasses.is_dataclass(value):
        group = parent.create_group(name)
        group.attrs["kind"] = kind_of(value)
        for field in dataclasses.fields(value):
            _write(group, field.name, getattr(value, field.name))
    elif value is not None:
        parent.attrs[name] = value


def _read(node: Any) -> Any:
    if isinstance(node, h5py.Dataset):
        return node[()]
    fields = {name: np.asarray(value).item() for name, value in node.attrs.items()}
    fields |= {name: _read(child) for name, child in node.items()}
    if "kind" in fields:
        return part_class(fields.pop("kind"))(**fields)
    return tuple(fields[str(index)] for index in range(len(fields)))
