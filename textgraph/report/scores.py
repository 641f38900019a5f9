"""The held-out scores that `train` printed, overall and for each class."""

from dataclasses import dataclass

import numpy as np

from textgraph.models.metrics import sampling_margin
from textgraph.pipeline.held_out import HeldOut
from textgraph.pipeline.model import Model


@dataclass
class Summary:
    """Each pair is the model's score and the baseline's, in percent."""

    held_out: int
    is_check: bool  # whether those are the rows of random checks
    margin: float  # of the accuracy, in points
    weighted: bool  # by the classes' estimated shares of the corpus
    accuracy: tuple[float, float]
    macro_f1: tuple[float, float]
    micro_f1: tuple[float, float]


@dataclass
class ClassFigures:
    name: str
    labelled: int
    held_out: int  # the scores mean nothing where this is 0
    precision: float
    recall: float
    f1: float
    baseline_f1: float


def summarise(model: Model) -> Summary:
    held_out, is_check = HeldOut.of(model, as_measured=True), bool(model.record.check.rows)
    ours, baseline = held_out.scores()
    return Summary(
        len(held_out.rows),
        is_check,
        sampling_margin(ours.accuracy, len(held_out.rows)) if is_check else held_out.margin(ours.accuracy),
        not np.allclose(held_out.weight, 1),
        (ours.accuracy, baseline.accuracy),
        (ours.macro_f1, baseline.macro_f1),
        (ours.micro_f1, baseline.micro_f1),
    )


def class_figures(model: Model) -> list[ClassFigures]:
    ours, baseline = HeldOut.of(model).scores()
    columns = (model.record.labels.sizes, ours.support, ours.precision, ours.recall, ours.f1, baseline.f1)
    rows = zip(model.space.names, *(column.tolist() for column in columns), strict=True)
    return [ClassFigures(*row) for row in rows]
