"""Each network against a dense calculation.

A test named `follows` computes the paper's own equations, by their numbers there, under settings that give them. One
named `departs` pins a difference from the paper, and one named `reads` pins our choice where the paper is unclear.
docs/papers.md gives the reasons.
"""

import numpy as np
import pytest
import torch
from scipy.sparse import csr_array
from torch.nn.functional import leaky_relu, one_hot
from torch.testing import assert_close

from tests.toy_graphs import adjacency, batch_of, dense_channel, dense_gat, dense_gcn, linear, network, noise
from textgraph.core.nodes import Nodes
from textgraph.core.recipe import load_recipe
from textgraph.graphs import Context, link_corpus
from textgraph.nn.gat import GraphAttention
from textgraph.nn.gcn import GraphConvolution

X, A, B, C = noise(12, 5), adjacency(), adjacency(seed=1), adjacency(seed=2)
BATCH = batch_of(a=A, b=B, **{"a+b": A.maximum(B)})


def unbiased(*arguments, **settings):
    """The papers' graph layers have no bias. Ours all have one."""
    model = network(*arguments, **settings)
    for layer in model.modules():
        if isinstance(layer, GraphConvolution | GraphAttention):
            layer.bias.data.zero_()
    return model


def convolved(layer, h, a):
    """ReLU(P H W)."""
    return dense_gcn(layer, h, a).relu()


def test_gcn_follows_kipf_and_welling_but_for_a_bias():
    model = network("gcn", "a", width=4)
    assert_close(model([X], BATCH), dense_gcn(model.output, convolved(model.hidden, X, A), A))


def test_gat_follows_velickovic():
    model = unbiased("gat", "a", output_heads=2)
    assert_close(model([X], BATCH), dense_gat(model.output, dense_channel(model.hidden, X, A), A))


def test_enode_gat_reads_its_two_layers_as_equation_6_then_9_to_11():
    """The paper also prints a second convolution (7), and an activation in 11, which we take to be the softmax."""
    model = unbiased("enode-gat", "a", width=4)
    assert_close(model([X], BATCH), dense_gat(model.output, convolved(model.hidden, X, A), A))


def test_dgat_paper_reads_its_lost_equations_as_gat_and_semantic_attention():
    model = network("dgat-paper", "ab", heads=2, layers=2)
    z = [dense_channel(channel, X, a) for channel, a in zip(model.channels, (A, B), strict=True)]
    w = [(linear(model.fuse.project, part).tanh() @ model.fuse.query.weight).exp() for part in z]
    assert_close(model([X], BATCH), linear(model.output, (w[0] * z[0] + w[1] * z[1]) / (w[0] + w[1])))


def keyword_graph(*changes):
    """Return dgat-paper's keyword graph of 300 topics, and the product of each pair's keyword weights."""
    random = np.random.default_rng(0)
    keywords = (random.random((300, 8)) * (random.random((300, 8)) < 0.3)).astype(np.float32)
    nodes = Nodes({"keywords": csr_array(keywords)})
    link_corpus(nodes, ["keyword"], load_recipe("dgat-paper", changes).graph, Context())
    return nodes.edges["keyword"].toarray() > 0, keywords @ keywords.T * (1 - np.eye(300))


def test_dgat_paper_follows_section_2_1_2_when_it_may_keep_every_neighbour():
    joined, products = keyword_graph("graph.keyword.neighbours=1000", "graph.keyword.depth=100000")
    assert (joined == (products > 0)).all()


def test_dgat_paper_departs_by_keeping_15_neighbours_and_their_reverses():
    joined, products = keyword_graph()
    strongest = (products >= np.sort(products)[:, [-15]]) & (products > 0)
    assert (strongest <= joined).all() and (joined <= (strongest | strongest.T)).all()
    assert joined.sum(1).max() <= 30 < (products > 0).sum(1).mean()


@pytest.mark.parametrize(
    "ablation, mix", [("none", [(0.3, B), (0.7, C)]), ("A", [(1, C)]), ("B", [(1, B)]), ("C", [(0.3, B), (0.7, A)])]
)
def test_tcc_gat_follows_equations_7_to_10(ablation, mix):
    batch = batch_of(structure=A, behaviour=B, enhanced=C)
    model = unbiased("tcc-gat", batch.graphs, beta=0.3, ablation=ablation)
    z = sum(share * dense_channel(channel, X, a) for channel, (share, a) in zip(model.channels, mix, strict=True))
    assert_close(model([X], batch), linear(model.output, z))


def shallow(channel, a):
    return convolved(channel.second, convolved(channel.first, X, a), a)


def deep(channel, a, gains=(1, 1)):
    """Equations 10 and 11 when each gain is 1. The first layer departs: X is wider than H, so it has no residual."""
    h = convolved(channel.first, X, a)
    for layer, gain in zip(channel.layers, gains, strict=True):
        h = gain * convolved(layer, h, a) + h
    return h


@pytest.mark.parametrize("variant, first, second", [("structure", deep, shallow), ("semantic", shallow, deep)])
def test_d2gcn_follows_equations_10_and_11_in_its_second_and_third_layers(variant, first, second):
    model = unbiased("d2gcn", "ab", width=4, layers=3, variant=variant)
    states = torch.cat([first(model.channels[0], A), second(model.channels[1], B)], 1)
    assert_close(model([X], BATCH), linear(model.output, states))


def test_a_deeper_d2gcn_departs_by_sharing_one_layers_gain_past_the_second():
    model = unbiased("d2gcn", "ab", width=4, layers=5, variant="structure")
    states = torch.cat([deep(model.channels[0], A, (1, 1 / 3, 1 / 3, 1 / 3)), shallow(model.channels[1], B)], 1)
    assert_close(model([X], BATCH), linear(model.output, states))


def hybrid(model, semantic_gain=1):
    left, right = model.channels
    s, t = convolved(left.first, X, A), semantic_gain * convolved(right.first, X, B)  # 12, without its residual
    s, t = convolved(left.layers[0], s, A) + t, convolved(right.layers[0], t, B) + s  # 13
    s, t = convolved(left.layers[1], s, A) + s, semantic_gain * convolved(right.layers[1], t, B) + t  # 15 and 14
    h = torch.cat([s, t], 1)  # 16
    return linear(model.output, convolved(model.top, h, A.maximum(B)) + h)  # 17


def test_d2gcn_hybrid_follows_equations_13_to_17():
    model = unbiased("d2gcn", "ab", width=4, layers=3, semantic_gain=1)
    assert_close(model([X], BATCH), hybrid(model))


def test_d2gcn_hybrid_departs_by_scaling_its_semantic_channel():
    model = unbiased("d2gcn", "ab", width=4, layers=3, semantic_gain=0.15)
    assert_close(model([X], BATCH), hybrid(model, semantic_gain=0.15))


def test_hdgcn_departs_from_equations_7_and_9_by_two_scales():
    """Scores are divided by the width, and alpha is multiplied by the node count. We read 7 and 8 as added."""
    width = 4
    model, z = unbiased("hdgcn", "ab", width=width), []
    for channel, gate, a in zip(model.channels, model.gates, (A, B), strict=True):
        h = shallow(channel, a)  # 6
        scores = linear(gate.project, h).relu() @ gate.score.weight
        z.append(len(h) * (scores / width).softmax(0) * h + linear(gate.gate, h).sigmoid() * h)
    assert_close(model([X], BATCH), linear(model.output, torch.cat(z, 1)))


def test_mdgat_follows_equation_6_over_a_node_and_its_neighbours():
    layer = unbiased("mdgat", "a", width=5).nodes[0]
    h, (sender, receiver) = X @ layer.project.weight, layer.vectors[:, 0]
    beta = (A + torch.eye(len(A))) * ((h @ receiver)[:, None] + h @ sender).exp()
    assert_close(layer(X, BATCH, "a"), beta / beta.sum(1, keepdim=True) @ h)


def by_type(layer, h, categories, divisors):
    """Equations 4 and 5, and the first term of 7, when each divisor is 1."""
    h, rows = h @ layer.project.weight, []
    for own, near, divisor in zip(h, A, divisors, strict=True):
        sums = [(near * member) @ h / divisor for member in categories.T if near @ member]
        scores = torch.tensor([leaky_relu(torch.cat([own, part]) @ layer.vectors.T.flatten(), 0.2) for part in sums])
        rows.append(sum((alpha * part for alpha, part in zip(scores.softmax(0), sums, strict=True)), 0 * own))
    return torch.stack(rows)


@torch.no_grad()
def test_mdgat_departs_from_equation_4_by_dividing_each_categorys_sum_by_the_degree():
    layer, categories = unbiased("mdgat", "a", width=5).types[0], one_hot(torch.arange(12) % 3).float()
    ours, papers = layer(X, categories, BATCH, "a"), by_type(layer, X, categories, torch.ones(12))
    assert_close(ours, by_type(layer, X, categories, A.sum(1)))
    assert torch.isclose(ours, papers, atol=1e-5).all(1).tolist() == (A.sum(1) <= 1).tolist()


@pytest.mark.parametrize("multi", [False, True])
@torch.no_grad()
def test_mdgat_departs_from_equations_7_9_and_10(multi):
    """The two attentions are averaged, not added; a share of H_0 joins every layer (as in 3), not all of it the last
    one; and linear layers lead in and out. We read an unlabelled node's category as the network's guess."""
    model, batch = unbiased("mdgat", "a", multi, width=4, layers=2, residual=0.3), batch_of(a=A)
    labels = torch.tensor([[1.0, multi, 0], [0, 0, 1]]).repeat(2, 1)
    batch.labels = torch.cat([labels, -torch.ones(8, 3)])
    h = first = linear(model.embed, X)
    for types, nodes in zip(model.types, model.nodes, strict=True):
        logits = linear(model.output, h)[4:]
        categories = torch.cat([labels, one_hot(logits.argmax(1), 3) | (multi & (logits > 0))])
        h = (by_type(types, h, categories, A.sum(1)).relu() + dense_gat(nodes, h, A, slope=1).relu()) / 2 + 0.3 * first
    assert_close(model([X], batch), linear(model.output, h))
