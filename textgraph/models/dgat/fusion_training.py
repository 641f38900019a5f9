"""Learn the fusion's few weights from held-out rows. With few such rows, they stay near safe priors."""

import numpy as np
from scipy.optimize import minimize

from textgraph.core.linalg import each_entry, edge_dots, floats, log_losses, probabilities
from textgraph.models.dgat import constants as tuned
from textgraph.models.dgat.fusion import EDGE_CUES, NODE_CUES, Evidence, Fusion

_LIMIT = 6  # standard deviations, which keeps every exponential finite


class FusionObjective:
    """The fusion's weights as one vector, in standard deviations from the prior."""

    def __init__(self, readers: list[str], graphs: list[str], classes: int, multi: bool) -> None:
        self.channels, self.graphs, self.multi = [*readers, *graphs], graphs, multi
        usual = {name: tuned.CHANNEL_WEIGHTS.get(name, tuned.OTHER_CHANNEL_WEIGHT) for name in self.channels}
        gates = [[np.log(weight), 0, tuned.SUPPORT_GATE_MEAN * (name in graphs), 0] for name, weight in usual.items()]
        self.mean = np.hstack([tuned.SHARPNESS_MEAN, *gates, *[tuned.ATTENTION_MEANS] * len(graphs), np.zeros(classes)])
        self.spread = np.hstack(
            [
                tuned.SHARPNESS_SPREAD,
                np.tile(tuned.GATE_SPREADS, len(gates)),
                np.full(EDGE_CUES * len(graphs), tuned.ATTENTION_SPREAD),
                np.full(classes, tuned.MULTI_LABEL_BIAS_SPREAD if multi else tuned.BIAS_SPREAD),
            ]
        )

    def fusion(self, position: np.ndarray | float = 0.0) -> Fusion:
        ends = np.cumsum([1, NODE_CUES * len(self.channels), EDGE_CUES * len(self.graphs)])
        sharpness, gates, attention, bias = np.split(self.mean + self.spread * position, ends)
        return Fusion(
            float(sharpness[0]),
            dict(zip(self.channels, gates.reshape(-1, NODE_CUES), strict=True)),
            dict(zip(self.graphs, attention.reshape(-1, EDGE_CUES), strict=True)),
            bias,
        )

    def fit(self, evidence: Evidence, targets: np.ndarray, weights: np.ndarray) -> Fusion:
        """`evidence` is from `held_out_evidence`, which with links has each row a second time, without them."""
        if not weights.any():
            return self.fusion()
        if "links" in self.graphs:
            targets, weights = np.vstack([targets] * 2), np.concatenate([weights, tuned.UNLINKED_WEIGHT * weights])
        if not weights.all():
            rows = np.flatnonzero(weights)
            evidence, targets, weights = evidence.take(rows), targets[rows], weights[rows]
        found = minimize(
            self.loss,
            np.zeros(len(self.mean)),
            (evidence, floats(targets), floats(weights)),
            "L-BFGS-B",
            jac=True,
            bounds=[(-_LIMIT, _LIMIT)] * len(self.mean),
            options={"maxiter": 60, "ftol": 1e-5},
        )
        return self.fusion(found.x)

    def loss(
        self, position: np.ndarray, evidence: Evidence, targets: np.ndarray, weights: np.ndarray
    ) -> tuple[float, np.ndarray]:
        """The weighted cross-entropy plus the prior's penalty, and its gradient."""
        fused = self.fusion(position)(evidence)
        errors = probabilities(fused.logits, self.multi)
        losses = log_losses(fused.logits, targets, self.multi, chances=errors)
        errors -= targets
        errors *= weights[:, None]
        to_gates, to_attention, halves = [], [], errors.sum(1) / 2
        for name in self.channels:
            along = np.einsum("ij,ij->i", errors, fused.messages[name])
            to_log_gate = fused.gates[name] * (along - halves)
            to_gates.append([(to_log_gate * cue).sum() for cue in evidence.node_cues[name]])
            if name in self.graphs:
                edges = fused.attention[name]
                gains = edge_dots(edges, errors, evidence.beliefs) - each_entry(edges, along)
                to_score = edges.data * gains * each_entry(edges, fused.gates[name])
                to_attention.append([(to_score * cue).sum() for cue in evidence.edge_cues[name]])
        gradient = np.hstack([sum(gate[0] for gate in to_gates), *to_gates, *to_attention, errors.sum(0)])
        return float(
            (losses * weights).sum(dtype=np.float64) + position @ position / 2
        ), gradient * self.spread + position
