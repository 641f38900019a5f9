"""A numbering of words that holds only their hashes, so that no word can be read from a saved model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass
class WordIndex:
    hashes: np.ndarray  # uint64: `Spellings.whole` of each word

    def __len__(self) -> int:
        return len(self.hashes)

    def find(self, hashes: np.ndarray) -> np.ndarray:
        """Each word's number, or -1."""
        if not len(self):
            return np.full(len(hashes), -1, np.int32)
        order, ascending = self._sorted
        places = np.searchsorted(ascending, hashes).clip(max=len(self) - 1)
        return np.where(ascending[places] == hashes, order[places], -1).astype(np.int32)

    @cached_property
    def _sorted(self) -> tuple[np.ndarray, np.ndarray]:
        order = np.argsort(self.hashes, kind="stable")
        return order, self.hashes[order]
