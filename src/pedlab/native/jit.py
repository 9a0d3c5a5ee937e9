"""How every Numba kernel is compiled and cached.

The cache uses Numba's internals, so `pyproject.toml` caps Numba at the last version that has passed
`tests/test_kernel_cache.py`.
"""

import hashlib
import pickle
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import platformdirs
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from pedlab.core.files import atomic_path

_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(rb"^( *)from pedlab\.([\w.]+) import", re.MULTILINE)
_CACHE_ROOT = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("pedlab"))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, without the GIL, and keep the machine code on disk.

    No fast-math: a pixel must give the same bits in a vector loop as in its scalar tail.
    """
    dispatcher = numba.njit(nogil=True, error_model="numpy", no_cfunc_wrapper=True)(function)
    if not function.__closure__:  # whose values are not in the source
        dispatcher._cache = _SharedCache(function)
    return dispatcher


class _SharedCache(NullCache):
    """One file for each signature and CPU, named by them.

    Numba's own cache numbers its files through an index, so jobs that race can be handed each
    other's code, and it fails where it cannot write. Here the worst case is to compile again.
    """

    def __init__(self, function: Callable[..., Any]) -> None:
        self._function = function
        self._folder = _CACHE_ROOT / _source_key(Path(function.__code__.co_filename))

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)  # all that machine code needs; the compiler is slow to import
        try:
            content = pickle.loads(self._path(signature, context.codegen()).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        return CompileResult._rebuild(context, *content)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not compiled.library.has_dynamic_globals:  # addresses in this process
            with suppress(OSError), atomic_path(self._path(signature, compiled.codegen)) as partial:
                partial.write_bytes(dumps(compiled._reduce()))

    def _path(self, signature: Any, codegen: Any) -> Path:
        name = f"{self._function.__module__}.{self._function.__name__}"
        key = signature, codegen.magic_tuple(), numba.__version__, sys.implementation.cache_tag
        return self._folder / f"{name}-{hashlib.sha256(repr(key).encode()).hexdigest()[:16]}.nbc"


@cache
def _source_key(module: Path) -> str:
    """Hash a module with its imports: Numba alone misses an edit to a callee in another file."""
    digest, modules = hashlib.sha256(), [module]
    for path in modules:  # which grows
        source, imported = _read_module(path)
        digest.update(source)
        modules += [each for each in imported if each not in modules]
    return digest.hexdigest()[:16]


@cache
def _read_module(path: Path) -> tuple[bytes, list[Path]]:
    """Its source, and the files that it imports at the top or, as a package, exports lazily."""
    source, imported = path.read_bytes(), []
    for indent, name in _IMPORT.findall(source):
        if not indent or path.name == "__init__.py":
            place = _PACKAGE.joinpath(*name.decode().split("."))
            imported.append(place / "__init__.py" if place.is_dir() else place.with_suffix(".py"))
    return source, imported
