"""Fixed-length lists of each row's strongest columns, sorted by falling value and then by column."""

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import inlined, kernel


def new_lists(rows: int, length: int) -> tuple[np.ndarray, np.ndarray]:
    return np.zeros((rows, length), np.int32), np.zeros((rows, length), np.float32)


def from_lists(columns: np.ndarray, values: np.ndarray, width: int) -> csr_array:
    kept = values > 0
    offsets = np.append(np.int32(0), np.cumsum(kept.sum(1), dtype=np.int32))
    return csr_array((values[kept], columns[kept], offsets), shape=(len(columns), width))


@inlined
def offer(columns: np.ndarray, values: np.ndarray, row: int, column: int, value: float) -> None:
    """Put an entry in its place in a row's list, if it has one."""
    length = place = values.shape[1]
    while place and (
        values[row, place - 1] < value or (values[row, place - 1] == value and columns[row, place - 1] > column)
    ):
        place -= 1
        if place + 1 < length:
            values[row, place + 1], columns[row, place + 1] = values[row, place], columns[row, place]
    if place < length:
        values[row, place], columns[row, place] = value, column


@kernel
def keep_strongest(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, columns: np.ndarray, values: np.ndarray
) -> None:
    for row in range(len(columns)):
        for at in range(indptr[row], indptr[row + 1]):
            if data[at] >= values[row, -1]:
                offer(columns, values, row, indices[at], data[at])
