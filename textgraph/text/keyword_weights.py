"""The tuned numbers behind keywords. A model saves its own, so that tuning them again cannot change its answers."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from textgraph.text.kinds import Kind

# Salience, then the log odds of opening and of closing a phrase, in a row with Chinese and then in any other.
_ROLES = {
    Kind.TERM: (1.0, 0.0, -0.06, 0.0, 0.0),
    Kind.NAME: (1.0, -0.43, 0.54, 0.0, 0.0),
    Kind.NOUN: (0.9, 0.0, 0.0, 0.0, 0.0),
    Kind.UNLISTED: (0.9, -0.47, 0.12, 0.0, 0.0),
    Kind.VERBAL_NOUN: (0.8, -0.03, 0.17, 0.0, 0.0),
    Kind.ALPHABETIC: (0.8, -0.11, -0.36, -0.2, -0.5),
    Kind.VERB: (0.5, -0.22, 0.21, -0.32, -3.29),
    Kind.ADJECTIVE: (0.4, -0.15, -0.3, -0.3, -2.04),
    Kind.CIRCUMSTANCE: (0.2, -0.4, -1.1, 0.0, 0.0),
    Kind.ADVERB: (0.1, -0.5, -0.7, -0.5, -0.7),
}
# By width in Chinese characters. Chinese terms cluster at four, as English ones do at two words.
_BY_WIDTH = [
    [0.0, -9.0, 0.16, 0.68, 0.8, 0.62, 0.14, 0.15, -1.08, -1.45, -1.28, -1.8, -2.0, -2.2],
    [0.0, -9.0, -0.64, 0.5, 0.8, 0.5, 0.69, 0.1, 0.33, -1.2, 0.17, -1.8, -3.0, -3.0],
]
# What each cue adds to a phrase's log odds, in a row with Chinese and then in any other.
_CUES = {
    "word_score": (0.5, 0.2),  # times the log of its words' mean score
    "extra_word": (0.0, 0.39),
    "extra_token": (0.0, 0.0),  # even a bound one; only older models weigh it
    "rare_opening": (0.11, 0.09),  # times the IDF of its first word
    "rare_closing": (0.08, 0.01),
    "rare_alone": (0.02, 0.06),  # likewise, for a single word
    "rare_neighbour": (-0.04, 0.03),  # likewise, for an adjoining word that is left out
    "boundary": (0.0, 1.5),  # at each edge that no content word adjoins
    "lead_in": (0.26, 0.0),  # it follows 的, a list's comma or the like
    "lone_opening": (-0.5, 0.0),  # a lone Chinese character is usually the suffix of the word before it
    "lone_closing": (0.06, 0.0),
    "name": (0.5, 0.0),
    "known": (0.37, 0.41),  # the corpus repeats each of its pairs of words
    "known_cut": (-0.4, -1.43),  # at each edge that parts such a pair
    "repeated": (0.46, 0.0),  # times the log of its count in the text
    "same_neighbour": (-1.1, -2.04),  # times the share of its repeats that go on as the one before did, on each side
    "spread": (0.58, 0.74),  # times the share of the text between its first and last occurrence
    "late": (0.0, -0.18),  # times the share of the text before its first
    "first_sentence": (0.19, 0.3),
    "summary": (0.94, 0.09),  # it is in the first of several lines, or else in the last sentence
    "broken_bond": (-20.0, -20.0),
    "aside_edge": (0.0, -6.0),
    "bare_aside": (-12.0, 0.0),
    "bare_predicate": (-0.5, 0.0),  # a verb or adjective alone
    "unproven": (-12.0, 0.0),  # the text has it only once, and it may be a fragment
    "cut_compound": (-1.0, 0.0),  # likewise, at each edge within a compound noun
    "stands_alone": (2.0, 2.0),  # times, outside a longer choice, for a phrase to be chosen as well
    "least_score": (-3.0, -3.0),  # for any but a row's best phrase
}


@dataclass
class KeywordWeights:
    roles: np.ndarray = field(
        default_factory=lambda: np.array([_ROLES.get(kind, (0, -0.5, -0.5, -0.5, -0.5)) for kind in Kind], np.float32)
    )
    by_width: np.ndarray = field(default_factory=lambda: np.array(_BY_WIDTH))
    cues: dict[str, tuple[float, float]] = field(default_factory=_CUES.copy)  # one that is missing adds nothing
    most_tokens: int = 10
    words_a_row: int = 6
    # IDF counts imaginary texts of general Chinese beside the real ones, so that it means something for one row.
    prior_texts: int = 100
    prior_text_length: int = 200
    guards_edges: bool = True  # whether names are bound and markup is dropped

    @cached_property
    def by_script(self) -> np.ndarray:
        """The cues, as a record for each script."""
        pairs = [self.cues.get(cue, (0, 0)) for cue in _CUES]
        return np.array(list(zip(*pairs, strict=True)), [(cue, np.float64) for cue in _CUES])
