"""Whether a value is of the type that a part declares for its field."""

from collections.abc import Callable
from inspect import isfunction, signature
from types import UnionType
from typing import Any, Union, get_args, get_origin

_ALSO: dict[type, Any] = {float: (int, float), bool: int}  # config gives 0 for 0.0


def fits(value: Any, hint: Any) -> bool:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (Union, UnionType):
        return any(fits(value, option) for option in arguments)
    if origin is tuple:
        if not isinstance(value, tuple):
            return False
        hints = arguments[:1] * len(value) if arguments[-1] is ... else arguments
        return len(value) == len(hints) and all(map(fits, value, hints))
    if origin is Callable:
        return _takes(value, *arguments[0])
    if getattr(hint, "_is_protocol", False):
        return all(_offers(value, name, member) for name, member in vars(hint).items())
    return hint is Any or isinstance(value, _ALSO.get(hint, origin or hint))


def _offers(value: Any, name: str, member: Any) -> bool:
    """Parameters count by name: a calibrator's `predict_proba(scores)` is not a model's `(X)`."""
    if isinstance(member, property):
        return name in dir(value)
    if isfunction(member) and (name == "__call__" or not name.startswith("_")):
        _, *parameters = signature(member).parameters
        return _takes(getattr(value, name, None), **dict.fromkeys(parameters))
    return True


def _takes(function: Any, /, *positional: Any, **named: Any) -> bool:
    try:
        signature(function).bind(*positional, **named)
    except TypeError:
        return False
    return True
