"""Thirty-two int16 values in registers, with the operators of a number. Sums wrap around.

LLVM maps them to whatever vectors the CPU has. Arrays must be contiguous, and no index is checked.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import lower_builtin, models, register_model, type_callable

from pedlab.native.lanes import address, broadcast, operation

SHORTS = 32
_SHORT, _INDEX = ir.IntType(16), ir.IntType(32)
_VALUES, _PRODUCTS = ir.VectorType(_SHORT, SHORTS), ir.VectorType(_INDEX, SHORTS)
_FLOATS = ir.VectorType(ir.FloatType(), SHORTS)


class Shorts(types.Type):
    def __init__(self) -> None:
        super().__init__("Shorts")


@register_model(Shorts)
class _ShortsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Shorts) -> None:
        super().__init__(manager, kind, _VALUES)


def _overload(function: Callable[..., Any], instruction: Callable[..., ir.Value]) -> None:
    """Let `function` take `Shorts` on its left, and `Shorts` or a whole number on its right."""

    @type_callable(function)
    def declare(_: Any) -> Any:
        return lambda left, right: left if isinstance(left, Shorts) else None

    @lower_builtin(function, Shorts, types.Any)
    def generate(_: Any, builder: ir.IRBuilder, __: Any, values: Any) -> ir.Value:
        return instruction(builder, *(_vector(builder, value) for value in values))


def _vector(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    if value.type == _VALUES:
        return value
    return broadcast(builder, builder.trunc(value, _SHORT), SHORTS)


def _extreme(comparison: str) -> Callable[..., ir.Value]:
    return lambda builder, a, b: builder.select(builder.icmp_signed(comparison, a, b), a, b)


_overload(operator.add, ir.IRBuilder.add)
_overload(operator.iadd, ir.IRBuilder.add)
_overload(operator.sub, ir.IRBuilder.sub)
_overload(operator.isub, ir.IRBuilder.sub)
_overload(operator.mul, ir.IRBuilder.mul)
_overload(operator.rshift, ir.IRBuilder.ashr)


@operation(Shorts())
def zeros(builder: ir.IRBuilder) -> ir.Value:
    return _VALUES(None)


@operation(Shorts())
def filled(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return _vector(builder, value)


@operation(Shorts())
def load(builder: ir.IRBuilder, array: ir.Value, index: ir.Value) -> ir.Value:
    """From an array of int16 or of bytes."""
    entries = ir.VectorType(array.type.pointee, SHORTS)
    values = builder.load(address(builder, array, index, entries), align=1)
    return values if entries == _VALUES else builder.zext(values, _VALUES)


@operation(Shorts())
def store(builder: ir.IRBuilder, array: ir.Value, index: ir.Value, values: ir.Value) -> ir.Value:
    """Into an array of int16, or of bytes if the values fit them."""
    entries = ir.VectorType(array.type.pointee, SHORTS)
    narrowed = values if entries == _VALUES else builder.trunc(values, entries)
    builder.store(narrowed, address(builder, array, index, entries), align=1)
    return values


@operation(Shorts())
def least(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return _extreme("<")(builder, a, _vector(builder, b))


@operation(Shorts())
def greatest(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return _extreme(">")(builder, a, _vector(builder, b))


@operation(Shorts())
def size_of(builder: ir.IRBuilder, values: ir.Value) -> ir.Value:
    return _extreme(">")(builder, values, builder.neg(values))


@operation(Shorts())
def if_greater(
    builder: ir.IRBuilder, a: ir.Value, b: ir.Value, then: ir.Value, otherwise: ir.Value
) -> ir.Value:
    return builder.select(builder.icmp_signed(">", a, b), then, otherwise)


@operation(Shorts())
def scaled(builder: ir.IRBuilder, values: ir.Value, factor: ir.Value) -> ir.Value:
    """Times a factor in 65536ths, from minus a half to just under a half. It rounds down."""
    factors = (builder.sext(_vector(builder, each), _PRODUCTS) for each in (values, factor))
    return builder.trunc(builder.ashr(builder.mul(*factors), _PRODUCTS(16)), _VALUES)


@operation(Shorts())
def pair_sums(builder: ir.IRBuilder, first: ir.Value, second: ir.Value) -> ir.Value:
    """The sums of neighbours, in two vectors laid end to end."""
    even, odd = (_PRODUCTS(list(range(start, 2 * SHORTS, 2))) for start in (0, 1))
    return builder.add(*(builder.shuffle_vector(first, second, each) for each in (even, odd)))


@operation(Shorts())
def ratio(
    builder: ir.IRBuilder, values: ir.Value, divisors: ir.Value, unit: ir.Value, most: ir.Value
) -> ir.Value:
    """`values / divisors * unit` rounded down, and no more than `most`. Divisors are positive."""
    a, b, one, top = (_floats(builder, each) for each in (values, divisors, unit, most))
    quotient = builder.fdiv(builder.fmul(a, one), b)
    return _whole(builder, builder.select(builder.fcmp_ordered("<", quotient, top), quotient, top))


@operation(Shorts())
def root(builder: ir.IRBuilder, values: ir.Value, factor: ir.Value) -> ir.Value:
    """The square root of `values * factor`, rounded down."""
    kind = ir.FunctionType(_FLOATS, [_FLOATS])
    sqrt = builder.module.declare_intrinsic(f"llvm.sqrt.v{SHORTS}f32", fnty=kind)
    product = builder.fmul(_floats(builder, values), _floats(builder, factor))
    return _whole(builder, builder.call(sqrt, [product]))


def _floats(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    return builder.sitofp(_vector(builder, value), _FLOATS)


def _whole(builder: ir.IRBuilder, floats: ir.Value) -> ir.Value:
    return builder.trunc(builder.fptosi(floats, _PRODUCTS), _VALUES)
