"""A recipe's [training] table."""

from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from textgraph.nn.network import Count, Size

Positive = Annotated[float, Field(gt=0, allow_inf_nan=False)]


@dataclass(frozen=True)
class Training:
    epochs: Count = 300
    patience: Count = 50  # epochs without a better validation score
    generalisation_loss: Positive | None = None  # stop once validation loss is this many percent above its lowest
    learning_rate: Positive = 0.01
    weight_decay: Annotated[float, Field(ge=0, allow_inf_nan=False)] = 5e-4
    full_decay_labels: Count = 200
    full_decay_classes: Count = 10
    max_features: Count = 30_000  # a sparse source keeps this many of its commonest columns
    lstm_width: Size = 48  # in each direction
    sample_above: Count = 100_000  # nodes; a larger pass is cut into sampled mini-batches
    batch_size: Count = 512
    fan_out: Count = 5  # neighbours sampled for each node, graph and hop
    assisted: bool = True  # outside a benchmark, read `topics` too, and blend with the linear model

    def decay(self, labels: int, classes: int) -> float:
        """The penalty is a prior, which more labels should outweigh. With many classes it would silence each one."""
        return (
            self.weight_decay * min(1, self.full_decay_labels / labels) * min(1, self.full_decay_classes / classes) ** 2
        )
