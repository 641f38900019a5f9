import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from torch.testing import assert_close

from tests.toy_graphs import adjacency, noise, randomised
from textgraph.core.devices import CPU, seeded
from textgraph.nn.csr import Csr
from textgraph.nn.dense import Dense
from textgraph.nn.dropout import dropout
from textgraph.nn.products import edge_dots, multiply

DENSE = adjacency(12)[:9] * noise(9, 12)
MATRIX = Csr(csr_array(DENSE.numpy()), CPU)


def test_products_and_their_gradients_equal_dense_ones():
    left, values, right = noise(9, 11).requires_grad_(), noise(12, 19).requires_grad_(), noise(12, 11, seed=1)
    found = multiply(MATRIX, values, edge_dots(MATRIX, left, right))
    expected = ((DENSE != 0) * (left @ right.T)) @ values
    assert_close(found, expected)
    assert_close(*(torch.autograd.grad(out, (left, values), noise(9, 19)) for out in (found, expected)))


def test_blocks_act_as_one_matrix():
    layer = randomised(Dense(15, 4))
    assert_close(layer([MATRIX, noise(9, 3)]), layer(torch.cat([DENSE, noise(9, 3)], 1)))


def test_dropout_keeps_the_mean_and_differs_each_time():
    with seeded(0, CPU):
        first, second = (dropout(torch.ones(100_000), 0.6) for _ in range(2))
    assert first.mean() == pytest.approx(1, abs=0.02)
    assert ((first == 0) & (second == 0)).float().mean() == pytest.approx(0.36, abs=0.01)


@pytest.mark.parametrize("indices, indptr", [([0, 2], [0, 1, 2]), ([0, -1], [0, 1, 2]), ([], [0, 5, 0])])
def test_indices_outside_a_matrix_are_refused(indices, indptr):
    matrix = csr_array((2, 2))
    matrix.data, matrix.indices, matrix.indptr = np.ones(len(indices)), np.array(indices), np.array(indptr)
    with pytest.raises(ValueError, match="outside"):
        Csr(matrix, CPU)


def test_too_few_rows_are_refused():
    with pytest.raises(ValueError, match="shape"):
        multiply(MATRIX, noise(11, 4))
