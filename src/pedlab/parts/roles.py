"""Which classes may fill a field whose type is a class or a protocol."""

from functools import cache
from inspect import isfunction, signature
from typing import Any


def is_protocol(role: type) -> bool:
    return any(base.__name__ == "Protocol" for base in role.__bases__)


def fills(value: object, role: type) -> bool:
    """A user's own object needs only a protocol's members, and may name parameters as it likes."""
    cls: type = type(value)
    if is_protocol(role) and not cls.__module__.startswith("pedlab."):
        return all(hasattr(value, name) for name in _members(role))
    return can_fill(cls, role)


@cache
def can_fill(cls: type, role: type) -> bool:
    """Whether it is a subclass or, for a protocol, has each member with a matching signature."""
    if not is_protocol(role):
        return issubclass(cls, role)
    names = {*dir(cls), *getattr(cls, "__dataclass_fields__", ())}
    return all(
        name in names and (not isfunction(member) or _acts_as(getattr(cls, name, None), member))
        for name, member in _members(role).items()
    )


def _members(protocol: type) -> dict[str, Any]:
    return {
        name: member
        for base in reversed(protocol.__mro__)
        for name, member in vars(base).items()
        if is_protocol(base) and (name == "__call__" or not name.startswith("_"))
    }


def _acts_as(method: Any, model: Any) -> bool:
    """Parameters count by name: a calibrator's `predict_proba(scores)` is not a model's `(X)`."""
    wanted = signature(model)
    _, *parameters = wanted.parameters
    try:
        offered = signature(method)
        offered.bind(None, **dict.fromkeys(parameters))
    except TypeError:
        return False
    results = offered.return_annotation, wanted.return_annotation
    return not all(isinstance(result, type) for result in results) or can_fill(*results)
