"""Each text's key phrases for people, and its weighted key words for the keyword-topic graph."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.text.grammar import read_grammar, salience
from textgraph.text.jieba_backend import dictionary_frequency
from textgraph.text.keyword_weights import KeywordWeights
from textgraph.text.lexicon import Lexicon
from textgraph.text.phrase_words import PhraseWords
from textgraph.text.phrases import best_phrases
from textgraph.text.pieces import cut_pieces
from textgraph.text.tokens import Tokens, document_counts
from textgraph.text.word_index import WordIndex
from textgraph.text.word_scores import score_words, top_words

_LEXICON_TOKENS = 1_000_000  # a larger corpus learns its phrases from evenly spaced rows


@dataclass
class Keywords:
    phrases: list[str]  # each row's best phrases joined by "|"; "" where it has none
    weights: csr_array  # float32 [rows, len(tokens.words)]: the scores of each row's best single words
    shared: csr_array  # likewise, among the words that the corpus repeats, since only those can join two rows


@dataclass
class KeywordExtractor:
    """A row's keywords depend only on that row and on what `fit` freezes."""

    words: WordIndex  # those that several rows hold; any other counts as seen once
    document_counts: np.ndarray  # int32 [words]: the rows that hold each word
    rows: int
    lexicon: Lexicon
    weights: KeywordWeights
    listed: PhraseWords

    @classmethod
    def fit(cls, tokens: Tokens, fewest_rows: int = 2) -> "KeywordExtractor":
        counts = document_counts(tokens, np.ones(len(tokens.ids), bool))
        kept = np.flatnonzero(counts >= fewest_rows)
        kept = kept[np.argsort(tokens.spellings.whole[kept])]  # since the first order would retell the first texts
        words, weights, listed = WordIndex(tokens.spellings.whole[kept]), KeywordWeights(), PhraseWords()
        step = len(tokens.ids) // _LEXICON_TOKENS + 1
        lexicon = Lexicon.fit(
            cut_pieces(tokens.take(slice(None, None, step)), weights, listed),
            weights._replace(phrase_rows=max(weights.phrase_rows, fewest_rows)),
        )
        return cls(words, counts[kept].astype(np.int32), len(tokens), lexicon, weights, listed)

    def extract(self, tokens: Tokens, top: int = 5) -> Keywords:
        if top < 1:
            raise TextGraphError(f"The number of keywords must be at least 1, not {top}.")
        idf = self.idf(tokens)
        scores = score_words(tokens.ids, tokens.offsets, salience(tokens, self.weights), idf)
        repeated = (self._counts(tokens) > 1)[tokens.ids]
        phrases = self._phrases(tokens, scores, idf[tokens.ids], top)
        return Keywords(phrases, self._best_words(tokens, scores), self._best_words(tokens, scores * repeated))

    def idf(self, tokens: Tokens) -> np.ndarray:
        """Return the inverse document frequency of each of `tokens.words`, always above 0."""
        texts, length = self.weights.prior_texts, self.weights.prior_text_length
        prior = -np.expm1(-length * dictionary_frequency(tokens.words))
        return np.log((self.rows + texts + 2) / (self._counts(tokens) + texts * prior)).astype(np.float32)

    def _phrases(self, tokens: Tokens, scores: np.ndarray, idf: np.ndarray, top: int) -> list[str]:
        pieces = cut_pieces(tokens, self.weights, self.listed)
        grammar, owners = read_grammar(pieces, self.lexicon.match(pieces), self.weights), pieces.owners
        return best_phrases(pieces.tokens, scores[owners], idf[owners], grammar, self.weights, min(top, len(owners)))

    def _counts(self, tokens: Tokens) -> np.ndarray:
        return np.append(self.document_counts, 1)[self.words.find(tokens.spellings.whole)]

    def _best_words(self, tokens: Tokens, scores: np.ndarray) -> csr_array:
        best, offsets = top_words(tokens.ids, tokens.offsets, scores, self.weights.words_a_row)
        return csr_array((scores[best], tokens.ids[best], offsets.astype(np.int32)), (len(tokens), len(tokens.words)))
