"""Train the network as a noisy student of the labels and the readers' pseudo-labels.

One network for each fold would take too long. So it first learns as one fold sees the corpus, and scores that fold's
held-out rows, which set its weight. Only then does it meet their labels, or any pseudo-label that they shaped.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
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
from textgraph.models.dgat.network import Inputs, Network, Rows
from textgraph.models.dgat.network_channel import NetworkChannel, summarise
from textgraph.models.dgat.word_vectors import principal_axes, term_vectors
from textgraph.models.svm import Samples
from textgraph.nn.network import one_thread

_ROWS_A_STEP = 50_000


@dataclass
class HeldOut:
    """The first fold's held-out rows."""

    nodes: Nodes
    logits: np.ndarray  # the fused readers'
    targets: np.ndarray
    sample_weight: np.ndarray


def fit_network(
    corpus: Nodes, labels: Supervision, samples: tuple[Samples, Samples], held_out: HeldOut, run: Run
) -> tuple[NetworkChannel, np.ndarray]:
    """`samples` are the first fold's, then every label's. Also return the held-out rows' final logits."""
    device, logits = choose_device(run.device), held_out.logits
    with seeded(run.seed, device), one_thread():
        trainer = Trainer(corpus, labels, samples[1].rows, run, device)
        trainer.learn(samples[0], tuned.FOLD_SHARE_OF_STEPS)
        early = trainer.channel()
        if len(logits):
            own = early.logits(early.read(held_out.nodes, np.arange(len(logits))), run.device)
            parts = logits, own, early.share(logits)
            early.blend = early.blend.fitted(
                tuned.BLEND_SPREAD, parts, held_out.targets, labels.multi, held_out.sample_weight
            )
            logits = early.blend(*parts)
        trainer.learn(samples[1], 1)
    return replace(trainer.channel(), blend=early.blend), logits


class Trainer:
    """Sized for `rows`, whose labels it has not yet read."""

    def __init__(self, corpus: Nodes, labels: Supervision, rows: np.ndarray, run: Run, device: torch.device) -> None:
        self.corpus, self.run, self.device, self.random = corpus, run, device, np.random.default_rng(run.seed)
        self.batch_size = int(np.clip(len(rows) // tuned.FEWEST_BATCHES, 1, tuned.BATCH_SIZE))
        epoch = min(len(rows), tuned.NETWORK_ROWS) / self.batch_size
        self.step, self.steps = (
            0,
            int(np.clip(tuned.USUAL_STEPS, epoch * tuned.FEWEST_EPOCHS, epoch * tuned.MOST_EPOCHS)),
        )
        self.fixed = _untrained(corpus, labels, self.random)
        sample = self.random.permutation(len(corpus))[: tuned.NETWORK_ROWS]
        read = self.fixed.read(corpus, sample)
        self.table = term_vectors(read.words, corpus.features["tfidf"][sample], read.summaries, run.seed)
        self.squares = np.zeros(len(self.table), np.float32)
        self.network = Network(**self.fixed.shape, dropout=tuned.DROPOUT).to(device)
        if labels.multi:  # or most of the steps would go on learning that labels are rare
            self.network.state_dict()["output.bias"].fill_(-np.log(labels.targets.shape[1]))
        self.optimiser = torch.optim.Adam(self.network.parameters(), betas=tuned.ADAM_BETAS, fused=True)

    def channel(self) -> NetworkChannel:
        weights = {name: value.cpu().numpy().copy() for name, value in self.network.state_dict().items()}
        return replace(self.fixed, weights=weights, table=self.table.astype(np.float16))

    def learn(self, samples: Samples, until: float) -> None:
        """Go on until this share of the steps is done. Too many samples are drawn from, by their weights."""
        weights = np.asarray(samples.sample_weight)[:, 0]
        kept = np.argsort(self.random.exponential(size=len(weights)) / weights)[: tuned.NETWORK_ROWS]
        rows = self.fixed.read(self.corpus, samples.rows[kept])
        targets, weights = samples.targets[kept], weights[kept] / weights[kept].mean()
        for batch in islice(self._batches(np.diff(rows.words.offsets)), int(until * self.steps) - self.step):
            self._step(
                rows.take(batch), *(torch.tensor(part[batch], device=self.device) for part in (targets, weights))
            )
            self.run.progress("Training the network", self.step / self.steps)

    def _batches(self, lengths: np.ndarray) -> Iterator[np.ndarray]:
        """Rows of about one length go together, so that little is spent on padding."""
        while True:
            blurred = np.minimum(lengths, 2 * tuned.MOST_STEPS) * self.random.lognormal(0, 0.12, len(lengths))
            batches = np.array_split(np.argsort(blurred), max(len(lengths) // self.batch_size, 1))
            yield from (batches[number] for number in self.random.permutation(len(batches)))

    def _step(self, rows: Rows, targets: Tensor, weights: Tensor) -> None:
        pace = min((self.step + 1) / tuned.WARM_UP_STEPS, 1, 2 * (1 - self.step / self.steps))
        self.optimiser.param_groups[0]["lr"], self.step = tuned.LEARNING_RATE * pace, self.step + 1
        rows = replace(rows, words=self._thinned(rows.words))
        inputs = Inputs(rows, self.table, self.fixed.summaries, tuned.MOST_STEPS, self.device)
        vectors = inputs.steps.vectors.requires_grad_()
        logits = self.network(inputs)
        if self.fixed.multi:
            losses = nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").sum(1)
        else:
            losses = nn.functional.cross_entropy(
                logits, targets, reduction="none", label_smoothing=tuned.LABEL_SMOOTHING
            )
        self.optimiser.zero_grad()
        (weights * losses).mean().backward()
        self.optimiser.step()
        if vectors.grad is not None:
            gradient = vectors.grad.cpu().numpy()
            adagrad_step(inputs.spellings, gradient, self.table, self.squares, tuned.TERM_LEARNING_RATE * pace)

    def _thinned(self, words: Sequences) -> Sequences:
        """Token dropout: the student must give the teacher's answer from part of the text."""
        kept = self.random.random(len(words.ids)) >= tuned.TOKEN_DROPOUT
        return Sequences(words.ids[kept], kept_offsets(words.offsets, kept).astype(np.int64), words.vectors)


def _untrained(corpus: Nodes, labels: Supervision, random: np.random.Generator) -> NetworkChannel:
    """All of a channel but its weights and table."""
    sources = [source for source in tuned.SUMMARISED if source in corpus.features]
    sample = random.permutation(len(corpus))[: tuned.AXES_SAMPLE]
    blocks = [corpus.features[source][sample] for source in sources]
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
    return NetworkChannel(shape, {}, np.zeros(0), axes, np.vstack(summaries), tuple(corpus.edges), labels.multi, blend)
