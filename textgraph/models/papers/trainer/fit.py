"""Fit any torch architecture from its recipe."""

from functools import partial

import numpy as np

from textgraph.core.devices import CPU, choose_device, seeded
from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.recipe import Recipe, settings
from textgraph.core.run import Run
from textgraph.models.base import Fitted
from textgraph.models.folds import assign_folds
from textgraph.models.papers.trainer.assisted import beside_linear, with_topics
from textgraph.models.papers.trainer.loop import Trainer
from textgraph.models.papers.trainer.network_spec import build_network, specify_network
from textgraph.models.papers.trainer.scorer import NeuralScorer
from textgraph.models.papers.trainer.settings import Training
from textgraph.nn.network import Task

_FOLDS = 5
_UNVALIDATED_EPOCHS = 100


def check(recipe: Recipe) -> None:
    """Refuse a wrong architecture, setting or list of graphs."""
    settings(Training, recipe.training, "[training]")
    with seeded(0, CPU):
        build_network(recipe.architecture, recipe.model, Task(1, 1, recipe.graphs, multi=False))


def fit(recipe: Recipe, corpus: Nodes, labels: Supervision, run: Run) -> Fitted:
    """A benchmark, which brings its own validation rows, measures the network alone."""
    training = settings(Training, recipe.training, "[training]")
    if training.assisted and labels.validation is None and {"tfidf", "topics"} <= corpus.features.keys():
        network = _fit_network(with_topics(recipe), training, corpus, labels, run)
        return beside_linear(network, corpus, labels, run.seed)
    return _fit_network(recipe, training, corpus, labels, run)


def _held_out(labels: Supervision) -> np.ndarray:
    """A network is too slow for every fold, so it has one. Most of the random checks join that, as they are needed."""
    folds, is_check = assign_folds(labels, _FOLDS), np.isin(labels.groups[labels.known], labels.groups[labels.checked])
    return labels.known[(folds == 0) | (is_check & (folds % 2 == 0))]


def _fit_network(recipe: Recipe, training: Training, corpus: Nodes, labels: Supervision, run: Run) -> Fitted:
    """Choose the number of epochs on held-out rows. Unless those are a benchmark's own, then refit on every label."""
    device = choose_device(run.device)
    spec = specify_network(recipe, training, corpus, labels)
    start = partial(Trainer, spec, training, corpus, labels, device=device)
    held_out = _held_out(labels) if labels.validation is None else labels.validation
    rest = np.setdiff1d(labels.known, held_out)
    if not len(rest):
        held_out = held_out[:0]
    epochs = min(training.epochs, _UNVALIDATED_EPOCHS)
    held_out_logits = np.zeros((0, spec.classes), np.float32)
    with seeded(run.seed, device):
        if len(held_out):
            trainer, tick = start(rest), partial(run.progress, "Training beside held-out rows")
            epochs = trainer.train_validated(held_out, run.epochs or training.epochs, run.epochs is None, tick)
            tick(1.0)
        if labels.validation is None or not len(held_out):
            if len(held_out):
                held_out_logits = trainer.corpus_logits()[held_out]
            trainer, epochs = start(labels.known), run.epochs or epochs
            trainer.train(epochs, partial(run.progress, "Training on every label"))
    states: list[np.ndarray] = []
    logits = trainer.corpus_logits(states)
    weights = {name: value.cpu().numpy() for name, value in trainer.weights().items()}
    return Fitted(
        NeuralScorer(spec, weights, states, len(corpus)),
        logits,
        held_out,
        held_out_logits if labels.validation is None else logits[held_out],
        notes=[f"Kept the weights after {epochs} epochs, trained on the {'CPU' if device == CPU else 'GPU'}."],
    )
