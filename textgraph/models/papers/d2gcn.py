"""D2GCN's three deep two-channel networks, and HDGCN, the shallow one that they grew from.

A recipe lists two graphs: the structural one, then the semantic one.
"""

import math
from dataclasses import dataclass
from typing import Annotated, Literal

import torch
from pydantic import Field
from torch import Tensor, nn

from textgraph.core.errors import TextGraphError
from textgraph.nn.batch import Batch, Inputs
from textgraph.nn.dense import Dense
from textgraph.nn.gcn import GraphConvolution, InnerConvolution
from textgraph.nn.network import Network, Rate, Share, Size, Task

_ROLES = ("structure", "semantic")


@dataclass(frozen=True)
class ChannelSettings:
    width: Size = 64
    dropout: Rate = 0.5
    # Scales the semantic channel's weights. Below 1, weight decay makes the network lean on the structural channel.
    semantic_gain: Share = 1.0


class Channel(nn.Module):
    """Starts with H = ReLU(P X W), where P is the graph's normalised adjacency: rows x inputs -> rows x width."""

    def __init__(self, role: str, task: Task, settings: ChannelSettings) -> None:
        super().__init__()
        if len(task.graphs) != len(_ROLES):
            raise TextGraphError(
                f"This model needs a structural graph and a semantic one, and has {', '.join(task.graphs) or 'none'}. "
                'Try graphs = ["structure", "shared-words"].'
            )
        self.graph, self.gain = task.graphs[_ROLES.index(role)], settings.semantic_gain if role == "semantic" else 1.0
        self.first = GraphConvolution(task.inputs, settings.width, settings.dropout)

    def start(self, x: Inputs, batch: Batch) -> Tensor:
        return self.gain * self.first(x, batch, self.graph).relu()


class ShallowChannel(Channel):
    """Then one layer of H' = ReLU(P H W)."""

    def __init__(self, role: str, task: Task, settings: ChannelSettings) -> None:
        super().__init__(role, task, settings)
        self.second = InnerConvolution(settings.width)

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        return self.second(self.start(x, batch), batch, self.graph).relu()


class DeepChannel(Channel):
    """Then layers of H' = ReLU(P H W) + H."""

    def __init__(self, role: str, task: Task, settings: "D2gcn.Settings") -> None:
        super().__init__(role, task, settings)
        self.layers = nn.ModuleList(InnerConvolution(settings.width) for _ in range(settings.layers - 1))

    def step(self, index: int, states: Tensor, batch: Batch) -> Tensor:
        """ReLU(P H W). Layers past the second share one layer's gain, or the states would double in each."""
        gain = self.gain / (len(self.layers) - 1) if index else 1.0
        return gain * self.layers[index](states, batch, self.graph).relu()

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        states = self.start(x, batch)
        for index in range(len(self.layers)):
            states = states + self.step(index, states, batch)
        return states


class D2gcn(Network):
    """logits = W [H_structure, H_semantic] + b. The variant names the channel that is deep.

    In the hybrid both are; they swap residuals at layer 2, and a residual layer over both graphs follows them.
    """

    @dataclass(frozen=True)
    class Settings(ChannelSettings):
        variant: Literal["structure", "semantic", "hybrid"] = "hybrid"
        layers: Annotated[int, Field(ge=2, le=64)] = 4

    def __init__(self, settings: Settings, task: Task) -> None:
        super().__init__()
        hybrid, width = settings.variant == "hybrid", 2 * settings.width
        self.graphs, self.hops = (*task.graphs, *[task.union] * hybrid), settings.layers + hybrid
        self.channels = nn.ModuleList(
            (DeepChannel if hybrid or role == settings.variant else ShallowChannel)(role, task, settings)
            for role in _ROLES
        )
        self.top = InnerConvolution(width) if hybrid else None
        self.output = Dense(width, task.classes, settings.dropout)

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        if self.top is None:
            return self.output(torch.cat([channel(x, batch) for channel in self.channels], 1))
        states = torch.cat(_crossed(list(self.channels), x, batch), 1)  # type: ignore[arg-type]
        return self.output(states + self.top(states, batch, self.graphs[-1]).relu())


class AttentionGate(nn.Module):
    """z_v = N alpha_v h_v + sigmoid(W h_v) * h_v, where alpha = softmax over all N nodes of a . ReLU(W h_v + b).

    rows x width -> rows x width. Without the factor N the first term would vanish in a large corpus.
    """

    def __init__(self, width: int) -> None:
        super().__init__()
        self.project, self.score = Dense(width, width), Dense(width, 1, bias=False)
        self.gate = Dense(width, width, bias=False)

    def forward(self, states: Tensor, batch: Batch) -> Tensor:
        # a is divided by the width: at full size, the softmax soon falls on the labelled nodes alone.
        scores = self.score(self.project(states).relu()) / states.shape[1]
        log_mean = batch.overall(scores.logsumexp(0) - math.log(max(len(scores), 1)))
        return ((scores - log_mean).exp() + self.gate(states).sigmoid()) * states


class Hdgcn(Network):
    """logits = W [z_structure, z_semantic] + b, where each z is a shallow channel behind attention and a gate."""

    Settings = ChannelSettings

    def __init__(self, settings: ChannelSettings, task: Task) -> None:
        super().__init__()
        self.graphs, self.hops = task.graphs, None
        self.channels = nn.ModuleList(ShallowChannel(role, task, settings) for role in _ROLES)
        self.gates = nn.ModuleList(AttentionGate(settings.width) for _ in self.graphs)
        self.output = Dense(2 * settings.width, task.classes, settings.dropout)

    def forward(self, x: Inputs, batch: Batch) -> Tensor:
        pairs = zip(self.channels, self.gates, strict=True)
        return self.output(torch.cat([gate(channel(x, batch), batch) for channel, gate in pairs], 1))


def _crossed(channels: list[DeepChannel], x: Inputs, batch: Batch) -> list[Tensor]:
    states = [channel.start(x, batch) for channel in channels]
    for index in range(len(channels[0].layers)):
        residuals = states[::-1] if index == 0 else states
        parts = zip(channels, states, residuals, strict=True)
        states = [residual + channel.step(index, own, batch) for channel, own, residual in parts]
    return states
