"""Dense text vectors, as a linear map of a sparse source."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import spans
from textgraph.core.linalg import floats, product, scaled_columns, unit_rows

_CENTRE_ROWS = 50_000
_BLOCK_ROWS = 500  # so that the copies stay in the cache, however large the corpus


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
        vectors = (
            product(rows, self.vectors)
            if self.scales is None
            else product(scaled_columns(rows, self.scales), self.table)
        )
        for block in spans(len(vectors), _BLOCK_ROWS):
            units = unit_rows(vectors[block])
            units[~units.any(1)] = self.centre  # an empty row stays empty
            vectors[block] = unit_rows(units - self.centre)
        return vectors

    @cached_property
    def vectors(self) -> np.ndarray:
        return floats(self.table) if self.scales is None else self.table * self.scales[:, None]
