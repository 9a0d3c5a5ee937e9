"""Which array library does the heavy arithmetic: NumPy, or CuPy if PEDLAB_DEVICE is `cuda`."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from pedlab.core.errors import PedlabError

Array = Any
"""On a device. Only what the array API standard defines may be done with it."""


@dataclass(frozen=True)
class Device:
    """Where arrays live."""

    xp: Any
    """The array API namespace. `xp.asarray` copies a NumPy array to the device."""
    to_numpy: Callable[[Array], np.ndarray]
    block: int
    """The side of a matrix that is large enough to keep it busy."""


CPU = Device(np, np.asarray, 1024)


def chosen_device() -> Device:
    """The one that PEDLAB_DEVICE names; by default, the CPU."""
    name = os.environ.get("PEDLAB_DEVICE") or "cpu"
    if name not in DEVICES:
        raise PedlabError(f"PEDLAB_DEVICE must be {' or '.join(DEVICES)}, not {name!r}")
    return DEVICES[name]()


@cache
def _cuda() -> Device:
    probe = np.full((256, 256), 1 + 2**-20, np.float32)
    try:
        import cupy

        product = cupy.asnumpy(cupy.asarray(probe) @ cupy.eye(len(probe), dtype=cupy.float32))
    except (ImportError, OSError, RuntimeError) as error:
        raise PedlabError(
            f"PEDLAB_DEVICE=cuda needs an NVIDIA GPU and pedlab's `gpu` extra: {error}"
        ) from error
    if not np.array_equal(product, probe):
        raise PedlabError(
            "the GPU rounds products to TF32, which would change a GP's results; "
            "unset CUPY_TF32 and NVIDIA_TF32_OVERRIDE"
        )
    return Device(cupy, cupy.asnumpy, 8192)


DEVICES: dict[str, Callable[[], Device]] = {"cpu": lambda: CPU, "cuda": _cuda}
