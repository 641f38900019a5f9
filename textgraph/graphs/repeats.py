"""Near-repeats: a text again with a word or two changed. They must not stand on both sides of a split."""

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.linalg import each_entry

_LEAST_COSINE = 0.75  # between two texts' word TF-IDF
_LARGEST_SHARE = 0.1


def near_repeats(knn: csr_array, repeats: np.ndarray) -> np.ndarray:
    """Number each row by the first row of its set, given the same numbering of the exact repeats."""
    from scipy.sparse.csgraph import connected_components

    rows, close = np.arange(len(repeats)), knn.data >= _LEAST_COSINE
    ends = np.append(each_entry(knn, rows)[close], rows), np.append(knn.indices[close], repeats)
    sets = connected_components(csr_array((np.ones(len(ends[0]), bool), ends), knn.shape), directed=False)[1]
    _, firsts, sizes = np.unique(sets, return_index=True, return_counts=True)
    # Texts on one template chain into a set so large that nothing would be left to hold out.
    return np.where(sizes[sets] > max(_LARGEST_SHARE * len(rows), 10), repeats, firsts[sets])
