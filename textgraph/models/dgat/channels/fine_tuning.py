"""Fine-tune the encoder's top layers, starting from the classifier of its frozen embeddings (Kumar et al. 2022).

Each fold tunes a copy of its own for a few steps, to score its held-out rows. The last then goes on with every label.
"""

from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn

from textgraph.core.devices import seeded
from textgraph.core.errors import TextGraphError
from textgraph.core.identifiers import redacted
from textgraph.models.dgat import constants as tuned
from textgraph.models.dgat.encoder_scorer import EncoderScorer, EncoderScores
from textgraph.models.dgat.training_set import TrainingSet
from textgraph.models.svm import Samples

_WARM_UP_SHARE = 0.1


def fine_tuned(data: TrainingSet, frozen: list[EncoderScorer], samples: list[Samples]) -> Iterator[EncoderScorer]:
    """Given each fold's scorer and samples, yield its tuned scorer."""
    *trials, whole = samples
    steps = min(tuned.TUNING_EPOCHS * -(-len(whole.rows) // tuned.TUNING_BATCH), tuned.MOST_TUNING_STEPS)
    fold_steps = -int(-tuned.TUNING_FOLD_SHARE * steps // max(len(trials), 1))
    tuner = _Tuner(data, frozen[0])
    for number, some in enumerate(trials):
        tuner = _Tuner(data, frozen[number]) if number else tuner
        yield tuner.learn(some, fold_steps, "Trying the fine-tuned encoder")
    yield tuner.learn(whole, steps - fold_steps * bool(trials), "Fine-tuning the encoder")


class _Tuner:
    def __init__(self, data: TrainingSet, start: EncoderScorer) -> None:
        assert data.corpus.texts
        self.run, self.start, self.texts, self.encoder = (
            data.run,
            start,
            data.corpus.texts.strings,
            data.corpus.texts.encoder,
        )
        self.model = deepcopy(self.encoder.model(data.run.device)).requires_grad_(False)
        stacks = [module for module in self.model.modules() if isinstance(module, nn.ModuleList)]
        if not stacks:
            raise TextGraphError(f"{self.encoder.name} has no layers to fine-tune. Leave out --fine-tune.")
        layers = max(stacks, key=len)
        layers[-max(1, round(tuned.TUNED_SHARE * len(layers))) :].requires_grad_()
        self.trained = {name: value for name, value in self.model.named_parameters() if value.requires_grad}
        self.centre, self.whitening, self.weights, self.bias = map(
            self._tensor, (self.encoder.centre, self.encoder.whitening, start.logits.weights, start.logits.bias)
        )
        head = [self.weights.requires_grad_(), self.bias.requires_grad_()]
        self.optimiser = torch.optim.AdamW([{"params": list(self.trained.values())}, {"params": head}], fused=True)
        self.random = np.random.default_rng(data.run.seed)

    def learn(self, samples: Samples, steps: int, title: str) -> EncoderScorer:
        weights = np.asarray(samples.sample_weight)[:, 0] / np.asarray(samples.sample_weight).mean()
        lengths = np.array([len(self.texts[row]) for row in samples.rows])
        with seeded(self.run.seed, self.model.device):
            for step, batch in enumerate(islice(self._batches(lengths), steps)):
                self.run.progress(title, step / steps)
                pace = min((step + 1) / (_WARM_UP_SHARE * steps + 1), 1 - step / steps)
                for group, rate in zip(self.optimiser.param_groups, tuned.TUNING_RATES, strict=True):
                    group["lr"] = rate * pace
                losses = self._losses(self._logits(samples.rows[batch]), self._tensor(samples.targets[batch]))
                self.optimiser.zero_grad()
                (self._tensor(weights[batch]) * losses).mean().backward()
                nn.utils.clip_grad_norm_(self.trained.values(), 1.0)
                self.optimiser.step()
        learnt = {name: value.detach().cpu().half().numpy() for name, value in self.trained.items()}
        head = EncoderScores(*(part.detach().cpu().numpy().copy() for part in (self.weights, self.bias)))
        return replace(self.start, logits=head, tuned_weights=learnt)

    def _logits(self, rows: np.ndarray) -> Tensor:
        """From one chunk of each text. The weights are saved, so they never meet a phone or ID number."""
        pieces = (self.encoder.chunks(self.model, redacted(self.texts[row])) for row in rows)
        vectors = self.encoder.vectors(self.model, [some[self.random.integers(len(some))] for some in pieces])
        return nn.functional.normalize((vectors - self.centre) @ self.whitening.T) @ self.weights.T + self.bias

    def _losses(self, logits: Tensor, targets: Tensor) -> Tensor:
        if self.start.multi:
            return nn.functional.binary_cross_entropy_with_logits(logits, targets, reduction="none").sum(1)
        return nn.functional.cross_entropy(logits, targets, reduction="none")

    def _batches(self, lengths: np.ndarray) -> Iterator[np.ndarray]:
        """Rows of about one length go together, so that little is spent on padding."""
        while True:
            order = np.argsort(lengths * self.random.lognormal(0, 0.1, len(lengths)))
            batches = np.array_split(order, -(-len(order) // tuned.TUNING_BATCH))
            yield from (batches[number] for number in self.random.permutation(len(batches)))

    def _tensor(self, array: np.ndarray) -> Tensor:
        return torch.tensor(array, dtype=torch.float32, device=self.model.device)
