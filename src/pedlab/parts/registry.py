"""Parts by their kinds in `parts.toml`. A part's module is imported only when it is asked for."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pedlab.core.errors import PedlabError
from pedlab.parts.fields import conformed, field_types, required_fields

_LOCATIONS = tomllib.loads((Path(__file__).parents[1] / "parts.toml").read_text(encoding="utf-8"))
_KINDS = {location: kind for kind, location in _LOCATIONS.items()}

KINDS = tuple(sorted(_LOCATIONS))


def part_class(kind: str) -> type:
    """The class that a kind names."""
    if kind not in KINDS:
        raise PedlabError(f"unknown kind {kind!r}; known kinds: {', '.join(KINDS)}")
    return resolve_name(_LOCATIONS[kind])


def kind_of(part: object) -> str:
    """The permanent name of a part's class."""
    location = f"{type(part).__module__}:{type(part).__qualname__}"
    if location not in _KINDS:
        raise PedlabError(f"{location} is not one of pedlab's parts, so no file can hold it")
    return _KINDS[location]


def create(kind: str, fields: dict[str, Any]) -> Any:
    """The part of this kind, from fields that config or a file gave and nobody has checked."""
    cls = part_class(kind)
    known = field_types(cls)
    if unknown := [name for name in fields if name not in known]:
        raise PedlabError(f"{kind} has no {unknown[0]!r}; its fields are {', '.join(known)}")
    if missing := [name for name in required_fields(cls) if name not in fields]:
        raise PedlabError(f"{kind} needs {', '.join(missing)}")
    try:
        return cls(**conformed(cls, fields))
    except PedlabError as error:
        raise PedlabError(f"{kind}: {error}") from error


def build(spec: Any) -> Any:
    """Turn config into objects: `{"kind": name, **fields}` becomes that part, at any depth.

    >>> build({"kind": "gaussian_process", "covariance": {"kind": "linear_covariance"}, "steps": 5})
    GaussianProcess(covariance=Linear(variance=100.0, offset=1.0), steps=5, tolerance=0.0001)
    """
    if isinstance(spec, Mapping):
        fields = {key: build(value) for key, value in spec.items() if key != "kind"}
        return create(spec["kind"], fields) if "kind" in spec else fields
    if isinstance(spec, list):
        return tuple(build(item) for item in spec)
    return spec
