"""Every feature source that is learnt from the corpus's own text."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.linalg import floats, unit_rows
from textgraph.core.nodes import Matrix, Nodes, Sequences
from textgraph.core.ragged import kept_offsets
from textgraph.core.run import Progress
from textgraph.features.contrastive import contrastive_table
from textgraph.features.lsa import MAX_ROWS, latent_table
from textgraph.features.projection import Projection
from textgraph.features.tfidf import Tfidf, inverse_frequency
from textgraph.features.words import Vocabulary, is_content, sublinear_tfidf
from textgraph.text import PUNCTUATION, Keywords, Tokens
from textgraph.text.tokens import word_counts

LEARNT = ("topics", "lsa")
SOURCES = ("tfidf", "words", "keywords", "shared-keywords", *LEARNT, "word2vec", "tokens", "bilstm", "encoder")


@dataclass
class Featuriser:
    vocabulary: Vocabulary
    tfidf: Tfidf
    projections: dict[str, Projection] = field(default_factory=dict)

    @classmethod
    def fit(cls, tokens: Tokens, links: csr_array | None, seed: int, progress: Progress) -> "Featuriser":
        progress("Counting terms", 0)
        tfidf = Tfidf.fit(tokens)
        step = 1 + len(tokens) // MAX_ROWS  # nothing learns from more of the wide rows
        wide = tfidf(tokens.take(slice(None, None, step)) if step > 1 else tokens)
        counts = word_counts(tokens, tokens.kinds != PUNCTUATION)
        idf = inverse_frequency(np.bincount(counts.indices, minlength=counts.shape[1]), len(tokens))
        words = sublinear_tfidf(counts, idf)
        projections = learn_projections(wide, words, tfidf.of_words(tokens.spellings), links, seed, progress)
        return cls(Vocabulary.fit(tokens), tfidf, projections)

    def __call__(self, tokens: Tokens, keywords: Keywords, sources: Collection[str]) -> Nodes:
        """Return the lexical sources, and whichever of the others are named. The encoder's is added apart."""
        content, columns = is_content(tokens), self.vocabulary.columns(tokens.spellings)
        features: dict[str, Matrix] = {
            "tfidf": self.tfidf(tokens),
            "words": self.vocabulary.weigh(self.vocabulary.renumber(word_counts(tokens, content), columns)),
            "shared-keywords": unit_rows(self.vocabulary.renumber(keywords.shared, columns)),
        }
        if "keywords" in sources:
            features["keywords"] = unit_rows(self.vocabulary.renumber(keywords.weights, columns))
        for name, projection in self.projections.items():
            if name in sources:
                features[name] = projection(features[projection.source])
        if "bilstm" not in sources:
            spelt = "tokens" in sources and Sequences(tokens.ids, tokens.offsets, self.tfidf.of_words(tokens.spellings))
            return Nodes(features, sequences=spelt or None)
        known = content & (columns[tokens.ids] >= 0)
        offsets, vectors = kept_offsets(tokens.offsets, known), floats(self.projections["word2vec"].table)
        return Nodes(
            features, sequences=Sequences(columns[tokens.ids[known]], offsets.astype(np.int64), unit_rows(vectors))
        )


def learn_projections(
    wide: csr_array, words: csr_array, spelling: csr_array, links: csr_array | None, seed: int, progress: Progress
) -> dict[str, Projection]:
    """`wide` is some or all rows x terms, `words` rows x words, and `spelling` words x terms."""
    topics = contrastive_table(words, spelling, links, seed, partial(progress, "Learning topics"))
    tables = zip(LEARNT, (topics, latent_table(wide, seed)), strict=True)
    return {name: Projection.fit("tfidf", table, wide) for name, table in tables}
