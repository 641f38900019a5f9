"""Our neighbour indexes beside other libraries': recall of the exact 15 nearest, time, memory and independence.

    python benchmarks/neighbours.py [DOCS.csv ...] [--rows 50000] [--queries 2000]

It needs `pip install usearch faiss-cpu sparse-dot-topn`. With no tables, the texts are those of scale.py.

Sparse rows are the words that the KNN graph compares, and dense rows the topic vectors. usearch and faiss take only
dense rows, so they also try to find the sparse neighbours through the topic vectors, whose best 100 are scored again.
Each system runs in a process of its own, on one thread. `mb` is what it adds to that process's peak memory, and
`moved` the share of rows whose neighbours or weights change at all when they are asked for alone.
"""

import argparse
import csv
import json
import pickle
import resource
import tempfile
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np
from processes import apart
from scale import generate
from scipy.sparse import csr_array, csr_matrix

NEIGHBOURS, RESCORED, ALONE = 15, 100, 200
Search = Callable[[Any], csr_array]  # queries to queries x keys


def as_edges(columns: np.ndarray, values: np.ndarray, keys: int) -> csr_array:
    rows, places = np.nonzero((columns >= 0) & (values > 0))
    return csr_array((values[rows, places], (rows, columns[rows, places])), (len(columns), keys))


def ours(keys: Any, k: int) -> Search:
    from textgraph.graphs.neighbours import search
    from textgraph.graphs.similar import Settings, index_for

    index = index_for(keys, Settings())
    search(index, keys[:1], k)  # it is laid out at first use
    return lambda queries: search(index, queries, k)


def top_n(keys: csr_array, k: int) -> Search:
    from sparse_dot_topn import sp_matmul_topn

    by_word = csr_matrix(keys.T)
    return lambda queries: csr_array(sp_matmul_topn(csr_matrix(queries), by_word, k, sort=True))


def usearch_hnsw(keys: np.ndarray, k: int) -> Search:
    from usearch.index import Index

    index = Index(ndim=keys.shape[1], metric="ip", dtype="f32")
    index.add(np.arange(len(keys)), keys, threads=1)

    def search(queries: np.ndarray) -> csr_array:
        found = index.search(queries, k, threads=1)
        return as_edges(np.atleast_2d(found.keys).astype(int), 1 - np.atleast_2d(found.distances), len(keys))

    return search


def faiss_index(kind: str) -> Callable[[np.ndarray, int], Search]:
    def fit(keys: np.ndarray, k: int) -> Search:
        import faiss

        index = faiss.index_factory(keys.shape[1], kind.format(len(keys) // 400 + 1), faiss.METRIC_INNER_PRODUCT)
        index.train(keys)
        index.add(keys)
        faiss.ParameterSpace().set_index_parameters(index, "nprobe=16" if "IVF" in kind else "efSearch=64")
        return lambda queries: as_edges(*index.search(queries, k)[::-1], len(keys))

    return fit


SYSTEMS = {  # what each imports, its index, and the kinds of row that it is tried on
    "textgraph": ("sklearn.cluster", ours, ("sparse", "dense")),
    "sparse-dot-topn": ("sparse_dot_topn", top_n, ("sparse",)),
    "usearch": ("usearch.index", usearch_hnsw, ("sparse", "dense")),
    "faiss HNSW": ("faiss", faiss_index("HNSW32"), ("sparse", "dense")),
    "faiss IVF": ("faiss", faiss_index("IVF{},Flat"), ("dense",)),
}


def featurise(tables: list[Path], rows: int, queries: int, saved: Path) -> None:
    """Save the keys, the queries, which are other texts, and each query's exact best products."""
    from pandas import DataFrame

    from textgraph import Project
    from textgraph.graphs.neighbours import strongest

    if not tables:
        generate(table := saved.with_suffix(".csv"), rows + queries, 0)
    texts: list[str] = []
    for path in tables or [table]:
        with path.open(encoding="utf-8-sig", newline="") as file:
            texts += [row["text"] for row in csv.DictReader(file)]
    texts = np.random.default_rng(0).permutation(np.array(sorted(set(texts)), object)).tolist()[: rows + queries]
    project = Project(None)
    project.build(DataFrame({"text": texts[queries:]}))
    known = project.built.analysis.featurise(["topics"]).nodes.features
    new = project.built.analysis.stages.featurise(texts[:queries], ["topics"]).nodes.features
    data = {}
    for kind, source in ("sparse", "words"), ("dense", "topics"):
        products = (csr_array(new[source][at : at + 100] @ known[source].T) for at in range(0, queries, 100))
        data[kind] = known[source], new[source], [strongest(some, NEIGHBOURS) for some in products]
    saved.write_bytes(pickle.dumps(data))


def measure(system: str, kind: str, saved: Path) -> dict[str, Any]:
    from threadpoolctl import threadpool_limits

    from textgraph.graphs.neighbours import strongest

    module, fit, _ = SYSTEMS[system]
    import_module(module)
    with saved.open("rb") as file:
        data = pickle.load(file)
    keys, queries, exact = data[kind]
    through_topics = kind == "sparse" and system.startswith(("usearch", "faiss"))
    indexed, asked, _ = data["dense" if through_topics else kind]

    def scored(edges: csr_array, rows: slice) -> csr_array:
        receivers, senders = edges.tocoo().coords
        products = (queries[rows][receivers] * keys[senders]).sum(1)
        return csr_array((products, (receivers, senders)), edges.shape)

    def find(rows: slice) -> csr_array:
        edges = search(asked[rows])
        return strongest(scored(edges, rows), NEIGHBOURS) if through_topics else edges

    k = RESCORED if through_topics else NEIGHBOURS
    fit(indexed[:1_000], k)(asked[:2])  # loads its code
    with threadpool_limits(1):
        before, start = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, time.process_time()
        search = fit(indexed, k)
        built = time.process_time()
        found = find(slice(None))
        searched, peak = time.process_time(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        moved = [(find(slice(row, row + 1)) != found[[row]]).nnz > 0 for row in range(ALONE)]
    best = [part[[row]].data for part in exact for row in range(part.shape[0])]
    floors = np.repeat([row.min(initial=1) for row in best], np.diff((found := scored(found, slice(None))).indptr))
    return {
        "rows": keys.shape[0],
        "kind": kind,
        "system": system,
        "recall": round(float((found.data >= floors - 1e-5).sum() / sum(map(len, best))), 3),
        "index_s": round(built - start, 2),
        "us_a_query": round(1e6 * (searched - built) / len(best), 1),
        "mb": round((peak - before) / 1024),
        "moved": float(np.mean(moved)),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", type=Path)
    parser.add_argument("--rows", type=int, default=50_000)
    parser.add_argument("--queries", type=int, default=2_000)
    parser.add_argument("--systems", nargs="+", choices=list(SYSTEMS), default=list(SYSTEMS))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        apart(featurise, options.tables, options.rows, options.queries, saved := Path(scratch, "rows.pickle"))
        for kind in "sparse", "dense":
            for system in options.systems:
                if kind in SYSTEMS[system][2]:
                    print(json.dumps(apart(measure, system, kind, saved)), flush=True)


if __name__ == "__main__":
    main()
