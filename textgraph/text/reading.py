"""All that is known of a batch's tokens, and whether a run of them is surely a phrase."""

from typing import NamedTuple

import numpy as np

from textgraph.core.jit import inlined
from textgraph.text.grammar import APART, ASIDE, BREAK, CLOSE, LOOSE, PREDICATE, TIGHT
from textgraph.text.kinds import Kind
from textgraph.text.marks import CHINESE, COMMON, FAMILIAR

_HEADS = Kind.NOUN, Kind.NAME, Kind.TERM, Kind.ALPHABETIC


class Reading(NamedTuple):
    """One value for each token. `bonds` and `known` have one more, for the end."""

    ids: np.ndarray
    kinds: np.ndarray
    gaps: np.ndarray
    marks: np.ndarray
    bonds: np.ndarray
    parts: np.ndarray
    known: np.ndarray  # whether the corpus repeats it together with the token before
    widths: np.ndarray  # in Chinese characters; a word in another script counts as two
    idf: np.ndarray
    scores: np.ndarray  # its word's, in its row


@inlined
def is_sound(text: Reading, first: int, last: int, words: int, weakest: int, all_known: bool) -> bool:
    """Whether grammar or the corpus vouches for a run. Bound tokens are one word, and `weakest` joins two words."""
    before, after, kind = text.bonds[first], text.bonds[last + 1], text.kinds[last]
    if max(before, after) >= CLOSE or weakest == APART or ASIDE in (text.parts[first], text.parts[last]):
        return False
    if words == 1:  # but a very common verb says nothing alone
        return not (first == last and text.parts[first] == PREDICATE and text.marks[first] & COMMON)
    if all_known:
        return bool(after == BREAK or (kind in _HEADS and (weakest > LOOSE or after < TIGHT)))
    unfamiliar = text.marks[last] & (CHINESE | FAMILIAR) == CHINESE
    if words > 2 or kind not in _HEADS or unfamiliar or (kind == Kind.NAME and weakest != CLOSE):
        return False
    if weakest == LOOSE:  # a verb with its whole object
        return bool(text.parts[first] == PREDICATE and before <= APART and after == BREAK)
    return bool(max(before, after) < TIGHT)  # a whole compound noun
