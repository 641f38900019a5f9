import pytest
import torch
from scipy.sparse import csr_array
from torch.testing import assert_close
from torch_geometric.nn import GATConv

from tests.toy_graphs import adjacency, batch_of, noise, randomised
from textgraph.core.devices import CPU
from textgraph.nn.csr import Csr
from textgraph.nn.gat import GraphAttention


@pytest.mark.parametrize("sparse", [False, True])
@pytest.mark.parametrize("average", [False, True])
def test_outputs_and_gradients_equal_pygs(average, sparse):
    a, x = adjacency(30).triu() + adjacency(30, seed=1).tril(), noise(30, 6).relu()  # directed
    ours, theirs = randomised(GraphAttention(6, 11, 3, average=average)), GATConv(6, 11, 3, concat=not average)
    source, target = ours.vectors[:, None]
    theirs.load_state_dict(
        {"lin.weight": ours.project.weight.T, "att_src": source, "att_dst": target, "bias": ours.bias}
    )
    found = ours([Csr(csr_array(x.numpy()), CPU)] if sparse else x, batch_of(g=a), "g")
    expected = theirs(x, a.T.nonzero().T)
    assert_close(found, expected)
    for out in found, expected:
        out.backward(noise(*out.shape))
    assert_close(ours.project.weight.grad, theirs.lin.weight.grad.T, atol=1e-4, rtol=1e-4)
    assert_close(ours.vectors.grad, torch.cat([theirs.att_src.grad, theirs.att_dst.grad]), atol=1e-4, rtol=1e-4)
    assert_close(ours.bias.grad, theirs.bias.grad)
