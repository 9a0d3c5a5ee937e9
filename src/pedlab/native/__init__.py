"""Compiling and caching kernels, explicit vectors, and the choice of a device."""

from typing import TYPE_CHECKING

from pedlab.core.exports import lazy_exports

if TYPE_CHECKING:
    from pedlab.native.devices import Device, chosen_device
    from pedlab.native.jit import kernel

__all__ = ["Device", "chosen_device", "kernel"]
__getattr__, __dir__ = lazy_exports(__name__)
