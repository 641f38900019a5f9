"""Train the default model: read the texts, learn what to trust, guess the unlabelled rows, and read again.

Each step runs once for every fold, with that fold's labels hidden throughout, and once with every label.
The folds' held-out rows are the only ones that the fusion learns from.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import block_diag, csr_array

from textgraph.errors import TextGraphError
from textgraph.graphs.neighbours import strongest
from textgraph.jit import in_threads
from textgraph.linalg import each_entry, floats, probabilities
from textgraph.models import linear
from textgraph.models.base import Fitted, Run
from textgraph.models.dgat import Dgat
from textgraph.models.fusion import Evidence, Fusion, certainty_of
from textgraph.nodes import Labels, Nodes
from textgraph.recipe import Recipe, settings
from textgraph.training.shares import balanced, class_weights, estimate_shares
from textgraph.training.splits import Fold, rotations
from textgraph.training.svm import Design, Lessons, LinearScores
from textgraph.training.trust import Trust

_MAX_GUESSED = 60_000  # unlabelled rows that the reader learns from; a larger corpus is sampled
_SCALES = {"topics": 0.6, "lsa": 0.4, "word2vec": 0.4, "encoder": 0.7}
_UNLINKED_WEIGHT = 0.1


@dataclass(frozen=True)
class Settings:
    rounds: int = 2  # of learning from guessed labels
    hops: int = 2  # that beliefs travel in each round
    label_cost: float = 1.5
    guess_cost: float = 0.3
    hint_cost: float = 3.0  # of a class's own name, read as one more example
    sharpen: float = 1.5
    scale: float = 1.0
    bal: float = 0.5
    mbal: float = 0.5
    power: float = 1.3
    noise: float = 1.0
    tp: float = 1.5
    passes: int = 5
    origin: float = 0
    emph: float = 1.0
    conf: float = 2

    def __post_init__(self) -> None:
        if min(self.rounds, self.hops, self.guess_cost, self.hint_cost) < 0 or min(self.label_cost, self.sharpen) <= 0:
            raise TextGraphError("label_cost and sharpen must be above 0, and the others at least 0")


@dataclass
class View:
    """The corpus as one fold sees it."""

    fold: Fold
    readers: dict[str, LinearScores] = field(default_factory=dict)
    scores: dict[str, np.ndarray] = field(default_factory=dict)
    beliefs: np.ndarray = field(init=False)
    logits: np.ndarray = field(init=False)


def check(recipe: Recipe) -> None:
    settings(Settings, recipe.model, "[model]")
    linear.sparse_source(recipe)


def fit(recipe: Recipe, corpus: Nodes, labels: Labels, run: Run) -> Fitted:
    return _Training(recipe, corpus, labels, run).fit()


class _Training:
    def __init__(self, recipe: Recipe, corpus: Nodes, labels: Labels, run: Run) -> None:
        self.settings, self.corpus, self.labels, self.run = (
            settings(Settings, recipe.model, "[model]"),
            corpus,
            labels,
            run,
        )
        self.classes = labels.targets.shape[1]
        self.views = [View(fold) for fold in rotations(labels, run.seed)]
        self.held_out = np.concatenate([view.fold.held_out for view in self.views])
        self.truth, self.weights = labels.targets[self.held_out], np.ones(len(self.held_out))
        self.graphs = {name: _as_for_new_rows(recipe, name, corpus) for name in recipe.graphs if name in corpus.edges}
        self.trust = Trust(["text", "lexical"], list(self.graphs), self.classes, labels.multi)
        self.fusion = self.trust.fusion()
        source = linear.sparse_source(recipe)
        unlabelled = np.setdiff1d(np.flatnonzero(np.diff(corpus.features[source].indptr)), labels.known)
        self.guessed = np.sort(np.random.default_rng(run.seed).permutation(unlabelled)[:_MAX_GUESSED])
        self.rows = np.concatenate([labels.known, self.guessed])
        self.hinted = np.arange(0)
        parts = [(corpus, self.rows)]
        if labels.hints and self.settings.hint_cost:
            self.hinted = np.flatnonzero(np.diff(labels.hints.features["words"].indptr))
            parts.append((labels.hints, self.hinted))
        scales = {name: _SCALES[name] * self.settings.scale for name in linear.dense_sources(recipe, corpus)}
        self.design = Design(parts, source, scales, bias=0.3)
        self.plain = Design([(corpus, labels.known)], source, {}, bias=1)
        self.shares: np.ndarray | None = None

    def fit(self) -> Fitted:
        rounds = self.settings.rounds if len(self.guessed) else 0
        in_threads(self._read_plainly, self.views)
        for number in range(rounds + 1):
            self.run.progress("Training", number / (rounds + 1))
            in_threads(lambda view, number=number: self._read(view, number > 0, number == rounds), self.views)
            self._learn_trust()
            in_threads(self._spread, self.views)
            if not number and len(self.guessed) and not self.labels.multi:
                self._estimate_shares()
        self._learn_trust()
        whole = self.views[-1]
        scorer = Dgat(whole.readers, whole.beliefs, self.fusion)
        return Fitted(
            scorer,
            self._logits(whole),
            self.held_out,
            self._honest_logits(),
            self.shares,
            [self._describe_trust()],
            linear.as_logits(np.vstack([view.scores["lexical"][view.fold.held_out] for view in self.views])),
        )

    def _read_plainly(self, view: View) -> None:
        """The baseline stays in as a channel, for the corpora on which nothing else helps."""
        reader = linear.fit_svm(self.plain, self.labels, view.fold, self.run.seed)
        view.readers, view.scores = (
            dict.fromkeys(["text", "lexical"], reader),
            dict.fromkeys(["text", "lexical"], reader(self.corpus)),
        )

    def _read(self, view: View, guessing: bool, last: bool) -> None:
        """Fit the text reader to the labels, the classes' names and, after the first round, the guesses."""
        chosen, taught = self.settings, view.fold.taught
        targets = self.labels.targets[self.rows[taught]]
        if self.labels.multi:
            costs = linear.rarity(targets) ** chosen.mbal
        else:
            sizes = (targets @ targets.sum(0))[:, None]
            costs = sizes ** -(chosen.bal * (len(self.guessed) / len(self.rows)))
            costs = costs / costs.mean()
        parts = [
            (taught, targets, chosen.label_cost * costs, True),
            (len(self.rows) + np.arange(len(self.hinted)), np.eye(self.classes)[self.hinted], chosen.hint_cost, True),
        ]
        if guessing:
            rest = np.setdiff1d(np.arange(len(self.rows)), taught)
            guesses = self._guess(view.logits[self.rows[rest]], targets)
            sureness = guesses.max(1, keepdims=True) ** chosen.conf
            parts.append((rest, guesses, chosen.guess_cost * sureness / sureness.mean(), False))
        lessons = Lessons(
            np.concatenate([rows for rows, *_ in parts]),
            floats(np.vstack([part[1] for part in parts])),
            np.vstack([np.broadcast_to(cost, part.shape) for _, part, cost, _ in parts]),
            np.concatenate([np.full(len(rows), certain) for rows, *_, certain in parts]),
        )
        emphasis = self.design.emphasis(lessons) if (guessing or last) and chosen.emph else None
        passes = chosen.passes if guessing else linear.passes(len(taught))
        view.readers["text"] = self.design.fit(
            lessons, chosen.origin or min(1 / self.classes, 0.5), passes, self.run.seed, emphasis
        )
        view.scores["text"] = view.readers["text"](self.corpus)
        if not guessing:
            self._believe(view, linear.as_logits(view.scores["text"]))

    def _guess(self, logits: np.ndarray, taught: np.ndarray) -> np.ndarray:
        logits = logits * self.settings.sharpen
        if self.shares is None:
            return probabilities(logits, self.labels.multi)
        # The labelled rows have already taken their part of each class's share.
        left = np.maximum(self.shares * len(self.corpus) - taught.sum(0), 0.1 * self.shares * len(logits))
        return balanced(logits, left / left.sum())

    def _believe(self, view: View, logits: np.ndarray) -> None:
        taught = self.rows[view.fold.taught]
        view.logits, view.beliefs = logits, probabilities(logits, self.labels.multi)
        view.beliefs[taught] = self.labels.targets[taught]

    def _logits(self, view: View) -> np.ndarray:
        return self.fusion(Evidence(view.scores, self.graphs, view.beliefs, certainty_of(view.beliefs))).logits

    def _spread(self, view: View) -> None:
        for _ in range(self.settings.hops):
            self._believe(view, self._logits(view))

    def _held_out_evidence(self, unlinked_too: bool = False) -> Evidence:
        """Stack the folds' held-out rows. Each hears only its own fold's beliefs, and none from repeats of its text."""
        views, groups = self.views[:-1] or self.views, self.labels.groups
        copies = 2 if unlinked_too else 1
        rows = [view.fold.held_out for view in views]
        senders = [
            np.unique(np.concatenate([part[:0], *(graph[part].indices for graph in self.graphs.values())]))
            for part in rows
        ]
        edges = {}
        for name, graph in self.graphs.items():
            blocks = []
            for part, heard in zip(rows, senders, strict=True):
                block = graph[part]
                block.data *= groups[block.indices] != each_entry(block, groups[part])
                blocks.append(block[:, heard])
            stacked = csr_array(block_diag(blocks, format="csr"))[np.tile(np.arange(len(self.held_out)), copies)]
            if name == "links":
                stacked.data[stacked.indptr[len(self.held_out)] :] = 0
            stacked.eliminate_zeros()
            edges[name] = stacked
        scores = {
            name: np.vstack([view.scores[name][view.fold.held_out] for view in views] * copies)
            for name in views[0].scores
        }
        beliefs = np.vstack([view.beliefs[heard] for view, heard in zip(views, senders, strict=True)])
        return Evidence(scores, edges, beliefs, certainty_of(beliefs))

    def _fit_fusion(self, weights: np.ndarray) -> Fusion:
        """A new text may come without its links, so each held-out row also counts a little without them."""
        if "links" not in self.graphs:
            return self.trust.fit(self._held_out_evidence(), self.truth, weights)
        both = np.concatenate([weights, _UNLINKED_WEIGHT * weights])
        return self.trust.fit(self._held_out_evidence(unlinked_too=True), np.vstack([self.truth] * 2), both)

    def _learn_trust(self) -> None:
        self.fusion = self._fit_fusion(self.weights)

    def _estimate_shares(self) -> None:
        views = self.views[:-1] or self.views
        tp = self.settings.tp
        corpus = np.mean([probabilities(view.logits[self.guessed] * tp, False).mean(0) for view in views], axis=0)
        held_out = probabilities(np.vstack([view.logits[view.fold.held_out] for view in views]) * tp, False)
        counts = self.labels.targets[self.labels.known].sum(0)
        unlabelled = estimate_shares(
            corpus, held_out, floats(self.truth), counts, self.settings.power, self.settings.noise
        )
        self.shares = (counts + unlabelled * (len(self.corpus) - counts.sum())) / len(self.corpus)
        self.weights = class_weights(self.truth, self.shares)

    def _honest_logits(self) -> np.ndarray:
        """Score each half of the held-out rows with a fusion that learnt only from the other half."""
        evidence, halves = (
            self._held_out_evidence(),
            np.unique(self.labels.groups[self.held_out], return_inverse=True)[1] % 2,
        )
        first, second = (self._fit_fusion(self.weights * (halves != half))(evidence).logits for half in (0, 1))
        return np.where(halves[:, None] == 0, first, second)

    def _describe_trust(self) -> str:
        whole = self.views[-1]
        gates = self.fusion(Evidence(whole.scores, self.graphs, whole.beliefs, certainty_of(whole.beliefs))).gates
        total = sum(gates.values())
        return "Attention: " + ", ".join(f"{name} {(gate / total).mean():.0%}" for name, gate in gates.items()) + "."


def _as_for_new_rows(recipe: Recipe, name: str, corpus: Nodes) -> csr_array:
    """A new row hears only its own nearest neighbours, so training leaves out the edges that came back."""
    edges = corpus.edges[name]
    if name in ("knn", "keyword", "encoder"):
        return strongest(edges, recipe.graph.get(name, {}).get("neighbours", 15))
    return edges
