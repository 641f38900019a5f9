import numpy as np
import pytest
from scipy.sparse import random_array

from textgraph.core.linalg import floats, product, row_dots


@pytest.mark.parametrize("dtype", [np.float32, np.float16, np.int8])
@pytest.mark.parametrize("width", [1, 7, 40])
def test_a_product_is_scipys_and_the_same_for_a_row_alone(dtype, width):
    random = np.random.default_rng(width)
    matrix = random_array((60, 30), density=0.2, rng=random, format="csr", dtype=np.float32)
    table = random.uniform(-127, 127, (30, width)).astype(dtype)
    found = product(matrix, table)
    np.testing.assert_allclose(found, matrix @ table.astype(float), atol=1e-3)
    np.testing.assert_array_equal(np.vstack([product(matrix[[row]], table) for row in range(60)]), found)


def test_half_precision_is_converted_exactly_whatever_its_layout():
    halves = np.arange(2**16, dtype=np.uint16).view(np.float16).reshape(256, 256)
    for some in halves, halves.T, halves[::3, 1::2], halves[:0]:
        np.testing.assert_array_equal(floats(some), some.astype(np.float32), strict=True)


def test_row_dots_reads_a_long_matrix_in_half_precision():
    left, right = (np.random.default_rng(0).normal(size=(rows, 5)).astype(np.float16) for rows in (4_500, 3))
    np.testing.assert_allclose(row_dots(left, right), left.astype(float) @ right.T.astype(float), atol=1e-5)
