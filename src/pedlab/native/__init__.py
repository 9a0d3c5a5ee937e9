"""Compiling and caching kernels, explicit vectors, and the choice of a device."""
