"""A t-SNE map of the texts as the model sees them.

A row whose label the model had seen is left out: it would sit with its class however poor the model was.
"""

from dataclasses import dataclass

import numpy as np
from sklearn.manifold import TSNE
from threadpoolctl import threadpool_limits

from textgraph.core.linalg import unit_rows
from textgraph.report.quotes import Quote
from textgraph.report.sample import DENSE_SOURCES, Sample

MOST_POINTS = 1_500
_FEWEST_POINTS = 5
_WORDING_WEIGHT = 0.7  # beside the class probabilities, so that a class's texts still sort by subject


@dataclass
class TextMap:
    places: list[list[float]]  # x and y
    quotes: list[Quote]


def text_map(sample: Sample, seed: int) -> TextMap | None:
    features = sample.nodes.features
    drawn = np.flatnonzero(sample.unseen)[:MOST_POINTS]
    wording = unit_rows(np.hstack([features[source][drawn] for source in DENSE_SOURCES if source in features]))
    vectors = np.hstack([np.sqrt(sample.probabilities[drawn]), _WORDING_WEIGHT * wording])
    # t-SNE's starting layout divides by the spread of the points.
    if len(np.unique(vectors.round(4), axis=0)) < _FEWEST_POINTS:
        return None
    tsne = TSNE(perplexity=min(30, (len(drawn) - 1) / 3), max_iter=500, random_state=seed)
    with threadpool_limits(1):  # on so few points, more threads mostly wait for each other
        places = tsne.fit_transform(vectors)
    return TextMap(places.tolist(), [sample.quote(row) for row in drawn])
