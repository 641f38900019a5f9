"""What the trainer needs of an architecture."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar

import numpy as np
import torch
from pydantic import Field
from torch import Tensor, nn

from textgraph.core.devices import CPU, seeded
from textgraph.nn.batch import Batch, Inputs

Count = Annotated[int, Field(ge=1)]
Size = Annotated[int, Field(ge=1, le=4096)]
Depth = Annotated[int, Field(ge=1, le=64)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]


@dataclass(frozen=True)
class Task:
    inputs: int
    classes: int
    graphs: tuple[str, ...]  # those of the recipe that the corpus has
    multi: bool

    @property
    def union(self) -> str:
        """The name of all the graphs joined into one."""
        return "+".join(self.graphs)


class Network(nn.Module):
    """An architecture. A subclass is built from its `Settings`, which the recipe's [model] table fills, and a Task."""

    Settings: ClassVar[type[Any]]
    reads_labels: ClassVar[bool] = False
    graphs: tuple[str, ...]  # those that it reads; "a+b" is the union of two
    output: Any  # the last layer, which has a `bias` for each class
    hops: int | None  # how far away a node can affect another's logits; None if every node can

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        """Return logits, rows x classes."""
        raise NotImplementedError


@contextmanager
def one_thread() -> Iterator[None]:
    """On small matrices torch's threads mostly wait for each other, and for minutes if the machine is busy."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def restored[Module: nn.Module](
    build: Callable[[], Module], weights: dict[str, np.ndarray], device: torch.device
) -> Module:
    """A saved network, ready to score."""
    with seeded(0, CPU):  # building draws initial weights, which must not disturb the caller's generator
        module = build()
    module.load_state_dict({name: torch.tensor(array) for name, array in weights.items()})
    return module.to(device).eval()
