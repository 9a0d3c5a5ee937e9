"""Rows of config say only how they differ from a parent, and a list of values makes a sweep."""

import re
from collections.abc import Iterator
from itertools import product
from typing import Any

from pedlab_recipes.errors import SettingsError
from pedlab_recipes.schemas import Place, is_plugin, kinds

Row = dict[str, Any]

_LISTS = {"seeds", "evidence", "densities"}  # a row's own keys whose one value is a list
_NOT_INHERITED = {"parent", "about"}


def merged(base: Any, given: Any) -> Any:
    """`given` over `base`, at any depth. A part of another kind starts afresh."""
    if not (isinstance(base, dict) and isinstance(given, dict)):
        return given
    if given.get("kind", base.get("kind")) != base.get("kind"):
        return given
    return base | {key: merged(base.get(key), value) for key, value in given.items()}


def expanded(rows: dict[str, Row], place: str) -> dict[str, Row]:
    """Every row in full, and a row for each combination of the values that a row sweeps."""
    whole: dict[str, Row] = {}
    for name in rows:
        for variant, row in _variants(name, _inherited(name, rows, place)):
            if variant in whole or (variant != name and variant in rows):
                raise SettingsError(f"{place}.{name}: its sweep makes a second row {variant}")
            whole[variant] = row
    for name, row in whole.items():
        if row.get("parent") not in (None, *whole):
            raise SettingsError(f"{place}.{name}: its parent is a sweep, not one row")
    return whole


def _inherited(name: str, rows: dict[str, Row], place: str, heirs: Place = ()) -> Row:
    parent = rows[name].get("parent")
    if parent is None:
        return rows[name]
    if not isinstance(parent, str) or parent not in rows:
        raise SettingsError(f"{place}.{name}: its parent {parent!r} is not among {place}")
    if parent in (name, *heirs):
        raise SettingsError(f"{place}.{name}: it descends from itself")
    base = _inherited(parent, rows, place, (*heirs, name))
    return merged({key: base[key] for key in base if key not in _NOT_INHERITED}, rows[name])


def _variants(name: str, row: Row) -> Iterator[tuple[str, Row]]:
    """`deeper` with `depth: [3, 4]` becomes `deeper_3` and `deeper_4`."""
    swept = dict(_sweeps(row, ()))
    if not swept:
        yield name, row
        return
    for values in product(*swept.values()):
        variant, words = row, []
        for place, value in zip(swept, values, strict=True):
            variant = _with(variant, place, value)
            words.append(_word(value, swept[place]))
        change = ", ".join(f"{at[-1]} {word}" for at, word in zip(swept, words, strict=True))
        about = f"{row['about']}: {change}" if "about" in row else change
        yield re.sub(r"\W", "_", "_".join([name, *words])), variant | {"about": about}


def _sweeps(mapping: Row, place: Place) -> Iterator[tuple[Place, list[Any]]]:
    """A list sweeps where it is nested more deeply than one value of its key would be."""
    kind = str(mapping.get("kind"))
    if is_plugin(kind):
        return
    fields = kinds().get(kind, {}).get("properties", {})
    for key, value in mapping.items():
        usual = _schema_depth(fields.get(key, {})) if place else int(key in _LISTS)
        if value and _depth(value) > usual:
            yield (*place, key), value
        elif isinstance(value, dict):
            yield from _sweeps(value, (*place, key))


def _depth(value: Any) -> int:
    return 1 + max(map(_depth, value), default=0) if isinstance(value, list) else 0


def _schema_depth(schema: Row) -> int:
    is_array = "array" in schema.get("type", ())
    return 1 + _schema_depth(schema.get("items", {})) if is_array else 0


def _with(mapping: Row, place: Place, value: Any) -> Row:
    key, *rest = place
    return mapping | {key: _with(mapping[key], tuple(rest), value) if rest else value}


def _word(value: Any, among: list[Any]) -> str:
    """A number or name stands for itself, and anything else for its place in the list."""
    return str(among.index(value) + 1 if isinstance(value, dict | list) else value).lower()
