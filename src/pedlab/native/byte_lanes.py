"""Operations on blocks of bytes, for loops that Numba cannot vectorise by itself.

LLVM maps them to whatever vectors the CPU has. Arrays must be contiguous, and no index is checked.
"""

from itertools import product

from llvmlite import ir
from numba import types

from pedlab.native.lanes import address, operation

CACHE_LINE = 64
SQUARE = 16
"""The side of the block that `transpose_square` moves."""

_INDEX = ir.IntType(32)
_POINTER = ir.IntType(8).as_pointer()
_NOTHING = _POINTER(None)


@operation(types.none)
def prefetch(builder: ir.IRBuilder, array: ir.Value, index: ir.Value) -> ir.Value:
    """Start to bring in that entry's cache line. The index may lie outside the array."""
    kind = ir.FunctionType(ir.VoidType(), [_POINTER, _INDEX, _INDEX, _INDEX])
    fetch = builder.module.declare_intrinsic("llvm.prefetch.p0", fnty=kind)
    to_read, into_level_2, as_data = map(_INDEX, (0, 2, 1))
    line = address(builder, array, index, ir.IntType(8))
    builder.call(fetch, [line, to_read, into_level_2, as_data])
    return _NOTHING


@operation(types.none)
def transpose_square(
    builder: ir.IRBuilder,
    source: ir.Value,
    start: ir.Value,
    stride: ir.Value,
    target: ir.Value,
    target_start: ir.Value,
    target_stride: ir.Value,
) -> ir.Value:
    """Copy a square of bytes, rows to columns. Four perfect shuffles of the rows do that."""
    row, half = ir.VectorType(ir.IntType(8), SQUARE), SQUARE // 2

    def rows_of(array: ir.Value, first: ir.Value, step: ir.Value) -> list[ir.Value]:
        starts = (builder.add(first, builder.mul(step, step.type(k))) for k in range(SQUARE))
        return [address(builder, array, index, row) for index in starts]

    rows = [builder.load(place, align=1) for place in rows_of(source, start, stride)]
    interleaved = [side + k for k in range(SQUARE) for side in (0, SQUARE)]
    for _ in range(4):
        rows = [
            _picked(builder, rows[k], rows[k + half], order)
            for k in range(half)
            for order in (interleaved[:SQUARE], interleaved[SQUARE:])
        ]
    for column, place in zip(rows, rows_of(target, target_start, target_stride), strict=True):
        builder.store(column, place, align=1)
    return _NOTHING


TILE, TILE_DEPTH = 4, 32
"""`tile_products` takes this many rows of each side, whose length is a multiple of the depth."""


@operation(types.none)
def tile_products(
    builder: ir.IRBuilder,
    left: ir.Value,
    right: ir.Value,
    length: ir.Value,
    out: ir.Value,
) -> ir.Value:
    """The int32 dot product of each int16 row of `left` with each of `right`. `length` is not 0."""
    shorts, wide = (ir.VectorType(ir.IntType(bits), TILE_DEPTH) for bits in (16, 32))
    sums = ir.VectorType(_INDEX, TILE_DEPTH // 2)
    before, loop, after = builder.block, builder.append_basic_block(), builder.append_basic_block()
    builder.branch(loop)
    builder.position_at_end(loop)
    at, running = builder.phi(length.type), [builder.phi(sums) for _ in range(TILE**2)]

    def rows_of(array: ir.Value) -> list[ir.Value]:
        starts = (builder.add(at, builder.mul(length, length.type(k))) for k in range(TILE))
        places = (address(builder, array, index, shorts) for index in starts)
        return [builder.sext(builder.load(place, align=2), wide) for place in places]

    totals = []
    for total, (a, b) in zip(running, product(rows_of(left), rows_of(right)), strict=True):
        # LLVM knows the sum of neighbouring products as one instruction.
        terms = builder.mul(a, b)
        even, odd = (_picked(builder, terms, terms, list(range(k, TILE_DEPTH, 2))) for k in (0, 1))
        totals.append(builder.add(total, builder.add(even, odd)))
        total.add_incoming(sums(None), before)
        total.add_incoming(totals[-1], loop)
    following = builder.add(at, at.type(TILE_DEPTH))
    at.add_incoming(at.type(0), before)
    at.add_incoming(following, loop)
    builder.cbranch(builder.icmp_signed("<", following, length), loop, after)

    builder.position_at_end(after)
    name = f"llvm.vector.reduce.add.v{sums.count}i32"
    add_up = builder.module.declare_intrinsic(name, fnty=ir.FunctionType(_INDEX, [sums]))
    for k, total in enumerate(totals):
        builder.store(builder.call(add_up, [total]), builder.gep(out, [_INDEX(k)]))
    return _NOTHING


def _picked(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, order: list[int]) -> ir.Value:
    return builder.shuffle_vector(a, b, ir.VectorType(_INDEX, len(order))(order))
