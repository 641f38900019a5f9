"""A linear model's logits and a network's, weighed by how each does on held-out rows."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.linalg import floats, log_losses

_LIMIT = 6  # standard deviations from the prior


@dataclass
class Blend:
    linear: float
    network: float

    def __call__(self, linear: np.ndarray, network: np.ndarray, share: np.ndarray | float = 1.0) -> np.ndarray:
        """Each row moves its `share` of the way from the linear model's logits to the weighted sum."""
        return floats(linear + share * ((self.linear - 1) * linear + self.network * network))

    @property
    def network_share(self) -> float:
        return self.network / (self.linear + self.network)

    def fitted(
        self,
        spread: float,
        parts: tuple[np.ndarray, np.ndarray, np.ndarray | float],
        targets: np.ndarray,
        multi: bool,
        sample_weight: np.ndarray | float = 1.0,
    ) -> "Blend":
        """The likeliest weights, under a log-normal prior around these. `parts` are the arguments of a call."""
        from scipy.optimize import minimize

        def at(position: np.ndarray) -> Blend:
            return Blend(*(np.exp(spread * position) * [self.linear, self.network]).tolist())

        def loss(position: np.ndarray) -> float:
            losses = log_losses(at(position)(*parts).astype(np.float64), targets, multi)
            return float((sample_weight * losses).sum() + position @ position / 2)

        bounds = [(-_LIMIT, _LIMIT)] * 2
        return at(minimize(loss, np.zeros(2), method="L-BFGS-B", bounds=bounds, options={"eps": 1e-3}).x)
