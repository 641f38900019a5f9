"""The graph-free baseline: a linear SVM on TF-IDF, with scikit-learn's default penalty."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.jit import in_threads
from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.recipe import Recipe, settings
from textgraph.core.run import Run
from textgraph.models.base import Fitted, Scorer
from textgraph.models.folds import Fold, cross_validation_folds
from textgraph.models.svm import DesignMatrix, LinearScores, Samples

SPARSE_SOURCES = ("tfidf", "words", "keywords", "shared-keywords")
SHARPNESS = 8  # turns scores into logits of about the right size; calibration does the rest
_PASSES = 12


@dataclass(frozen=True)
class Settings:
    cost: float = 2.0  # twice scikit-learn's C

    def __post_init__(self) -> None:
        if self.cost <= 0:
            raise TextGraphError("cost must be above 0")


@dataclass
class Linear(Scorer):
    scores: LinearScores
    sharpness: float = SHARPNESS

    def logits(self, new: Nodes, device: str = "auto") -> np.ndarray:
        return self.sharpness * (self.scores(new) - 0.5)


def as_logits(scores: np.ndarray) -> np.ndarray:
    return SHARPNESS * (scores - 0.5)


def sparse_source(recipe: Recipe) -> str:
    sparse = [source for source in recipe.features if source in SPARSE_SOURCES]
    if len(sparse) != 1 or "bilstm" in recipe.features:
        raise TextGraphError(
            f"The {recipe.architecture} architecture reads exactly one of {', '.join(SPARSE_SOURCES)}, and any of "
            f"topics, lsa, word2vec and encoder. {recipe.name} lists {', '.join(recipe.features) or 'none'}."
        )
    return sparse[0]


def dense_sources(recipe: Recipe, corpus: Nodes) -> list[str]:
    return [source for source in recipe.features if source in corpus.features and source not in SPARSE_SOURCES]


def check(recipe: Recipe, kind: type = Settings) -> None:
    settings(kind, recipe.model, "[model]")
    sparse_source(recipe)
    for key in recipe.training:
        raise TextGraphError(f"[training] has the key {key!r}, but that table is only for the torch architectures.")


def fit(recipe: Recipe, corpus: Nodes, labels: Supervision, run: Run) -> Fitted:
    cost, folds = (
        settings(Settings, recipe.model, "[model]").cost,
        cross_validation_folds(labels, run.hold_out_all),
    )
    scales = dict.fromkeys(dense_sources(recipe, corpus), 0.5)
    design = DesignMatrix([(corpus, labels.known)], sparse_source(recipe), scales, bias=1)
    run.progress("Training", 0)
    readers = in_threads(lambda fold: fit_svm(design, labels, fold, run.seed, cost), folds)
    logits = np.vstack(
        [as_logits(reader(corpus.take(fold.held_out))) for reader, fold in zip(readers, folds, strict=True)]
    )
    held_out = np.concatenate([fold.held_out for fold in folds])
    scorer = Linear(readers[-1])
    return Fitted(scorer, scorer.logits(corpus), held_out, logits, baseline_logits=logits)


def baseline_logits(corpus: Nodes, labels: Supervision, held_out: np.ndarray, seed: int) -> np.ndarray:
    """Score the held-out rows with an SVM that learnt from all the other labels."""
    design, fold = (
        DesignMatrix([(corpus, labels.known)], "tfidf", {}, bias=1),
        Fold(np.flatnonzero(~np.isin(labels.known, held_out)), held_out),
    )
    return as_logits(fit_svm(design, labels, fold, seed)(corpus.take(held_out)))


def fit_svm(
    design: DesignMatrix, labels: Supervision, fold: Fold, seed: int, cost: float = Settings.cost
) -> LinearScores:
    """The design's first rows are the known ones. With several labels a row, rare labels weigh as much as common."""
    rows = labels.known[fold.train]
    targets = labels.targets[rows]
    weights = cost * labels.weights_of(rows) * (rarity(targets) if labels.multi else 1)
    return design.pruned(design.fit(Samples(fold.train, targets, weights, hinge=True), 0.5, passes(len(targets)), seed))


def passes(rows: int) -> int:
    return int(np.clip(100_000 // max(rows, 1), _PASSES // 2, 3 * _PASSES))


def rarity(targets: np.ndarray) -> np.ndarray:
    """Weights under which each label's rows count as much as all the other rows."""
    shares = (targets.sum(0) + 0.5) / (len(targets) + 1)
    return 0.5 / np.where(targets, shares, 1 - shares)
