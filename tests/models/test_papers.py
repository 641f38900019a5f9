"""Each network against a dense calculation from its paper's equations."""

import pytest
import torch
from torch.nn.functional import leaky_relu, one_hot
from torch.testing import assert_close

from tests.toy_graphs import adjacency, batch_of, dense_channel, dense_gat, dense_gcn, linear, network, noise

X, A, B, C = noise(12, 5), adjacency(), adjacency(seed=1), adjacency(seed=2)
BATCH = batch_of(a=A, b=B, **{"a+b": A.maximum(B)})


def test_gcn():
    model = network("gcn", "a", width=4)
    assert_close(model([X], BATCH), dense_gcn(model.output, dense_gcn(model.hidden, X, A).relu(), A))


def test_gat():
    model = network("gat", "a", output_heads=2)
    assert_close(model([X], BATCH), dense_gat(model.output, dense_channel(model.hidden, X, A), A))


def test_enode_gat():
    model = network("enode-gat", "a", width=4, heads=2)
    assert_close(model([X], BATCH), dense_gat(model.output, dense_gcn(model.hidden, X, A).relu(), A))


def test_dgat_paper():
    model = network("dgat-paper", "ab", heads=2, layers=2)
    z = [dense_channel(channel, X, a) for channel, a in zip(model.channels, (A, B), strict=True)]
    w = [(linear(model.fuse.project, part).tanh() @ model.fuse.query.weight).exp() for part in z]
    assert_close(model([X], BATCH), linear(model.output, (w[0] * z[0] + w[1] * z[1]) / (w[0] + w[1])))


@pytest.mark.parametrize(
    "ablation, mix", [("none", [(0.3, B), (0.7, C)]), ("A", [(1, C)]), ("B", [(1, B)]), ("C", [(0.3, B), (0.7, A)])]
)
def test_tcc_gat(ablation, mix):
    batch = batch_of(structure=A, behaviour=B, enhanced=C)
    model = network("tcc-gat", batch.graphs, beta=0.3, ablation=ablation)
    z = sum(share * dense_channel(channel, X, a) for channel, (share, a) in zip(model.channels, mix, strict=True))
    assert_close(model([X], batch), linear(model.output, z))


def shallow(channel, a):
    return dense_gcn(channel.second, dense_gcn(channel.first, X, a).relu(), a).relu()


def convolved(channel, depth, h, a):
    return dense_gcn(channel.layers[depth], h, a).relu() * (channel.gain / (len(channel.layers) - 1) if depth else 1)


def deep(channel, a):
    h = dense_gcn(channel.first, X, a).relu()
    for depth in range(len(channel.layers)):
        h = convolved(channel, depth, h, a) + h
    return h


@pytest.mark.parametrize("variant, first, second", [("structure", deep, shallow), ("semantic", shallow, deep)])
def test_d2gcn_with_one_deep_channel(variant, first, second):
    model = network("d2gcn", "ab", width=4, layers=5, variant=variant)
    states = torch.cat([first(model.channels[0], A), second(model.channels[1], B)], 1)
    assert_close(model([X], BATCH), linear(model.output, states))


def test_d2gcn_hybrid():
    model = network("d2gcn", "ab", width=4, layers=3, semantic_gain=0.5)
    left, right = model.channels
    s, t = dense_gcn(left.first, X, A).relu(), 0.5 * dense_gcn(right.first, X, B).relu()
    s, t = convolved(left, 0, s, A) + t, convolved(right, 0, t, B) + s
    h = torch.cat([convolved(left, 1, s, A) + s, convolved(right, 1, t, B) + t], 1)
    assert_close(model([X], BATCH), linear(model.output, dense_gcn(model.top, h, A.maximum(B)).relu() + h))


def test_hdgcn():
    model, z = network("hdgcn", "ab", width=4), []
    for channel, gate, a in zip(model.channels, model.gates, (A, B), strict=True):
        h = shallow(channel, a)
        alpha = (linear(gate.project, h).relu() @ gate.score.weight / 4).softmax(0)
        z.append(12 * alpha * h + linear(gate.gate, h).sigmoid() * h)
    assert_close(model([X], BATCH), linear(model.output, torch.cat(z, 1)))


def by_type(layer, h, categories):
    h, rows = h @ layer.project.weight, []
    for own, near in zip(h, A, strict=True):
        sums = [(near * member) @ h / near.sum() for member in categories.T if near @ member]
        scores = torch.tensor([leaky_relu(torch.cat([own, part]) @ layer.vectors.T.flatten(), 0.2) for part in sums])
        rows.append(sum((alpha * part for alpha, part in zip(scores.softmax(0), sums, strict=True)), 0 * own))
    return torch.stack(rows)


@pytest.mark.parametrize("multi", [False, True])
@torch.no_grad()
def test_mdgat(multi):
    model, batch = network("mdgat", "a", multi, width=4, layers=2, residual=0.5), batch_of(a=A)
    labels = torch.tensor([[1.0, multi, 0], [0, 0, 1]]).repeat(2, 1)
    batch.labels = torch.cat([labels, -torch.ones(8, 3)])
    h = first = linear(model.embed, X)
    for types, nodes in zip(model.types, model.nodes, strict=True):
        logits = linear(model.output, h)[4:]
        categories = torch.cat([labels, one_hot(logits.argmax(1), 3) | (multi & (logits > 0))])
        h = (by_type(types, h, categories).relu() + dense_gat(nodes, h, A, slope=1).relu()) / 2 + 0.5 * first
    assert_close(model([X], batch), linear(model.output, h))
