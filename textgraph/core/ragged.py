"""Rows of different lengths, held as one flat array and the offsets at which they start."""

from collections.abc import Sequence

import numpy as np


def offsets_of(lengths: Sequence[int] | np.ndarray) -> np.ndarray:
    """Return where each of these consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:], dtype=np.int64)
    return offsets


def concatenated_ranges(starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the positions in every range `start:end`, one range after another, and the offsets of the ranges."""
    lengths = ends - starts
    offsets = offsets_of(lengths)
    return np.repeat(starts - offsets[:-1], lengths) + np.arange(offsets[-1]), offsets


def kept_offsets(offsets: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Where each row starts once only the kept entries are left."""
    return np.append(np.int32(0), np.cumsum(kept, dtype=np.int32))[offsets]
