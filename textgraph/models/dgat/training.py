"""Train the default model.

Each channel is fitted once for every fold, with that fold's labels hidden throughout, and once with every label. Only
the folds' held-out rows decide how far each channel counts.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from typing import Any, cast

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.core.jit import in_threads
from textgraph.core.linalg import floats
from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.recipe import Recipe, settings
from textgraph.core.run import Run
from textgraph.graphs import BUILDERS, builder_settings, similar
from textgraph.graphs.neighbours import strongest
from textgraph.models import linear
from textgraph.models.base import Fitted
from textgraph.models.dgat.channels import channels_for
from textgraph.models.dgat.channels.base import Channel, Role, Round
from textgraph.models.dgat.class_prior import estimate_prior
from textgraph.models.dgat.constants import PRIOR_ESTIMATE_ROWS, PRIOR_ROWS, TUNING_LABELS, Settings
from textgraph.models.dgat.consulting import Consultant, HeldOut, weighed
from textgraph.models.dgat.fold_state import FoldState, as_new, held_out_evidence, without_links
from textgraph.models.dgat.fusion import Evidence
from textgraph.models.dgat.fusion_training import FusionObjective
from textgraph.models.dgat.scorer import Dgat, LinkedTopics
from textgraph.models.dgat.training_set import TrainingSet
from textgraph.models.folds import cross_validation_folds
from textgraph.models.metrics import class_weights


def check(recipe: Recipe) -> None:
    linear.check(recipe, Settings)


def fit(recipe: Recipe, corpus: Nodes, labels: Supervision, run: Run) -> Fitted:
    data, linked = _training_set(recipe, corpus, labels, run)
    training = _Training(data, channels_for(recipe, data), linked)
    # 1. Learn from the labels, and estimate each class's share of the corpus.
    training.learn(Round(0, is_last=not data.rounds, class_prior=None))
    class_prior = training.estimate_class_prior()
    # 2. Learn again, from pseudo-labels that have those shares.
    for number in range(1, data.rounds + 1):
        training.learn(Round(number, number == data.rounds, class_prior))
    # 3. Fuse the channels that every new row goes through.
    fitted = training.fuse(class_prior)
    # 4. Fit the slow channels, which only unsure rows go on to.
    training.add_consultants(fitted, Round(data.rounds + 1, True, class_prior))
    return fitted


def _training_set(
    recipe: Recipe, corpus: Nodes, labels: Supervision, run: Run
) -> tuple[TrainingSet, LinkedTopics | None]:
    chosen = settings(Settings, recipe.model, "[model]")
    labels = labels if chosen.validation else replace(labels, validation=None)
    sparse, dense = linear.sparse_source(recipe), linear.dense_sources(recipe, corpus)
    if chosen.fine_tune and not ("encoder" in dense and corpus.texts):
        raise TextGraphError("There is no encoder to fine-tune. Build again with --encoder auto.")
    if chosen.fine_tune is None and corpus.texts and "tokens" in recipe.features:  # `fast` is never kept waiting
        from textgraph.core.devices import choose_device

        has_plenty = len(labels.by_people) >= TUNING_LABELS
        chosen = replace(chosen, fine_tune=has_plenty and choose_device(run.device).type == "cuda")
    corpus, linked = replace(corpus, edges=_graphs(recipe, corpus)), None
    if "links" in corpus.edges and "topics" in dense:
        linked = LinkedTopics.fit(corpus)
        corpus, dense = linked.add_to(corpus), [*dense, "linked"]
        labels = replace(labels, class_names=labels.class_names and linked.add_to(labels.class_names))
    return TrainingSet(corpus, labels, sparse, dense, chosen, run), linked


class _Training:
    """The folds, and what is known of their held-out rows."""

    def __init__(self, data: TrainingSet, channels: list[Channel], linked: LinkedTopics | None) -> None:
        self.data, self.corpus, self.labels, self.linked = data, data.corpus, data.labels, linked
        self.channels = channels
        self.states = [FoldState(fold) for fold in cross_validation_folds(data.labels, data.run.hold_out_all)]
        self.held_out = np.concatenate([state.fold.held_out for state in self.states])
        self.truth, self.sample_weight = data.labels.targets[self.held_out], np.ones(len(self.held_out))

    def learn(self, current: Round) -> None:
        """Fit the channels, weigh them on the held-out rows, and let beliefs travel along the graphs."""
        self.data.run.progress("Training", current.number / (self.data.rounds + 1.2))
        fitted = {
            channel.name: list(channel.fit(self.states, current))
            for channel in self.channels
            if channel.role != Role.CONSULTED
        }

        def adopt(fold: int) -> None:
            state = self.states[fold]
            state.adopt({name: predictors[fold] for name, predictors in fitted.items()}, self.corpus)
            if not current.number:
                state.believe(linear.as_logits(np.asarray(state.outputs["text"])), self.labels)

        in_threads(adopt, range(len(self.states)))
        fusion, hops = self._objective().fit(self._evidence(), self.truth, self.sample_weight), self.data.settings.hops
        in_threads(lambda state: state.propagate(fusion, self.corpus, self.labels, hops), self.states)

    def estimate_class_prior(self) -> np.ndarray | None:
        """From now on, the held-out rows are weighted so that they have these shares too."""
        labels, states, unlabelled = self.labels, self.states, self.data.unlabelled
        if not len(unlabelled):
            return None
        sample = unlabelled[:: 1 + len(unlabelled) // PRIOR_ROWS]
        logits = np.vstack([state.logits[sample] for state in states[:-1] or states])
        held_out = np.vstack([state.logits[state.fold.held_out] for state in states])
        counts = labels.targets[labels.known].sum(0)
        usual = counts if labels.validation is None else self.truth.sum(0)
        estimate = estimate_prior(logits, held_out, floats(self.truth), usual)
        checked = labels.targets[labels.checked].sum(0)  # a random sample counts the classes directly
        estimate = (checked + PRIOR_ESTIMATE_ROWS * estimate) / (checked.sum() + PRIOR_ESTIMATE_ROWS)
        labelled = len(labels.known) / self.data.covered
        prior: np.ndarray = labelled * counts / counts.sum() + (1 - labelled) * estimate
        self.sample_weight = class_weights(self.truth, prior)
        return prior

    def fuse(self, class_prior: np.ndarray | None) -> Fitted:
        for state, channel in product(self.states, self.channels):
            if channel.role == Role.TEACHER:
                state.drop(channel.name)
        whole, objective, evidence, count = self.states[-1], self._objective(), self._evidence(), len(self.held_out)
        fusion = objective.fit(evidence, self.truth, self.sample_weight)
        corpus_logits, shares = whole.fuse(fusion, self.corpus)
        logits = _cross_fitted(objective, evidence, self.truth, self.sample_weight, self.labels.groups[self.held_out])
        classifiers: dict[str, Any] = {name: whole.predictors[name] for name in whole.classifiers}
        return Fitted(
            Dgat(classifiers, whole.beliefs, fusion, self.linked),
            corpus_logits,
            self.held_out,
            logits[:count],
            class_prior,
            [f"Attention: {', '.join(f'{name} {share:.0%}' for name, share in shares.items())}."],
            linear.as_logits(evidence.scores["lexical"][:count]),
            logits[count:] if "links" in self.corpus.edges else None,
        )

    def add_consultants(self, fitted: Fitted, current: Round) -> None:
        """Add each consulted channel to the fitted model, and to all its logits."""
        device, scorer = self.data.run.device, cast(Dgat, fitted.scorer)
        folds = [np.flatnonzero(np.isin(self.held_out, state.fold.held_out)) for state in self.states]
        for channel in [channel for channel in self.channels if channel.role == Role.CONSULTED]:
            views, logits = [as_new(self.corpus, self.held_out, self.labels.groups)], [fitted.held_out_logits]
            if fitted.unlinked_logits is not None:
                views, logits = [*views, without_links(views[0], self.linked)], [*logits, fitted.unlinked_logits]
            held_out = HeldOut(views, logits, self.truth, self.sample_weight, folds)
            by_fold = cast(Iterable[Consultant], channel.fit(self.states, current))
            consultant, logits = weighed(by_fold, held_out, fitted.corpus_logits, device)
            scorer.consultants[channel.name] = consultant
            fitted.held_out_logits, fitted.unlinked_logits = logits[0], next(iter(logits[1:]), None)
            fitted.corpus_logits = consultant.join(fitted.corpus_logits, self.corpus, device)
            share = consultant.blend.network_share
            fitted.notes.append(f"Where those are unsure, the {channel.name} has {share:.0%} of the say.")

    def _objective(self) -> FusionObjective:
        whole = self.states[-1]
        graphs = [name for name in whole.outputs if name not in whole.classifiers]
        return FusionObjective(whole.classifiers, graphs, self.truth.shape[1], self.labels.multi)

    def _evidence(self) -> Evidence:
        return held_out_evidence(self.states, self.corpus, self.labels.groups, self.linked)


def _graphs(recipe: Recipe, corpus: Nodes) -> dict[str, csr_array]:
    """A new row hears only its own nearest neighbours, so training leaves out the edges that came back."""
    graphs = {name: corpus.edges[name] for name in recipe.graphs if name in corpus.edges}
    nearest = (name for name in graphs if BUILDERS.get(name) is similar)
    return graphs | {name: strongest(graphs[name], builder_settings(name, recipe.graph).neighbours) for name in nearest}


def _cross_fitted(
    objective: FusionObjective, evidence: Evidence, truth: np.ndarray, sample_weight: np.ndarray, groups: np.ndarray
) -> np.ndarray:
    """Score each half of the held-out rows with a fusion that learnt only from the other half.

    With links, the same rows follow without them.
    """
    halves = np.unique(groups, return_inverse=True)[1] % 2
    fusions = in_threads(lambda half: objective.fit(evidence, truth, sample_weight * (halves != half)), (0, 1))
    first, second = (fusion(evidence).logits for fusion in fusions)
    return np.where(np.resize(halves, len(first))[:, None] == 0, first, second)
