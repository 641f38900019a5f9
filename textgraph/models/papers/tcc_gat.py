"""TCC_GAT: two attention channels, over the similar-behaviour graph and the enhanced graph."""

from dataclasses import dataclass
from typing import Literal

from torch import Tensor, nn

from textgraph.core.errors import TextGraphError
from textgraph.models.papers.gat import AttentionSettings
from textgraph.nn.batch import Batch, Inputs
from textgraph.nn.dense import Dense
from textgraph.nn.network import Network, Share, Task

_GRAPHS = {
    "none": ("behaviour", "enhanced"),
    "A": ("enhanced",),
    "B": ("behaviour",),
    "C": ("behaviour", "structure"),
}


class TccGat(Network):
    """logits = W (beta Z_behaviour + (1 - beta) Z_enhanced) + b, where each Z comes from a GAT of its own."""

    @dataclass(frozen=True)
    class Settings(AttentionSettings):
        beta: Share = 0.5
        ablation: Literal["none", "A", "B", "C"] = "none"

    def __init__(self, settings: Settings, task: Task) -> None:
        super().__init__()
        self.graphs, self.hops = _GRAPHS[settings.ablation], settings.layers
        if not set(self.graphs) <= set(task.graphs):
            raise TextGraphError(f"This tcc-gat reads {' and '.join(self.graphs)}: list them in the recipe's graphs.")
        self.mix = (settings.beta, 1 - settings.beta) if len(self.graphs) == 2 else (1.0,)
        self.channels = nn.ModuleList(settings.channel(graph, task.inputs) for graph in self.graphs)
        self.output = Dense(settings.heads * settings.width, task.classes, settings.dropout)

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        return self.output(sum(share * gat(x, batch) for share, gat in zip(self.mix, self.channels, strict=True)))
