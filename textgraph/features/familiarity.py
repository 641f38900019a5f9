"""How much of a text the corpus has seen."""

import numpy as np

from textgraph.features.tfidf import Tfidf
from textgraph.features.words import is_content
from textgraph.text import Tokens


def familiarity(tokens: Tokens, tfidf: Tfidf, own_corpus: bool = False) -> np.ndarray:
    """Return the mean share of each row's content words that the corpus knows, whole or in part. 0 is no evidence.

    A corpus's own rows are measured as if each had been left out of it.
    """
    if not tokens.words:
        return np.zeros(len(tokens))
    spellings = tokens.spellings
    known = tfidf.corpus_counts(spellings) >= tfidf.fewest_rows + own_corpus
    starts = spellings.offsets[:-1]
    parts = np.add.reduceat(known, starts, dtype=np.int64) / np.diff(spellings.offsets)
    # One Chinese character means something, but a stray n-gram of another script doesn't.
    of_words = np.where(known[starts], 1, parts * (spellings.chinese | (parts >= 0.4)))
    content = is_content(tokens)
    rows = np.repeat(np.arange(len(tokens)), np.diff(tokens.offsets))[content]
    totals = np.bincount(rows, of_words[tokens.ids[content]], len(tokens))
    return totals / np.maximum(np.bincount(rows, minlength=len(tokens)), 1)
