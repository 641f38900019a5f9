"""An inverted index of sparse rows. A common word costs no more than a rare one, so it makes no clique."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import kernel
from textgraph.core.linalg import each_entry, floats
from textgraph.graphs.ranking import offer

THOROUGH = 4_096


@dataclass
class Postings:
    """A query visits about `depth` keys for each entry, heaviest first. The search is exact when that is all of them.

    Otherwise the best candidates are scored again in full, so every product that it returns is exact.
    """

    keys: csr_array
    depth: int

    def fill(self, queries: csr_array, skipped: np.ndarray, columns: np.ndarray, values: np.ndarray) -> None:
        matrices = (
            (matrix.indptr, matrix.indices, floats(matrix.data)) for matrix in (queries, self.keys, self._by_word)
        )
        _search(*matrices, self.depth, skipped, columns, values)

    @cached_property
    def _by_word(self) -> csr_array:
        lists = csr_array(self.keys.T.tocsr(), dtype=np.float32)
        words = each_entry(lists, np.arange(lists.shape[0], dtype=np.int64))
        # Positive floats sort as their bits do, so one sort orders by word and then by falling weight.
        order = np.argsort((words << 32) - np.abs(lists.data).view(np.int32), kind="stable")
        return csr_array((lists.data[order], lists.indices[order], lists.indptr), lists.shape)


@kernel
def _search(
    queries: tuple,
    keys: tuple,
    by_word: tuple,
    depth: int,
    skipped: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    (indptr, indices, data), (key_indptr, key_indices, key_data), (starts, holders, weights) = queries, keys, by_word
    sums = np.zeros(len(key_indptr) - 1, np.float32)
    met = np.empty(2 * len(key_indptr), np.int32)
    query = np.zeros(len(starts) - 1, np.float32)
    shortlist = np.zeros((1, 2 * values.shape[1]), np.int32)
    partial = np.zeros((1, 2 * values.shape[1]), np.float32)
    for row in range(len(values)):
        first, last = indptr[row], indptr[row + 1]
        reach, exact = _reach(indices[first:last], starts, depth * (last - first))
        count = 0
        for at in range(first, last):
            word, weight = indices[at], data[at]
            for posting in range(starts[word], min(starts[word + 1], starts[word] + reach)):
                key = np.uint32(holders[posting])
                met[min(count, len(met) - 1)] = key
                count += sums[key] == 0
                sums[key] += weight * weights[posting]
        if skipped[row] >= 0:
            sums[skipped[row]] = 0
        found, scores, place = (columns, values, row) if exact else (shortlist, partial, 0)
        partial[:] = 0
        floor = np.float32(1e-30)
        for at in range(min(count, len(met))):
            key = np.uint32(met[at])
            if sums[key] >= floor:
                offer(found, scores, place, np.int32(key), sums[key])
                floor = max(floor, scores[place, -1])
            sums[key] = 0
        if not exact:
            for at in range(first, last):
                query[indices[at]] = data[at]
            for candidate in range(partial.shape[1]):
                if partial[0, candidate] > 0:
                    other, total = shortlist[0, candidate], np.float32(0)
                    for at in range(key_indptr[other], key_indptr[other + 1]):
                        total += query[np.uint32(key_indices[at])] * key_data[at]
                    offer(columns, values, row, other, total)
            for at in range(first, last):
                query[indices[at]] = 0


@kernel
def _reach(words: np.ndarray, starts: np.ndarray, budget: int) -> tuple[int, bool]:
    """How far down each word's list the budget goes when short lists pass on what they leave, and if that is all."""
    reach = 0
    while True:
        spent = longer = 0
        for word in words:
            length = starts[word + 1] - starts[word]
            spent += min(length, reach)
            longer += length > reach
        if not longer or budget - spent < longer:
            return reach, not longer
        reach += (budget - spent) // longer
