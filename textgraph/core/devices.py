"""Where torch runs, and its random numbers."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch

from textgraph.core.errors import TextGraphError

CPU = torch.device("cpu")


def choose_device(choice: str) -> torch.device:
    if choice not in ("auto", "cpu", "cuda"):
        raise TextGraphError(f"There is no device {choice!r}. Choose auto, cpu or cuda.")
    if choice != "cpu" and torch.cuda.is_available():
        return torch.device("cuda", torch.cuda.current_device())
    if choice == "cuda":
        raise TextGraphError("torch finds no CUDA GPU here. Use --device cpu, or install a CUDA build of torch.")
    return CPU


@contextmanager
def seeded(seed: int, device: torch.device) -> Iterator[None]:
    """Seed torch inside the block, and give the caller's generators back afterwards."""
    gpus = [device.index] if device.type == "cuda" else []
    with torch.random.fork_rng(gpus, device_type="cuda"):
        torch.default_generator.manual_seed(seed)
        if gpus:
            torch.cuda.manual_seed(seed)
        yield
