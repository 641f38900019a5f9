"""Compiled kernels, and the threads that run them."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import Any, TypeVar

import numba

T = TypeVar("T")
R = TypeVar("R")
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Sums may be reordered, so that loops vectorise; infinities keep their meaning.
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz", "arcp"}, "error_model": "numpy"}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, releasing the GIL. numba caches beside the source or, failing that, in the user's cache."""
    try:
        return numba.njit(function, cache=True, nogil=True, **_OPTIONS)
    except RuntimeError:  # no folder is writable: compile in each process
        return numba.njit(function, nogil=True, **_OPTIONS)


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
