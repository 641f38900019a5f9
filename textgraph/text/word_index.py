"""A numbering of words that holds only their hashes, so that no word can be read from a saved model."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textgraph.core.jit import inlined, kernel

_SLOTS_A_WORD = 3


@dataclass
class WordIndex:
    hashes: np.ndarray  # uint64: `Spellings.whole` of each word

    def __len__(self) -> int:
        return len(self.hashes)

    def find(self, hashes: np.ndarray) -> np.ndarray:
        """Each word's number, or -1."""
        found: np.ndarray = _find(self.hashes, self.table, hashes)
        return found

    @cached_property
    def table(self) -> np.ndarray:
        """A hash table of the words' numbers."""
        table = np.full(1 << (_SLOTS_A_WORD * len(self)).bit_length(), -1, np.int32)
        _fill(self.hashes, table)
        return table


@inlined
def slot_of(hashes: np.ndarray, table: np.ndarray, key: np.uint64) -> int:
    """Where the table has the number of this hash, or else the -1 where it would go."""
    slot = np.int64(key >> np.uint64(32)) & len(table) - 1
    while table[slot] >= 0 and hashes[table[slot]] != key:
        slot = slot + 1 & len(table) - 1
    return int(slot)


@kernel
def _fill(hashes: np.ndarray, table: np.ndarray) -> None:
    for word in range(len(hashes) - 1, -1, -1):
        table[slot_of(hashes, table, hashes[word])] = word


@kernel
def _find(hashes: np.ndarray, table: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    found = np.empty(len(wanted), np.int32)
    for at in range(len(wanted)):
        found[at] = table[slot_of(hashes, table, wanted[at])]
    return found
