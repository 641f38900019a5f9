"""A trained model. It holds every stage that it was trained with, so it needs neither the corpus nor the build."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textgraph.corpus import Columns
from textgraph.graphs import Linker
from textgraph.models.base import Scorer
from textgraph.models.calibration import Calibration
from textgraph.pipeline.labels import label_cells
from textgraph.pipeline.stages import Reading, Stages
from textgraph.store import stored

NO_EVIDENCE = "no evidence: none of its words is known"
UNLIKE = "unlike the corpus"
UNCERTAIN = "uncertain"


@dataclass
class Predictions:
    """One entry for each text. A text with no evidence has no label, and a confidence of 0."""

    labels: list[str]  # several are joined by "|"
    confidence: np.ndarray
    review: list[str]  # "", or why a person should look
    keywords: list[str]
    probabilities: np.ndarray  # texts x classes
    chosen: np.ndarray  # bool, texts x classes


@stored("record")
@dataclass
class Record:
    """What training saw of the corpus. It has no texts."""

    ids: list[str]
    digests: np.ndarray  # of the texts
    labels: list[str]
    logits: np.ndarray  # of every row, by the model itself
    held_out: np.ndarray  # rows
    held_out_logits: np.ndarray  # by models that had not seen those rows' labels
    baseline_logits: np.ndarray  # likewise, by the linear model
    weights: np.ndarray  # under which the held-out rows' classes have their shares of the corpus
    notes: list[str]
    recipe: dict[str, Any]
    seed: int
    build: str = ""  # the stamp of the saved build that it was trained on


@stored("model")
@dataclass
class Model:
    name: str
    classes: list[str]
    stages: Stages
    sources: list[str]
    linkers: dict[str, Linker]
    uses_links: bool
    scorer: Scorer
    calibration: Calibration
    least_familiar: float  # a text below this is unlike the corpus
    columns: Columns
    record: Record
    label_type: str = "str"  # what Python callers get the classes back as: str, int, float or bool

    def read(self, texts: Sequence[str], links: csr_array | None = None, device: str = "auto") -> Reading:
        """Make nodes of new texts. `links` is texts x corpus."""
        reading = self.stages.read(texts, self.sources, device)
        if self.uses_links:
            none = csr_array((len(texts), len(self.record.ids)), dtype=np.float32)
            reading.nodes.edges["links"] = none if links is None else links
        for name, linker in self.linkers.items():
            reading.nodes.edges[name] = linker.connect(reading.nodes)
        return reading

    def predict(self, texts: Sequence[str], links: csr_array | None = None, device: str = "auto") -> Predictions:
        reading = self.read(texts, links, device)
        decisions = self.calibration(self.scorer.logits(reading.nodes, device))
        evidence = reading.familiarity > 0
        if self.uses_links:
            evidence |= np.diff(reading.nodes.edges["links"].indptr) > 0
        faults = [
            ~evidence,
            reading.familiarity < self.least_familiar,
            decisions.confidence < self.calibration.threshold,
        ]
        review = np.array(["", NO_EVIDENCE, UNLIKE, UNCERTAIN], object)[np.select(faults, [1, 2, 3])]
        chosen = decisions.chosen & evidence[:, None]
        labels = label_cells(chosen, self.classes)
        return Predictions(
            labels, decisions.confidence * evidence, list(review), reading.keywords, decisions.probabilities, chosen
        )

    def alternatives(self, predictions: Predictions, count: int) -> list[str]:
        """Each text's next `count` classes, likeliest first, joined by "|"."""
        order = np.argsort(np.where(predictions.chosen, 1, -predictions.probabilities), axis=1, kind="stable")[
            :, :count
        ]
        left = (~predictions.chosen).sum(1) * predictions.chosen.any(1)
        names = np.array(self.classes, object)[order].tolist()
        return ["|".join(row[:room]) for row, room in zip(names, left.tolist(), strict=True)]

    @cached_property
    def positions(self) -> dict[str, int]:
        """Each corpus id's row."""
        return {identifier: row for row, identifier in enumerate(self.record.ids)}
