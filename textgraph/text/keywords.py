"""Each text's key phrases for people, and its weighted key words for the keyword-topic graph."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.text.grammar import read_grammar
from textgraph.text.jieba_backend import dictionary_frequency
from textgraph.text.keyword_weights import KeywordWeights
from textgraph.text.phrases import best_phrases
from textgraph.text.tokens import Tokens, document_counts
from textgraph.text.word_index import WordIndex
from textgraph.text.word_scores import score_words, top_words


@dataclass
class Keywords:
    phrases: list[str]  # each row's best phrases joined by "|"; "" where it has none
    weights: csr_array  # float32 [rows, len(tokens.words)]: the scores of each row's best single words
    shared: csr_array  # likewise, among the words that the corpus repeats, since only those can join two rows


@dataclass
class KeywordExtractor:
    """A row's keywords depend only on that row and on these counts, which `fit` freezes."""

    words: WordIndex  # those that several rows hold; any other counts as seen once
    document_counts: np.ndarray  # int32 [words]: the rows that hold each word
    rows: int
    weights: KeywordWeights = KeywordWeights()

    @classmethod
    def fit(cls, tokens: Tokens) -> "KeywordExtractor":
        counts = document_counts(tokens, np.ones(len(tokens.ids), bool))
        kept = np.flatnonzero(counts > 1)
        kept = kept[np.argsort(tokens.spellings.whole[kept])]  # since the first order would retell the first texts
        return cls(WordIndex(tokens.spellings.whole[kept]), counts[kept].astype(np.int32), len(tokens))

    def extract(self, tokens: Tokens, top: int = 5) -> Keywords:
        if top < 1:
            raise TextGraphError(f"The number of keywords must be at least 1, not {top}.")
        grammar, idf = read_grammar(tokens, self.weights), self.idf(tokens)
        scores = score_words(tokens.ids, tokens.offsets, grammar.salience, idf)
        repeated = (self._counts(tokens) > 1)[tokens.ids]
        phrases = best_phrases(tokens, scores, idf, grammar, self.weights, min(top, len(tokens.ids)))
        return Keywords(phrases, self._best_words(tokens, scores), self._best_words(tokens, scores * repeated))

    def idf(self, tokens: Tokens) -> np.ndarray:
        """Return the inverse document frequency of each of `tokens.words`, always above 0."""
        texts, length = self.weights.prior_texts, self.weights.prior_text_length
        prior = -np.expm1(-length * dictionary_frequency(tokens.words))
        return np.log((self.rows + texts + 2) / (self._counts(tokens) + texts * prior)).astype(np.float32)

    def _counts(self, tokens: Tokens) -> np.ndarray:
        return np.append(self.document_counts, 1)[self.words.find(tokens.spellings.whole)]

    def _best_words(self, tokens: Tokens, scores: np.ndarray) -> csr_array:
        best, offsets = top_words(tokens.ids, tokens.offsets, scores, self.weights.words_a_row)
        return csr_array((scores[best], tokens.ids[best], offsets.astype(np.int32)), (len(tokens), len(tokens.words)))
