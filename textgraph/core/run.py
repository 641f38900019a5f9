"""What a caller chooses for one piece of work, apart from its inputs."""

from collections.abc import Callable
from dataclasses import dataclass

Progress = Callable[[str, float], None]  # a step's name, and the share of it that is done
Note = Callable[[str], None]  # a remark for the user
FINISHED = ""  # the step's name once all work is done


def silent(step: str, done: float) -> None:
    """Show no progress."""


def unheard(remark: str) -> None:
    """Show no remarks."""


@dataclass(frozen=True)
class Run:
    seed: int = 0
    device: str = "auto"
    epochs: int | None = None  # exactly this many, with a validation pass in each and no early stop
    progress: Progress = silent
    hold_out_all: bool = False  # in turn, where the model works by folds
    note: Note = unheard
