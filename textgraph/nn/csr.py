"""A sparse matrix as the layers need it: a graph's edges, or a batch's sparse features."""

from functools import cached_property
from itertools import pairwise

import numpy as np
import torch
from scipy.sparse import csr_array
from torch import Tensor

_WORK_FOR_A_THREAD = 2**23  # multiplications; below this, starting a thread costs more than it saves


class Csr:
    """Kernels index by `indptr` and `indices` without checks, so both are checked here, once."""

    def __init__(self, matrix: csr_array, device: torch.device) -> None:
        self.shape: tuple[int, int] = matrix.shape
        self.indptr, self.indices = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32)
        spans_fit = len(self.indptr) == self.shape[0] + 1 and self.indptr[0] == 0 and (np.diff(self.indptr) >= 0).all()
        columns_fit = ((self.indices >= 0) & (self.indices < self.shape[1])).all()
        if not (spans_fit and columns_fit and self.indptr[-1] == len(self.indices) == len(matrix.data)):
            raise ValueError("a sparse matrix's indices lie outside it")
        self.weights = torch.tensor(matrix.data, dtype=torch.float32, device=device)

    @cached_property
    def rows(self) -> Tensor:
        """Each entry's row."""
        return self._tensor(np.repeat(np.arange(self.shape[0]), np.diff(self.indptr)))

    @cached_property
    def columns(self) -> Tensor:
        """Each entry's column."""
        return self._tensor(self.indices)

    @cached_property
    def starts(self) -> Tensor:
        """Each row's first entry."""
        return self._tensor(self.indptr[:-1])

    @cached_property
    def transposed(self) -> "Csr":
        matrix = csr_array((self.weights.cpu().numpy(), self.indices, self.indptr), self.shape)
        return Csr(matrix.T.tocsr(), self.weights.device)

    def shares(self, width: int) -> list[tuple[int, int]]:
        """Cut the rows into a range for each of torch's threads, with about as many entries in each."""
        count = min(torch.get_num_threads(), len(self.indices) * width // _WORK_FOR_A_THREAD + 1)
        cuts = np.searchsorted(self.indptr, np.arange(1, count) * len(self.indices) // count)
        return list(pairwise([0, *cuts.tolist(), self.shape[0]]))

    def _tensor(self, positions: np.ndarray) -> Tensor:
        return torch.as_tensor(positions, dtype=torch.int64, device=self.weights.device)


def checked(tensor: Tensor, *shape: int) -> np.ndarray:
    """Hand a tensor to a kernel, refusing any that it could overrun."""
    if tensor.shape != shape or tensor.dtype != torch.float32:
        raise ValueError(f"expected float32 of shape {shape}, found {tensor.dtype} of shape {tuple(tensor.shape)}")
    return tensor.detach().contiguous().numpy()
