"""A linear reader of novelty, taught by the label density and scored on rows that it never saw."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.checks import FEWEST_CHECKS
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
_SOFTNESS = 3  # of the edge between those and the others
_LEAST_UNLABELLED_WEIGHT = 0.1
# A shift in the kind of text: over this share of the unlabelled rows are novel, and their margins are this share of the
# held-out rows' or more. In trials, rows from another district had 0.7 to 1.1, and rows of missing classes 0.3 to 0.7.
_SHIFT_SHARE, _SHIFT_MARGIN = 0.65, 0.65
_MARGIN_FOLDS, _MARGIN_COST = 4, 3.0


@dataclass
class NoveltyDetector:
    reader: LinearScores
    scores: np.ndarray  # rising
    chances: np.ndarray  # at those scores
    is_shift: bool = False  # whether the unlike rows seem to be the known classes in another kind of text

    def __call__(self, nodes: Nodes) -> np.ndarray:
        return np.interp(self.reader(nodes)[:, 0], self.scores, self.chances)


@dataclass
class Coverage:
    detector: NoveltyDetector | None
    novelty: np.ndarray  # each corpus row's chance as a new text, from readers that did not see it where there are any
    uncovered: np.ndarray  # its chance of being in no known class, given whether it or a repeat has a label


def fit_coverage(corpus: Nodes, labels: Supervision, seed: int) -> Coverage:
    from scipy.special import expit  # which a saved detector does without

    from textgraph.models.novelty.posterior import novelty_curve

    random = np.random.default_rng(seed)
    sample = labels.checked if len(labels.checked) >= FEWEST_CHECKS else labels.known
    known, unknown, weights = _distinct_rows(corpus, labels, sample, random)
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
        train, edge = np.flatnonzero(folds != fold), np.quantile(coverage[~labelled], share)
        targets = expit(_SOFTNESS * (edge - coverage[train])) * ~labelled[train]
        return design.fit(Samples(train, targets[:, None], sample_weight[train], hinge=False), share, _PASSES, seed)

    coverages, nearest = map(np.array, zip(*in_threads(teach, range(_FOLDS)), strict=True))
    held_out = folds, np.arange(len(rows))
    targets = labels.targets[known]
    rates = (targets.sum(0) + 1) / (np.bincount(nearest[held_out], weights, targets.shape[1]) + 1)
    label_weights = np.append(1 / (targets * rates).max(1), np.zeros(len(unknown)))
    share = max(_FIRST_SHARE, float(labelled.mean()))
    for _ in range(2):  # the second time by the first's scores, and with the share of novel rows that those showed
        readers = in_threads(learn, [(fold, coverages[fold], share) for fold in range(_FOLDS)])
        scores = np.array([reader(nodes)[:, 0] for reader in readers])
        curve = novelty_curve(scores[held_out], weights, label_weights, int(targets.any(0).sum()))
        novelty = np.interp(scores[held_out], *curve)
        novel_share = min(1, novelty @ weights / weights[~labelled].sum())
        coverages, share = np.array([-standardised(some) for some in scores]), max(novel_share, _LEAST_SHARE)

    detector = NoveltyDetector(LinearScores.mean(readers), *curve)
    everywhere = detector(corpus)
    of_group = np.full(len(corpus), np.nan)
    of_group[labels.groups[rows]] = novelty
    everywhere = np.where(np.isnan(of_group[labels.groups]), everywhere, of_group[labels.groups])
    label_rate = min(1, weights[labelled].sum() / ((1 - novelty) @ weights))
    uncovered = everywhere / np.maximum(everywhere + (1 - everywhere) * (1 - label_rate), 1e-9)
    if novel_share > _SHIFT_SHARE:
        detector.is_shift = _is_as_clear(design, nodes, targets, novelty * ~labelled, seed)
    uncovered *= ~np.isin(labels.groups, labels.groups[labels.known]) * (not detector.is_shift)
    return Coverage(detector, everywhere, uncovered)


def _is_as_clear(design: DesignMatrix, nodes: Nodes, targets: np.ndarray, novelty: np.ndarray, seed: int) -> bool:
    """Whether a classifier tells the known classes apart nearly as clearly in the novel rows as in held-out ones.

    It does where only the district or the length of the texts has changed. It does not for texts of other classes.
    """
    labelled, held_out_margins, novel_margins = np.arange(len(targets)), [], []
    for fold in range(min(_MARGIN_FOLDS, len(labelled))):
        train = labelled[labelled % _MARGIN_FOLDS != fold]
        classifier = design.fit(
            Samples(train, targets[train], _MARGIN_COST, hinge=True), 1 / targets.shape[1], _PASSES, seed
        )
        second, best = np.partition(classifier(nodes), -2)[:, -2:].T
        held_out_margins.append((best - second)[labelled[fold::_MARGIN_FOLDS]].mean())
        novel_margins.append(np.average(best - second, weights=novelty))
    return bool(np.mean(novel_margins) > _SHIFT_MARGIN * np.mean(held_out_margins))


def _distinct_rows(
    corpus: Nodes, labels: Supervision, sample: np.ndarray, random: np.random.Generator
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Sample one row of each set of repeats: labelled ones by class, so that folds share them, and then unlabelled.

    Each comes with the number of such rows that it stands for.
    """
    others = np.setdiff1d(corpus.nonempty("tfidf"), labels.known)
    candidates = np.concatenate([sample, others])
    firsts = random.permutation(np.unique(labels.groups[candidates], return_index=True)[1])
    kinds = [candidates[firsts[firsts < len(sample)]], candidates[firsts[firsts >= len(sample)]]]
    known, unknown = (rows[:_MOST_ROWS] for rows in kinds)
    weights = np.repeat([max(1, len(rows) / _MOST_ROWS) for rows in kinds], [len(known), len(unknown)])
    return known[np.argsort(labels.targets[known].argmax(1), kind="stable")], unknown, weights
