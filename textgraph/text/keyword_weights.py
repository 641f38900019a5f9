"""The tuned numbers behind keywords. A model saves its own, so that tuning them again cannot change its answers."""

from typing import NamedTuple

import numpy as np

from textgraph.text.kinds import Kind

# Salience, then the log odds of opening and of closing a phrase, in a row with Chinese and then in any other.
_ROLES = {
    Kind.TERM: (1.0, 0.0, 0.0, 0.0, 0.0),
    Kind.NAME: (1.0, -0.3, 0.5, 0.0, 0.0),
    Kind.NOUN: (0.9, 0.0, 0.0, 0.0, 0.0),
    Kind.UNLISTED: (0.9, -0.5, -0.2, 0.0, 0.0),
    Kind.VERBAL_NOUN: (0.8, 0.0, 0.1, 0.0, 0.0),
    Kind.ALPHABETIC: (0.8, -0.2, -0.5, -0.2, -0.5),
    Kind.VERB: (0.5, -0.3, -0.2, -0.4, -1.9),
    Kind.ADJECTIVE: (0.4, 0.0, -0.9, -0.2, -1.3),
    Kind.CIRCUMSTANCE: (0.2, -0.4, -1.1, 0.0, 0.0),
    Kind.ADVERB: (0.1, -0.5, -0.7, -0.5, -0.7),
}
_ROLE_TABLE = np.array([_ROLES.get(kind, (0, -0.5, -0.5, -0.5, -0.5)) for kind in Kind], np.float32)


class KeywordWeights(NamedTuple):
    """Those from `boundary` on are a phrase's log odds. A pair is for a row with Chinese, then for any other."""

    roles: np.ndarray = _ROLE_TABLE
    words_a_row: int = 6
    # IDF counts imaginary texts of general Chinese beside the real ones, so that it means something for one row.
    prior_texts: int = 100
    prior_text_length: int = 200

    drops_markup: bool = True
    binds_characters: bool = True  # to the word beside them, where they are no word themselves
    longest_guess: int = 8  # an unlisted word up to this long may be cut
    fewest_spaced: int = 3  # so many characters with spaces between them are read as running text
    most_pieces: int = 10

    phrase_rows: int = 2  # that a set phrase must be in
    widest_phrase: int = 8
    usual_neighbour: float = 0.75  # a run with the same neighbour more often than this is part of something longer
    name_share: float = 0.6  # of the occurrences of its rarer part, wherever a name is cut
    outer_name_share: float = 0.2  # of the occurrences of any name within it

    boundary: np.ndarray = np.array([0.25, 1.45])  # a whole run of content words is seldom a fragment
    broken_bond: float = -6.0
    weak_edge: float = -6.0  # an adverb, a word of time or position, or a lone verb
    says_little: float = -6.0  # a phrase of nothing but those and stray characters
    least_score: float = -3.0  # for any but a row's best phrase
    lone_opening: float = -0.6  # a lone Chinese character is usually the suffix of the word before it
    lone_closing: float = 0.2
    name_closing: float = 0.6
    # Chinese terms cluster at four characters, as English ones do at two words.
    by_width: np.ndarray = np.array(
        [
            [0, -9, 0.1, 0.7, 0.8, 0.5, 0.2, 0.1, -1, -1.3, -1.5, -1.8, -2, -2.2],
            [0, -9, -0.1, 0.5, 0.8, 0.5, 0.4, 0.1, -0.5, -1.2, -1.2, -1.8, -3, -3],
        ]
    )
    word_score: np.ndarray = np.array([0.6, 0.2])  # times the log of the mean word score
    extra_word: np.ndarray = np.array([-0.3, 0.7])
    set_phrase: np.ndarray = np.array([0.25, 0.45])
    rare_opening: np.ndarray = np.array([0.15, 0.15])  # times the IDF of the first word
    # Times the IDF of an adjoining word that is left out: it is likely of the same term.
    rare_neighbour: np.ndarray = np.array([-0.07, 0.0])
    repeated: np.ndarray = np.array([0.7, 0.0])  # times the log of the count, up to `enough_repeats`
    enough_repeats: int = 8
    late: np.ndarray = np.array([0.0, -0.4])  # times the share of the text before the first occurrence
    spread: np.ndarray = np.array([2.2, 0.8])  # times the share of the text between the first and last occurrence
