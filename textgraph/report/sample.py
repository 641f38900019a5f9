"""The random rows behind the map, the keywords and the network."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textgraph.core.linalg import squared_lengths
from textgraph.core.nodes import Nodes
from textgraph.pipeline.build import Build
from textgraph.pipeline.model import Model
from textgraph.report.quotes import Quote, quote
from textgraph.report.subcorpus import affordable_rows, subcorpus

DENSE_SOURCES = ("topics", "lsa", "encoder")
_MOST_ROWS, _MOST_TOKENS = 20_000, 2_000_000


@dataclass
class Sample:
    """The rows are in random order, so the first few are a random sample too."""

    rows: np.ndarray
    build: Build
    nodes: Nodes
    given: np.ndarray  # bool, rows x classes
    unseen: np.ndarray  # bool: whether a model scored the row without its label, and had a known word to go on
    probabilities: np.ndarray  # rows x classes; they mean something only for unseen rows
    predicted: np.ndarray  # bool, rows x classes; empty for the other rows

    @classmethod
    def of(cls, build: Build, model: Model, seed: int) -> "Sample":
        count = affordable_rows(build, _MOST_ROWS, _MOST_TOKENS)
        rows = np.random.default_rng(seed).permutation(len(build.ids))[:count]
        part = subcorpus(build, rows)
        featurised, given = part.analysis.featurise(DENSE_SOURCES), part.labels.indicator()
        record, logits = model.record, model.record.logits[rows]
        _, in_sample, in_held_out = np.intersect1d(rows, record.held_out, return_indices=True)
        logits[in_sample] = record.held_out_logits[in_held_out]
        known_word = squared_lengths(featurised.nodes.features["tfidf"]) > 0
        unseen, decisions = (~given.any(1) | np.isin(rows, record.held_out)) & known_word, model.calibration(logits)
        return cls(
            rows, part, featurised.nodes, given, unseen, decisions.probabilities, decisions.chosen & unseen[:, None]
        )

    @property
    def classes(self) -> np.ndarray:
        """Each row's labels or, if it has none, its prediction."""
        return np.where(self.given.any(1, keepdims=True), self.given, self.predicted)

    @cached_property
    def words(self) -> list[str]:
        """The columns of the `words` features."""
        return self.build.analysis.words

    def quote(self, position: int) -> Quote:
        return quote(self.build, position, self.given[position], self.predicted[position])
