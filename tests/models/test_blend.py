import numpy as np
import pytest

from textgraph.core.linalg import probabilities
from textgraph.models.blend import Blend


@pytest.mark.parametrize("multi", [False, True])
def test_it_finds_the_weights_that_made_the_labels(multi):
    random = np.random.default_rng(0)
    linear, network = 2 * random.standard_normal((2, 4000, 3))
    chances = probabilities(0.3 * linear + 1.2 * network, multi)
    targets = random.random(chances.shape) < chances if multi else random.multinomial(1, chances)
    found = Blend(1, 0.5).fitted(1, (linear, network, 1.0), targets, multi)
    assert (found.linear, found.network) == pytest.approx((0.3, 1.2), rel=0.12)


def test_with_no_rows_it_keeps_its_prior():
    none = np.zeros((0, 3))
    assert Blend(1, 0.5).fitted(1, (none, none, 1.0), none, multi=False) == Blend(1, 0.5)


def test_a_row_moves_only_its_share_of_the_way():
    blended = Blend(0.5, 1)(np.full((3, 1), 4.0), np.full((3, 1), 10.0), np.array([[0], [0.5], [1]]))
    assert blended.ravel().tolist() == [4, 8, 12]
