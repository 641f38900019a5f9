"""Lines and progress bars. Results go to standard output, and everything else to standard error."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from textgraph.core.run import FINISHED

# Users' text must not move the cursor or recolour the terminal.
_CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def say(lines: str | Iterable[str], to_stderr: bool = False) -> None:
    stream = sys.stderr if to_stderr else sys.stdout
    encoding = stream.encoding or "utf-8"
    for line in [lines] if isinstance(lines, str) else lines:
        print(_CONTROL.sub("?", line).encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)


def note(lines: str | Iterable[str]) -> None:
    say(lines, to_stderr=True)


@contextmanager
def progress() -> Iterator[Callable[[str, float], None]]:
    """Yield a function of a step's name and its share done: a bar on a terminal, and a line for each step in a log."""
    if not sys.stderr.isatty():
        shown = {FINISHED}

        def log(step: str, done: float) -> None:
            if step not in shown:
                shown.add(step)
                note(f"{step}...")

        yield log
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeElapsedColumn()
    bar = Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False)
    task = bar.add_task("", total=1)

    def draw(step: str, done: float) -> None:
        bar.update(task, description=step, completed=done)
        bar.stop() if step == FINISHED else bar.start()

    try:
        yield draw
    finally:
        bar.stop()
