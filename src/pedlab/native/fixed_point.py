"""Vectors of 16-bit fixed-point values, for steps of resampling that Numba vectorises badly.

Arrays must be contiguous, and no index is checked.
"""

from llvmlite import ir
from numba import types

from pedlab.native.lanes import address, operation

RUN = 32
TILE = 8
TAPS = 6  # enough for ratios down to 1 / sqrt(2)
FRACTION_BITS = 7

_UINT16, _INDEX = ir.IntType(16), ir.IntType(32)
_VALUES, _PRODUCTS = ir.VectorType(_UINT16, RUN), ir.VectorType(ir.IntType(32), RUN)
_TILE_ROW = ir.VectorType(_UINT16, TILE)


@operation(types.none)
def blend(
    builder: ir.IRBuilder,
    source: ir.Value,
    first: ir.Value,
    step: ir.Value,
    weights: ir.Value,
    row: ir.Value,
    target: ir.Value,
    start: ir.Value,
) -> None:
    """Sum runs of values, `step` apart, by a row of weights in 65536ths.

    A target of bytes loses the fraction bits.
    """
    total = _VALUES(None)
    runs = _rows(builder, source, first, step, TAPS, _VALUES)
    taps = _rows(builder, weights, builder.mul(row, row.type(TAPS)), row.type(1), TAPS, _UINT16)
    for run, tap in zip(runs, taps, strict=True):
        weight = builder.insert_element(_VALUES(None), builder.load(tap), _INDEX(0))
        factors = builder.load(run, align=2), _shuffle(builder, weight, weight, [0] * RUN)
        product = builder.mul(*(builder.zext(factor, _PRODUCTS) for factor in factors))
        total = builder.add(total, builder.trunc(builder.lshr(product, _PRODUCTS(16)), _VALUES))
    if target.type.pointee != _UINT16:
        whole, most = builder.lshr(total, _VALUES(FRACTION_BITS)), _VALUES(255)
        whole = builder.select(builder.icmp_unsigned("<", whole, most), whole, most)
        total = builder.trunc(whole, ir.VectorType(ir.IntType(8), RUN))
    builder.store(total, address(builder, target, start, total.type), align=1)


@operation(types.none)
def transpose_tile(
    builder: ir.IRBuilder,
    source: ir.Value,
    first: ir.Value,
    source_step: ir.Value,
    target: ir.Value,
    start: ir.Value,
    target_step: ir.Value,
) -> None:
    """Three rounds of interleaving rows turn them into columns."""
    half = TILE // 2
    sources = _rows(builder, source, first, source_step, TILE, _TILE_ROW)
    rows = [builder.load(row, align=2) for row in sources]
    for _ in range(3):
        rows = [
            _shuffle(builder, a, b, [side + i // 2 + i % 2 * TILE for i in range(TILE)])
            for a, b in zip(rows[:half], rows[half:], strict=True)
            for side in (0, half)
        ]
    targets = _rows(builder, target, start, target_step, TILE, _TILE_ROW)
    for row, place in zip(rows, targets, strict=True):
        builder.store(row, place, align=2)


def _rows(
    builder: ir.IRBuilder,
    array: ir.Value,
    first: ir.Value,
    step: ir.Value,
    count: int,
    kind: ir.Type,
) -> list[ir.Value]:
    starts = (builder.add(first, builder.mul(step, step.type(row))) for row in range(count))
    return [address(builder, array, start, kind) for start in starts]


def _shuffle(builder: ir.IRBuilder, a: ir.Value, b: ir.Value, order: list[int]) -> ir.Value:
    return builder.shuffle_vector(a, b, ir.VectorType(_INDEX, len(order))(order))
