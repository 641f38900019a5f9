"""Train the default model.

Each step runs once for every fold, with that fold's labels hidden throughout, and once with every label.
The folds' held-out rows are the only ones that the fusion learns from. The network comes last, and only for a recipe
that lists `tokens`.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.jit import in_threads
from textgraph.core.linalg import floats
from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.recipe import Recipe, settings
from textgraph.core.run import Run
from textgraph.graphs import BUILDERS, builder_settings, similar
from textgraph.graphs.neighbours import strongest
from textgraph.models import linear
from textgraph.models.base import Fitted
from textgraph.models.dgat.centroids import Centroids
from textgraph.models.dgat.class_prior import estimate_prior
from textgraph.models.dgat.constants import HALF_PRECISION_ROWS, PRIOR_ESTIMATE_ROWS, PRIOR_ROWS, Settings
from textgraph.models.dgat.fold_state import FoldState, as_new, held_out_evidence, without_links
from textgraph.models.dgat.fusion import Evidence
from textgraph.models.dgat.fusion_training import FusionObjective
from textgraph.models.dgat.scorer import Dgat, LinkedTopics
from textgraph.models.dgat.text_reader import TextReader
from textgraph.models.folds import cross_validation_folds
from textgraph.models.metrics import class_weights
from textgraph.models.svm import DesignMatrix


def check(recipe: Recipe) -> None:
    linear.check(recipe, Settings)


def fit(recipe: Recipe, corpus: Nodes, labels: Supervision, run: Run) -> Fitted:
    chosen = settings(Settings, recipe.model, "[model]")
    labels = labels if chosen.validation else replace(labels, validation=None)
    sparse, dense = linear.sparse_source(recipe), linear.dense_sources(recipe, corpus)
    if len(corpus) > HALF_PRECISION_ROWS:  # in the caller's nodes too, or nothing would be freed
        for source in dense:
            corpus.features[source] = corpus.features[source].astype(np.float16, copy=False)
    corpus, linked = replace(corpus, edges=_graphs(recipe, corpus)), None
    if "links" in corpus.edges and "topics" in dense:
        linked = LinkedTopics.fit(corpus)
        corpus, dense = linked.add_to(corpus), [*dense, "linked"]
        labels = replace(labels, class_names=labels.class_names and linked.add_to(labels.class_names))

    states = [FoldState(fold) for fold in cross_validation_folds(labels, run.hold_out_all)]
    held_out = np.concatenate([state.fold.held_out for state in states])
    truth, sample_weight, class_prior = labels.targets[held_out], np.ones(len(held_out)), None
    text, lexical = (
        TextReader(corpus, labels, sparse, dense, [state.fold for state in states], chosen, run.seed),
        DesignMatrix([(corpus, labels.known)], sparse, {}, bias=1),
    )
    centroids = ["centroids"] if "encoder" in dense and not text.label_sets else []
    objective = FusionObjective(
        ["text", "lexical", *centroids], list(corpus.edges), labels.targets.shape[1], labels.multi
    )
    rounds = chosen.rounds if len(text.unlabelled) else 0

    def fit_readers(state: FoldState) -> None:
        for name in centroids:
            state.adopt(name, Centroids.fit(corpus, text.corpus_samples(state, class_prior)), corpus)
        if class_prior is not None:
            return state.adopt("text", text.refit(state, class_prior), corpus)
        # The baseline stays in as a channel, for the corpora on which nothing else helps.
        state.adopt("lexical", linear.fit_svm(lexical, labels, state.fold, run.seed), corpus)
        state.adopt("text", text.fit(state, last=not rounds), corpus)
        return state.believe(linear.as_logits(state.scores["text"]), labels)

    for number in range(rounds + 1):
        run.progress("Training", number / (rounds + 1.2))
        # 1. Fit the readers: to the labels, and in later rounds to pseudo-labels too (text_reader, self_training).
        in_threads(fit_readers, states)
        # 2. Learn from the held-out rows how far each reader and graph counts (fusion, fusion_training).
        fusion = objective.fit(held_out_evidence(states, corpus, labels.groups, linked), truth, sample_weight)
        # 3. Let beliefs travel along the graphs (fold_state).
        in_threads(partial(FoldState.propagate, fusion=fusion, corpus=corpus, labels=labels, hops=chosen.hops), states)
        # 4. Estimate the classes' shares of the corpus, which pseudo-labels must match (class_prior).
        if not number and len(text.unlabelled):
            class_prior = _class_prior(states, text, labels, truth)
            sample_weight = class_weights(truth, class_prior)

    whole, evidence = states[-1], held_out_evidence(states, corpus, labels.groups, linked)
    fusion = objective.fit(evidence, truth, sample_weight)
    corpus_logits, shares = whole.fuse(fusion, corpus)
    attention = ", ".join(f"{name} {share:.0%}" for name, share in shares.items())
    scorer = Dgat(whole.readers, whole.beliefs, fusion, linked)
    held_out_logits = _cross_fitted(objective, evidence, truth, sample_weight, labels.groups[held_out])
    fitted = Fitted(
        scorer,
        corpus_logits,
        held_out,
        held_out_logits[: len(truth)],
        class_prior,
        [f"Attention: {attention}.", *text.notes],
        linear.as_logits(evidence.scores["lexical"][: len(held_out)]),
    )
    if "links" in corpus.edges:
        fitted.unlinked_logits = held_out_logits[len(truth) :]
    if "tokens" not in recipe.features or corpus.sequences is None or not corpus.sequences.vectors.size:
        return fitted
    # 5. Teach the network, and weigh it on the held-out rows (network_training).
    from textgraph.models.dgat.network_training import HeldOut, fit_network

    samples = [text.corpus_samples(state, class_prior) for state in states]
    folds = [np.flatnonzero(np.isin(held_out, state.fold.held_out)) for state in states if len(state.fold.held_out)]
    views = [(new := as_new(corpus, held_out, labels.groups), fitted.held_out_logits)]
    views += [] if fitted.unlinked_logits is None else [(without_links(new, None), fitted.unlinked_logits)]
    scorer.network, blended = fit_network(corpus, labels, samples, HeldOut(views, truth, sample_weight, folds), run)
    fitted.held_out_logits, fitted.unlinked_logits = blended[0], next(iter(blended[1:]), None)
    fitted.corpus_logits = scorer.network.join(corpus_logits, corpus, run.device)
    fitted.notes.append(f"Where those are unsure, the network has {scorer.network.blend.network_share:.0%} of the say.")
    return fitted


def _graphs(recipe: Recipe, corpus: Nodes) -> dict[str, csr_array]:
    """A new row hears only its own nearest neighbours, so training leaves out the edges that came back."""
    graphs = {name: corpus.edges[name] for name in recipe.graphs if name in corpus.edges}
    nearest = (name for name in graphs if BUILDERS.get(name) is similar)
    return graphs | {name: strongest(graphs[name], builder_settings(name, recipe.graph).neighbours) for name in nearest}


def _class_prior(states: list[FoldState], text: TextReader, labels: Supervision, truth: np.ndarray) -> np.ndarray:
    sample = text.unlabelled[:: 1 + len(text.unlabelled) // PRIOR_ROWS]
    logits = np.vstack([state.logits[sample] for state in states[:-1] or states])
    held_out = np.vstack([state.logits[state.fold.held_out] for state in states])
    counts = labels.targets[labels.known].sum(0)
    estimate = estimate_prior(logits, held_out, floats(truth), counts if labels.validation is None else truth.sum(0))
    checked = labels.targets[labels.checked].sum(0)  # a random sample counts the classes directly
    estimate = (checked + PRIOR_ESTIMATE_ROWS * estimate) / (checked.sum() + PRIOR_ESTIMATE_ROWS)
    labelled = len(labels.known) / text.covered
    return labelled * counts / counts.sum() + (1 - labelled) * estimate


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
