"""The keywords that mark each class."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array

from textgraph.report.sample import Sample

_FOR_A_CLASS = 10


@dataclass
class Keyword:
    word: str
    texts: int  # of the class, that have the word
    all_texts: int  # of any class


def class_keywords(sample: Sample) -> list[list[Keyword]]:
    """Rank a word by the class's texts that have it, times how far the class's share of its texts is above chance.

    Every content word counts. A text's own keywords are its rarest words, which a class's other texts seldom share.
    """
    present, classes = csr_array(sample.nodes.features["words"] > 0, dtype=np.int32), sample.classes
    counts, totals, ranked = csr_array(classes.T, dtype=np.int32) @ present, present.sum(0), []
    for (start, end), chance in zip(pairwise(counts.indptr), classes.mean(0), strict=True):
        columns, texts = counts.indices[start:end], counts.data[start:end]
        merit = texts * (texts / totals[columns] - chance)
        best = [at for at in np.lexsort((columns, -merit))[:_FOR_A_CLASS] if merit[at] > 0]
        ranked.append([Keyword(sample.words[columns[at]], int(texts[at]), int(totals[columns[at]])) for at in best])
    return ranked
