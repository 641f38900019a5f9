"""The rows that the channels learn from: labelled ones, and unlabelled ones with each fold's pseudo-labels."""

import numpy as np

from textgraph.core.labels import LabelSource
from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.run import Run
from textgraph.models.dgat import constants as tuned
from textgraph.models.dgat.constants import Settings
from textgraph.models.dgat.fold_state import FoldState
from textgraph.models.dgat.self_training import pseudo_labels
from textgraph.models.review import MOST_NOVELTY
from textgraph.models.svm import Samples


class TrainingSet:
    """`sparse` and `dense` name the feature sources that the recipe lists and the corpus has."""

    def __init__(
        self, corpus: Nodes, labels: Supervision, sparse: str, dense: list[str], settings: Settings, run: Run
    ) -> None:
        self.corpus, self.labels, self.settings, self.run = corpus, labels, settings, run
        self.sparse, self.dense = sparse, [source for source in dense if source != "encoder"]
        self.label_sets = bool((labels.targets[labels.known].sum(1) > 1).mean() >= tuned.MULTI_LABEL_SHARE)
        most = 0 if self.label_sets else tuned.MAX_PSEUDO_LABELS  # a pseudo-label is of one class
        unlabelled = np.setdiff1d(corpus.nonempty(sparse), labels.known)
        # A row of no labelled class gets no pseudo-label, unless classes' names are there to give it one.
        novel = np.zeros(len(corpus), bool)
        if labels.uncovered is not None and LabelSource.NAME not in labels.sources_of(labels.known):
            novel = labels.uncovered >= MOST_NOVELTY
        sample = np.sort(np.random.default_rng(run.seed).permutation(unlabelled)[:most])
        self.unlabelled, self.covered = sample[~novel[sample]], int((~novel).sum())
        self.rounds = settings.rounds if len(self.unlabelled) else 0  # of self-training
        self.has_encoder = "encoder" in dense
        self.has_teacher = self.has_encoder and bool(self.rounds)

    def samples(self, state: FoldState, class_prior: np.ndarray | None) -> Samples:
        """A fold's labels and pseudo-labels, by corpus row. Its held-out rows are left out."""
        known = self.labels.known[state.fold.train]
        weights = tuned.LABEL_WEIGHT * self.labels.weights_of(known)
        parts = [Samples(known, self.labels.targets[known], weights, hinge=False)]
        rows = np.setdiff1d(self.unlabelled, state.fold.held_out)
        if class_prior is not None and self.rounds and len(rows):
            parts.append(Samples(rows, *self.pseudo_labels(state, rows, class_prior), hinge=False))
        return Samples.joined(parts)

    def pseudo_labels(self, state: FoldState, rows: np.ndarray, prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Soft targets for these rows, and their sample weights."""
        counts = self.labels.targets[self.labels.known[state.fold.train]].sum(0)
        return pseudo_labels(state.logits[rows] * self.settings.sharpen, prior * self.covered, counts)
