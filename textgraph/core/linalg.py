"""Sparse-by-dense products. A row's result is the same to the bit whatever rows are beside it."""

from functools import cache

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import in_threads, inlined, kernel, spans
from textgraph.core.nodes import Matrix
from textgraph.core.prefetch import prefetch

_ROWS_A_TASK, _ROWS_A_COPY = 25_000, 2_000
_AHEAD = 16  # entries


def floats(array: np.ndarray) -> np.ndarray:
    if getattr(array, "dtype", None) == np.float16:  # NumPy converts these one at a time
        return np.asarray(_looked_up(_halves(), np.ravel(array).view(np.uint16))).reshape(array.shape)
    return np.ascontiguousarray(array, np.float32)


@cache
def _halves() -> np.ndarray:
    return np.arange(2**16, dtype=np.uint16).view(np.float16).astype(np.float32)


@kernel
def _looked_up(table: np.ndarray, places: np.ndarray) -> np.ndarray:
    found = np.empty(len(places), table.dtype)
    for at in range(len(places)):
        found[at] = table[np.uint32(places[at])]
    return found


def product(matrix: csr_array, values: np.ndarray) -> np.ndarray:
    """matrix @ values. A table of int8 is read as it is, since the time goes in fetching it from memory."""
    if values.ndim != 2 or len(values) != matrix.shape[1]:
        raise ValueError(f"cannot multiply {matrix.shape} by {values.shape}")
    out = np.zeros((matrix.shape[0], values.shape[1]), np.float32)
    values = np.ascontiguousarray(values, np.int8 if values.dtype == np.int8 else np.float32)
    arrays = matrix.indptr, matrix.indices, floats(matrix.data), values, out
    in_threads(lambda rows: gather(rows.start, rows.stop, *arrays), spans(len(out), _ROWS_A_TASK))
    return out


def transposed_product(matrix: csr_array, values: np.ndarray) -> np.ndarray:
    """matrix.T @ values"""
    if values.ndim != 2 or len(values) != matrix.shape[0]:
        raise ValueError(f"cannot multiply the transpose of {matrix.shape} by {values.shape}")
    out = np.zeros((matrix.shape[1], values.shape[1]), np.float32)
    scatter(matrix.indptr, matrix.indices, floats(matrix.data), floats(values), out)
    return out


def row_dots(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """left @ right.T, without BLAS, whose rounding depends on the number of rows."""
    if left.shape[1] != right.shape[1]:
        raise ValueError(f"cannot multiply {left.shape} by the transpose of {right.shape}")
    out = np.empty((len(left), len(right)), np.float32)
    right = floats(right)
    for rows in spans(len(left), _ROWS_A_COPY):  # `left` may be a corpus in half precision
        _all_dots(floats(left[rows]), right, out[rows])
    return out


def edge_dots(edges: csr_array, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """left[i] . right[j] for each entry (i, j)."""
    if (len(left), len(right)) != edges.shape or left.shape[1] != right.shape[1]:
        raise ValueError(f"{left.shape} and {right.shape} do not fit {edges.shape}")
    out = np.empty(len(edges.indices), np.float32)
    dots(edges.indptr, edges.indices, floats(left), floats(right), out)
    return out


def with_data(matrix: csr_array, data: np.ndarray) -> csr_array:
    """The same entries with other values. SciPy's constructor would check them all again."""
    changed = object.__new__(type(matrix))
    vars(changed).update(vars(matrix), data=data)
    return changed


def each_entry(matrix: csr_array, of_rows: np.ndarray) -> np.ndarray:
    """Repeat each row's value for each of its entries."""
    return np.repeat(of_rows, matrix.indptr[1:] - matrix.indptr[:-1], axis=0)


def scaled_columns(matrix: csr_array, scales: np.ndarray) -> csr_array:
    if len(scales) != matrix.shape[1]:
        raise ValueError(f"cannot scale {matrix.shape} by {scales.shape}")
    data = _looked_up(floats(scales), matrix.indices)
    return with_data(matrix, np.multiply(data, matrix.data, out=data))


def row_sums(matrix: csr_array) -> np.ndarray:
    """As float32. SciPy's `sum` takes longer to set out than a hundred rows take to add."""
    return np.asarray(_span_sums(matrix.indptr, floats(matrix.data)))


def squared_lengths(matrix: Matrix) -> np.ndarray:
    if isinstance(matrix, csr_array):
        return row_sums(with_data(matrix, matrix.data**2))
    return np.einsum("ij,ij->i", matrix, matrix)


def unit_rows(matrix: Matrix) -> Matrix:
    """Scale each row to length 1, leaving empty rows empty."""
    scale = floats(1 / np.sqrt(np.maximum(squared_lengths(matrix), 1e-24)))
    if isinstance(matrix, csr_array):
        return with_data(matrix, floats(matrix.data * each_entry(matrix, scale)))
    return floats(matrix * scale[:, None])


def softmax(logits: np.ndarray) -> np.ndarray:
    powers = np.subtract(logits, logits.max(1, keepdims=True), dtype=np.result_type(logits, np.float32))
    powers /= np.exp(powers, out=powers).sum(1, keepdims=True)
    return powers


def probabilities(logits: np.ndarray, multi: bool) -> np.ndarray:
    """A softmax or, with several labels a row, sigmoids."""
    return 0.5 + 0.5 * np.tanh(logits / 2) if multi else softmax(logits)


def log_losses(logits: np.ndarray, targets: np.ndarray, multi: bool, chances: np.ndarray | None = None) -> np.ndarray:
    """Each row's cross-entropy under those probabilities, which are `chances` if the caller has them."""
    if multi:
        return (np.maximum(logits, 0) + np.log1p(np.exp(-np.abs(logits))) - targets * logits).sum(1)
    likeliest = (softmax(logits) if chances is None else chances).max(1)
    return logits.max(1) * targets.sum(1) - np.einsum("ij,ij->i", targets, logits) - np.log(likeliest)


@inlined
def add_scaled(out: np.ndarray, at: int, values: np.ndarray, start: int, scale: float, width: int) -> None:
    """out[at:at + width] += scale * values[start:start + width], on C-contiguous arrays read as flat ones."""
    for step in range(np.uint64(width)):  # an unsigned index can't wrap round, so the loop vectorises
        out.flat[np.uint64(at) + step] += np.float32(scale) * values.flat[np.uint64(start) + step]


@inlined
def _add_four(out: np.ndarray, at: int, values: np.ndarray, indices: np.ndarray, data: np.ndarray, entry: int) -> None:
    """`add_scaled` for four entries in one pass, so that their rows of `values` come from memory together."""
    width = out.shape[1]
    scales = data[entry], data[entry + 1], data[entry + 2], data[entry + 3]
    starts = indices[entry] * width, indices[entry + 1] * width, indices[entry + 2] * width, indices[entry + 3] * width
    for step in range(np.uint64(width)):
        total = np.float32(0)
        for part in range(4):
            total += scales[part] * values.flat[np.uint64(starts[part]) + step]
        out.flat[np.uint64(at) + step] += total


@inlined
def _prefetch_row(values: np.ndarray, row: int) -> None:
    """Its two ends, which are all of a narrow one."""
    prefetch(values, row * values.shape[1])
    prefetch(values, (row + 1) * values.shape[1] - 1)


@inlined
def dot(left: np.ndarray, at: int, right: np.ndarray, start: int, width: int) -> np.float32:
    """left[at:at + width] @ right[start:start + width], likewise."""
    total = np.float32(0)
    for step in range(np.uint64(width)):
        total += left.flat[np.uint64(at) + step] * right.flat[np.uint64(start) + step]
    return total


@kernel
def gather(
    first: int,
    last: int,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    values: np.ndarray,
    out: np.ndarray,
) -> None:
    width = out.shape[1]
    for row in range(first, last):
        rest = indptr[row + 1] - (indptr[row + 1] - indptr[row]) % 4
        for entry in range(indptr[row], rest, 4):
            for ahead in range(entry + _AHEAD, min(entry + _AHEAD + 4, len(indices))):
                _prefetch_row(values, indices[ahead])
            _add_four(out, row * width, values, indices, data, entry)
        for entry in range(rest, indptr[row + 1]):
            add_scaled(out, row * width, values, indices[entry] * width, data[entry], width)


@kernel
def scatter(indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, values: np.ndarray, out: np.ndarray) -> None:
    width = out.shape[1]
    for row in range(len(values)):
        for entry in range(indptr[row], indptr[row + 1]):
            add_scaled(out, indices[entry] * width, values, row * width, data[entry], width)


@kernel
def dots(indptr: np.ndarray, indices: np.ndarray, left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    width = left.shape[1]
    for row in range(len(left)):
        for entry in range(indptr[row], indptr[row + 1]):
            _prefetch_row(right, indices[min(entry + _AHEAD, len(out) - 1)])
            out[entry] = dot(left, row * width, right, indices[entry] * width, width)


@kernel
def _span_sums(indptr: np.ndarray, data: np.ndarray) -> np.ndarray:
    sums = np.empty(len(indptr) - 1, np.float32)
    for row in range(len(sums)):
        total = 0.0
        for entry in range(indptr[row], indptr[row + 1]):
            total += data[entry]
        sums[row] = total
    return sums


@kernel
def _all_dots(left: np.ndarray, right: np.ndarray, out: np.ndarray) -> None:
    width = left.shape[1]
    for row in range(len(left)):
        for other in range(len(right)):
            out[row, other] = dot(left, row * width, right, other * width, width)
