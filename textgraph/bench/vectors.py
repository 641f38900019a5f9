"""The dense sources that a text corpus would have, learnt from a benchmark's given features and edges."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_array, eye_array

from textgraph.bench.datasets import Benchmark
from textgraph.core.linalg import each_entry, unit_rows, with_data
from textgraph.core.run import silent
from textgraph.features.featuriser import LEARNT, learn_projections
from textgraph.features.tfidf import inverse_frequency


def with_vectors(data: Benchmark, sources: Collection[str], seed: int) -> Benchmark:
    """Each feature is taken for a word, and binary ones are weighed by their rarity. No label is read."""
    if not set(sources) & set(LEARNT):
        return data
    given = csr_array(data.nodes.features["words"])
    idf = inverse_frequency(np.bincount(given.indices, minlength=given.shape[1]), given.shape[0])
    if (given.data != each_entry(given, given.max(1).toarray().ravel())).any():
        idf[:] = 1  # these are weights already, not marks of presence
    weighed = unit_rows(with_data(given, given.data * idf[given.indices]))
    spelling = eye_array(given.shape[1], dtype=np.float32, format="csr")
    projections = learn_projections(weighed, weighed, spelling, data.nodes.edges["links"], seed, silent)

    def extended(part: Benchmark) -> Benchmark:
        words = csr_array(part.nodes.features["words"])
        tfidf = unit_rows(with_data(words, words.data * idf[words.indices]))
        features = {"words": words, "tfidf": tfidf} | {name: project(tfidf) for name, project in projections.items()}
        return replace(part, nodes=replace(part.nodes, features=features), unseen=part.unseen and extended(part.unseen))

    return extended(data)
