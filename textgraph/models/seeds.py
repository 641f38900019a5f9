"""Seed rows: unlabelled rows that resemble a listed class's name, and stand in for the labels that it lacks."""

from dataclasses import replace

import numpy as np

from textgraph.core.labels import LabelSource, LabelSpace
from textgraph.core.linalg import softmax, unit_rows
from textgraph.core.nodes import Nodes, Supervision
from textgraph.models.metrics import aligned
from textgraph.models.svm import DesignMatrix, Samples
from textgraph.models.tree import ENOUGH_LABELS, leaves_of, levels_of

_MOST_ROWS, _MOST_SEEDS = 20_000, 5_000
_SOURCES = {"tfidf": 2.0, "topics": 0.12, "lsa": 0.18, "encoder": 2.0}  # each one's part in a row's likeness to a name
_BRANCH_SCALE, _BRANCH_ORIGIN, _BRANCH_PASSES = 0.4, 0.1, 20  # of the reader that learns a tree's top from its paths
_ROUNDS, _FEEDBACK, _RIDGE = 3, 0.15, 0.005  # of refining the classes from their seeds
_SHARPNESS, _EVENNESS = 40, 0.15
_SEED_SHARE, _FEWEST_SEEDS = 0.35, 3  # of the rows that a class draws
_LEAST_LIKENESS = 0.05  # a class that no row is this like gets no seeds


def with_seeds(
    corpus: Nodes, labels: Supervision, space: LabelSpace, names: Nodes, familiarity: np.ndarray, seed: int
) -> Supervision:
    """`names` has each class's own last level, and `familiarity` how much of that the corpus knows.

    No label is read but to count it, so none can leak.
    """
    leaves = leaves_of(space)
    wanted = (1 - labels.targets[labels.known].sum(0) / ENOUGH_LABELS).clip(0) ** 2
    rows = np.intersect1d(
        np.flatnonzero(~np.isin(labels.groups, labels.groups[labels.known])), corpus.nonempty("tfidf")
    )
    if not (wanted[leaves].any() and len(rows)):
        return labels
    rows = np.sort(np.random.default_rng(seed).permutation(rows)[:_MOST_ROWS])
    nodes, weights = (
        Nodes(corpus.features).take(rows),
        {key: part for key, part in _SOURCES.items() if key in corpus.features},
    )
    likeness = np.zeros((len(rows), len(space)), np.float32)
    for source, weight in weights.items():
        # Otherwise a stray n-gram would stand for a whole name. An encoder knows names that the corpus doesn't.
        known_share = 1 if source == "encoder" else familiarity
        likeness += weight * known_share * (nodes.features[source] @ names.features[source].T)
    classes = leaves[likeness[:, leaves].max(0) >= _LEAST_LIKENESS]
    if not len(classes):
        return labels
    vectors = unit_rows(np.hstack([nodes.features[source] for source in list(weights)[1:]]))
    if space.depth > 1 and labels.class_names:
        branches, own_sources = levels_of(space)[0][1], [source for source in ("topics", "lsa") if source in weights]
        design = DesignMatrix([(labels.class_names, leaves)], "tfidf", dict.fromkeys(own_sources, _BRANCH_SCALE), 0)
        paths = Samples(np.arange(len(leaves)), branches[leaves], 1.0, hinge=True)
        likeness += _refined(vectors, design.fit(paths, _BRANCH_ORIGIN, _BRANCH_PASSES, seed)(nodes)) @ branches.T
    share = min(1, _MOST_SEEDS / _SEED_SHARE / len(rows))
    chosen, numbers = _surest(_refined(vectors, likeness[:, classes]), share * wanted[classes])
    targets, seeds = labels.targets.copy(), rows[chosen]
    targets[seeds, classes[numbers]] = True
    sources = labels.sources_of(np.arange(len(targets)))
    sources[seeds] = LabelSource.NAME
    return replace(labels, targets=targets, known=np.union1d(labels.known, seeds), sources=sources)


def _refined(vectors: np.ndarray, likeness: np.ndarray) -> np.ndarray:
    """Pseudo-relevance feedback: each round, the surest rows of a class teach what else it looks like."""
    whitening = np.linalg.inv(vectors.T @ vectors + _RIDGE * len(vectors) * np.eye(vectors.shape[1])).astype(np.float32)
    scores = likeness = likeness - likeness.mean(0)
    for number in range(1, _ROUNDS + 1):
        rows, classes = _surest(scores, np.full(scores.shape[1], number / (_ROUNDS + 1)))
        members = np.eye(scores.shape[1], dtype=np.float32)[classes]
        learnt = vectors @ (whitening @ (vectors[rows].T @ members))
        usual = (learnt[rows] * members).sum(0) / np.maximum(members.sum(0), 1)
        scores = likeness + _FEEDBACK * learnt / np.maximum(usual, 1e-6)
    return scores


def _surest(scores: np.ndarray, shares: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Give each row a class, leaning towards classes of even size, and keep those that win by the most."""
    prior = (softmax(_SHARPNESS * scores).mean(0) + 1e-6) ** (1 - _EVENNESS)
    classes = aligned(_SHARPNESS * scores, prior / prior.sum()).argmax(1)
    own = classes[:, None] == np.arange(len(shares))
    order = np.lexsort((np.where(own, -np.inf, scores).max(1) - scores[own], classes))
    sizes = own.sum(0)
    ranks = np.arange(len(order)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    room = np.ceil(np.maximum(_SEED_SHARE * sizes, _FEWEST_SEEDS) * shares)
    kept = order[ranks < room[classes[order]]]
    return kept, classes[kept]
