"""Train the network as a noisy student of the labels and the pseudo-labels.

Each fold first trains a network of its own, for fewer steps, and scores its held-out rows with it. Those scores set the
network's weight, and later the calibration and the review threshold, so none of them may come from a model without it.
The last of them then goes on to learn from every label, and is saved. A fresh start could miss what they all found.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn

from textgraph.core.devices import choose_device, seeded
from textgraph.core.jit import spans
from textgraph.core.linalg import floats
from textgraph.core.nodes import Nodes, Sequences, Supervision
from textgraph.core.ragged import kept_offsets
from textgraph.core.run import Run
from textgraph.features.contrastive import adagrad_step
from textgraph.models.blend import Blend
from textgraph.models.dgat import constants as tuned
from textgraph.models.dgat.channels.base import Role, Round
from textgraph.models.dgat.fold_state import FoldState
from textgraph.models.dgat.network import Context, Network, Rows, Words
from textgraph.models.dgat.network_scorer import NetworkScorer, summarise
from textgraph.models.dgat.self_training import soft_targets
from textgraph.models.dgat.training_set import TrainingSet
from textgraph.models.dgat.word_vectors import principal_axes, term_vectors
from textgraph.models.svm import Samples
from textgraph.nn.network import one_thread

_ROWS_A_STEP, _ROWS_A_PASS = 50_000, 4_096


class NetworkChannel:
    name, role = "network", Role.CONSULTED

    def __init__(self, data: TrainingSet) -> None:
        self._data = data

    def fit(self, folds: Sequence[FoldState], current: Round) -> Iterator[NetworkScorer]:
        corpus, labels, run = self._data.corpus, self._data.labels, self._data.run
        *trials, whole = (self._data.samples(state, current.class_prior) for state in folds)
        device = choose_device(run.device)
        with seeded(run.seed, device), one_thread():
            untrained, steps = _untrained(corpus, labels, run.seed), _steps(whole)
            fold_steps = min(steps, max(tuned.FEWEST_FOLD_STEPS, int(tuned.FOLD_SHARE * steps)))
            trainer = Trainer(untrained, run, device)
            for number, samples in enumerate(trials):
                trainer = Trainer(untrained, run, device) if number else trainer
                yield trainer.learn(corpus, samples, labels.known, fold_steps, "Trying the network")
            steps -= int(tuned.FOLD_SHARE * steps) * bool(trials)
            yield trainer.learn(corpus, whole, labels.known, steps, "Training the network")


def _batch_size(rows: int) -> int:
    return int(np.clip(rows // tuned.FEWEST_BATCHES, 1, tuned.BATCH_SIZE))


def _steps(samples: Samples) -> int:
    rows, classes = samples.targets.shape
    epoch = min(rows, tuned.NETWORK_ROWS) / _batch_size(rows)
    factor = np.clip(np.sqrt(classes / tuned.USUAL_CLASSES), 1, tuned.MOST_STEPS_FACTOR)
    return int(np.clip(factor * tuned.USUAL_STEPS, epoch * tuned.FEWEST_EPOCHS, epoch * tuned.MOST_EPOCHS))


class Trainer:
    """A share of the steps train the whole network, and the others its bag of words alone."""

    def __init__(self, untrained: NetworkScorer, run: Run, device: torch.device) -> None:
        self.fixed, self.run, self.device, self.random = untrained, run, device, np.random.default_rng(run.seed)
        self.table, self.squares = untrained.table.astype(np.float32), np.zeros(len(untrained.table), np.float32)
        self.network = Network(**untrained.shape, dropout=tuned.DROPOUT).to(device)
        if untrained.multi:  # or most of the steps would go on learning that labels are rare
            self.network.state_dict()["output.bias"].fill_(-np.log(untrained.shape["classes"]))
        deeper = [value for name, value in self.network.named_parameters() if not name.startswith("output.")]
        groups = [{"params": list(self.network.output.parameters())}, {"params": deeper}]
        self.optimiser = torch.optim.Adam(groups, betas=tuned.ADAM_BETAS, fused=True)
        self.perturbation, self.term_rate = tuned.MULTI_LABEL_STEPS if untrained.multi else tuned.SINGLE_LABEL_STEPS

    def learn(self, corpus: Nodes, samples: Samples, labelled: np.ndarray, steps: int, title: str) -> NetworkScorer:
        """Take this many more steps. If there are too many samples, some are drawn, in proportion to their weights."""
        self.step, self.steps, self.whole_share = 0, steps, max(tuned.WHOLE_SHARE, tuned.FEWEST_WHOLE_STEPS / steps)
        weights = np.asarray(samples.sample_weight)[:, 0]
        kept = np.argsort(self.random.exponential(size=len(weights)) / weights)[: tuned.NETWORK_ROWS]
        rows, guessed = self.fixed.read(corpus, samples.rows[kept]), ~np.isin(samples.rows[kept], labelled)
        targets, weights = samples.targets[kept], weights[kept]
        readers, period = targets[guessed], self.steps // (tuned.RELABELLINGS + 1) + 1
        for batch in islice(self._batches(np.diff(rows.words.offsets)), self.steps):
            if len(readers) and self.step and not self.step % period and not self.fixed.multi:
                targets[guessed], sureness = self._relabelled(rows.words.take(np.flatnonzero(guessed)), readers)
                weights[guessed] = sureness[:, 0]
            rates = np.where(guessed[batch], tuned.PSEUDO_LABEL_TOKEN_DROPOUT, tuned.TOKEN_DROPOUT)
            self._step(rows, batch, rates, targets[batch], weights[batch] / weights.mean())
            self.run.progress(title, self.step / self.steps)
        learnt = {name: value.cpu().numpy().copy() for name, value in self.network.state_dict().items()}
        return replace(self.fixed, weights=learnt, table=self.table.astype(np.float16))

    def _relabelled(self, words: Sequences, readers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Pseudo-labels that are now mostly the network's own, from whole texts, in the readers' class shares."""
        self.network.eval()
        with torch.no_grad():
            parts = (words.take(np.arange(span.start, span.stop)) for span in spans(len(readers), _ROWS_A_PASS))
            own = torch.cat([self.network(Words(part, self.table, self.device)) for part in parts]).cpu().numpy()
        self.network.train()
        theirs, its = tuned.RELABELLING_WEIGHTS
        return soft_targets(theirs * np.log(readers + 1e-6) + its * own, readers.mean(0))

    def _batches(self, lengths: np.ndarray) -> Iterator[np.ndarray]:
        """Rows of about one length go together, so that little is spent on padding."""
        while True:
            blurred = np.minimum(lengths, 2 * tuned.MOST_STEPS) * self.random.lognormal(0, 0.12, len(lengths))
            batches = np.array_split(np.argsort(blurred), max(len(lengths) // _batch_size(len(lengths)), 1))
            yield from (batches[number] for number in self.random.permutation(len(batches)))

    def _step(self, rows: Rows, batch: np.ndarray, rates: np.ndarray, targets: np.ndarray, weights: np.ndarray) -> None:
        """Adversarial training (Miyato et al. 2017): learn each row, and again with its features moved to mislead.

        Only the output layer meets the moved ones. Any deeper layer would learn to read the label from the move.
        """
        pace = min((self.step + 1) / tuned.WARM_UP_STEPS, 1, 2 * (1 - self.step / self.steps))
        for group, rate in zip(self.optimiser.param_groups, tuned.LEARNING_RATES, strict=True):
            group["lr"] = rate * pace
        self.step += 1
        words, context = Words(self._thinned(rows.words.take(batch), rates), self.table, self.device), None
        if int(self.step * self.whole_share) > int((self.step - 1) * self.whole_share):
            context = Context(rows.take(batch), words, self.fixed.summaries, tuned.MOST_STEPS)
        wanted, weight = (torch.tensor(part, device=self.device) for part in (targets, weights))
        words.vectors.requires_grad_()
        features = self.network.encode(words, context)
        losses = self._losses(self.network.output(features), wanted)
        (misleading,) = torch.autograd.grad(losses.sum(), features, retain_graph=True)
        moved = features + self.perturbation * nn.functional.normalize(misleading)
        self.optimiser.zero_grad()
        (weight * (losses + self._losses(self.network.output(moved), wanted))).mean().backward()
        self.optimiser.step()
        if (gradient := words.vectors.grad) is not None:
            adagrad_step(words.spellings, gradient.cpu().numpy(), self.table, self.squares, self.term_rate * pace)

    def _losses(self, logits: Tensor, targets: Tensor) -> Tensor:
        if self.fixed.multi:
            return nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").sum(1)
        return nn.functional.cross_entropy(logits, targets, reduction="none", label_smoothing=tuned.LABEL_SMOOTHING)

    def _thinned(self, words: Sequences, rates: np.ndarray) -> Sequences:
        """Token dropout: the student must give the teacher's answer from part of the text."""
        kept = self.random.random(len(words.ids)) >= np.repeat(rates, np.diff(words.offsets))
        return Sequences(words.ids[kept], kept_offsets(words.offsets, kept).astype(np.int64), words.vectors)


def _untrained(corpus: Nodes, labels: Supervision, seed: int) -> NetworkScorer:
    """All of a channel that needs no labels."""
    sources = [source for source in tuned.SUMMARISED if source in corpus.features]
    sample = np.random.default_rng(seed).permutation(len(corpus))[: tuned.NETWORK_ROWS]
    blocks = [corpus.features[source][sample[: tuned.AXES_SAMPLE]] for source in sources]
    joint = principal_axes(np.hstack(blocks, dtype=np.float32), tuned.NODE_WIDTH) * tuned.SUMMARY_SCALE
    parts = np.split(joint, np.cumsum([block.shape[1] for block in blocks])[:-1])
    axes = {source: floats(part.T) for source, part in zip(sources, parts, strict=True)}
    rows = np.arange(len(corpus))
    summaries = [summarise(corpus, rows[span], axes).astype(np.float16) for span in spans(len(rows), _ROWS_A_STEP)]
    shape = {
        "dimensions": tuned.WORD_DIMENSIONS,
        "lstm_width": tuned.LSTM_WIDTH,
        "width": tuned.NODE_WIDTH,
        "heads": tuned.HEADS,
        "graphs": len(corpus.edges),
        "classes": labels.targets.shape[1],
    }
    blend = Blend(*tuned.BLEND_MEANS)
    channel = NetworkScorer(
        shape, {}, np.zeros(0), axes, np.vstack(summaries), tuple(corpus.edges), labels.multi, blend
    )
    read = channel.read(corpus, sample)
    return replace(channel, table=term_vectors(read.words, corpus.features["tfidf"][sample], read.summaries, seed))
