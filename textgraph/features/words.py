"""The corpus's content words, and their TF-IDF: the narrow lexical source that graphs are built from."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.linalg import unit_rows, with_data
from textgraph.core.ragged import kept_offsets
from textgraph.features.tfidf import inverse_frequency
from textgraph.text import PUNCTUATION, STOP, Tokens
from textgraph.text.spelling import Spellings
from textgraph.text.tokens import document_counts
from textgraph.text.word_index import WordIndex

_MAX_WORDS = 500_000


@dataclass
class Vocabulary:
    words: WordIndex  # a word's number is its column
    idf: np.ndarray

    @classmethod
    def fit(cls, tokens: Tokens) -> "Vocabulary":
        counts, hashes = document_counts(tokens, is_content(tokens)), tokens.spellings.whole
        # Ties fall by hash, since the order of first appearance would retell the texts.
        kept = np.lexsort((hashes, -counts))[: min(_MAX_WORDS, np.count_nonzero(counts))]
        return cls(WordIndex(hashes[kept]), inverse_frequency(counts[kept], len(tokens)))

    def columns(self, spellings: Spellings) -> np.ndarray:
        """Each word's column, or -1."""
        return self.words.find(spellings.whole)

    def names(self, tokens: Tokens) -> list[str]:
        """Each column's word, or "" where these tokens lack it."""
        names, columns = np.full(len(self.words), "", object), self.columns(tokens.spellings)
        names[columns[columns >= 0]] = np.array(tokens.words, object)[columns >= 0]
        return list(names)

    def weigh(self, counts: csr_array) -> csr_array:
        return sublinear_tfidf(counts, self.idf)

    def renumber(self, matrix: csr_array, columns: np.ndarray) -> csr_array:
        """Move a matrix over a batch's words to this vocabulary's columns, dropping unknown words."""
        moved = columns[matrix.indices]
        offsets = kept_offsets(matrix.indptr, moved >= 0)
        result = csr_array((matrix.data[moved >= 0], moved[moved >= 0], offsets), (matrix.shape[0], len(self.words)))
        result.sort_indices()
        return result


def sublinear_tfidf(counts: csr_array, idf: np.ndarray) -> csr_array:
    return unit_rows(with_data(counts, (1 + np.log(counts.data)) * idf[counts.indices]))


def is_content(tokens: Tokens) -> np.ndarray:
    return (tokens.kinds != PUNCTUATION) & (tokens.kinds != STOP)
