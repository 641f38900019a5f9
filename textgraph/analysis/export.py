"""A corpus's graphs and embeddings, in forms that other tools read."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.sparse import csr_array, triu

from textgraph.analysis.known import corpus_predictions, opening, shared_rows, trained_on
from textgraph.core.atomic import replacing
from textgraph.core.errors import TextGraphError
from textgraph.core.recipe import Recipe
from textgraph.core.run import Run
from textgraph.corpus.row_keys import unique_names
from textgraph.pipeline.build import Build
from textgraph.pipeline.model import Model

KEYWORD_TOPIC = "keyword-topic"  # joins each text to its keywords, which are nodes too
GRAPH_WRITERS = {".graphml": nx.write_graphml_xml, ".gexf": nx.write_gexf}
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Edge = tuple[str, str, float]


def export(
    build: Build, model: Callable[[], Model | None], path: Path, graphs: Sequence[str], embedding: str | None
) -> str:
    """Write what the path's ending asks for, and say so. Only graphs open the model."""
    suffix = path.suffix.lower()
    if (graphs and suffix not in GRAPH_WRITERS) or (embedding and suffix != ".npy"):
        raise TextGraphError("--graph is for a .graphml or .gexf file, and --embedding for a .npy file.")
    if suffix not in (*GRAPH_WRITERS, ".npy"):
        raise TextGraphError(f"Cannot tell what to write to {path}. Name a .graphml, .gexf, .npy or .safetensors file.")
    with replacing(path, is_result=True) as scratch, scratch.open("wb") as file:
        if suffix == ".npy":
            np.save(file, vectors := embeddings(build, embedding), allow_pickle=False)
            return f"Wrote {len(vectors):,} rows of {vectors.shape[1]:,} numbers to {path}, in the corpus's order."
        GRAPH_WRITERS[suffix](graph := network(build, model(), graphs), file)
        return f"Wrote {len(graph):,} nodes and {graph.number_of_edges():,} edges to {path}."


def corpus_graphs(build: Build, model: Model | None = None) -> dict[str, csr_array]:
    """The build's graphs and, where the model's recipe adds or changes some, those."""
    analysis = build.analysis
    if model is None or (model.linkers.keys() <= {*analysis.linkers, "structure"} and not model.record.recipe["graph"]):
        return analysis.edges
    from textgraph.pipeline.train import prepare

    trained = model.stages if trained_on(model, build) else None
    edges = prepare(build, Recipe(**model.record.recipe), Run(model.record.seed), trained).nodes.edges
    return {name: graph for name, graph in edges.items() if name != "structure"}  # only another's alias


def embeddings(build: Build, source: str | None = None) -> np.ndarray:
    """Float32, with a row for each corpus row. By default the encoder's, or else the topic vectors."""
    stages = build.analysis.stages
    sources = [*(["encoder"] if stages.encoder else []), *stages.featuriser.projections]
    source = source or ("encoder" if stages.encoder else "topics")
    if source not in sources:
        raise TextGraphError(f"This build has no embeddings named {source!r}. Choose {', '.join(sources)}.")
    return np.asarray(build.analysis.featurise([source]).nodes.features[source], np.float32)


def network(build: Build, model: Model | None = None, names: Sequence[str] = ()) -> nx.MultiGraph:
    """The named graphs, or all those between texts. Two texts have one edge for each graph that joins them."""
    graphs = corpus_graphs(build, model)
    for name in sorted(set(names) - {*graphs, KEYWORD_TOPIC}):
        raise TextGraphError(f"There is no graph {name!r} here. Choose {', '.join([*graphs, KEYWORD_TOPIC])}.")
    ids, result = _node_ids(unique_names(build.ids, build.texts)), nx.MultiGraph()
    for identifier, label, text in zip(ids, build.labels.cells(), build.texts, strict=True):
        result.add_node(identifier, kind="text", label=_xml(label), excerpt=_xml(opening(text)))
    if model:
        shared = shared_rows(model, build)
        nx.set_node_attributes(result, "", "predicted")
        for (_, row), label in zip(shared, corpus_predictions(model, [old for old, _ in shared]), strict=True):
            result.nodes[ids[row]]["predicted"] = _xml(label)
    number = 0  # edges need distinct keys, which GraphML writes as their ids
    for name in dict.fromkeys(names or graphs):
        edges = _add_keywords(result, build, ids) if name == KEYWORD_TOPIC else _text_edges(graphs[name], ids)
        for source, target, weight in edges:
            result.add_edge(source, target, number := number + 1, graph=name, weight=weight)
    return result


def _text_edges(graph: csr_array, ids: list[str]) -> Iterator[Edge]:
    """Each pair once, at the greater of its two weights."""
    pairs = triu(graph.maximum(graph.T), 1, "coo")
    for source, target, weight in zip(pairs.row.tolist(), pairs.col.tolist(), pairs.data.tolist(), strict=True):
        yield ids[source], ids[target], round(weight, 6)


def _add_keywords(result: nx.MultiGraph, build: Build, ids: list[str]) -> list[Edge]:
    """Add a node for each keyword that two texts share, and return its edges."""
    words = build.analysis.words
    weights = csr_array(build.analysis.featurise([]).nodes.features["shared-keywords"]).tocoo()
    shared = np.flatnonzero(np.bincount(weights.col, minlength=len(words)) > 1).tolist()
    named = _node_ids([*ids, *(f"keyword:{words[word]}" for word in shared)])[len(ids) :]
    nodes = dict(zip(shared, named, strict=True))
    result.add_nodes_from((node, {"kind": "keyword", "label": _xml(words[word])}) for word, node in nodes.items())
    entries = zip(weights.row.tolist(), weights.col.tolist(), weights.data.tolist(), strict=True)
    return [(ids[row], nodes[word], round(weight, 6)) for row, word, weight in entries if word in nodes]


def _node_ids(names: Sequence[str]) -> list[str]:
    """Safe in XML, and still distinct."""
    taken: dict[str, None] = {}
    for name in map(_xml, names):
        while name in taken:
            name += "'"
        taken[name] = None
    return list(taken)


def _xml(text: str) -> str:
    """Spell out the characters that XML 1.0 cannot hold, even escaped."""
    return _NOT_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", text)
