"""Sixteen float32 values in registers, for loops that Numba cannot vectorise by itself.

LLVM maps them to whatever vectors the CPU has. Arrays must be contiguous, and no index is checked.
"""

from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic, models, register_model

LANES = 16
_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_BYTES = ir.VectorType(ir.IntType(8), LANES)
_INDEX = ir.IntType(32)


class Lanes(types.Type):
    def __init__(self) -> None:
        super().__init__("Lanes")


@register_model(Lanes)
class _LanesModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Lanes) -> None:
        super().__init__(manager, kind, _FLOATS)


def operation(result: types.Type) -> Any:
    """Make a Numba function of one that writes LLVM instructions."""

    def define(emit: Any) -> Any:
        def generate(context: Any, builder: ir.IRBuilder, signature: Any, values: Any) -> Any:
            arguments = [
                context.make_array(kind)(context, builder, value).data
                if isinstance(kind, types.Array)
                else value
                for kind, value in zip(signature.args, values, strict=True)
            ]
            return emit(builder, *arguments)

        @wraps(emit)
        def declare(_: Any, *kinds: types.Type) -> Any:
            return result(*kinds), generate

        return intrinsic(declare)

    return define


@operation(Lanes())
def splat(builder: ir.IRBuilder, value: ir.Value) -> ir.Value:
    """`value`, a float32, in every lane."""
    return broadcast(builder, value)


@operation(Lanes())
def load(builder: ir.IRBuilder, array: ir.Value, index: ir.Value) -> ir.Value:
    return builder.load(address(builder, array, index, _FLOATS), align=4)


@operation(Lanes())
def store(builder: ir.IRBuilder, array: ir.Value, index: ir.Value, lanes: ir.Value) -> ir.Value:
    builder.store(lanes, address(builder, array, index, _FLOATS), align=4)
    return lanes


@operation(Lanes())
def add(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.fadd(a, b)


@operation(Lanes())
def minimum(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.select(builder.fcmp_ordered("<", a, b), a, b)


@operation(types.boolean)
def any_above(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    mask = builder.bitcast(builder.fcmp_ordered(">", a, b), ir.IntType(LANES))
    return builder.icmp_unsigned("!=", mask, mask.type(0))


@operation(Lanes())
def choose(
    builder: ir.IRBuilder,
    buffer: ir.Value,
    index: ir.Value,
    threshold: ir.Value,
    low: ir.Value,
    high: ir.Value,
) -> ir.Value:
    """`high` in the lanes whose byte, from `buffer[index]` on, is over `threshold`; else `low`."""
    return builder.select(_over(builder, buffer, index, threshold), high, low)


@operation(Lanes())
def shallow_leaf(
    builder: ir.IRBuilder,
    buffer: ir.Value,
    start: ir.Value,
    nodes: ir.Value,
    thresholds: ir.Value,
    leaves: ir.Value,
    tree: ir.Value,
) -> ir.Value:
    """Each lane's leaf in a tree of depth 2, whose nodes are uint32 offsets from `start`.

    The path is found in bytes, and LLVM turns the sixteen look-ups into a permutation.
    """

    def goes_right(node: int) -> ir.Value:
        at = builder.add(builder.mul(tree, tree.type(3)), tree.type(node))
        offset, threshold = (builder.load(builder.gep(each, [at])) for each in (nodes, thresholds))
        index = builder.add(start, builder.zext(offset, start.type))
        return _over(builder, buffer, index, threshold)

    root, left, right = map(goes_right, range(3))
    path = builder.select(
        root, builder.select(right, _BYTES(3), _BYTES(2)), builder.zext(left, _BYTES)
    )
    path = builder.zext(path, ir.VectorType(_INDEX, LANES))
    first, four = builder.mul(tree, tree.type(4)), ir.VectorType(ir.FloatType(), 4)
    values, found = builder.load(address(builder, leaves, first, four), align=4), _FLOATS(None)
    for lane in map(_INDEX, range(LANES)):
        leaf = builder.extract_element(values, builder.extract_element(path, lane))
        found = builder.insert_element(found, leaf, lane)
    return found


def _over(
    builder: ir.IRBuilder, buffer: ir.Value, index: ir.Value, threshold: ir.Value
) -> ir.Value:
    values = builder.load(address(builder, buffer, index, _BYTES), align=1)
    return builder.icmp_unsigned(">", values, broadcast(builder, threshold))


def broadcast(builder: ir.IRBuilder, value: ir.Value, count: int = LANES) -> ir.Value:
    empty = ir.VectorType(value.type, count)(ir.Undefined)
    first = builder.insert_element(empty, value, _INDEX(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(_INDEX, count)(None))


def address(builder: ir.IRBuilder, array: ir.Value, index: ir.Value, kind: ir.Type) -> ir.Value:
    return builder.bitcast(builder.gep(array, [index]), kind.as_pointer())
