"""The tuned numbers behind keywords. A model saves its own, so that tuning them again cannot change its answers."""

from typing import NamedTuple

import numpy as np

from textgraph.text.kinds import Kind

# Salience, then the log odds of opening and of closing a keyword. Other kinds are never keywords.
_ROLES = {
    Kind.TERM: (1.0, 0.0, 0.0),
    Kind.NAME: (1.0, -0.2, 0.3),
    Kind.NOUN: (0.9, 0.0, 0.0),
    Kind.UNLISTED: (0.9, -0.4, -0.3),
    Kind.VERBAL_NOUN: (0.8, 0.0, 0.1),
    Kind.ALPHABETIC: (0.8, -0.2, -0.5),
    Kind.VERB: (0.5, -0.3, -0.3),
    Kind.ADJECTIVE: (0.4, 0.0, -0.9),
    Kind.CIRCUMSTANCE: (0.2, -0.4, -1.1),
    Kind.ADVERB: (0.1, -0.5, -0.7),
}
_ROLE_TABLE = np.array([_ROLES.get(kind, (0, 0, -0.5)) for kind in Kind], np.float32)


class KeywordWeights(NamedTuple):
    """Those from `boundary` on are a phrase's log odds."""

    roles: np.ndarray = _ROLE_TABLE
    words_a_row: int = 6
    # IDF counts imaginary texts of general Chinese beside the real ones, so that it means something for one row.
    prior_texts: int = 100
    prior_text_length: int = 200
    boundary: float = 0.35  # a phrase that is the whole run of content words is seldom a fragment
    broken_bond: float = -2.0
    lone_opening: float = -0.6  # a lone Chinese character is usually the suffix of the word before it
    lone_closing: float = 0.2
    # Chinese terms cluster at four characters, as English ones do at two words.
    by_width: np.ndarray = np.array([0, -9, 0, 0.5, 0.8, 0.5, 0.2, 0.1, -0.8, -1.2, -1.6])
    word_score: float = 0.7  # times the log of the mean word score
    extra_word: float = -0.3
    rare_opening: float = 0.15  # times the IDF of the first word
    rare_neighbour: float = -0.1  # times the IDF of an adjoining word that is left out: it is likely of the same term
    repeated: float = 0.8  # times the log of the count, up to `enough_repeats`
    enough_repeats: int = 8
    spread: float = 1.8  # times the share of the text between the first and last occurrence
