"""What `Annotated` may add to a field's type. A limit checks values, and states its JSON schema."""

import operator
from math import inf, isfinite
from typing import Annotated, Any

import numpy as np

from pedlab.core.errors import PedlabError

Sizes = dict[str, int]
"""The length of each named axis, as far as one part's arrays have shown it."""

_BOUNDS = {
    "at_least": (operator.ge, "minimum"),
    "above": (operator.gt, "exclusiveMinimum"),
    "at_most": (operator.le, "maximum"),
    "below": (operator.lt, "exclusiveMaximum"),
    "a_multiple_of": (lambda value, step: value % step == 0, "multipleOf"),
}


class Limit:
    def check(self, value: Any, sizes: Sizes) -> None:
        """Raise a `PedlabError` that goes on from the field's name."""

    def schema(self) -> dict[str, Any]:
        return {}


class Range(Limit):
    """Any of `at_least`, `above`, `at_most`, `below` and `a_multiple_of`. NaN is in no range."""

    def __init__(self, **bounds: float) -> None:
        self._bounds = [(name, *_BOUNDS[name], bound) for name, bound in bounds.items()]

    def check(self, value: float, sizes: Sizes) -> None:
        if not all(holds(value, bound) for _, holds, _, bound in self._bounds):
            terms = dict.fromkeys(
                f"{name.replace('_', ' ')} {bound:g}" if isfinite(bound) else "finite"
                for name, _, _, bound in self._bounds
            )
            raise PedlabError(f"must be {' and '.join(terms)}, not {value}")

    def schema(self) -> dict[str, Any]:
        return {keyword: bound for _, _, keyword, bound in self._bounds if isfinite(bound)}


class Advised(Range):
    """Config must keep to it. A released model file may not have, and still opens."""

    def check(self, value: float, sizes: Sizes) -> None:
        pass


class NonEmpty(Limit):
    """A tuple or an array with at least one entry."""

    def check(self, value: tuple | np.ndarray, sizes: Sizes) -> None:
        if not (value.size if isinstance(value, np.ndarray) else len(value)):
            raise PedlabError("must not be empty")

    def schema(self) -> dict[str, Any]:
        return {"minItems": 1}


class Shaped(Limit):
    """An array's type and axes. Axes of one name are equally long in a part. Floats are finite."""

    def __init__(self, dtype: type, shape: tuple[int | str, ...]) -> None:
        self._dtype, self._shape = np.dtype(dtype), shape

    def check(self, value: np.ndarray, sizes: Sizes) -> None:
        for axis, length in zip(self._shape, value.shape, strict=False):
            if isinstance(axis, str):
                sizes.setdefault(axis, length)
        shape = tuple(sizes.get(a, a) if isinstance(a, str) else a for a in self._shape)
        if value.dtype != self._dtype or value.shape != shape:
            raise PedlabError(
                f"must be {self._dtype} of shape {shape}, not {value.dtype} of shape {value.shape}"
            )
        if self._dtype.kind == "f" and not np.isfinite(value).all():
            raise PedlabError("must be finite")


Count = Annotated[int, Range(at_least=1)]
Natural = Annotated[int, Range(at_least=0)]
Share = Annotated[float, Range(at_least=0, at_most=1)]
PositiveShare = Annotated[float, Range(above=0, at_most=1)]
Positive = Annotated[float, Range(above=0, below=inf)]
NonNegative = Annotated[float, Range(at_least=0, below=inf)]
Finite = Annotated[float, Range(above=-inf, below=inf)]
Moderate = Annotated[float, Range(above=-1e6, below=1e6)]
"""Sums and products of these stay finite in float32."""
Overlap = Annotated[float, Range(at_least=0), Advised(above=0, at_most=1)]
