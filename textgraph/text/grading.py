"""Grade the bond between adjacent words that nothing has bound: might a cut there break a name or a compound?"""

import numpy as np

from textgraph.core.jit import inlined
from textgraph.text import marks as mark
from textgraph.text.bonds import APART, ASIDE, CLOSE, LOOSE, NAME, NOUN, PREDICATE, STRAY, TIGHT, is_unsure
from textgraph.text.kinds import Kind

_Token = tuple[int, int, int]  # its kind, marks and part
_NOUNS = Kind.NOUN, Kind.NAME, Kind.TERM


@inlined
def grade_bonds(kinds: np.ndarray, marks: np.ndarray, bonds: np.ndarray, parts: np.ndarray) -> None:
    for at in range(1, len(kinds)):
        if bonds[at] == LOOSE:
            bonds[at] = _grade((kinds[at - 1], marks[at - 1], parts[at - 1]), (kinds[at], marks[at], parts[at]))


@inlined
def _grade(left: _Token, right: _Token) -> int:
    (left_kind, left_marks, left_part), (kind, own, part) = left, right
    # An ending, a suffix or a stray character that was not bound may still be of the word before it.
    hangs = (own & mark.ENDING and part != NAME) or (own & mark.STARTS_AS_A_SUFFIX and _is_doubtful(*right))
    hangs = hangs or (part == STRAY and ((own & mark.LONE and kind in _NOUNS) or not left_marks & mark.CHINESE))
    if _is_whole_name(*left):
        goes_on = hangs or own & (mark.ENDS_AS_A_NAME | mark.LONG) == mark.ENDS_AS_A_NAME  # 万科金域/蓝湾
        return CLOSE if goes_on and left_part != NAME and not left_marks & mark.ENDS_AS_A_NAME else APART
    if hangs or _reaches(left, right) or (left_kind == Kind.NUMBER and _reaches(right, left)):
        return CLOSE
    if left_kind == Kind.NAME and left_marks & mark.ENDS_AS_A_NAME:  # before a solid word: 东门/垃圾桶
        return APART
    slight = not own & mark.LONG if left_marks & mark.LONE else not left_marks & (mark.COMMON | mark.LONG)
    if slight and _is_nominal(left_kind, left_part) and part >= NOUN and own & mark.ENDS_AS_A_NAME:
        return CLOSE  # 恒基/凯旋门, 青/山镇
    if part == NOUN and kind != Kind.UNLISTED and _is_nominal(left_kind, left_part) and not _is_whole_name(*right):
        return TIGHT
    return APART if part < PREDICATE or left_part == ASIDE or _is_whole_name(*right) else LOOSE


@inlined
def _is_nominal(kind: int, part: int) -> bool:
    return part in (STRAY, NOUN, NAME) or kind == Kind.ADJECTIVE


@inlined
def _is_doubtful(kind: int, marks: int, part: int) -> bool:
    """Whether a token may be only a part of a name or of a word."""
    if not marks & mark.CHINESE or _is_whole_name(kind, marks, part) or (part == ASIDE and marks & mark.HOLDS_FILLER):
        return False
    return part == STRAY or kind in (Kind.NAME, Kind.UNLISTED) or is_unsure(kind, marks)


@inlined
def _is_solid(kind: int, marks: int, part: int) -> bool:
    """Names are seldom made of long words, or of familiar verbs."""
    long = marks & (mark.LONG | mark.ENDS_AS_A_NAME) == mark.LONG and not _is_doubtful(kind, marks, part)
    return long or (kind == Kind.VERB and marks & (mark.FAMILIAR | mark.LONE) == mark.FAMILIAR and part != STRAY)


@inlined
def _reaches(one: _Token, other: _Token) -> bool:
    """Whether the start of a name may take in its neighbour. An uncommon one may take in even an aside."""
    (kind, marks, part), (other_kind, _, other_part) = one, other
    if part == ASIDE or not _is_doubtful(*one) or _is_solid(*other):
        return False
    if marks & mark.LONE or kind not in (Kind.NAME, Kind.UNLISTED):
        return _is_doubtful(*other) and other_kind in (Kind.NAME, Kind.UNLISTED)
    return _is_nominal(other_kind, other_part) or not (marks & mark.COMMON or other_kind == Kind.CIRCUMSTANCE)


@inlined
def _is_whole_name(kind: int, marks: int, part: int) -> bool:
    """A name of two characters is as likely the start of a longer one."""
    sure = marks & (mark.FAMILIAR | mark.NAMELIKE | mark.ENDS_AS_A_NAME)
    return bool(part == NAME or (kind == Kind.NAME and marks & (mark.LONG | mark.ENDING) == mark.LONG and sure))
