"""Parts by name. A part's module is imported only when it is asked for."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pedlab.core.errors import PedlabError

_LOCATIONS = tomllib.loads((Path(__file__).parents[1] / "parts.toml").read_text(encoding="utf-8"))
_KINDS = {location: kind for kind, location in _LOCATIONS.items()}


def part_class(kind: str) -> type:
    if kind not in _LOCATIONS:
        raise PedlabError(f"unknown kind {kind!r}; known kinds: {', '.join(sorted(_LOCATIONS))}")
    return resolve_name(_LOCATIONS[kind])


def kind_of(part: object) -> str:
    return _KINDS[f"{type(part).__module__}:{type(part).__qualname__}"]


def build(spec: Any) -> Any:
    """Turn config into objects: `{"kind": name, **fields}` becomes that part, at any depth."""
    if isinstance(spec, Mapping):
        fields = {key: build(value) for key, value in spec.items() if key != "kind"}
        return part_class(spec["kind"])(**fields) if "kind" in spec else fields
    if isinstance(spec, list):
        return tuple(build(item) for item in spec)
    return spec
