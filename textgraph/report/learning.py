"""Learning curves: the model and the baseline, refitted on more and more of the labels."""

from dataclasses import dataclass, replace

import numpy as np

from textgraph.core.nodes import Supervision
from textgraph.core.recipe import Recipe
from textgraph.core.run import Run, silent
from textgraph.models import architecture, fit_model, linear
from textgraph.models.folds import assign_folds
from textgraph.models.metrics import decide, margin_of_error, score
from textgraph.pipeline.build import Build
from textgraph.pipeline.model import Model
from textgraph.pipeline.train import prepare, supervision
from textgraph.report.subcorpus import affordable_rows, subcorpus

_STEP = "Measuring learning curves"
_FOLDS = 4
_FEWEST_LABELS, _FEWEST_HELD_OUT = 8, 5
_LABELLED_SHARE = 0.6  # of a sample, so that the model still has unlabelled rows to learn from


@dataclass(frozen=True)
class Budget:
    rows: int
    tokens: int
    points: int
    epochs: int | None = None


_QUICK = Budget(rows=5_000, tokens=300_000, points=6)
_NEURAL = Budget(rows=1_500, tokens=40_000, points=3, epochs=100)


@dataclass
class LearningCurves:
    labels: list[int]
    model: list[float]  # accuracy, in percent
    baseline: list[float]
    held_out: int
    margin: float  # of the least certain accuracy, in points
    rows: int  # of the corpus, that the fits saw
    epochs: int | None  # the limit on each fit, where it is below the recipe's


def learning_curves(build: Build, model: Model, run: Run) -> LearningCurves | None:
    budget = _NEURAL if architecture(model.record.recipe["architecture"]).network else _QUICK
    recipe, epochs = _shortened(Recipe(**model.record.recipe), budget.epochs)
    recipe = replace(recipe, features=tuple(name for name in recipe.features if name != "tokens"))  # dgat as `fast`
    quiet, count = replace(run, progress=silent), affordable_rows(build, budget.rows, budget.tokens)
    run.progress(_STEP, 0)
    if count < len(build.ids):
        build = subcorpus(build, sampled_rows(build, count, run.seed))
    prepared = prepare(build, recipe, quiet)
    labels = replace(supervision(build, prepared, run.device), multi=model.calibration.multi)
    held_out, subsets = nested_subsets(labels, budget.points, run.seed)
    if len(held_out) < _FEWEST_HELD_OUT or len(subsets) < 2:
        return None
    ours: list[float] = []
    baseline: list[float] = []
    for known in subsets:
        subset = replace(labels, known=known)
        logits = fit_model(recipe, prepared.nodes, subset, quiet).corpus_logits[held_out]
        ours.append(_accuracy(logits, labels, held_out))
        baseline.append(_accuracy(linear.baseline_logits(prepared.nodes, subset, held_out, run.seed), labels, held_out))
        run.progress(_STEP, len(ours) / len(subsets))
    margin = max(margin_of_error(accuracy, len(held_out)) for accuracy in ours)
    return LearningCurves(list(map(len, subsets)), ours, baseline, len(held_out), margin, count, epochs)


def _accuracy(logits: np.ndarray, labels: Supervision, rows: np.ndarray) -> float:
    return score(labels.targets[rows], decide(logits, labels.multi)).accuracy


def nested_subsets(labels: Supervision, points: int, seed: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return held-out rows, and growing random sets of the other labelled rows. Repeats of a text stay together."""
    hidden = assign_folds(labels, _FOLDS) == 0
    rest = labels.known[~hidden]
    distinct, group = np.unique(labels.groups[rest], return_inverse=True)
    turn = np.random.default_rng(seed).permutation(len(distinct))[group]
    fewest = max(_FEWEST_LABELS, 2 * labels.targets.shape[1], len(distinct) // 2**points)
    sizes = np.geomspace(min(fewest, max(len(distinct) // 2, 1)), max(len(distinct), 1), points).round()
    return labels.known[hidden], [rest[turn < size] for size in np.unique(sizes) if size >= _FEWEST_LABELS]


def sampled_rows(build: Build, count: int, seed: int) -> np.ndarray:
    """Take labelled rows, then unlabelled ones that are linked to those, then other unlabelled ones, then the rest."""
    order = np.random.default_rng(seed).permutation(len(build.ids))
    labelled = build.labels.labelled
    first = order[labelled[order]][: int(_LABELLED_SHARE * count)]
    priority = np.where(labelled, 3, 2)
    if "links" in build.analysis.edges:
        linked = build.analysis.edges["links"][first].indices
        priority[linked[~labelled[linked]]] = 1
    priority[first] = 0
    return np.sort(order[np.argsort(priority[order], kind="stable")[:count]])


def _shortened(recipe: Recipe, epochs: int | None) -> tuple[Recipe, int | None]:
    if epochs is None:
        return recipe, None
    from textgraph.models.papers.trainer.settings import Training  # it imports torch

    if int(recipe.training.get("epochs", Training.epochs)) <= epochs:
        return recipe, None
    return replace(recipe, training=recipe.training | {"epochs": epochs}), epochs
