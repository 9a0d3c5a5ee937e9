"""Fourier transforms of sixteen signals at once, one in each lane, for use inside kernels.

Lanes never mix, so no value is shuffled. A *point* is sixteen complex numbers: in a flat float32
array their real parts and then their imaginary parts, and in registers a pair of `Lanes`.
"""

import numpy as np
from numpy import uint64

from pedlab.native.jit import kernel
from pedlab.native.lane_math import minus_product, multiply, plus_product, subtract
from pedlab.native.lanes import LANES, Lanes, add, load, splat, store

Point = tuple[Lanes, Lanes]

POINT = 2 * LANES
"""Floats in a point."""
LONGEST = 128
TURNS = np.exp(2j * np.pi * np.arange(LONGEST) / LONGEST).astype(np.complex64)


def places(length: int) -> np.ndarray:
    """Where `inverse_fft` leaves each of its results."""
    if length < 4:
        return np.arange(length)
    return (places(length // 4)[:, None] + np.arange(4) * (length // 4)).ravel()


@kernel
def inverse_fft(points: np.ndarray, first: int, length: int) -> None:
    """In place and unscaled, from point `first` on. `length` is a power of two up to `LONGEST`."""
    span, end = length, first + length
    while span > 4:
        step = span // 4
        for offset in range(step):
            turn = uint64(offset * (LONGEST // span))
            once, twice = spread(TURNS[turn]), spread(TURNS[turn + turn])
            thrice = spread(TURNS[turn + turn + turn])
            for at in range(first + offset, end, span):
                a, b = get(points, at), get(points, at + step)
                a, b, c, d = _four(a, b, get(points, at + 2 * step), get(points, at + 3 * step))
                put(points, at, a)
                put(points, at + step, _times(b, once))
                put(points, at + 2 * step, _times(c, twice))
                put(points, at + 3 * step, _times(d, thrice))
        span = step
    for at in range(first, end, span):
        a, b = get(points, at), get(points, at + 1)
        if span == 2:
            a, b = _sum_and_difference(a, b)
        else:
            a, b, c, d = _four(a, b, get(points, at + 2), get(points, at + 3))
            put(points, at + 2, c)
            put(points, at + 3, d)
        put(points, at, a)
        put(points, at + 1, b)


@kernel
def get(points: np.ndarray, index: int) -> Point:
    return load(points, index * POINT), load(points, index * POINT + LANES)


@kernel
def put(points: np.ndarray, index: int, point: Point) -> None:
    store(points, index * POINT, point[0])
    store(points, index * POINT + LANES, point[1])


@kernel
def spread(number: np.complex64) -> Point:
    """In every lane."""
    return splat(number.real), splat(number.imag)


@kernel
def plus_times(total: Point, a: Point, b: Point) -> Point:
    """total + a b"""
    return (
        minus_product(plus_product(total[0], a[0], b[0]), a[1], b[1]),
        plus_product(plus_product(total[1], a[0], b[1]), a[1], b[0]),
    )


@kernel
def plus_and_minus_i_times(a: Point, b: Point) -> tuple[Point, Point]:
    """a + ib and a - ib"""
    return (subtract(a[0], b[1]), add(a[1], b[0])), (add(a[0], b[1]), subtract(a[1], b[0]))


@kernel
def _times(a: Point, b: Point) -> Point:
    real, imaginary = multiply(a[0], b[0]), multiply(a[0], b[1])
    return minus_product(real, a[1], b[1]), plus_product(imaginary, a[1], b[0])


@kernel
def _sum_and_difference(a: Point, b: Point) -> tuple[Point, Point]:
    return (add(a[0], b[0]), add(a[1], b[1])), (subtract(a[0], b[0]), subtract(a[1], b[1]))


@kernel
def _four(a: Point, b: Point, c: Point, d: Point) -> tuple[Point, Point, Point, Point]:
    """The transform of four points."""
    a, c = _sum_and_difference(a, c)
    b, d = _sum_and_difference(b, d)
    zeroth, second = _sum_and_difference(a, b)
    first, third = plus_and_minus_i_times(c, d)
    return zeroth, first, second, third
