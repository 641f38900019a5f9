"""Each text's key phrases for people, and its weighted key words for the keyword-topic graph."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.store import stored
from textgraph.text.grammar import read_grammar
from textgraph.text.jieba_backend import dictionary_frequency
from textgraph.text.phrases import best_phrases
from textgraph.text.tokens import Tokens
from textgraph.text.word_scores import score_words, top_words

WORDS_A_ROW = 6
# IDF counts these imaginary texts of general Chinese beside the real ones, so that it means something for one row.
_PRIOR_TEXTS = 100
_PRIOR_TEXT_LENGTH = 200


@dataclass
class Keywords:
    phrases: list[str]  # each row's best phrases joined by "|"; "" where it has none
    weights: csr_array  # float32 [rows, len(tokens.words)]: the scores of each row's best single words
    shared: csr_array  # likewise, among the words that the corpus repeats, since only those can join two rows


@stored("keywords")
@dataclass
class KeywordExtractor:
    """A row's keywords depend only on that row and on these counts, which `fit` freezes."""

    words: list[str]
    document_counts: np.ndarray  # int32 [words]: the rows that hold each word
    rows: int

    @classmethod
    def fit(cls, tokens: Tokens) -> "KeywordExtractor":
        shape = (len(tokens), len(tokens.words))
        present = csr_array((np.ones(len(tokens.ids), bool), tokens.ids, tokens.offsets), shape).tocsc()
        present.sum_duplicates()
        return cls(tokens.words, np.diff(present.indptr).astype(np.int32), len(tokens))

    def extract(self, tokens: Tokens, top: int = 5) -> Keywords:
        if top < 1:
            raise TextGraphError(f"The number of keywords must be at least 1, not {top}.")
        grammar, idf = read_grammar(tokens), self.idf(tokens.words)
        scores = score_words(tokens.ids, tokens.offsets, grammar.salience, idf)
        repeated = np.array([self._counts.get(word, 0) > 1 for word in tokens.words], bool)[tokens.ids]
        phrases = best_phrases(tokens, scores, idf, grammar, min(top, len(tokens.ids)))
        return Keywords(phrases, _best_words(tokens, scores), _best_words(tokens, scores * repeated))

    def idf(self, words: list[str]) -> np.ndarray:
        """Return each word's inverse document frequency, always above 0. An unseen word counts as seen once."""
        counts = np.array([self._counts.get(word, 1) for word in words])
        prior = -np.expm1(-_PRIOR_TEXT_LENGTH * dictionary_frequency(words))
        return np.log((self.rows + _PRIOR_TEXTS + 2) / (counts + _PRIOR_TEXTS * prior)).astype(np.float32)

    @cached_property
    def _counts(self) -> dict[str, int]:
        return dict(zip(self.words, self.document_counts.tolist(), strict=True))


def _best_words(tokens: Tokens, scores: np.ndarray) -> csr_array:
    best, offsets = top_words(tokens.ids, tokens.offsets, scores, WORDS_A_ROW)
    return csr_array((scores[best], tokens.ids[best], offsets.astype(np.int32)), (len(tokens), len(tokens.words)))
