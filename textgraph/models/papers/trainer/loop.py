"""The training loop that every torch architecture shares."""

from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import Tensor, nn

from textgraph.core.errors import TextGraphError
from textgraph.core.nodes import Nodes, Supervision
from textgraph.models.papers.trainer.batches import Batches, Part
from textgraph.models.papers.trainer.network_spec import Classifier, NetworkSpec
from textgraph.models.papers.trainer.settings import Training
from textgraph.models.papers.trainer.stopping import Stopping

Tick = Callable[[float], None]  # takes the share of the epochs that is done


class Trainer:
    """A new network that learns from the labels of `rows`, and reads no others."""

    def __init__(
        self,
        spec: NetworkSpec,
        settings: Training,
        corpus: Nodes,
        labels: Supervision,
        rows: np.ndarray,
        device: torch.device,
    ) -> None:
        self.settings, self.labels, self.rows = settings, labels, rows
        self.model = Classifier(spec).to(device)
        if labels.multi:  # start at each label's share, or the first hundred epochs go on learning that most are rare
            shares = torch.tensor((labels.targets[rows].sum(0) + 0.5) / (len(rows) + 1))
            self.model.network.output.bias.data.copy_(shares.logit())
        self.random = np.random.default_rng(int(torch.randint(2**62, ())))
        self.batches = Batches(corpus, labels, spec, self.model.network, settings, device)
        self.epoch_batches = self.batches.around(rows, self.random)
        decay = settings.decay(len(rows), spec.classes)
        self.optimiser = torch.optim.Adam(
            self.model.parameters(), settings.learning_rate, weight_decay=decay, fused=True
        )

    def train(self, epochs: int, tick: Tick) -> None:
        for epoch in range(1, epochs + 1):
            self._learn(self.epoch_batches())
            tick(epoch / epochs)

    def train_validated(self, validation: np.ndarray, epochs: int, stop_early: bool, tick: Tick) -> int:
        """End with the weights of the epoch that did best on the validation rows, and return its number."""
        exam = list(self.batches.around(validation, self.random)())  # a fixed sample, so that epochs compare
        stopping, best = Stopping(self.settings, epochs), self.weights()
        for epoch in range(1, epochs + 1):
            self._learn(self.epoch_batches())
            loss, error = self._examine(exam)
            if stopping.improves(epoch, loss, error):
                best = self.weights()
            tick(epoch / epochs)
            if stop_early and stopping.exhausted(epoch, loss):
                break
        _require_finite(stopping.best_score < np.inf)
        self.model.load_state_dict(best)
        return stopping.best_epoch

    def weights(self) -> dict[str, Tensor]:
        return {name: value.clone() for name, value in self.model.state_dict().items()}

    @torch.no_grad()
    def corpus_logits(self, record: list[np.ndarray] | None = None) -> np.ndarray:
        batch = self.batches.showing(self.batches.whole(), self.rows)
        batch.record = record
        logits = self.model.eval()(batch).cpu().numpy()
        _require_finite(bool(np.isfinite(logits).all()))
        return logits

    def _learn(self, parts: Iterable[Part]) -> None:
        self.model.train()
        for part in parts:
            asked, shown = self._hide(part.rows)
            logits = self.model(self.batches.showing(part, shown))[asked]
            self.optimiser.zero_grad()
            (self._losses(logits, part.targets[asked]) * part.weights[asked]).mean().backward()
            self.optimiser.step()

    def _hide(self, rows: np.ndarray) -> tuple[np.ndarray | slice, np.ndarray]:
        """Return which of `rows` this step is asked about, and the rows whose labels it may read.

        After two hops a node's own label would come back to it. So a network that reads labels is asked about half of
        the rows, and sees neither their labels nor those of their repeats.
        """
        if not self.model.network.reads_labels:
            return slice(len(rows)), self.rows[:0]
        asked = self.random.permutation(len(rows))[: (len(rows) + 1) // 2]
        groups = self.labels.groups
        return asked, self.rows[~np.isin(groups[self.rows], groups[rows[asked]])]

    @torch.no_grad()
    def _examine(self, parts: list[Part]) -> list[float]:
        """Return the loss and the error rate; with several labels a row, the latter is 1 - micro-F1."""
        self.model.eval()
        logits = torch.cat([self.model(self.batches.showing(part, self.rows))[: len(part.rows)] for part in parts])
        targets = torch.cat([part.targets for part in parts])
        if self.labels.multi:
            error = ((logits > 0) != targets).sum() / ((logits > 0).sum() + targets.sum()).clamp(min=1)
        else:
            error = 1 - targets.gather(1, logits.argmax(1, keepdim=True)).mean()
        return torch.stack([self._losses(logits, targets).mean(), error]).tolist()

    def _losses(self, logits: Tensor, targets: Tensor) -> Tensor:
        if self.labels.multi:  # summed over the classes, or weight decay would swamp it when they are many
            return nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").sum(1)
        return nn.functional.cross_entropy(logits, targets, reduction="none")


def _require_finite(finite: bool) -> None:
    if not finite:
        raise TextGraphError("Training diverged: the scores are not finite. Lower learning_rate under [training].")
