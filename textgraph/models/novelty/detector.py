"""A linear reader of novelty, taught by the label density and scored on rows that it never saw."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.jit import in_threads
from textgraph.core.linalg import unit_rows
from textgraph.core.nodes import Nodes, Supervision
from textgraph.models.novelty.label_density import LabelDensity, standardised
from textgraph.models.svm import DesignMatrix, LinearScores, Samples

NOVELTY_SOURCES = "topics", "lsa"
_SCALES, _BIAS = {"topics": 0.55, "lsa": 0.42, "encoder": 0.55}, 0.3  # beside TF-IDF's 1
_FOLDS, _PASSES = 8, 3
_FEWEST_LABELLED, _FEWEST_UNLABELLED, _MOST_ROWS = 5, 10, 15_000  # the most of each kind
_FIRST_SHARE, _LEAST_SHARE = 0.3, 0.2  # of the unlabelled rows, taught as novel before and after their share is known
_SOFTNESS = 3
_NEARLY_ALL, _CLEAR_EDGE = 0.9, 2  # when every unlabelled row is novel, even the best covered is taught so in full
_LEAST_UNLABELLED_WEIGHT = 0.1


@dataclass
class NoveltyDetector:
    reader: LinearScores
    scores: np.ndarray  # rising
    chances: np.ndarray  # at those scores

    def __call__(self, nodes: Nodes) -> np.ndarray:
        return np.interp(self.reader(nodes)[:, 0], self.scores, self.chances)


@dataclass
class Coverage:
    detector: NoveltyDetector | None
    novelty: np.ndarray  # each corpus row's chance as a new text, from readers that did not see it where there are any
    uncovered: np.ndarray  # the same, given whether the row or a repeat of it has a label


def fit_coverage(corpus: Nodes, labels: Supervision, seed: int) -> Coverage:
    from scipy.special import expit  # which a saved detector does without

    from textgraph.models.novelty.posterior import novelty_curve

    random = np.random.default_rng(seed)
    known, unknown, weights = _distinct_rows(corpus, labels, random)
    if len(known) < _FEWEST_LABELLED or len(unknown) < _FEWEST_UNLABELLED:
        return Coverage(None, np.zeros(len(corpus)), np.zeros(len(corpus)))
    rows = np.concatenate([known, unknown])
    labelled, folds = np.arange(len(rows)) < len(known), np.arange(len(rows)) % _FOLDS
    scales = {source: scale for source, scale in _SCALES.items() if source in corpus.features}
    design = DesignMatrix([(corpus, rows)], "tfidf", scales, _BIAS)
    density, nodes = LabelDensity(unit_rows(design.dense[:, :-1]), random), Nodes(corpus.features).take(rows)
    sample_weight = np.where(labelled, 1, np.clip(2 * labelled.mean(), _LEAST_UNLABELLED_WEIGHT, 1))[:, None]

    def teach(fold: int) -> tuple[np.ndarray, np.ndarray]:
        shown = np.flatnonzero(labelled & (folds != fold))
        return density(shown, labels.targets[rows[shown]])

    def learn(job: tuple[int, np.ndarray, float]) -> LinearScores:
        """The least covered of the other folds' unlabelled rows are the novel ones."""
        fold, coverage, share = job
        train = np.flatnonzero(folds != fold)
        edge = np.quantile(coverage[~labelled], share)
        edge += _CLEAR_EDGE * max(0, share - _NEARLY_ALL) / (1 - _NEARLY_ALL)
        targets = expit(_SOFTNESS * (edge - coverage[train])) * ~labelled[train]
        return design.fit(Samples(train, targets[:, None], sample_weight[train], hinge=False), share, _PASSES, seed)

    coverages, nearest = map(np.array, zip(*in_threads(teach, range(_FOLDS)), strict=True))
    held_out = folds, np.arange(len(rows))
    targets = labels.targets[known]
    rates = (targets.sum(0) + 1) / (np.bincount(nearest[held_out], weights, targets.shape[1]) + 1)
    label_weights = np.append(1 / (targets * rates).max(1), np.zeros(len(unknown)))
    share = max(_FIRST_SHARE, float(labelled.mean()))
    for _ in range(2):
        readers = in_threads(learn, [(fold, coverages[fold], share) for fold in range(_FOLDS)])
        scores = np.array([reader(nodes)[:, 0] for reader in readers])
        curve = novelty_curve(scores[held_out], weights, label_weights, int(targets.any(0).sum()))
        novelty = np.interp(scores[held_out], *curve)
        unlabelled_share = min(1, novelty @ weights / weights[~labelled].sum())
        coverages, share = np.array([-standardised(some) for some in scores]), max(unlabelled_share, _LEAST_SHARE)

    detector = NoveltyDetector(LinearScores.mean(readers), *curve)
    everywhere = detector(corpus)
    of_group = np.full(len(corpus), np.nan)
    of_group[labels.groups[rows]] = novelty
    everywhere = np.where(np.isnan(of_group[labels.groups]), everywhere, of_group[labels.groups])
    label_rate = min(1, weights[labelled].sum() / ((1 - novelty) @ weights))
    uncovered = everywhere / np.maximum(everywhere + (1 - everywhere) * (1 - label_rate), 1e-9)
    return Coverage(detector, everywhere, uncovered * ~np.isin(labels.groups, labels.groups[labels.known]))


def _distinct_rows(
    corpus: Nodes, labels: Supervision, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sample one row of each set of repeats: labelled ones by class, so that folds share them, and then unlabelled.

    Each comes with the number of such rows that it stands for.
    """
    others = np.setdiff1d(corpus.nonempty("tfidf"), labels.known)
    candidates = np.concatenate([labels.known, others])
    firsts = random.permutation(np.unique(labels.groups[candidates], return_index=True)[1])
    kinds = [candidates[firsts[firsts < len(labels.known)]], candidates[firsts[firsts >= len(labels.known)]]]
    known, unknown = (rows[:_MOST_ROWS] for rows in kinds)
    weights = np.repeat([max(1, len(rows) / _MOST_ROWS) for rows in kinds], [len(known), len(unknown)])
    return known[np.argsort(labels.targets[known].argmax(1), kind="stable")], unknown, weights
