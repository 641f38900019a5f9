"""A corpus text as the page holds it."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.identifiers import redacted
from textgraph.pipeline.build import Build

MOST_CHARS = 200


@dataclass
class Quote:
    id: str
    text: str
    given: list[int]  # classes
    predicted: list[int]
    confidence: float | None = None


def quote(build: Build, row: int, given: np.ndarray, predicted: np.ndarray, confidence: float | None = None) -> Quote:
    return Quote(
        _shortened(build.ids[row]),
        _shortened(build.texts[row]),
        np.flatnonzero(given).tolist(),
        np.flatnonzero(predicted).tolist(),
        confidence,
    )


def _shortened(text: str) -> str:
    text = redacted(text[: 2 * MOST_CHARS])  # first, or the cut could leave most of a number
    return text if len(text) <= MOST_CHARS else text[:MOST_CHARS] + "…"
