"""Small generated graphs, and the dense formulas that the layers are checked against."""

import numpy as np
import torch
from scipy.sparse import csr_array
from sklearn.preprocessing import normalize

from textgraph.core.devices import CPU, seeded
from textgraph.core.nodes import Nodes, Sequences, Supervision
from textgraph.core.recipe import load_recipe, shipped
from textgraph.graphs import Context, link_corpus
from textgraph.models import architecture
from textgraph.models.papers.trainer.network_spec import build_network
from textgraph.models.papers.trainer.subgraphs import as_graph
from textgraph.nn.batch import Batch
from textgraph.nn.network import Task

NEURAL = [name for name in shipped() if architecture(load_recipe(name).architecture).network]
CLASSES, WORDS = 3, 30


def adjacency(count=12, seed=0):
    """Dense, symmetric and without loops. The last node is isolated."""
    upper = np.triu(np.random.default_rng(seed).random((count, count)) < 3 / count, 1)
    upper[:, -1] = False
    return torch.tensor(upper | upper.T).float()


def batch_of(device=CPU, **graphs):
    return Batch([], {name: as_graph(csr_array(a.numpy()), a.sum(1).numpy(), device) for name, a in graphs.items()})


def randomised(module):
    """No parameter stays at zero, where a missing term would go unnoticed."""
    with seeded(0, CPU):
        for parameter in module.parameters():
            torch.nn.init.normal_(parameter, std=0.4)
    return module.eval()


def network(architecture, graphs, multi=False, **settings):
    return randomised(build_network(architecture, settings, Task(5, CLASSES, tuple(graphs), multi)))


def noise(*shape, seed=0):
    return torch.randn(shape, generator=torch.Generator().manual_seed(seed))


def linear(layer, x):
    return x @ layer.weight + (0 if layer.bias is None else layer.bias)


def dense_gcn(layer, x, a):
    looped = a + torch.eye(len(a))
    root = torch.diag(looped.sum(1) ** -0.5)
    return root @ looped @ root @ x @ layer.project.weight + layer.bias


def dense_gat(layer, x, a, slope=0.2):
    heads = []
    weights = layer.project.weight.chunk(layer.vectors.shape[1], 1)
    for weight, source, target in zip(weights, *layer.vectors, strict=True):
        h = x @ weight
        scores = torch.nn.functional.leaky_relu((h @ target)[:, None] + h @ source, slope)
        heads.append(scores.masked_fill(a + torch.eye(len(a)) == 0, -torch.inf).softmax(1) @ h)
    return (torch.stack(heads).mean(0) if layer.average else torch.cat(heads, 1)) + layer.bias


def dense_channel(channel, x, a):
    for layer in channel.layers:
        x = torch.nn.functional.elu(dense_gat(layer, x, a))
    return x


def texts(count, seed=0):
    """Row i is of class i % 3, and most of its words are from that class's third of the vocabulary."""
    random = np.random.default_rng(seed)
    own = (np.arange(count) % CLASSES * 10)[:, None] + random.integers(10, size=(count, 5))
    ids = np.hstack([own, random.integers(WORDS, size=(count, 1))]).astype(np.int32)
    counts = normalize(np.eye(WORDS, dtype=np.float32)[ids].sum(1))
    vectors = (noise(WORDS, 8) + 2 * noise(CLASSES, 8, seed=1).repeat_interleave(10, 0)).numpy()
    words = csr_array(counts)
    features = dict.fromkeys(["words", "tfidf", "keywords", "shared-keywords"], words)
    features["word2vec"] = normalize(counts @ vectors)
    return Nodes(features, sequences=Sequences(ids.ravel(), np.arange(count + 1) * 6, vectors))


def labels_for(count, known=None, validation=None):
    targets = np.arange(count)[:, None] % CLASSES == np.arange(CLASSES)
    return Supervision(targets, np.arange(count if known is None else known), False, np.arange(count), validation)


def linked(recipe, count=60):
    """Return a corpus with the recipe's graphs, and a function that makes new rows and connects them."""
    corpus = texts(count)
    linkers = link_corpus(corpus, recipe.graphs, recipe.graph, Context())

    def new_rows(rows):
        every = texts(30, seed=1)
        ids = every.sequences.ids.reshape(30, 6)[rows].ravel()
        sequences = Sequences(ids, np.arange(len(rows) + 1) * 6, every.sequences.vectors)
        new = Nodes({name: matrix[rows] for name, matrix in every.features.items()}, sequences=sequences)
        for name, linker in linkers.items():
            new.edges[name] = linker.connect(new)
        return new

    return corpus, new_rows
