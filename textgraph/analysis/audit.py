"""The labels most likely to be wrong, as judged by models that never saw them."""

from dataclasses import dataclass, replace

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.recipe import INTERACTIVE, load_recipe
from textgraph.core.run import Run
from textgraph.pipeline.build import Build
from textgraph.pipeline.train import train


@dataclass
class Doubts:
    """The rows whose label the model disputes, worst first."""

    rows: np.ndarray
    suggested: list[str]
    label_chance: np.ndarray  # of the given label or, with several, of the least likely part of it
    confidence: np.ndarray  # in the suggestion
    checked: int


def audit(build: Build, run: Run) -> Doubts:
    model = train(build, load_recipe(INTERACTIVE), replace(run, hold_out_all=True))
    rows = model.record.held_out
    if not len(rows):
        raise TextGraphError("No class has a second example, so no label can be checked against the others.")
    given = build.labels.take(rows).indicator()
    decisions = model.calibration(model.record.held_out_logits)
    chances = decisions.probabilities
    label_chance = np.where(given, chances, 1 - chances if model.calibration.multi else 1).min(1)
    disputed = np.flatnonzero((decisions.chosen != given).any(1))
    order = disputed[np.argsort(label_chance[disputed], kind="stable")]
    suggested = model.space.cells(decisions.chosen[order])
    return Doubts(rows[order], suggested, label_chance[order], decisions.confidence[order], len(rows))
