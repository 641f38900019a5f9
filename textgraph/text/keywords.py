"""Each text's key phrases for people, and its weighted key words for the keyword-topic graph."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, pairwise

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.core.jit import in_threads
from textgraph.text.characters import PRIME
from textgraph.text.grammar import read_grammar
from textgraph.text.jieba_backend import dictionary_frequency
from textgraph.text.keyword_weights import KeywordWeights
from textgraph.text.kinds import PUNCTUATION, Kind
from textgraph.text.marks import COMMON, CONNECTOR, FAMILIAR, MARKUP_SIGN
from textgraph.text.markup import is_markup
from textgraph.text.phrase_words import PhraseWords
from textgraph.text.phrases import best_phrases
from textgraph.text.reading import Reading
from textgraph.text.tokens import LINE_BREAK, Tokens, before, distinct_pairs, document_counts
from textgraph.text.word_index import WordIndex
from textgraph.text.word_scores import score_words, top_words

_FAMILIAR_ROWS = 3  # of the corpus
_FAMILIAR_SHARE, _COMMON_SHARE = 1e-6, 3e-5  # of general Chinese
_TOKENS_AT_ONCE = 200_000


@dataclass
class KeywordExtractor:
    """A row's keywords depend only on that row and on what `fit` freezes."""

    words: WordIndex  # those that several rows hold; any other counts as seen once
    document_counts: np.ndarray  # int32 [words]: the rows that hold each word
    rows: int
    pairs: WordIndex  # of adjacent content words, that several rows hold
    weights: KeywordWeights
    listed: PhraseWords

    @classmethod
    def fit(cls, tokens: Tokens, fewest_rows: int = 2) -> "KeywordExtractor":
        counts = document_counts(tokens, np.ones(len(tokens.ids), bool))
        kept = np.flatnonzero(counts >= fewest_rows)
        kept = kept[np.argsort(tokens.spellings.whole[kept])]  # since the first order would retell the first texts
        words, pairs = WordIndex(tokens.spellings.whole[kept]), _common_pairs(tokens.sample(), fewest_rows)
        return cls(words, counts[kept].astype(np.int32), len(tokens), pairs, KeywordWeights(), PhraseWords())

    def extract(self, tokens: Tokens, top: int = 5) -> "Keywords":
        if top < 1:
            raise TextGraphError(f"The number of keywords must be at least 1, not {top}.")
        chinese, frequency = tokens.spellings.chinese, np.zeros(len(tokens.words))
        if chinese.any():
            frequency[chinese] = np.fromiter(map(dictionary_frequency, compress(tokens.words, chinese.tolist())), float)
        return Keywords(self, tokens, top, self._counts[self.words.find(tokens.spellings.whole)], frequency)

    def idf(self, tokens: Tokens) -> np.ndarray:
        """Return the inverse document frequency of each of `tokens.words`, always above 0."""
        return self.extract(tokens).idf

    @cached_property
    def _counts(self) -> np.ndarray:
        return np.append(self.document_counts, 1)


@dataclass
class Keywords:
    """Each result is worked out when it is first asked for."""

    extractor: KeywordExtractor
    tokens: Tokens
    top: int
    corpus_rows: np.ndarray  # that hold each of `tokens.words`
    frequency: np.ndarray  # of each, in general Chinese

    @cached_property
    def phrases(self) -> list[str]:
        """Each row's best phrases joined by "|"; "" where it has none."""
        offsets, scores, marks = self.tokens.offsets, self._scores, self._marks
        bounds = [0, *np.searchsorted(offsets, range(_TOKENS_AT_ONCE, offsets[-1], _TOKENS_AT_ONCE)), len(self.tokens)]
        parts = in_threads(lambda rows: self._phrases(slice(*rows), scores, *marks), pairwise(bounds))
        return list(chain.from_iterable(parts))

    @cached_property
    def weights(self) -> csr_array:
        """float32 [rows, len(tokens.words)]: the scores of each row's best single words."""
        return self._best_words(np.ones(len(self.tokens.words), bool))

    @cached_property
    def shared(self) -> csr_array:
        """Likewise, among the words that the corpus repeats, since only those can join two rows."""
        return self._best_words(self.corpus_rows > 1)

    @cached_property
    def idf(self) -> np.ndarray:
        texts, length = self.extractor.weights.prior_texts, self.extractor.weights.prior_text_length
        holding = self.corpus_rows - texts * np.expm1(-length * self.frequency)
        return np.log((self.extractor.rows + texts + 2) / holding).astype(np.float32)

    @cached_property
    def _scores(self) -> np.ndarray:
        tokens, lone = self.tokens, self.tokens.spellings.lengths == 1
        return np.asarray(
            score_words(tokens.ids, tokens.offsets, tokens.kinds, self.extractor.weights.roles, lone, self.idf)
        )

    @cached_property
    def _marks(self) -> tuple[np.ndarray, np.ndarray]:
        """Each word's marks, and its width."""
        spellings, marks = self.tokens.spellings, self.extractor.listed.mark(self.tokens)
        seen = (self.frequency >= _FAMILIAR_SHARE) | (self.corpus_rows >= _FAMILIAR_ROWS)
        marks[seen & (spellings.lengths > 1)] |= FAMILIAR
        marks[self.frequency >= _COMMON_SHARE] |= FAMILIAR | COMMON
        widths = np.where(spellings.chinese, spellings.lengths, np.minimum(spellings.lengths, 2))
        return marks, widths * (marks & CONNECTOR == 0)

    def _phrases(self, rows: slice, scores: np.ndarray, marks: np.ndarray, widths: np.ndarray) -> list[str]:
        tokens, weights = self.tokens.view(rows), self.extractor.weights
        start, ids, kinds, text = self.tokens.offsets[rows.start], tokens.ids, tokens.kinds, tokens.spelt_out()
        marks, known = marks.take(ids), np.append(self.extractor.pairs.find(_pair_hashes(tokens)) >= 0, False)
        if weights.guards_edges:
            kinds = np.where(is_markup(tokens, marks & MARKUP_SIGN), np.uint8(PUNCTUATION), kinds)
        bonds, parts = read_grammar(kinds, tokens.gaps, marks, *text, weights.guards_edges)
        scores = scores[start : start + len(ids)]
        reading = Reading(
            ids, kinds, tokens.gaps, marks, bonds, parts, known, widths.take(ids), self.idf.take(ids), scores
        )
        return best_phrases(tokens.offsets, reading, text, weights, self.top)

    def _best_words(self, allowed: np.ndarray) -> csr_array:
        tokens, count = self.tokens, self.extractor.weights.words_a_row
        best = top_words(tokens.ids, tokens.offsets, self._scores, allowed, count)
        return csr_array(best, (len(tokens), len(tokens.words)))


def _pair_hashes(tokens: Tokens) -> np.ndarray:
    """Of each token with the one before. They are saved with a model, so they never change."""
    hashes = tokens.spellings.whole.take(tokens.ids)
    return (before(hashes) * PRIME + hashes) * PRIME


def _common_pairs(tokens: Tokens, fewest_rows: int) -> WordIndex:
    content = tokens.kinds >= Kind.ADVERB
    paired = content & before(content) & (tokens.gaps != LINE_BREAK)
    hashes, pairs = np.unique(_pair_hashes(tokens)[paired], return_inverse=True)
    rows = np.repeat(np.arange(len(tokens)), np.diff(tokens.offsets))[paired]
    return WordIndex(hashes[np.bincount(distinct_pairs(pairs, rows)[0], minlength=len(hashes)) >= fewest_rows])
