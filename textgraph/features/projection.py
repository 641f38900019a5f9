"""Dense text vectors, as a linear map of a sparse source."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import in_threads, inlined, kernel, spans
from textgraph.core.linalg import add_scaled, dot, floats, product, scaled_columns, unit_rows

_CENTRE_ROWS = 50_000
_BLOCK_ROWS = 10_000


@dataclass
class Projection:
    source: str
    table: np.ndarray  # a vector for each of the source's columns: int8 or, from format 1, float16
    scales: np.ndarray | None  # of those vectors, if they are int8
    centre: np.ndarray  # the corpus's mean direction, which tells no text from another

    @classmethod
    def fit(cls, source: str, table: np.ndarray, corpus: csr_array) -> "Projection":
        scales = floats(np.maximum(table.max(1, initial=0), -table.min(1, initial=0)) / np.iinfo(np.int8).max)
        rounded = np.empty(table.shape, np.int8)
        for block in spans(len(table), _BLOCK_ROWS):
            rounded[block] = np.rint(table[block] / np.maximum(scales[block, None], 1e-30))
        sample = scaled_columns(corpus[:: 1 + corpus.shape[0] // _CENTRE_ROWS], scales)
        return cls(source, rounded, scales, unit_rows(product(sample, rounded)).mean(0))

    def __call__(self, rows: csr_array) -> np.ndarray:
        """A corpus goes by blocks, so that it is never copied whole."""
        if self.centre.shape != self.table.shape[1:]:
            raise ValueError("the projection's arrays do not fit each other")
        if rows.shape[0] <= _BLOCK_ROWS:
            return self._project(rows)
        vectors = np.empty((rows.shape[0], len(self.centre)), np.float32)
        in_threads(
            lambda block: np.copyto(vectors[block], self._project(rows[block])), spans(len(vectors), _BLOCK_ROWS)
        )
        return vectors

    def _project(self, rows: csr_array) -> np.ndarray:
        if self.scales is None:
            vectors = product(rows, self.vectors)
        else:
            vectors = product(scaled_columns(rows, self.scales), self.table)
        _centre(vectors, floats(self.centre))
        return vectors

    @cached_property
    def vectors(self) -> np.ndarray:
        return floats(self.table) if self.scales is None else self.table * self.scales[:, None]


@kernel
def _centre(vectors: np.ndarray, centre: np.ndarray) -> None:
    """Take the centre from each row's direction, and give it length 1 again. An empty row stays empty."""
    for row in range(len(vectors)):
        if _normalise(vectors, row):
            add_scaled(vectors, row * len(centre), centre, 0, -1, len(centre))
            _normalise(vectors, row)


@inlined
def _normalise(vectors: np.ndarray, row: int) -> bool:
    width = vectors.shape[1]
    squared = dot(vectors, row * width, vectors, row * width, width)
    scale = np.float32(1 / np.sqrt(max(squared, 1e-24)))
    for at in range(width):
        vectors[row, at] *= scale
    return bool(squared > 0)
