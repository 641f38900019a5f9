"""Train the default model: read the texts, learn what to trust, guess the unlabelled rows, and read again.

Each step runs once for every fold, with that fold's labels hidden throughout, and once with every label.
The folds' held-out rows are the only ones that the fusion learns from.
"""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.core.jit import in_threads
from textgraph.core.linalg import floats
from textgraph.core.nodes import Labels, Nodes
from textgraph.core.recipe import Recipe, settings
from textgraph.core.run import Run
from textgraph.graphs import BUILDERS, builder_settings, similar
from textgraph.graphs.neighbours import strongest
from textgraph.models import linear
from textgraph.models.base import Fitted
from textgraph.models.dgat.class_prior import balanced, class_weights, estimate_shares
from textgraph.models.dgat.emphasis import emphasis_for_all_classes, emphasis_for_each_label
from textgraph.models.dgat.fold_state import View, held_out_evidence
from textgraph.models.dgat.fusion import Evidence, Fusion
from textgraph.models.dgat.fusion_training import Trust
from textgraph.models.dgat.scorer import Dgat, LinkedTopics
from textgraph.models.folds import rotations
from textgraph.models.svm import Design, Lessons

_SCALES = {"topics": 0.4, "lsa": 0.27, "word2vec": 0.27, "linked": 0.75, "encoder": 0.8}  # beside TF-IDF's 1
_LABEL_SET_SCALE = 0.4  # one vector for a whole text says less about each of its several labels
_MAX_GUESSED = 60_000  # unlabelled rows that the reader learns from; a larger corpus is sampled
_MOSTLY_SINGLE = 0.1  # with fewer rows of several labels than this share, the reader treats classes as rivals
_GUESSING_PASSES = 5
_UNLINKED_WEIGHT = 0.1


@dataclass(frozen=True)
class Settings:
    rounds: int = 2  # of learning from guessed labels
    hops: int = 2  # that beliefs travel in each round
    label_cost: float = 3.0
    guess_cost: float = 0.3
    hint_cost: float = 3.0  # of a class's own name, read as one more example
    sharpen: float = 1.5  # multiplies the logits of a guess
    validation: bool = True  # on a benchmark, its validation rows take the folds' place

    def __post_init__(self) -> None:
        if min(self.rounds, self.hops, self.guess_cost, self.hint_cost) < 0 or min(self.label_cost, self.sharpen) <= 0:
            raise TextGraphError("label_cost and sharpen must be above 0, and the others at least 0")


def check(recipe: Recipe) -> None:
    linear.check(recipe, Settings)


def fit(recipe: Recipe, corpus: Nodes, labels: Labels, run: Run) -> Fitted:
    return _Training(recipe, corpus, labels, run).fit()


class _Training:
    def __init__(self, recipe: Recipe, corpus: Nodes, labels: Labels, run: Run) -> None:
        self.settings, self.run = settings(Settings, recipe.model, "[model]"), run
        labels = labels if self.settings.validation else replace(labels, validation=None)
        source, dense = linear.sparse_source(recipe), linear.dense_sources(recipe, corpus)
        graphs = {name: _as_for_new_rows(recipe, name, corpus) for name in recipe.graphs if name in corpus.edges}
        corpus, hints, self.linked = Nodes(corpus.features, graphs), labels.hints, None
        if "links" in graphs and "topics" in dense:
            self.linked = LinkedTopics(corpus.features["topics"].astype(np.float16))
            corpus, hints, dense = self.linked.add_to(corpus), hints and self.linked.add_to(hints), [*dense, "linked"]
        self.corpus, self.labels, self.classes = corpus, labels, labels.targets.shape[1]

        self.views = [View(fold) for fold in rotations(labels, run.seed, run.hold_out_all)]
        self.held_out = np.concatenate([view.fold.held_out for view in self.views])
        self.truth, self.weights = labels.targets[self.held_out], np.ones(len(self.held_out))
        self.trust = Trust(["text", "lexical"], list(graphs), self.classes, labels.multi)
        self.shares = labels.targets[labels.known].mean(0)

        unlabelled = np.setdiff1d(corpus.nonempty(source), labels.known)
        self.label_sets = bool((labels.targets[labels.known].sum(1) > 1).mean() >= _MOSTLY_SINGLE)
        most = 0 if self.label_sets else _MAX_GUESSED  # a guess is of one class
        self.guessed = np.sort(np.random.default_rng(run.seed).permutation(unlabelled)[:most])
        self.rows = np.concatenate([labels.known, self.guessed])  # the design's, before the classes' names
        self.hinted, parts = np.arange(0), [(corpus, self.rows)]
        if hints and self.settings.hint_cost:
            self.hinted = hints.nonempty("words")
            parts.append((hints, self.hinted))
        damping = _LABEL_SET_SCALE if self.label_sets else 1
        self.design = Design(parts, source, {name: _SCALES[name] * damping for name in dense}, bias=0.3)
        self.plain = Design([(corpus, labels.known)], source, {}, bias=1)

    def fit(self) -> Fitted:
        rounds = self.settings.rounds if len(self.guessed) else 0
        self.run.progress("Training", 0)
        in_threads(self._read_plainly, self.views)
        for number in range(rounds + 1):
            in_threads(partial(self._read, guessing=number > 0, emphasised=number > 0 or not rounds), self.views)
            in_threads(partial(self._spread, self._learn_trust(self.weights)), self.views)
            if not number and len(self.guessed):
                self._estimate_shares()
            self.run.progress("Training", (number + 1) / (rounds + 1.2))
        whole, fusion, evidence = self.views[-1], self._learn_trust(self.weights), self._held_out_evidence()
        fused = fusion(whole.evidence(self.corpus))
        total = sum(fused.gates.values())
        attention = ", ".join(f"{name} {(gate / total).mean():.0%}" for name, gate in fused.gates.items())
        return Fitted(
            Dgat(whole.readers, whole.beliefs, fusion, self.linked),
            fused.logits,
            self.held_out,
            self._cross_fitted(evidence),
            self.shares if len(self.guessed) else None,
            [f"Attention: {attention}."],
            linear.as_logits(evidence.scores["lexical"]),
        )

    def _read_plainly(self, view: View) -> None:
        """The baseline stays in as a channel, for the corpora on which nothing else helps."""
        view.readers["lexical"] = linear.fit_svm(self.plain, self.labels, view.fold, self.run.seed)
        view.scores["lexical"] = view.readers["lexical"](self.corpus)

    def _read(self, view: View, guessing: bool, emphasised: bool) -> None:
        """Fit the text reader to the labels, the classes' names and, after the first round, the guesses."""
        parts = [self._label_lessons(view, guessing), self._hint_lessons()]
        lessons = Lessons.joined([*parts, self._guess_lessons(view)] if guessing else parts)
        passes = _GUESSING_PASSES if guessing else linear.passes(len(lessons.rows))
        weigh = emphasis_for_each_label if self.label_sets else emphasis_for_all_classes
        emphasis = weigh(self.design.sparse[lessons.rows], lessons.targets) if emphasised else None
        view.readers["text"] = self.design.fit(lessons, min(1 / self.classes, 0.5), passes, self.run.seed, emphasis)
        view.scores["text"] = view.readers["text"](self.corpus)
        if not guessing:
            view.believe(linear.as_logits(view.scores["text"]), self.labels)

    def _label_lessons(self, view: View, guessing: bool) -> Lessons:
        """While shares are still to be estimated, classes weigh the same however many labels they have."""
        targets = self.labels.targets[self.rows[view.fold.taught]]
        if self.label_sets:
            costs = np.sqrt(linear.rarity(targets))
        else:
            evenness = len(self.guessed) / len(self.rows) * (0.5 if guessing else 1)
            costs = (targets @ targets.sum(0))[:, None] ** -evenness
            costs /= costs.mean()
        return Lessons(view.fold.taught, targets, self.settings.label_cost * costs, certain=True)

    def _hint_lessons(self) -> Lessons:
        rows = len(self.rows) + np.arange(len(self.hinted))
        return Lessons(rows, np.eye(self.classes)[self.hinted], self.settings.hint_cost, certain=True)

    def _guess_lessons(self, view: View) -> Lessons:
        rows = np.setdiff1d(np.arange(len(self.rows)), view.fold.taught)
        logits = view.logits[self.rows[rows]] * self.settings.sharpen
        taken = self.labels.targets[self.rows[view.fold.taught]].sum(0)  # of each class's share, by the labelled rows
        left = np.maximum(self.shares * len(self.corpus) - taken, 0.1 * self.shares * len(rows))
        guesses = balanced(logits, left / left.sum())
        sureness = guesses.max(1, keepdims=True) ** 2
        return Lessons(rows, guesses, self.settings.guess_cost * sureness / sureness.mean(), certain=False)

    def _spread(self, fusion: Fusion, view: View) -> None:
        for _ in range(self.settings.hops):
            view.believe(fusion(view.evidence(self.corpus)).logits, self.labels)

    def _held_out_evidence(self, unlinked_too: bool = False) -> Evidence:
        return held_out_evidence(self.views, self.corpus, self.labels.groups, self.linked, unlinked_too)

    def _learn_trust(self, weights: np.ndarray) -> Fusion:
        """A new text may come without its links, so each held-out row also counts a little without them."""
        if "links" not in self.corpus.edges:
            return self.trust.fit(self._held_out_evidence(), self.truth, weights)
        both = np.concatenate([weights, _UNLINKED_WEIGHT * weights])
        return self.trust.fit(self._held_out_evidence(unlinked_too=True), np.vstack([self.truth] * 2), both)

    def _estimate_shares(self) -> None:
        sample = self.guessed[:: 1 + len(self.guessed) // 10_000]
        corpus = np.vstack([view.logits[sample] for view in self.views[:-1] or self.views])
        held_out = np.vstack([view.logits[view.fold.held_out] for view in self.views])
        counts = self.labels.targets[self.labels.known].sum(0)
        sampled = counts if self.labels.validation is None else self.truth.sum(0)
        unlabelled = estimate_shares(corpus, held_out, floats(self.truth), sampled)
        share = len(self.labels.known) / len(self.corpus)
        self.shares = share * counts / counts.sum() + (1 - share) * unlabelled
        self.weights = class_weights(self.truth, self.shares)

    def _cross_fitted(self, evidence: Evidence) -> np.ndarray:
        """Score each half of the held-out rows with a fusion that learnt only from the other half."""
        halves = np.unique(self.labels.groups[self.held_out], return_inverse=True)[1] % 2
        first, second = in_threads(
            lambda half: self._learn_trust(self.weights * (halves != half))(evidence).logits, (0, 1)
        )
        return np.where(halves[:, None] == 0, first, second)


def _as_for_new_rows(recipe: Recipe, name: str, corpus: Nodes) -> csr_array:
    """A new row hears only its own nearest neighbours, so training leaves out the edges that came back."""
    if BUILDERS.get(name) is similar:
        return strongest(corpus.edges[name], builder_settings(name, recipe.graph).neighbours)
    return corpus.edges[name]
