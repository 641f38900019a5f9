"""Dropout whose CPU masks come from a hash, several times faster than torch's generator."""

import numpy as np
import torch
from torch import Tensor

from textgraph.core.jit import kernel

_STEP = np.uint64(0x9E3779B97F4A7C15)


def dropout(values: Tensor, rate: float) -> Tensor:
    """Zero each value with probability `rate`, and scale the rest so that the mean is kept."""
    if not rate:
        return values
    if values.is_cuda:
        return torch.nn.functional.dropout(values, rate)
    mask = torch.empty(values.shape)
    _fill_mask(mask.view(-1).numpy(), draw_seed(), rate)
    return values * mask


def draw_seed() -> int:
    """A kernel's seed comes from torch's generator, so that one seed fixes a whole run."""
    return int(torch.randint(2**62, ()))


@kernel
def scramble(seed: int, position: int) -> np.uint64:
    """The SplitMix64 generator's output at a position."""
    bits = np.uint64(seed) + np.uint64(position) * _STEP
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel
def survives(seed: int, position: int, rate: float) -> np.float32:
    return np.float32(np.int32(scramble(seed, position) >> np.uint64(40)) >= np.int32(rate * 2**24))


@kernel
def _fill_mask(mask: np.ndarray, seed: int, rate: float) -> None:
    scale = np.float32(1 / (1 - rate))
    for position in range(len(mask)):
        mask[position] = scale * survives(seed, position, rate)
