"""Dense text vectors, as a linear map of a sparse source."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import spans
from textgraph.core.linalg import floats, product, unit_rows

_CENTRE_ROWS = 50_000
_BLOCK_ROWS = 500  # so that the copies stay in the cache, however large the corpus


@dataclass
class Projection:
    source: str
    table: np.ndarray  # a vector for each of the source's columns: int16 or, from format 1, float16
    centre: np.ndarray  # the corpus's mean direction, which tells no text from another

    @classmethod
    def fit(cls, source: str, table: np.ndarray, corpus: csr_array) -> "Projection":
        largest = max(table.max(initial=0), -table.min(initial=0), 1e-12)
        scaled = table * np.float32(np.iinfo(np.int16).max / largest)
        table = np.rint(scaled, out=scaled).astype(np.int16)
        sample = corpus[:: 1 + corpus.shape[0] // _CENTRE_ROWS]
        return cls(source, table, unit_rows(product(sample, table)).mean(0))

    def __call__(self, rows: csr_array) -> np.ndarray:
        vectors = product(rows, self.vectors)
        for block in spans(len(vectors), _BLOCK_ROWS):
            units = unit_rows(vectors[block])
            units[~units.any(1)] = self.centre  # an empty row stays empty
            vectors[block] = unit_rows(units - self.centre)
        return vectors

    @cached_property
    def vectors(self) -> np.ndarray:
        return self.table if self.table.dtype == np.int16 else floats(self.table)
