"""Classes in a tree: one model for the leaves, and one for each level above, whose logits all its children share."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.labels import LabelSpace, lineage
from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.recipe import Recipe
from textgraph.core.run import Run
from textgraph.models import architecture, fit_model
from textgraph.models.base import Attribution, Fitted, Scorer

_NEVER = -50.0  # the logit of a class that has children
_USUAL_WEIGHT, _WEIGHT_SPREAD = 0.35, 0.15  # the prior on the upper levels' weight, beside the leaves' 1


def leaves_of(space: LabelSpace) -> np.ndarray:
    parents = {node for name in space.names for node in lineage(name)[:-1]}
    return np.flatnonzero([name not in parents for name in space.names])


def levels_of(space: LabelSpace) -> list[tuple[list[str], np.ndarray]]:
    """For each level but the last, its nodes, and classes x nodes: which one each class is known to be under."""
    leaves, levels = [space.names[leaf] for leaf in leaves_of(space)], []
    for depth in range(1, space.depth):
        nodes = sorted({lineage(name)[:depth][-1] for name in leaves})
        under = np.array([lineage(name)[:depth][-1] for name in space.names], object)
        levels.append((nodes, under[:, None] == np.array(nodes, object)))
    return levels


def projected(labels: Supervision, columns: np.ndarray) -> Supervision:
    """The labels in other classes, given classes x those. A row that has none of them is unlabelled."""
    targets = (csr_array(labels.targets) @ csr_array(columns)).toarray()
    return replace(labels, targets=targets, known=labels.known[targets[labels.known].any(1)], class_names=None)


@dataclass
class TreeScorer(Scorer):
    scorers: dict[str, Scorer]  # by depth; the leaves' comes first
    spreads: dict[str, np.ndarray]  # each one's outputs x classes: how far each output counts for each class

    def logits(self, new: Nodes, device: str = "auto") -> np.ndarray:
        return self.combined({depth: scorer.logits(new, device) for depth, scorer in self.scorers.items()})

    def combined(self, logits: dict[str, np.ndarray]) -> np.ndarray:
        leaves = next(iter(self.spreads.values())).any(0)
        parts = (logits[depth][:, spread.argmax(0)] * spread.max(0) for depth, spread in self.spreads.items())
        return np.where(leaves, sum(parts), np.float32(_NEVER))

    def attribute(self, node: Nodes, slope: np.ndarray) -> Attribution | None:
        depth, leaves = next(iter(self.scorers.items()))
        return leaves.attribute(node, self.spreads[depth] @ slope)


def fit_tree(recipe: Recipe, corpus: Nodes, labels: Supervision, space: LabelSpace, run: Run) -> Fitted:
    """A label that stops early teaches the levels that it reaches, and is unlabelled below them."""
    from scipy.optimize import minimize_scalar

    leaves = leaves_of(space)
    columns, names = np.eye(len(space), dtype=bool)[:, leaves], labels.class_names and labels.class_names.take(leaves)
    last = fit_model(recipe, corpus, replace(projected(labels, columns), class_names=names), run)
    fits, spreads = {str(space.depth): last}, {str(space.depth): columns.T.astype(np.float32)}
    plain = replace(recipe, features=tuple(source for source in recipe.features if source != "tokens"))
    # A network holds out too few rows for two levels to have many in common.
    for level, (nodes, under) in enumerate([] if architecture(recipe.architecture).network else levels_of(space), 1):
        if len(nodes) > 1:
            fits[str(level)] = fit_model(plain, corpus, projected(labels, under), replace(run, hold_out_all=True))
            spreads[str(level)] = under.T.astype(np.float32)
    rows = last.held_out[np.all([np.isin(last.held_out, fit.held_out) for fit in fits.values()], 0)]
    places = {
        depth: np.argsort(fit.held_out)[np.searchsorted(np.sort(fit.held_out), rows)] for depth, fit in fits.items()
    }
    held_out = {depth: fit.held_out_logits[places[depth]] for depth, fit in fits.items()}

    def weighted(weight: float) -> TreeScorer:
        scaled = {depth: spread * np.float32(1 if fits[depth] is last else weight) for depth, spread in spreads.items()}
        return TreeScorer({depth: fit.scorer for depth, fit in fits.items()}, scaled)

    def loss(weight: float) -> float:
        logits = weighted(weight).combined(held_out)
        logits -= logits.max(1, keepdims=True)
        true = logits[labels.targets[rows]].sum(dtype=np.float64)

        def surprise(scale: float) -> float:
            return float(np.log(np.exp(float(scale) * logits).sum(1)).sum(dtype=np.float64) - scale * true)

        least = minimize_scalar(surprise, bounds=(0.4, 1.5), method="bounded", options={"xatol": 0.01}).fun
        return float(least + ((weight - _USUAL_WEIGHT) / _WEIGHT_SPREAD) ** 2 / 2)

    scorer = weighted(minimize_scalar(loss, bounds=(0.01, 1), method="bounded", options={"xatol": 0.02}).x)
    alone, depth = TreeScorer({}, dict([next(iter(spreads.items()))])), str(space.depth)
    return Fitted(
        scorer,
        scorer.combined({depth: fit.corpus_logits for depth, fit in fits.items()}),
        rows,
        scorer.combined(held_out),
        None if last.class_prior is None else columns @ last.class_prior,
        last.notes,
        None if last.baseline_logits is None else alone.combined({depth: last.baseline_logits[places[depth]]}),
    )
