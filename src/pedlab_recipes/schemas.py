"""Checking settings against `config.schema.yaml`, and parts against the schema of their kind."""

import json
from collections.abc import Iterator
from functools import cache
from typing import Any

from pedlab_recipes.files import PACKAGE, read_yaml

Place = tuple[str, ...]


def is_plugin(kind: object) -> bool:
    """Whether it names a user's own class, as `module:Class`."""
    return ":" in str(kind)


@cache
def kinds() -> dict[str, Any]:
    """The schema of each kind. It leaves the parts within a part to be checked by themselves."""
    names = _parts()["properties"]["kind"]["enum"]
    return {kind: _parts()["$defs"][kind] | {"$defs": {"by_kind": {}}} for kind in names}


@cache
def config_schema() -> dict[str, Any]:
    schema = read_yaml(PACKAGE / "config.schema.yaml")
    for role in ("Features", "Learner", "Reader", "Suppression"):
        kind = {"if": {"pattern": ":"}, "else": _parts()["$defs"][role]["properties"]["kind"]}
        schema["$defs"][role] = {
            "type": "object",
            "required": ["kind"],
            "properties": {"kind": kind},
        }
    return schema


def problems(value: Any, schema: dict[str, Any], place: Place = ()) -> Iterator[str]:
    from jsonschema import Draft202012Validator  # slow to import, and jobs do without it

    for error in Draft202012Validator(schema).iter_errors(value):
        yield f"{'.'.join(map(str, (*place, *error.path))) or 'top level'}: {error.message}"


def parts_in(value: Any, place: Place = ()) -> Iterator[tuple[Place, dict[str, Any]]]:
    """Each mapping with a `kind`, the outermost first. A user's own class takes any keys."""
    if isinstance(value, list):
        value = {str(index): item for index, item in enumerate(value)}
    if isinstance(value, dict):
        if "kind" in value:
            yield place, value
        if not is_plugin(value.get("kind")):
            for key, item in value.items():
                yield from parts_in(item, (*place, key))


def part_problems(value: Any, place: Place = ()) -> Iterator[str]:
    for where, part in parts_in(value, place):
        kind = str(part["kind"])
        if kind in kinds():
            yield from problems(part, kinds()[kind], where)
        elif is_plugin(kind):
            yield f"{'.'.join(where)}: a class of your own cannot stand here"
        else:
            yield f"{'.'.join(where)}: unknown kind {kind!r}; known: {', '.join(kinds())}"


@cache
def _parts() -> dict[str, Any]:
    return json.loads((PACKAGE / "parts.schema.json").read_bytes())
