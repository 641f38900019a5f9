"""The keywords that mark each class."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textgraph.report.sample import Sample

_FOR_A_CLASS = 10


@dataclass
class Keyword:
    word: str
    texts: int  # of the class, that have it as a keyword
    all_texts: int  # of any class


def class_keywords(sample: Sample) -> list[list[Keyword]]:
    """Rank by the class's texts that have a keyword, times their share of all that have it: common, and its own."""
    present = csr_array(sample.nodes.features["keywords"] > 0, dtype=np.int32)
    counts = csr_array(sample.classes.T, dtype=np.int32) @ present
    totals, ranked = present.sum(0), []
    for start, end in zip(counts.indptr[:-1], counts.indptr[1:], strict=True):
        columns, texts = counts.indices[start:end], counts.data[start:end]
        best = np.lexsort((columns, -texts * (texts / totals[columns])))[:_FOR_A_CLASS]
        ranked.append([Keyword(sample.words[columns[at]], int(texts[at]), int(totals[columns[at]])) for at in best])
    return ranked
