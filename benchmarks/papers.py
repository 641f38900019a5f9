"""Reproduce the tables in docs/papers.md.

    python benchmarks/papers.py --data DIR [--device cuda --jobs 16] [TABLE ...]

DIR holds planetoid/, nell/nell.npz, and a folder with docs.csv and perhaps links.csv for each text corpus. As in the
papers, every row is in the graph and only the test labels are hidden. Analysed corpora and finished runs are kept
under --cache, so a second call carries on where the first stopped.
"""

import argparse
import json
import pickle
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass, replace
from functools import lru_cache
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple

import numpy as np
from paper_tables import PLANETOID, SPLITS, TABLES

from textgraph.bench.datasets import Benchmark, load_benchmark
from textgraph.bench.splits import Split, draw_split
from textgraph.bench.trial import trial
from textgraph.core.nodes import Nodes
from textgraph.core.recipe import Recipe, load_recipe
from textgraph.core.run import Run
from textgraph.graphs import Context, link_corpus


class Job(NamedTuple):
    dataset: str
    row: str
    split: str
    seed: int

    def recipe(self) -> Recipe:
        name, *changes = self.row.split()
        return load_recipe(name, tuple(changes))

    def key(self) -> str:
        return repr((self.dataset, replace(self.recipe(), description=""), self.split, self.seed))


@dataclass
class Analysed:
    nodes: Nodes
    targets: np.ndarray
    word_vectors: np.ndarray | None


def analyse(folder: Path, recipe: Recipe) -> Analysed:
    """Run a corpus through the same stages as `build` and `train`, as far as the model."""
    from textgraph.corpus import read_corpus
    from textgraph.pipeline.build import BuildOptions, build
    from textgraph.pipeline.train import prepare

    built = build(read_corpus(folder), BuildOptions(), Run())
    prepared = prepare(built, recipe, Run())
    nodes, words = prepared.nodes, prepared.stages.featuriser.projections.get("word2vec")
    nodes.features.pop("word2vec", None)  # large, and its one reader, the KNN graph, is built
    vectors = words.vectors if words and "external" in recipe.graphs else None
    return Analysed(nodes, built.labels.indicator(), vectors)


@lru_cache(maxsize=4)
def load(dataset: str, data: Path, cache: Path) -> tuple[Benchmark, Context]:
    if dataset in (*PLANETOID, "nell"):
        return load_benchmark(dataset.lower(), data / ("nell" if dataset == "nell" else "planetoid")), Context()
    path = cache / f"{dataset}.pickle"
    if not path.exists():
        rows = next(table.rows for table in TABLES.values() if dataset in table.datasets)
        recipe = load_recipe(rows[-1].split()[0])  # the last row is the paper's model
        path.write_bytes(pickle.dumps(analyse(data / dataset, recipe)))
    corpus, none = pickle.loads(path.read_bytes()), np.zeros(0, int)
    return Benchmark(corpus.nodes, corpus.targets, Split(none, none, none)), Context(word_vectors=corpus.word_vectors)


def measure(job: Job, options: argparse.Namespace) -> dict[str, object]:
    (data, context), recipe = load(job.dataset, options.data, options.cache), job.recipe()
    data = replace(data, nodes=replace(data.nodes, edges=dict(data.nodes.edges)))
    link_corpus(data.nodes, set(recipe.graphs) - set(data.nodes.edges) - {"links"}, recipe.graph, context)
    split = data.public if job.split == "public" else draw_split(SPLITS[job.split], data.targets, job.seed)
    validation, test = trial(recipe, data, {}, split, Run(job.seed, options.device))
    return {"key": job.key(), "validation": validation, "test": test, "device": options.device}


def jobs_of(name: str, runs: int) -> Iterator[Job]:
    datasets, rows, split = TABLES[name]
    return (Job(dataset, row, split, seed) for dataset in datasets for row in rows for seed in range(runs))


def show(name: str, runs: int, results: dict[str, dict]) -> None:
    datasets, rows, split = TABLES[name]
    print(f"\n| {name}: test (validation) | {' | '.join(datasets)} |\n|{'---|' * (len(datasets) + 1)}")
    for row in rows:
        cells = []
        for dataset in datasets:
            found = [results[Job(dataset, row, split, seed).key()] for seed in range(runs)]
            test, validation = (np.array([result[part] for result in found]) for part in ("test", "validation"))
            devices = "+".join(sorted({result["device"] for result in found}))
            cells.append(f"{test.mean():.1f} ± {test.std():.1f} ({validation.mean():.1f}) {devices}")
        print(f"| {row} | {' | '.join(cells)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tables", nargs="*", metavar="TABLE", help=f"of {', '.join(TABLES)}; all by default")
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--cache", type=Path, default=Path(".textgraph/papers"))
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--jobs", type=int, default=1, help="processes")
    parser.add_argument("--runs", type=int, default=10)
    options = parser.parse_args()
    names, log = options.tables or list(TABLES), options.cache / "runs.jsonl"
    for name in set(names) - set(TABLES):
        parser.error(f"there is no table {name!r}")
    options.cache.mkdir(parents=True, exist_ok=True)
    log.touch()
    results = {result["key"]: result for result in map(json.loads, log.read_text().splitlines())}
    waiting = {job.key(): job for name in names for job in jobs_of(name, options.runs) if job.key() not in results}
    for dataset in {job.dataset for job in waiting.values()}:
        load(dataset, options.data, options.cache)  # once, before the workers would race to do it
    with ProcessPoolExecutor(options.jobs, get_context("spawn")) as pool, log.open("a") as file:
        for future in as_completed([pool.submit(measure, job, options) for job in waiting.values()]):
            result = future.result()
            results[str(result["key"])] = result
            print(json.dumps(result), file=file, flush=True)
    for name in names:
        show(name, options.runs, results)


if __name__ == "__main__":
    main()
