"""One training run on a benchmark, scored on its validation and test rows."""

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textgraph.bench.datasets import Benchmark
from textgraph.bench.splits import Split
from textgraph.bench.vectors import with_vectors
from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.recipe import Recipe
from textgraph.core.run import Run
from textgraph.graphs import Context, Linker, link_corpus
from textgraph.models import architecture, fit_model, metrics


def trial(recipe: Recipe, data: Benchmark, linkers: dict[str, Linker], split: Split, run: Run) -> tuple[float, float]:
    """Return the validation and test scores. The model is handed no test label."""
    visible = np.isin(np.arange(len(data.targets)), np.concatenate([split.train, split.validation]))
    labels = Supervision(
        data.targets & visible[:, None], split.train, data.multi, np.arange(len(visible)), split.validation
    )
    data = with_vectors(data, recipe.features, run.seed)
    fitted = fit_model(recipe, data.nodes, labels, run)
    validation = score(fitted.corpus_logits[split.validation], data.targets[split.validation], data.multi)
    if data.unseen is None:
        return validation, score(fitted.corpus_logits[split.test], data.targets[split.test], data.multi)
    logits = _unseen_logits(recipe, fitted.scorer, data, data.unseen.nodes, linkers, run.device)
    return validation, score(logits, data.unseen.targets, data.multi)


def score(logits: np.ndarray, targets: np.ndarray, multi: bool) -> float:
    """Micro-F1 in percent, which with one label a row is the accuracy."""
    return metrics.score(targets, metrics.decide(logits, multi)).micro_f1


def _unseen_logits(
    recipe: Recipe, scorer: Any, data: Benchmark, unseen: Nodes, linkers: dict[str, Linker], device: str
) -> np.ndarray:
    """A network runs over the test graphs' own edges. A model that is tied to its corpus meets them as new rows."""
    if architecture(recipe.architecture).network:
        apart = replace(unseen, edges=dict(unseen.edges))
        link_corpus(apart, recipe.graphs, recipe.graph, Context())
        return scorer.logits_apart(apart, device)
    new = replace(unseen, edges={"links": csr_array((len(unseen), len(data.nodes)), dtype=np.float32)})
    for name, linker in linkers.items():
        new.edges[name] = linker.connect(new)
    return scorer.logits(new, device)
