"""How firmly each token is held to the one before it, and what part it can play in a phrase.

No value depends on another row, because every row starts with a line break.
"""

import numpy as np

from textgraph.core.jit import inlined, kernel
from textgraph.text.kinds import PUNCTUATION, STOP, Kind
from textgraph.text.marks import (
    CHINESE,
    CLOSING_QUOTE,
    COMMON,
    CONNECTOR,
    ENDING,
    ENDS_AS_A_NAME,
    FAMILIAR,
    FILLER,
    HOLDS_FILLER,
    LONE,
    LONG,
    NEGATION,
    OPENING_QUOTE,
    NAMELIKE,
    STARTS_AS_AN_ENDING,
    SUFFIX,
)
from textgraph.text.tokens import JOINED, SPACE

# Bonds. No phrase crosses a BREAK, and none starts or ends where tokens are BOUND.
BREAK = 0
APART = 1  # at the edge of a name, or of an aside such as an adverb
LOOSE = 2  # between a verb and its subject or object
TIGHT = 3  # within a compound noun
CLOSE = 4  # likewise, where that may be a name
BOUND = 5
# Parts.
NO_PART = 0
ASIDE = 1  # a poor edge for a phrase, and nothing by itself
STRAY = 2  # characters that the segmenter could make no sure word of
PREDICATE = 3
NOUN = 4
NAME = 5

_PARTS = np.zeros(len(Kind), np.uint8)
_PARTS[[Kind.ADVERB, Kind.CIRCUMSTANCE]] = ASIDE
_PARTS[[Kind.VERB, Kind.ADJECTIVE]] = PREDICATE
_PARTS[[Kind.NOUN, Kind.VERBAL_NOUN, Kind.NAME, Kind.TERM, Kind.UNLISTED, Kind.ALPHABETIC]] = NOUN
_FUNCTION, _NUMBER, _ADJECTIVE = int(Kind.FUNCTION), int(Kind.NUMBER), int(Kind.ADJECTIVE)
_VERB, _NAME, _TERM, _GUESS = int(Kind.VERB), int(Kind.NAME), int(Kind.TERM), int(Kind.UNLISTED)
_NEGATION_REACH = 4  # "not a very good"
_NAME_REACH = 4  # tokens before an ending
_TITLE_REACH = 6  # tokens between quotation marks


@kernel
def read_grammar(
    kinds: np.ndarray,
    gaps: np.ndarray,
    marks: np.ndarray,
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    finds_names: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each token's bond, with a BREAK after the last, and its part. The text is as in `SpeltOut`."""
    bonds, parts = np.zeros(len(kinds) + 1, np.uint8), np.zeros(len(kinds), np.uint8)
    adjacent = np.zeros(len(kinds) + 1, np.bool_)
    for at in range(len(kinds)):
        if not marks[at] & NEGATION and (not marks[at] & FILLER or kinds[at] == _TERM):
            parts[at] = _PARTS[kinds[at]]
            if finds_names and marks[at] & CHINESE and kinds[at] in (_FUNCTION, _NUMBER):  # 自/适应, 多/尺度
                parts[at] = ASIDE
        if kinds[at] != PUNCTUATION and kinds[at - 1] != PUNCTUATION:  # a space parts words, but ends a Chinese phrase
            adjacent[at] = gaps[at] == JOINED or (gaps[at] == SPACE and not (marks[at] | marks[at - 1]) & CHINESE)
        if adjacent[at] and parts[at] and parts[at - 1]:
            bonds[at] = LOOSE
    if finds_names:
        _bind_characters(kinds, marks, adjacent, bonds, parts)
        _bind_names(kinds, marks, adjacent, bonds, parts)
        _weigh_bonds(kinds, marks, bonds, parts)
    _bind_signs(kinds, gaps, marks, bonds, parts)
    for at in range(len(kinds)):
        if marks[at] & NEGATION and adjacent[at + 1]:
            echo = starts[at + 1] if marks[at] & LONE else ends[at] - 1
            if not adjacent[at] or codes[starts[at] - 1] != codes[echo]:  # 能/不能 and 合/不/合理 only ask
                _bind_negation(at, marks, adjacent, bonds, parts)
    return bonds, parts


@inlined
def _is_unsure(kind: int, marks: int) -> bool:
    """Whether a Chinese token may well be part of a word that the dictionary lacks."""
    rare = not marks & FAMILIAR and kind != _TERM and (kind == _GUESS or not marks & LONG)
    return bool(marks & CHINESE and (rare or (marks & LONE and _PARTS[kind] == NOUN)))


@inlined
def _bind_characters(
    kinds: np.ndarray, marks: np.ndarray, adjacent: np.ndarray, bonds: np.ndarray, parts: np.ndarray
) -> None:
    """A suffix is of the word before it (塑料/味), and unsure words in a row are of one another (阿特金/斯)."""
    for at in range(len(kinds)):
        if not parts[at] or not marks[at] & CHINESE:
            continue
        guess, measure = kinds[at] == _GUESS, adjacent[at] and kinds[at - 1] == _NUMBER and not marks[at - 1] & CHINESE
        if (
            (guess or (kinds[at] == _VERB and not marks[at] & (FAMILIAR | LONG)))
            and marks[at] & HOLDS_FILLER
            or (measure and marks[at] & LONE)
        ):  # 全是, 找人来; 8/月
            parts[at] = bonds[at] = bonds[at + 1] = BREAK
        elif marks[at] & SUFFIX and bonds[at] and parts[at - 1] >= STRAY and not marks[at - 1] & ENDING:
            bonds[at], parts[at] = BOUND, NOUN if marks[at - 1] & FAMILIAR else STRAY
        elif marks[at] & LONE and parts[at] != ASIDE:
            parts[at] = STRAY if _is_unsure(kinds[at], marks[at]) else ASIDE
        elif guess and (measure or not marks[at] & (FAMILIAR | NAMELIKE) or marks[at] & STARTS_AS_AN_ENDING):
            parts[at] = STRAY
        if bonds[at] == LOOSE and not marks[at - 1] & (ENDING | ENDS_AS_A_NAME):
            if _is_unsure(kinds[at], marks[at]) and _is_unsure(kinds[at - 1], marks[at - 1]):
                bonds[at], parts[at] = CLOSE, STRAY


@inlined
def _bind_names(
    kinds: np.ndarray, marks: np.ndarray, adjacent: np.ndarray, bonds: np.ndarray, parts: np.ndarray
) -> None:
    """A name runs back from its ending (才子/佳/郡, 5/号楼), and a title from its closing quotation mark."""
    for last in range(1, len(kinds)):
        first = last
        if marks[last] & ENDING and adjacent[last] and kinds[last - 1] == _NUMBER and not marks[last - 1] & CHINESE:
            first -= 1
        elif marks[last] & ENDING or (marks[last] & ENDS_AS_A_NAME and not marks[last] & FAMILIAR and parts[last]):
            while bonds[first] >= CLOSE or (bonds[first] and last - first < _NAME_REACH):
                mark, part = marks[first - 1], parts[first - 1]
                nominal = part in (STRAY, NOUN, NAME) or kinds[first - 1] == _ADJECTIVE or not mark & FAMILIAR
                closed = _ends_a_name(kinds[first - 1], mark, part) and (first < last or not marks[last] & ENDING)
                if bonds[first] < CLOSE and (closed or not nominal):
                    break
                first -= 1
        elif marks[last] & CLOSING_QUOTE and marks[last - 1] & CHINESE and parts[last - 1]:
            first = last = last - 1
            while adjacent[first] and last - first < _TITLE_REACH:
                first -= 1
            if first == 0 or not marks[first - 1] & OPENING_QUOTE:
                continue
        if first < last:
            bonds[first + 1 : last + 1], parts[first : last + 1] = BOUND, NAME


@inlined
def _ends_a_name(kind: int, marks: int, part: int) -> bool:
    return bool(part == NAME or marks & ENDING or (marks & ENDS_AS_A_NAME and kind == _NAME))


@inlined
def _weigh_bonds(kinds: np.ndarray, marks: np.ndarray, bonds: np.ndarray, parts: np.ndarray) -> None:
    for at in range(1, len(kinds)):
        if bonds[at] != LOOSE:
            continue
        left, right = parts[at - 1], parts[at]
        named = kinds[at - 1] in (_NAME, _GUESS) or _is_unsure(kinds[at - 1], marks[at - 1])
        opens_name = right == NAME or kinds[at] in (_NAME, _GUESS) or marks[at] & ENDING
        prefix = marks[at - 1] & LONE and not (kinds[at - 1] == _VERB and marks[at - 1] & COMMON)
        if _ends_a_name(kinds[at - 1], marks[at - 1], left) and (left == NAME or not marks[at - 1] & ENDING):
            bonds[at] = APART
        elif (opens_name and (named or prefix)) or (right == STRAY and (named or not marks[at - 1] & CHINESE)):
            bonds[at] = CLOSE
        elif right == NAME or kinds[at] == _NAME or right < PREDICATE or left == ASIDE:
            bonds[at] = APART
        elif right == NOUN and kinds[at] != _GUESS and (left != PREDICATE or kinds[at - 1] == _ADJECTIVE):
            bonds[at] = CLOSE if named else TIGHT


@inlined
def _bind_signs(kinds: np.ndarray, gaps: np.ndarray, marks: np.ndarray, bonds: np.ndarray, parts: np.ndarray) -> None:
    """A connector binds the parts of "covid-19" or "asp.net", and a letter the Chinese word after it, as in H股."""
    for at in range(1, len(kinds)):
        if gaps[at] != JOINED or marks[at - 1] & CHINESE or kinds[at - 1] == PUNCTUATION:
            continue
        if marks[at] & CHINESE and marks[at - 1] & LONE and parts[at - 1] and kinds[at] != STOP:
            bonds[at], parts[at] = BOUND, NOUN if parts[at] and marks[at] & LONE else parts[at]
        elif marks[at] & CONNECTOR and at + 1 < len(kinds) and gaps[at + 1] == JOINED:
            if not marks[at + 1] & CHINESE and kinds[at + 1] != PUNCTUATION:
                bonds[at] = bonds[at + 1] = BOUND


@inlined
def _bind_negation(first: int, marks: np.ndarray, adjacent: np.ndarray, bonds: np.ndarray, parts: np.ndarray) -> None:
    """A negation is bound, through any slight words, to the word that it denies."""
    for last in range(first + 1, first + 1 + _NEGATION_REACH):
        if not adjacent[last]:
            break
        if parts[last]:
            bonds[first + 1 : last + 1] = BOUND
            parts[first] = STRAY if parts[first] and marks[first] & CHINESE else PREDICATE
        if parts[last] > STRAY:
            break
    if bonds[first + 1] and parts[first + 1] == ASIDE and marks[first + 1] & LONE and not bonds[first + 2]:
        parts[first + 1] = PREDICATE  # 无人/管
