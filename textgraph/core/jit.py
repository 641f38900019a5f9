"""Compiled kernels, and the threads that run them."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar
from zlib import crc32

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

T = TypeVar("T")
R = TypeVar("R")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Sums may be reordered, so that loops vectorise; infinities keep their meaning.
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz", "arcp"}, "error_model": "numpy"}


class _QuickCache(FunctionCache):
    """numba's own sets up its whole compiler before it loads a kernel, which is a quarter of a command's start."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)
        return None

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """numba's own key knows only a kernel's own file, though what it inlines may be in the files beside it."""
        return *super()._index_key(signature, codegen), _sources(Path(self._py_func.__code__.co_filename).parent)


@cache
def _sources(folder: Path) -> int:
    return crc32(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py"))))


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, releasing the GIL. numba caches beside the source or, failing that, in the user's cache."""
    compiled: Any = numba.njit(function, nogil=True, **_OPTIONS)
    with suppress(RuntimeError):  # no folder is writable: compile in each process
        compiled._cache = _QuickCache(function)
    return compiled


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a kernel's innermost loop into the kernel, without counting references to its arrays."""
    options: dict[str, Any] = {**_OPTIONS, "forceinline": True, "_nrt": False}
    return numba.njit(function, **options)


def in_threads(work: Callable[[T], R], parts: Iterable[T]) -> list[R]:
    """Map over every core. Unlike numba's own threads, these are safe under a server or a cluster worker."""
    parts = list(parts)
    if len(parts) < 2:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, parts))


def spans(count: int, size: int) -> list[slice]:
    """Cut range(count) into consecutive slices of at most `size`; there is always at least one."""
    return [slice(start, end) for start, end in pairwise([*range(0, max(count, 1), size), count])]
