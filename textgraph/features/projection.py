"""Dense text vectors, as a linear map of a sparse source."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.linalg import floats, product, unit_rows

_CENTRE_ROWS = 50_000


@dataclass
class Projection:
    source: str
    table: np.ndarray  # float16: a vector for each of the source's columns
    centre: np.ndarray  # the corpus's mean direction, which tells no text from another

    @classmethod
    def fit(cls, source: str, table: np.ndarray, corpus: csr_array) -> "Projection":
        table = (table / max(np.abs(table).max(initial=0), 1e-12)).astype(np.float16)
        sample = corpus[:: 1 + corpus.shape[0] // _CENTRE_ROWS]
        return cls(source, table, unit_rows(product(sample, table)).mean(0))

    def __call__(self, rows: csr_array) -> np.ndarray:
        vectors = unit_rows(product(rows, self.vectors))
        return unit_rows(np.subtract(vectors, self.centre, out=vectors, where=vectors.any(1, keepdims=True)))

    @cached_property
    def vectors(self) -> np.ndarray:
        return floats(self.table)
