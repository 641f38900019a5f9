"""Time whole processes."""

import os
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

TEXTGRAPH = sys.executable, "-m", "textgraph"


class Cost(NamedTuple):
    seconds: float
    megabytes: float  # at the peak, which is never below this process's own
    cpu_seconds: float


def timed(*command: object) -> Cost:
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    errors = process.stderr.read() if process.stderr else ""
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{command} failed:\n{errors[-2000:]}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)


def apart(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a function in a fresh process, so that its memory counts towards no other measurement."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()
