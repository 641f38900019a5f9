"""Compiled kernels, and the threads that run them."""

import os
import re
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any
from zlib import crc32

import numba
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
# Sums may be reordered, so that loops vectorise; infinities keep their meaning.
_OPTIONS: dict[str, Any] = {"fastmath": {"reassoc", "contract", "nsz", "arcp"}, "error_model": "numpy"}
_PACKAGE = Path(__file__).parents[1]
_IMPORT = re.compile(r"^from textgraph([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


class _QuickCache(FunctionCache):
    """numba's own cache sets up its whole compiler before it loads a kernel, which adds 0.4 s to every command."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling an empty or damaged file can raise almost anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # likewise, and the kernel works without being saved
            super().save_overload(signature, compiled)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """numba's own key knows only a kernel's own file, though it compiles in functions and constants from others."""
        return *super()._index_key(signature, codegen), _checksum_with_imports(Path(self._py_func.__code__.co_filename))


@cache
def _checksum_with_imports(file: Path) -> int:
    """Of a module's source, and of all of textgraph's that it imports, directly or not."""
    found, waiting = {file}, [file]
    while waiting:
        fresh = _source(waiting.pop())[1] - found
        found |= fresh
        waiting += fresh
    return crc32(b"".join(_source(path)[0] for path in sorted(found)))


@cache
def _source(file: Path) -> tuple[bytes, set[Path]]:
    """A module's source, and the files of textgraph's that it imports."""
    source, imported = file.read_bytes(), set()
    for package, names in _IMPORT.findall(source.decode()):
        home = _PACKAGE.joinpath(*package.split("."))
        imported |= {home.with_suffix(".py"), *(home / f"{name}.py" for name in re.findall(r"\b[a-z_]+", names))}
        imported |= {home / "__init__.py"} if package else set()
    return source, set(filter(Path.is_file, imported))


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


def in_threads[T, R](work: Callable[[T], R], parts: Iterable[T]) -> list[R]:
    """Map over every core. Unlike numba's own threads, these are safe under a server or a cluster worker."""
    parts = list(parts)
    if len(parts) < 2:
        return [work(part) for part in parts]
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(work, parts))


def spans(count: int, size: int) -> list[slice]:
    """Cut range(count) into consecutive slices of at most `size`; there is always at least one."""
    return [slice(start, end) for start, end in pairwise([*range(0, max(count, 1), size), count])]
