import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from torch.testing import assert_close

from tests.toy_graphs import adjacency, batch_of, noise
from textgraph.core.devices import CPU, seeded
from textgraph.nn import csr
from textgraph.nn.attend import attend, attend_in_torch
from textgraph.nn.csr import Csr

GRAPH = batch_of(g=adjacency(40)).graphs["g"].edges


def results(function, graph, values, vectors):
    inputs = values.clone().requires_grad_(), vectors.clone().requires_grad_()
    out = function(graph, *inputs, 0.2, 0.0)
    return out, *torch.autograd.grad(out, inputs, noise(*out.shape, seed=2))


@pytest.mark.parametrize("heads, width", [(1, 1), (8, 8), (3, 19)])
def test_the_kernel_equals_plain_torch_on_a_bipartite_graph(heads, width):
    graph = Csr(csr_array(adjacency(40)[:15].numpy() + np.eye(15, 40)), CPU)
    inputs = graph, noise(40, heads, width), noise(2, heads, width, seed=1)
    assert_close(results(attend, *inputs), results(attend_in_torch, *inputs), atol=1e-4, rtol=1e-4)


def test_threads_change_nothing(monkeypatch):
    inputs = GRAPH, noise(40, 2, 8), noise(2, 2, 8, seed=1)
    alone = results(attend, *inputs)
    monkeypatch.setattr(csr, "_WORK_FOR_A_THREAD", 1)
    monkeypatch.setattr(torch, "get_num_threads", lambda: 3)
    assert len(GRAPH.shares(16)) == 3
    assert_close(results(attend, *inputs), alone)


def test_huge_scores_stay_finite():
    assert all(part.isfinite().all() for part in results(attend, GRAPH, 1e3 * noise(40, 2, 4), noise(2, 2, 4)))


def test_dropout_drops_its_share_of_edges_and_keeps_the_mean():
    values = torch.eye(40)[:, None].repeat(1, 50, 1)  # so that the output is the weights themselves
    whole = attend(GRAPH, values, torch.zeros(2, 50, 40))
    with seeded(0, CPU):
        dropped = attend(GRAPH, values, torch.zeros(2, 50, 40), rate=0.6)
    assert (dropped[whole > 0] == 0).float().mean() == pytest.approx(0.6, abs=0.02)
    assert_close(dropped[dropped > 0], whole[dropped > 0] / 0.4)


def test_the_backward_pass_drops_the_same_edges():
    def total(values):
        with seeded(0, CPU):
            return (attend(GRAPH, values, noise(2, 2, 4), slope=1.0, rate=0.5) * noise(40, 2, 4, seed=3)).sum()

    values, step = noise(40, 2, 4).requires_grad_(), 2e-3 * noise(40, 2, 4, seed=4)
    total(values).backward()
    assert_close((values.grad * step).sum(), (total(values + step) - total(values - step)) / 2, rtol=0.01, atol=1e-4)


@pytest.mark.parametrize("values, vectors", [((39, 2, 4), (2, 2, 4)), ((40, 2, 4), (2, 2, 3))])
def test_wrong_shapes_never_reach_the_kernel(values, vectors):
    with pytest.raises(ValueError):
        attend(GRAPH, noise(*values), noise(*vectors))
