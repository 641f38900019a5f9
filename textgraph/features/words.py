"""The corpus's content words, and their TF-IDF: the narrow lexical source that graphs are built from."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.linalg import unit_rows, with_data
from textgraph.features.tfidf import inverse_frequency
from textgraph.store import stored
from textgraph.text import PUNCTUATION, STOP, Tokens

_MAX_WORDS = 500_000


@stored("vocabulary")
@dataclass
class Vocabulary:
    words: list[str]
    idf: np.ndarray

    @classmethod
    def fit(cls, tokens: Tokens) -> "Vocabulary":
        counts = np.bincount(word_counts(tokens, is_content(tokens)).indices, minlength=len(tokens.words))
        kept = np.argsort(-counts, kind="stable")[: min(_MAX_WORDS, np.count_nonzero(counts))]
        return cls([tokens.words[word] for word in kept.tolist()], inverse_frequency(counts[kept], len(tokens)))

    def columns(self, words: list[str]) -> np.ndarray:
        """Each word's column, or -1."""
        find = self._columns.get
        return np.array([find(word, -1) for word in words], np.int32)

    def weigh(self, counts: csr_array) -> csr_array:
        return sublinear_tfidf(counts, self.idf)

    def renumber(self, matrix: csr_array, columns: np.ndarray) -> csr_array:
        """Move a matrix over a batch's words to this vocabulary's columns, dropping unknown words."""
        moved = columns[matrix.indices]
        offsets = kept_offsets(matrix.indptr, moved >= 0)
        result = csr_array((matrix.data[moved >= 0], moved[moved >= 0], offsets), (matrix.shape[0], len(self.words)))
        result.sort_indices()
        return result

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}


def sublinear_tfidf(counts: csr_array, idf: np.ndarray) -> csr_array:
    return unit_rows(with_data(counts, (1 + np.log(counts.data)) * idf[counts.indices]))


def is_content(tokens: Tokens) -> np.ndarray:
    return (tokens.kinds != PUNCTUATION) & (tokens.kinds != STOP)


def word_counts(tokens: Tokens, counted: np.ndarray) -> csr_array:
    """Rows x the batch's words: how often each occurs among the counted tokens."""
    ids = tokens.ids[counted]
    counts = csr_array(
        (np.ones(len(ids), np.float32), ids, kept_offsets(tokens.offsets, counted)), (len(tokens), len(tokens.words))
    )
    counts.sum_duplicates()
    return counts


def kept_offsets(offsets: np.ndarray, kept: np.ndarray) -> np.ndarray:
    """Where each row starts once only the kept entries are left."""
    return np.append(np.int32(0), np.cumsum(kept, dtype=np.int32))[offsets]
