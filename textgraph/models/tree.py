"""Classes in a tree: one model for the leaves, and one for each level above, whose logits all its children share."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.labels import LabelSource, LabelSpace, lineage
from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.recipe import Recipe
from textgraph.core.run import Run
from textgraph.models import architecture, fit_model
from textgraph.models.base import Attribution, Fitted, Scorer
from textgraph.models.review import MOST_NOVELTY

ENOUGH_LABELS = 10  # a class with this many has no more need of its name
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


def leaves_under(space: LabelSpace, labels: np.ndarray) -> np.ndarray:
    """Bool, rows x classes: the leaves that each row's label is, or is an ancestor of."""
    places = {name: at for at, name in enumerate(space.names)}
    pairs = [(places[node], leaf) for leaf in leaves_of(space) for node in lineage(space.names[leaf]) if node in places]
    below = csr_array((np.ones(len(pairs), bool), tuple(np.transpose(pairs))), (len(space), len(space)))
    return np.asarray((csr_array(labels) @ below).toarray())


def cut_to_labels(space: LabelSpace, chosen: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Replace each chosen leaf that lies under its row's label by that label. Both are bool, rows x classes."""
    return np.where((chosen & leaves_under(space, labels)).any(1, keepdims=True), labels, chosen)


def projected(labels: Supervision, columns: np.ndarray) -> Supervision:
    """The labels in other classes, given classes x those. A row that has none of them is unlabelled."""
    targets = (csr_array(labels.targets) @ csr_array(columns)).toarray()
    known = labels.known[targets[labels.known].any(1)]
    return replace(
        labels, targets=targets, known=known, class_names=None, checked=np.intersect1d(labels.checked, known)
    )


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
    taught = {str(space.depth): replace(projected(labels, columns), class_names=names)}
    spreads = {str(space.depth): columns.T.astype(np.float32)}
    # A network holds out too few rows for two levels to have many in common.
    for level, (nodes, under) in enumerate([] if architecture(recipe.architecture).network else levels_of(space), 1):
        if len(nodes) > 1:
            taught[str(level)], spreads[str(level)] = (
                _without_idle_seeds(projected(labels, under)),
                under.T.astype(np.float32),
            )
    plain = replace(recipe, features=tuple(source for source in recipe.features if source != "tokens"))
    if recipe.architecture == "dgat":  # only the leaves consult the slow channels
        plain = replace(plain, model=plain.model | {"encoder_share": 0})
    last = fit_model(recipe, corpus, taught[str(space.depth)], run)
    fits = {
        depth: last if depth == str(space.depth) else fit_model(plain, corpus, some, replace(run, hold_out_all=True))
        for depth, some in taught.items()
    }
    # A row is held out if each level either held it out or never had a label for it.
    rows = np.array(list(dict.fromkeys(np.concatenate([fit.held_out for fit in fits.values()]).tolist())), np.int64)
    for depth, fit in fits.items():
        rows = rows[np.isin(rows, fit.held_out) | ~np.isin(rows, taught[depth].known)]
    held_out = {
        depth: _overlaid(fit.corpus_logits[rows], rows, fit, fit.held_out_logits) for depth, fit in fits.items()
    }
    right = leaves_under(space, labels.targets[rows])
    # The more labels stop early, the less the leaves know, and the more the upper levels may have to count.
    spread = _WEIGHT_SPREAD + (right.sum(1) > 1).sum() / max(1, len(rows))

    def weighted(weight: float) -> TreeScorer:
        scaled = {depth: spread * np.float32(1 if fits[depth] is last else weight) for depth, spread in spreads.items()}
        return TreeScorer({depth: fit.scorer for depth, fit in fits.items()}, scaled)

    def loss(weight: float) -> float:
        logits = weighted(weight).combined(held_out)
        logits -= logits.max(1, keepdims=True)

        def log_loss(scale: float) -> float:
            powers = np.exp(np.float32(scale) * logits)
            return float(np.log(powers.sum(1) / ((powers * right).sum(1) + 1e-30)).sum(dtype=np.float64))

        least = minimize_scalar(log_loss, bounds=(0.15, 1.5), method="bounded", options={"xatol": 0.01}).fun
        return float(least + ((weight - _USUAL_WEIGHT) / spread) ** 2 / 2)

    scorer = weighted(
        minimize_scalar(loss, bounds=(0.01, _USUAL_WEIGHT + 4 * spread), method="bounded", options={"xatol": 0.02}).x
    )
    unlinked = {
        depth: _overlaid(held_out[depth], rows, fit, fit.unlinked_logits)
        for depth, fit in fits.items()
        if fit.unlinked_logits is not None
    }
    return Fitted(
        scorer,
        scorer.combined({depth: fit.corpus_logits for depth, fit in fits.items()}),
        rows,
        scorer.combined(held_out),
        None if last.class_prior is None else columns @ last.class_prior,
        last.notes,
        None if last.baseline_logits is None else _baseline(fits, spreads, rows),
        scorer.combined(unlinked) if unlinked else None,
    )


def _without_idle_seeds(labels: Supervision) -> Supervision:
    """Where people have labelled a level well, class names speak only for the rows that those labels don't cover."""
    sizes = labels.targets[labels.by_people].sum(0)
    if labels.uncovered is None or not sizes.any() or sizes[sizes > 0].mean() < ENOUGH_LABELS:
        return labels
    is_idle = (labels.sources_of(labels.known) == LabelSource.NAME) & (labels.uncovered[labels.known] < MOST_NOVELTY)
    return replace(labels, known=labels.known[~is_idle])


def _overlaid(logits: np.ndarray, rows: np.ndarray, fit: Fitted, held_out_logits: np.ndarray) -> np.ndarray:
    """The `logits` of some rows, but `held_out_logits` for those that a fit held out."""
    _, ours, theirs = np.intersect1d(rows, fit.held_out, return_indices=True)
    logits = logits.copy()
    logits[ours] = held_out_logits[theirs]
    return logits


def _baseline(fits: dict[str, Fitted], spreads: dict[str, np.ndarray], rows: np.ndarray) -> np.ndarray:
    """The linear model's logits for each row, from the deepest level that has its label."""
    logits = np.zeros((len(rows), next(iter(spreads.values())).shape[1]), np.float32)
    is_leaf = next(iter(spreads.values())).any(0)
    for depth in sorted(fits, key=int):
        if (own := fits[depth].baseline_logits) is not None:
            spread = np.where(is_leaf & spreads[depth].any(0), own[:, spreads[depth].argmax(0)], np.float32(_NEVER))
            logits = _overlaid(logits, rows, fits[depth], spread)
    return logits
