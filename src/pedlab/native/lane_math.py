"""Arithmetic on `Lanes`. Products are fused where the CPU can, so CPUs differ in the last bit."""

from math import factorial, log

from llvmlite import ir
from numba import types

from pedlab.native.lanes import LANES, Lanes, address, operation

_FLOATS = ir.VectorType(ir.FloatType(), LANES)
_DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
_INTEGERS = ir.VectorType(ir.IntType(32), LANES)
_POWER_OF_TWO = [log(2) ** n / factorial(n) for n in range(7, -1, -1)]
_ROUNDER = 1.5 * 2**23 + 127  # a sum with it has a whole number plus 127 in its lowest bits


@operation(Lanes())
def subtract(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.fsub(a, b)


@operation(Lanes())
def plus_product(builder: ir.IRBuilder, total: ir.Value, a: ir.Value, b: ir.Value) -> ir.Value:
    return _plus_product(builder, total, a, b)


@operation(Lanes())
def minus_product(builder: ir.IRBuilder, total: ir.Value, a: ir.Value, b: ir.Value) -> ir.Value:
    return _plus_product(builder, total, builder.fneg(a), b)


@operation(Lanes())
def multiply(builder: ir.IRBuilder, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.fmul(a, b)


@operation(Lanes())
def exp2(builder: ir.IRBuilder, exponents: ir.Value) -> ir.Value:
    """To float32's precision, for exponents up to 127. Those under -100 count as -100."""
    least = _FLOATS(-100.0)
    exponents = builder.select(builder.fcmp_ordered(">", exponents, least), exponents, least)
    rounded = builder.fadd(exponents, _FLOATS(_ROUNDER))
    fractions = builder.fsub(exponents, builder.fsub(rounded, _FLOATS(_ROUNDER)))
    power = _FLOATS(_POWER_OF_TWO[0])
    for coefficient in _POWER_OF_TWO[1:]:
        power = _plus_product(builder, _FLOATS(coefficient), power, fractions)
    whole = builder.shl(builder.bitcast(rounded, _INTEGERS), _INTEGERS(23))
    return builder.fmul(power, builder.bitcast(whole, _FLOATS))


@operation(types.float64)
def dot(builder: ir.IRBuilder, lanes: ir.Value, weights: ir.Value) -> ir.Value:
    """With an array of float64, and in float64."""
    factors = builder.load(address(builder, weights, ir.IntType(32)(0), _DOUBLES), align=8)
    terms = builder.fmul(builder.fpext(lanes, _DOUBLES), factors)
    while (half := terms.type.count // 2) > 0:
        halves = (ir.VectorType(ir.IntType(32), half)([*range(at, at + half)]) for at in (0, half))
        terms = builder.fadd(*(builder.shuffle_vector(terms, terms, each) for each in halves))
    return builder.extract_element(terms, ir.IntType(32)(0))


def _plus_product(builder: ir.IRBuilder, total: ir.Value, a: ir.Value, b: ir.Value) -> ir.Value:
    return builder.fadd(total, builder.fmul(a, b, flags=["contract"]), flags=["contract"])
