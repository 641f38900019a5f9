"""How much of a text the corpus has seen."""

import numpy as np

from textgraph.features.tfidf import Tfidf
from textgraph.features.words import is_content
from textgraph.text import Tokens

_LEAST_PART, _MOST_COPIES = 0.4, 200


def familiarity(tokens: Tokens, tfidf: Tfidf, copies: np.ndarray | None = None) -> np.ndarray:
    """Return the mean share of each row's content words that the corpus knows, whole or in part. 0 is no evidence.

    A corpus's own rows are measured as if each had been left out of it, with all its `copies`.
    """
    if not tokens.words:
        return np.zeros(len(tokens))
    spellings, counts, content = tokens.spellings, tfidf.corpus_counts(tokens.spellings), is_content(tokens)
    starts, words = spellings.offsets[:-1], tokens.ids[content]
    rows = np.repeat(np.arange(len(tokens)), np.diff(tokens.offsets))[content]
    left_out = np.zeros(len(words), np.int64) if copies is None else copies[rows].clip(max=_MOST_COPIES)
    shares = np.zeros(len(words))
    for number in np.flatnonzero(np.bincount(left_out)):
        known = counts >= tfidf.fewest_rows + number
        parts = np.add.reduceat(known, starts, dtype=np.int64) / np.diff(spellings.offsets)
        # One Chinese character means something, but a stray n-gram of another script doesn't.
        of_words = np.where(known[starts], 1, parts * (spellings.chinese | (parts >= _LEAST_PART)))
        shares[left_out == number] = of_words[words[left_out == number]]
    return np.bincount(rows, shares, len(tokens)) / np.maximum(np.bincount(rows, minlength=len(tokens)), 1)
