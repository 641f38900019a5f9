"""The corpus rows nearest to a text. It needs a build, and neither labels nor a model."""

from collections.abc import Mapping

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.nodes import Matrix
from textgraph.corpus import limits
from textgraph.pipeline.build import Build

_SOURCES = ("tfidf", "topics", "encoder")  # shared wording, shared subject and, if the build has one, shared meaning


class Finder:
    """Similarity is the mean of the cosines in each feature source."""

    def __init__(self, build: Build, device: str = "auto") -> None:
        self._build, self._device = build, device
        features = build.analysis.featurise(_SOURCES).nodes.features
        self._corpus = {source: features[source] for source in _SOURCES if source in features}

    def near_text(self, text: str, top: int) -> tuple[list[int], np.ndarray]:
        """At most `top` rows, nearest first, and their similarities."""
        limits.check_size("The text", len(text), limits.MAX_TEXT_CHARS, "characters")
        featurised = self._build.analysis.stages.featurise([text], _SOURCES, self._device)
        has_evidence = featurised.familiarity[0] > 0 or ("encoder" in self._corpus and bool(text.strip()))
        return _best(self._similarities(featurised.nodes.features) * has_evidence, top)

    def near_id(self, identifier: str, top: int) -> tuple[list[int], np.ndarray]:
        """The same for a corpus row, which is itself left out."""
        row = self._build.row_named(identifier)
        similarities = self._similarities({source: rows[[row]] for source, rows in self._corpus.items()})
        similarities[row] = 0
        return _best(similarities, top)

    def _similarities(self, query: Mapping[str, Matrix]) -> np.ndarray:
        cosines = (rows @ query[source].T for source, rows in self._corpus.items())
        dense = [cosine.toarray() if isinstance(cosine, csr_array) else cosine for cosine in cosines]
        return np.asarray(np.mean(dense, axis=0)[:, 0])


def _best(similarities: np.ndarray, top: int) -> tuple[list[int], np.ndarray]:
    rows = np.argsort(-similarities, kind="stable")[:top]
    rows = rows[similarities[rows] > 0]
    return rows.tolist(), similarities[rows]
