"""How every Numba kernel is compiled and cached."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs

_PACKAGE = Path(__file__).parent
_IMPORT = re.compile(rb"^from pedlab\.([\w.]+) import", re.MULTILINE)
_CACHE_ROOT = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("pedlab"))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, without the GIL, and keep the machine code on disk.

    No fast-math: a pixel must give the same bits in a vector loop as in its scalar tail.
    """
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = str(_CACHE_ROOT / _source_key(Path(function.__code__.co_filename)))
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    finally:
        numba.config.CACHE_DIR = users_folder


@cache
def _source_key(module: Path) -> str:
    """Hash a module with its imports: Numba alone misses an edit to a callee in another file."""
    source = module.read_bytes()
    digest = hashlib.sha256(source)
    for name in _IMPORT.findall(source):
        imported = _PACKAGE.joinpath(*name.decode().split(".")).with_suffix(".py")
        digest.update(_source_key(imported).encode())
    return digest.hexdigest()[:16]
