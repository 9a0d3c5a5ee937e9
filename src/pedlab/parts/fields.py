"""A field's annotation is its one definition, from which every check on it follows."""

import dataclasses
import reprlib
from functools import cache
from numbers import Real
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

import numpy as np

from pedlab.core.errors import PedlabError
from pedlab.parts.limits import Sizes
from pedlab.parts.roles import fills

_NOUNS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    tuple: "a list",
    np.ndarray: "an array",
    NoneType: "empty",
}


class Part:
    """The base of a dataclass whose fields are checked as it is built, from Python, config or file.

    >>> from dataclasses import dataclass
    >>> from pedlab.parts import Count, Share
    >>> @dataclass(frozen=True)
    ... class Thinning(Part):
    ...     rounds: tuple[Count, ...]
    ...     kept: Share = 0.5
    >>> Thinning([8, 16.0], kept=1)
    Thinning(rounds=(8, 16), kept=1.0)
    >>> Thinning((8,), kept=50)
    Traceback (most recent call last):
    pedlab.core.errors.PedlabError: kept must be at least 0 and at most 1, not 50.0
    """

    def __post_init__(self) -> None:
        vars(self).update(conformed(type(self), vars(self)))
        self.check()

    def check(self) -> None:
        """Raise a `PedlabError` if fields that are each valid do not go together."""


@cache
def field_types(cls: type) -> dict[str, Any]:
    """Each field's annotation, limits included."""
    hints = get_type_hints(cls, include_extras=True)
    return {field.name: hints[field.name] for field in dataclasses.fields(cls)}


def required_fields(cls: type) -> list[str]:
    """Those without a default."""
    fields, missing = dataclasses.fields(cls), dataclasses.MISSING
    return [f.name for f in fields if f.default is missing and f.default_factory is missing]


def conformed(cls: type, values: dict[str, Any]) -> dict[str, Any]:
    """Each value as exactly its field's type, so that equal parts are stored alike."""
    result, sizes = {}, Sizes()
    for name, hint in field_types(cls).items():
        try:
            if name in values:
                result[name] = _conform(values[name], hint, sizes)
        except PedlabError as error:
            raise PedlabError(f"{name} {error}") from None
    return result


def options_of(hint: Any) -> tuple[Any, ...]:
    """The types of a union; otherwise the type alone."""
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)


def _conform(value: Any, hint: Any, sizes: Sizes) -> Any:
    if isinstance(value, np.generic):
        value = value.item()
    for option in options_of(hint):
        if _is_like(value, option):
            return _converted(value, option, sizes)
    shown = reprlib.repr(value) if isinstance(value, Real | str | tuple) else _noun(type(value))
    raise PedlabError(f"must be {' or '.join(map(_noun, options_of(hint)))}, not {shown}")


def _is_like(value: Any, hint: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _is_like(value, arguments[0])
    if origin is Literal:
        return isinstance(value, Real | str) and value in arguments
    if origin is tuple:
        return isinstance(value, tuple | list) and (
            ... in arguments or len(value) == len(arguments)
        )
    if hint is bool:
        return isinstance(value, int) and value in (0, 1)
    if hint in (int, float):
        is_number = isinstance(value, int | float) and not isinstance(value, bool)
        return is_number and (hint is float or value % 1 == 0)
    return hint is Any or fills(value, origin or hint)


def _converted(value: Any, hint: Any, sizes: Sizes) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        value = _converted(value, arguments[0], sizes)
        for limit in arguments[1:]:
            limit.check(value, sizes)
        return value
    if origin is Literal:
        return arguments[arguments.index(value)]
    if origin is tuple:
        hints = arguments[:1] * len(value) if ... in arguments else arguments
        return tuple(_conform(*each, sizes) for each in zip(value, hints, strict=True))
    return hint(value) if hint in (bool, int, float) else value


def _noun(hint: Any) -> str:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is Annotated:
        return _noun(arguments[0])
    if origin is Literal:
        return f"one of {', '.join(map(str, arguments))}"
    if origin is tuple and ... not in arguments:
        return f"a list of {len(arguments)}"
    return _NOUNS.get(origin or hint) or f"of type {hint.__name__}"
