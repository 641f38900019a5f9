"""With very many classes, a row says something of only a few. The rest can share one value, which is stored once."""

import numpy as np

from textgraph.core.linalg import probabilities

MANY_CLASSES = 200  # past this, most classes have nothing to do with any one row or term
_KEPT, _LIKELY = 32, 0.02  # a row's likeliest classes, and any other with this chance


def flat_chances(chances: np.ndarray) -> np.ndarray:
    """The unlikely classes share their total evenly."""
    if chances.shape[1] <= MANY_CLASSES:
        return chances
    tail = _tail(chances, chances)
    return np.where(tail, _mean(chances, tail), chances)


def flat_logits(logits: np.ndarray, multi: bool, scale: float = 1, shift: float = 0) -> np.ndarray:
    """The same for logits. Under that scale and shift, the likely classes keep their chances."""
    if logits.shape[1] <= MANY_CLASSES:
        return logits
    scaled = logits * np.float32(scale)
    tail = _tail(logits, probabilities(scaled + np.float32(shift), multi))
    top = scaled.max(1, keepdims=True, where=tail, initial=-1e9)
    powers = np.exp(np.minimum(scaled - top, 0, out=scaled), out=scaled)
    return np.where(tail, (top + np.log(_mean(powers, tail).clip(1e-9))) / np.float32(scale), logits)


def _tail(values: np.ndarray, chances: np.ndarray) -> np.ndarray:
    return (values < np.partition(values, -_KEPT, axis=1)[:, [-_KEPT]]) & (chances < _LIKELY)


def _mean(values: np.ndarray, tail: np.ndarray) -> np.ndarray:
    return values.sum(1, keepdims=True, where=tail) / tail.sum(1, keepdims=True, dtype=np.float32).clip(1)
