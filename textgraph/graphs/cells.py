"""An index of dense rows: exact while that is cheap, and k-means cells past that."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textgraph.core.jit import kernel, spans
from textgraph.core.linalg import dot, floats, unit_rows
from textgraph.graphs.ranking import new_lists, offer

EXACT_ROWS = 20_000
_CELL_ROWS = 400
_TILE = 32  # queries that read a cell's keys together, while they are in the cache


@dataclass
class Cells:
    keys: np.ndarray
    centres: np.ndarray
    homes: np.ndarray  # each key's cell
    probes: int = 16  # cells that a query searches

    @classmethod
    def fit(cls, keys: np.ndarray, exact_rows: int = EXACT_ROWS) -> "Cells":
        if len(keys) <= exact_rows:
            return cls(keys, np.zeros((1, keys.shape[1]), np.float32), np.zeros(len(keys), np.int32))
        from sklearn.cluster import MiniBatchKMeans

        means = MiniBatchKMeans(
            len(keys) // _CELL_ROWS + 1, init="random", batch_size=4096, max_iter=5, n_init=1, random_state=0
        )
        centres = unit_rows(means.fit(keys[:: 1 + len(keys) // 200_000]).cluster_centers_)
        homes = np.concatenate([(keys[rows] @ centres.T).argmax(1) for rows in spans(len(keys), 4096)])
        return cls(keys, centres, homes.astype(np.int32))

    def fill(self, queries: np.ndarray, skipped: np.ndarray, columns: np.ndarray, values: np.ndarray) -> None:
        queries, count = floats(queries), len(self.centres)
        if len(self.homes) != len(self.keys) or self.centres.shape[1] != self.keys.shape[1]:
            raise ValueError("the index's arrays do not fit each other")
        probed, closeness = new_lists(len(queries), min(self.probes, count))
        closeness[:] = -np.inf
        _scan(
            queries,
            np.arange(len(queries)),
            floats(self.centres),
            np.arange(count),
            np.full(len(queries), -1),
            probed,
            closeness,
        )
        for askers, members in zip(_grouped(probed.ravel(), count), self._members, strict=True):
            _scan(queries, askers // probed.shape[1], floats(self.keys), members, skipped, columns, values)

    @cached_property
    def _members(self) -> list[np.ndarray]:
        return _grouped(self.homes, len(self.centres))


def _grouped(cells: np.ndarray, count: int) -> list[np.ndarray]:
    """The positions that name each cell."""
    return np.split(np.argsort(cells, kind="stable"), np.cumsum(np.bincount(cells, minlength=count))[:-1])


@kernel
def _scan(
    queries: np.ndarray,
    askers: np.ndarray,
    keys: np.ndarray,
    members: np.ndarray,
    skipped: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
) -> None:
    """Not BLAS, whose rounding, and so whose choice among equal keys, would depend on the batch."""
    width = keys.shape[1]
    for tile in range(0, len(askers), _TILE):
        for key in members:
            for at in range(tile, min(tile + _TILE, len(askers))):
                row = askers[at]
                value = dot(queries, row * width, keys, key * width, width)
                if value >= values[row, -1] and key != skipped[row]:
                    offer(columns, values, row, np.int32(key), value)
