"""Which epoch to keep, and when to stop looking for a better one."""

import math
from dataclasses import dataclass

from textgraph.models.papers.trainer.settings import Training

# A handful of validation rows can favour a network that has barely begun, so the first epochs are never kept.
_WARM_UP = 30


@dataclass
class Stopping:
    settings: Training
    epochs: int
    best_epoch: int = 0
    best_score: float = math.inf
    lowest_loss: float = math.inf

    def improves(self, epoch: int, loss: float, error: float) -> bool:
        """Take an epoch's validation loss and error rate. Loss alone stops too soon, and error alone is coarse."""
        self.lowest_loss = min(self.lowest_loss, loss)
        if epoch < min(_WARM_UP, self.epochs) or not loss + error < self.best_score:
            return False
        self.best_epoch, self.best_score = epoch, loss + error
        return True

    def exhausted(self, epoch: int, loss: float) -> bool:
        """Whether patience has run out, or GL(t) = 100 (loss / lowest loss - 1) has passed its threshold."""
        threshold = self.settings.generalisation_loss
        overfits = threshold is not None and loss > self.lowest_loss * (1 + threshold / 100)
        return self.best_epoch > 0 and (overfits or epoch - self.best_epoch >= self.settings.patience)
