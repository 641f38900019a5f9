"""An inverted index of sparse rows. A common word costs no more than a rare one, so it makes no clique."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import inlined, kernel
from textgraph.core.linalg import each_entry, floats
from textgraph.core.prefetch import prefetch
from textgraph.graphs.ranking import offer

THOROUGH = 4_096
_MOST_BISECTIONS, _FEW = 12, 4
_AHEAD = 8  # candidates, whose rows are on their way from memory


@dataclass
class Postings:
    """A query visits about `depth` keys for each entry, heaviest first. The search is exact when that is all of them.

    Otherwise a shortlist of the best so far is scored again in full, so every product that it returns is exact.
    """

    keys: csr_array
    depth: int
    shortlist: int = 2  # candidates for each neighbour that is wanted

    def fill(self, queries: csr_array, skipped: np.ndarray, columns: np.ndarray, values: np.ndarray) -> None:
        matrices = (
            (matrix.indptr, matrix.indices, floats(matrix.data)) for matrix in (queries, self.keys, self._by_word)
        )
        _search(*matrices, self.depth, self.shortlist * values.shape[1], skipped, columns, values)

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
    shortlist: int,
    skipped: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    (indptr, indices, data), (starts, holders, weights) = queries, by_word
    sums, query = np.zeros(len(keys[0]) - 1, np.float32), np.zeros(len(starts) - 1, np.float32)
    met, partial = np.empty(0, np.uint32), np.empty(0, np.float32)
    for row in range(len(values)):
        first, last = indptr[row], indptr[row + 1]
        reach, visits, exact = _reach(indices[first:last], starts, depth * (last - first))
        if visits > len(met):
            met, partial = np.empty(visits, np.uint32), np.empty(visits, np.float32)
        count = np.uint64(0)
        for at in range(first, last):
            word, weight = indices[at], data[at]
            query[word] = weight
            for posting in range(np.uint64(starts[word]), np.uint64(min(starts[word + 1], starts[word] + reach))):
                met[count] = key = np.uint32(holders[posting])
                sums[key] += weight * weights[posting]
                count += np.uint64(1)
        if skipped[row] >= 0:
            sums[skipped[row]] = 0
        for at in range(count):  # a key that was met again has 0 there
            partial[at], sums[met[at]] = sums[met[at]], 0
        chosen = _move_best_first(met, partial[:count], values.shape[1] if exact else shortlist)
        if not exact:
            _score(keys, query, met, partial[:chosen])
        for at in range(chosen):
            if partial[at] >= values[row, -1]:
                offer(columns, values, row, np.int32(met[at]), partial[at])
        for at in range(first, last):
            query[indices[at]] = 0


@kernel
def _move_best_first(keys: np.ndarray, scores: np.ndarray, most: int) -> int:
    """Bring the `most` best keys with positive scores to the front, in no order, and return their number.

    Bisection finds about where they end, since counting vectorises and sorting doesn't. Only the keys there are ranked.
    """
    low, high = np.float32(0), np.float32(1)
    while _count_above(scores, high) > most:
        high *= np.float32(2)
    rest = most - _count_above(scores, high)
    for _ in range(_MOST_BISECTIONS):
        middle = (low + high) / np.float32(2)
        count = _count_above(scores, middle)
        if count > most:
            low = middle
        else:
            high, rest = middle, most - count
        if rest <= _FEW and low:
            break
    columns, values, count = np.zeros((1, rest), np.int32), np.zeros((1, rest), np.float32), 0
    for at in range(len(scores)):
        if scores[at] > low:
            if scores[at] > high:
                keys[count], scores[count] = keys[at], scores[at]
                count += 1
            elif rest and scores[at] >= values[0, -1]:
                offer(columns, values, 0, np.int32(keys[at]), scores[at])
    for at in range(rest):
        if values[0, at] > 0:
            keys[count], scores[count] = columns[0, at], values[0, at]
            count += 1
    return count


@inlined
def _count_above(scores: np.ndarray, floor: float) -> int:
    count = np.int32(0)
    for at in range(np.uint64(len(scores))):
        count = np.int32(count + (scores[at] > floor))
    return int(count)


@inlined
def _score(keys: tuple, query: np.ndarray, chosen: np.ndarray, scores: np.ndarray) -> None:
    indptr, indices, data = keys
    last = len(scores) - 1
    for place in range(len(scores)):
        prefetch(indptr, chosen[min(place + 2 * _AHEAD, last)])
        start = indptr[chosen[min(place + _AHEAD, last)]]
        prefetch(indices, start)
        prefetch(data, start)
        total = np.float32(0)
        for at in range(np.uint64(indptr[chosen[place]]), np.uint64(indptr[chosen[place] + 1])):
            total += query[np.uint32(indices[at])] * data[at]
        scores[place] = total


@inlined
def _reach(words: np.ndarray, starts: np.ndarray, budget: int) -> tuple[int, int, bool]:
    """How far down each list the budget goes when short ones pass on what they leave, its cost, and if that is all."""
    reach = 0
    while True:
        spent = longer = 0
        for word in words:
            length = starts[word + 1] - starts[word]
            spent += min(length, reach)
            longer += length > reach
        if not longer or budget - spent < longer:
            return reach, spent, not longer
        reach += (budget - spent) // longer
