"""All that is known of a batch's tokens, and whether a run of them is surely a phrase."""

from typing import NamedTuple

import numpy as np

from textgraph.core.jit import inlined
from textgraph.text.bonds import APART, ASIDE, BREAK, CLOSE, LOOSE, PREDICATE, TIGHT
from textgraph.text.kinds import Kind
from textgraph.text.marks import CHINESE, COMMON, FAMILIAR, LONG

_HEADS = Kind.NOUN, Kind.NAME, Kind.TERM, Kind.ALPHABETIC
_NAMES = Kind.NAME, Kind.TERM, Kind.UNLISTED
_MOST_WORDS = 3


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
    if first == last and text.parts[first] == PREDICATE:  # a very common verb says nothing alone
        return not text.marks[first] & COMMON
    if words == 1:  # a short word before a noun only qualifies it
        return bool(first < last or text.marks[first] & LONG or after != TIGHT)
    if kind == Kind.NAME and (text.kinds[first] not in _NAMES or text.marks[last] & COMMON):  # not 彻查北京
        return False
    if all_known and after == BREAK:
        return True
    sure = all_known or kind == Kind.NOUN or text.marks[last] & (CHINESE | FAMILIAR) != CHINESE
    if kind not in _HEADS or words > _MOST_WORDS or not sure:
        return False
    if weakest == LOOSE:  # a verb with its whole object
        whole = after < TIGHT if all_known else before <= APART and after == BREAK
        return bool(words == 2 and text.parts[first] == PREDICATE and whole)
    return bool(all_known or weakest == CLOSE or max(before, after) < TIGHT)  # a whole name or compound noun
