"""Where batches are worked on: this machine's cores, or a Dask cluster. Both run the same functions."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from textgraph.core.errors import TextGraphError, require
from textgraph.core.jit import CORES

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


@dataclass
class Workers:
    submit: Callable[..., Any]  # returns a future
    share: Callable[[Any], Any]  # sends a large value to the workers once
    window: int  # batches in flight, which bounds memory

    def map[Kept, Result](
        self, work: Callable[[Any, Any], Result], shared: Any, jobs: Iterable[tuple[Kept, Any]]
    ) -> Iterator[tuple[Kept, Result]]:
        """For each (kept, sent), in order, yield (kept, work(shared, sent))."""
        shared, flying = self.share(shared), deque[tuple[Kept, Any]]()
        for kept, sent in jobs:
            flying.append((kept, self.submit(work, shared, sent)))
            if len(flying) >= self.window:
                kept, future = flying.popleft()
                yield kept, future.result()
        yield from ((kept, future.result()) for kept, future in flying)


@contextmanager
def open_workers(scheduler: str | None = None) -> Iterator[Workers]:
    if scheduler is None:
        pool = ThreadPoolExecutor(CORES)
        try:
            yield Workers(pool.submit, _same, CORES + 1)
        finally:
            pool.shutdown(wait=False, cancel_futures=True)
        return
    distributed = require("distributed", "dask")
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise TextGraphError(f"No Dask scheduler answers at {scheduler} ({error}). Check its address.") from error
    with client:
        try:
            client.wait_for_workers(1, timeout=_WORKER_SECONDS)
            # A task, unlike scattered data, is run again if the worker that holds its result dies.
            yield Workers(
                lambda work, shared, sent: client.submit(_unboxed, work, shared, _Box(sent), pure=False),
                lambda value: client.submit(_same, _Box(value), pure=False),
                2 * sum(client.nthreads().values()) + 1,
            )
        except (
            TimeoutError,
            distributed.KilledWorker,
            distributed.CancelledError,
            distributed.comm.CommClosedError,
        ) as error:
            raise TextGraphError(f"The cluster at {scheduler} did not finish the work: {error}") from error


class _Box:
    """Keeps Dask from searching a user's texts for the names of its tasks."""

    def __init__(self, value: Any) -> None:
        self.value = value


def _same(value: Any) -> Any:
    return value


def _unboxed[Result](work: Callable[[Any, Any], Result], shared: _Box, sent: _Box) -> Result:
    return work(shared.value, sent.value)
