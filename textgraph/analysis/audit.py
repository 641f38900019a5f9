"""The labels most likely to be wrong, as judged by models that never saw them."""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from textgraph.analysis.levels import LevelScore, describe_levels, is_right, level_scores
from textgraph.core.errors import TextGraphError
from textgraph.core.labels import lineage
from textgraph.core.recipe import INTERACTIVE, load_recipe
from textgraph.core.run import Run
from textgraph.pipeline.build import Build
from textgraph.pipeline.model import Model
from textgraph.pipeline.train import train


@dataclass
class Doubts:
    """The rows whose label the model disputes, worst first."""

    rows: np.ndarray
    suggested: list[str]
    label_chance: np.ndarray  # of the given label or, with several, of the least likely part of it
    confidence: np.ndarray  # in the suggestion
    checked: int
    levels: list[LevelScore]  # how often the model agrees at each level of a tree

    def describe(self) -> str:
        levels = f" Agreement, in percent: {describe_levels(self.levels)}." if self.levels else ""
        outcome = f"Checked {self.checked:,} labels, and disputes {len(self.rows):,}."
        return f"{outcome} Those at the top are the surest.{levels}"


def audit(build: Build, run: Run) -> Doubts:
    if not build.labels.labelled.any():
        raise TextGraphError("The corpus has no labels to check. Label some rows, and build again.")
    return disputed_labels(train(build, load_recipe(INTERACTIVE), replace(run, hold_out_all=True)))


def disputed_labels(model: Model) -> Doubts:
    """Among the rows that its training held out."""
    rows = model.record.held_out
    if not len(rows):
        raise TextGraphError("No class has a second example, so no label can be checked against the others.")
    given = model.record.labels.take(rows).indicator()
    decisions = model.calibration(model.record.held_out_logits)
    chances = decisions.probabilities
    if model.calibration.multi:
        label_chance = np.where(given, chances, 1 - chances).min(1)
    else:  # a label that stops early has the chances of all the classes under it
        ancestors = list(map(lineage, model.space.names))
        under = np.array([[name in path for path in ancestors] for name in model.space.names])
        label_chance = (chances * under[given.argmax(1)]).sum(1)
    pairs = list(zip(model.space.decode(given), model.space.decode(decisions.chosen), strict=True))
    disputed = np.flatnonzero([not is_right(predicted, truth) for truth, predicted in pairs])
    order = disputed[np.argsort(label_chance[disputed], kind="stable")]
    suggested = model.space.cells(decisions.chosen[order])
    levels = level_scores(Counter(pairs))
    return Doubts(rows[order], suggested, label_chance[order], decisions.confidence[order], len(rows), levels)
