"""The unlabelled rows most worth labelling: one typical row from each part that is in doubt or uncovered."""

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.linalg import probabilities, unit_rows
from textgraph.core.recipe import INTERACTIVE, load_recipe
from textgraph.core.run import Run
from textgraph.models import fit_model
from textgraph.models.novelty.detector import fit_coverage
from textgraph.pipeline.build import Build
from textgraph.pipeline.train import prepare, supervision

_MAX_CANDIDATES = 30_000


def suggest(build: Build, count: int, run: Run) -> np.ndarray:
    """Return up to `count` rows, the most useful first. No two are repeats, and none repeats a labelled row."""
    from sklearn.cluster import KMeans

    recipe, groups = load_recipe(INTERACTIVE), build.analysis.groups
    prepared = prepare(build, recipe, run)
    features, labelled = prepared.nodes.features, build.labels.labelled
    fresh = (groups == np.arange(len(groups))) & ~np.isin(groups, groups[labelled])
    rows = np.intersect1d(np.flatnonzero(fresh), prepared.nodes.nonempty("words"))
    if not len(rows):
        raise TextGraphError("Every text in the corpus has a label already, repeats one that has, or has no words.")
    rows = np.sort(np.random.default_rng(run.seed).permutation(rows)[: max(_MAX_CANDIDATES, 3 * count)])
    doubt = np.ones(len(rows))
    if len(build.labels.space) > 1:
        labels = supervision(build, prepared, run.device)
        labels.uncovered = fit_coverage(prepared.nodes, labels, run.seed).uncovered
        chances = probabilities(fit_model(recipe, prepared.nodes, labels, run).corpus_logits[rows], labels.multi)
        doubt = np.maximum(_doubt(chances, labels.multi), labels.uncovered[rows]) ** 2 + 1e-6
    if len(rows) <= count:
        return rows[np.argsort(-doubt, kind="stable")]
    run.progress("Choosing rows", 0)
    vectors = unit_rows(
        np.hstack([features[source][rows] for source in ("topics", "lsa", "encoder") if source in features])
    )
    parts = KMeans(count, n_init=1, max_iter=30, random_state=run.seed).fit(vectors, sample_weight=doubt)
    typical = np.einsum("ij,ij->i", vectors, unit_rows(parts.cluster_centers_)[parts.labels_])
    order = np.argsort(-typical, kind="stable")
    clusters, firsts = np.unique(parts.labels_[order], return_index=True)
    best = order[firsts][np.argsort(-np.bincount(parts.labels_, doubt)[clusters], kind="stable")]
    return rows[np.concatenate([best, order[~np.isin(order, best)]])[:count]]


def _doubt(chances: np.ndarray, multi: bool) -> np.ndarray:
    """From 0 to 1: how nearly the decision went the other way."""
    if multi:
        return np.maximum(1 - np.abs(2 * chances - 1).min(1), 1 - chances.max(1))
    second, first = np.sort(chances, axis=1)[:, -2:].T
    return 1 - (first - second)
