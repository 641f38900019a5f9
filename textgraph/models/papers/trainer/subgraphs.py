"""The part of a graph that some rows' logits depend on."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from scipy.sparse import csr_array, diags_array, eye_array

from textgraph.core.nodes import Nodes
from textgraph.nn.batch import Graph
from textgraph.nn.csr import Csr

Edges = dict[str, csr_array]


def unweighted(nodes: Nodes, names: Iterable[str], corpus_size: int) -> Edges:
    """The named graphs with every weight 1, as the papers have them. "a+b" is a union; an absent graph is empty."""
    empty = csr_array((len(nodes), corpus_size), dtype=np.float32)
    joined = {name: sum((nodes.edges.get(part, empty) for part in name.split("+")), empty) for name in names}
    return {name: csr_array(edges > 0, dtype=np.float32) for name, edges in joined.items()}


def surroundings(
    edges: Edges, rows: np.ndarray, hops: int, pick: Callable[[csr_array], np.ndarray] = lambda block: block.indices
) -> list[np.ndarray]:
    """Return `rows`, then the nodes that each hop adds. `pick` chooses among the neighbours of a block of rows."""
    seen = np.zeros(next(iter(edges.values())).shape[0], bool)
    seen[rows] = True
    rings = [rows]
    for _ in range(hops):
        reached = np.concatenate([pick(graph[rings[-1]]) for graph in edges.values()])
        rings.append(np.unique(reached[~seen[reached]]))
        seen[rings[-1]] = True
    return rings


def draw_neighbours(block: csr_array, count: int, random: np.random.Generator) -> np.ndarray:
    """Draw up to `count` of each row's neighbours."""
    owner = np.repeat(np.arange(block.shape[0]), np.diff(block.indptr))
    shuffled = np.argsort(owner + random.random(len(owner)))
    return block.indices[shuffled[np.arange(len(owner)) - block.indptr[owner] < count]]


def as_graph(edges: csr_array, degrees: np.ndarray, device: torch.device) -> Graph:
    """Add self-loops, and weigh each row's edges up to its degree in the whole graph."""
    stand_in = diags_array(degrees / np.maximum(np.diff(edges.indptr), 1))
    looped = csr_array(stand_in @ edges + eye_array(*edges.shape))
    looped.sort_indices()
    return Graph(Csr(looped, device), torch.tensor(degrees[:, None] + 1, dtype=torch.float32, device=device))
