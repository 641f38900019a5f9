"""An object whose methods run in another process, where they cannot hold up the server's requests."""

import multiprocessing
import os
import signal
import sys
import traceback
import warnings
from functools import partial
from threading import Lock, Thread
from typing import Any

from textgraph.core.errors import TextGraphError, describe
from textgraph.core.run import Progress, silent


class Worker:
    """The process starts at the first call, with a copy of `target`, and never outlives this one.

    The copy's `progress` attribute is set to a function that reports to the caller.
    """

    def __init__(self, target: object) -> None:
        self._target, self._turn = target, Lock()
        self._pipe: Any = None

    def call(self, method: str, *arguments: object, progress: Progress = silent) -> Any:
        with self._turn:
            try:
                self._start()
                self._pipe.send((method, arguments))
                while (reply := self._pipe.recv())[0] == "progress":
                    progress(*reply[1])
            except (EOFError, OSError) as error:
                self._pipe = None
                raise TextGraphError("The work stopped unexpectedly, perhaps for want of memory.") from error
        kind, value = reply
        if kind == "refusal":
            raise TextGraphError(value)
        if kind == "failure":
            raise RuntimeError(value)
        return value

    def _start(self) -> None:
        if self._pipe is None:
            context = multiprocessing.get_context("spawn")  # a fork would copy locks that other threads hold
            ours, theirs = context.Pipe()
            context.Process(target=_work, args=(theirs,), daemon=True).start()
            theirs.close()
            ours.send(self._target)
            self._pipe = ours


def _work(pipe: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the server's to handle
    if not sys.warnoptions:
        warnings.simplefilter("ignore")
    Thread(target=_end_with_parent, daemon=True).start()
    try:
        target = pipe.recv()
        target.progress = partial(_report, pipe, Lock())
        while True:
            pipe.send(_outcome(target, *pipe.recv()))
    except EOFError, OSError:
        return


def _report(pipe: Any, turn: Any, step: str, done: float) -> None:
    with turn:
        pipe.send(("progress", (step, float(done))))


def _outcome(target: object, method: str, arguments: tuple[object, ...]) -> tuple[str, Any]:
    try:
        return "result", getattr(target, method)(*arguments)
    except (TextGraphError, MemoryError, OSError) as error:
        return "refusal", describe(error)
    except Exception:
        return "failure", traceback.format_exc()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
