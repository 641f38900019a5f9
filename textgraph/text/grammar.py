"""How firmly each token is held to the one before it, and what part it can play in a phrase.

No value depends on another row, because every row starts with a line break.
"""

import numpy as np

from textgraph.core.jit import inlined, kernel
from textgraph.text import marks as mark
from textgraph.text.kinds import Kind
from textgraph.text.tokens import JOINED, SPACE

(
    BREAK,  # no phrase crosses it
    APART,  # at the edge of a name or of an aside
    LOOSE,  # between a verb and its subject or object
    TIGHT,  # within a compound noun
    CLOSE,  # within what may be a name, or a word that the dictionary lacks
    BOUND,  # no phrase starts or ends here
) = range(6)
(
    NO_PART,
    ASIDE,  # an adverb, a word of time or position, or a lone verb: a poor edge, and nothing by itself
    STRAY,  # characters that the segmenter could make no sure word of
    PREDICATE,
    NOUN,
    NAME,  # one that was bound here
) = range(6)

_PARTS = np.zeros(len(Kind), np.uint8)
_PARTS[[Kind.ADVERB, Kind.CIRCUMSTANCE]] = ASIDE
_PARTS[[Kind.VERB, Kind.ADJECTIVE]] = PREDICATE
_PARTS[[Kind.NOUN, Kind.VERBAL_NOUN, Kind.NAME, Kind.TERM, Kind.UNLISTED, Kind.ALPHABETIC]] = NOUN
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
        if not marks[at] & mark.NEGATION and (not marks[at] & mark.FILLER or kinds[at] == Kind.TERM):
            parts[at] = _PARTS[kinds[at]]
            if finds_names and marks[at] & mark.CHINESE and kinds[at] in (Kind.FUNCTION, Kind.NUMBER):
                parts[at] = ASIDE  # 自/适应, 多/尺度
        if kinds[at] != Kind.PUNCTUATION and kinds[at - 1] != Kind.PUNCTUATION:
            chinese = (marks[at] | marks[at - 1]) & mark.CHINESE  # in which a space ends a phrase
            adjacent[at] = gaps[at] == JOINED or (gaps[at] == SPACE and not chinese)
        if adjacent[at] and parts[at] and parts[at - 1]:
            bonds[at] = LOOSE
    if finds_names:
        _bind_characters(kinds, marks, adjacent, bonds, parts)
        _bind_names(kinds, marks, adjacent, bonds, parts)
        _grade_bonds(kinds, marks, bonds, parts)
    _bind_signs(kinds, gaps, marks, bonds, parts)
    for at in range(len(kinds)):
        if marks[at] & mark.NEGATION and adjacent[at + 1]:
            echo = starts[at + 1] if marks[at] & mark.LONE else ends[at] - 1
            if not adjacent[at] or codes[starts[at] - 1] != codes[echo]:  # 能/不能 and 合/不/合理 only ask
                _bind_negation(at, marks, adjacent, bonds, parts)
    return bonds, parts


@inlined
def _is_unsure(kind: int, marks: int) -> bool:
    """Whether a Chinese token may well be part of a word that the dictionary lacks."""
    rare = not marks & mark.FAMILIAR and kind != Kind.TERM and (kind == Kind.UNLISTED or not marks & mark.LONG)
    return bool(marks & mark.CHINESE and (rare or (marks & mark.LONE and _PARTS[kind] == NOUN)))


@inlined
def _is_whole_name(kind: int, marks: int, part: int) -> bool:
    """A name of two characters with no ending is as likely the start of a longer one."""
    complete = marks & (mark.ENDS_AS_A_NAME | mark.LONG) and not marks & (mark.ENDING | mark.LONE)
    return bool(part == NAME or (kind == Kind.NAME and complete))


@inlined
def _follows_digits(at: int, kinds: np.ndarray, marks: np.ndarray, adjacent: np.ndarray) -> bool:
    return bool(adjacent[at] and kinds[at - 1] == Kind.NUMBER and not marks[at - 1] & mark.CHINESE)


@inlined
def _bind_characters(
    kinds: np.ndarray, marks: np.ndarray, adjacent: np.ndarray, bonds: np.ndarray, parts: np.ndarray
) -> None:
    """A suffix is of the word before it (塑料/味), and unsure words in a row are of one another (阿特金/斯)."""
    for at in range(len(kinds)):
        own, previous = marks[at], marks[at - 1]
        if not parts[at] or not own & mark.CHINESE:
            continue
        guess, unsure = kinds[at] == Kind.UNLISTED, _is_unsure(kinds[at], own)
        measure = (guess or own & mark.LONE) and _follows_digits(at, kinds, marks, adjacent)  # 8/月, 22/分胜
        if measure or (own & mark.HOLDS_FILLER and (guess or unsure)):  # 全是, 找人来
            parts[at] = ASIDE
        elif own & mark.SUFFIX and bonds[at] and parts[at - 1] >= STRAY and not previous & mark.ENDING:
            bonds[at], parts[at] = BOUND, NOUN if previous & mark.FAMILIAR else STRAY
        elif own & mark.LONE and parts[at] != ASIDE:
            parts[at] = STRAY if unsure else ASIDE
        elif guess and (not own & (mark.FAMILIAR | mark.NAMELIKE) or own & mark.STARTS_AS_A_SUFFIX):
            parts[at] = STRAY
        open_ended = not previous & (mark.ENDING | mark.ENDS_AS_A_NAME)
        if bonds[at] == LOOSE and unsure and open_ended and _is_unsure(kinds[at - 1], previous):
            bonds[at], parts[at] = CLOSE, STRAY


@inlined
def _bind_names(
    kinds: np.ndarray, marks: np.ndarray, adjacent: np.ndarray, bonds: np.ndarray, parts: np.ndarray
) -> None:
    """A name runs back from its ending (才子/佳/郡, 5/号楼), and a title from its closing quotation mark."""
    for last in range(1, len(kinds)):
        first, ending = last, marks[last] & mark.ENDING
        if ending and _follows_digits(last, kinds, marks, adjacent):
            first -= 1
        elif ending or (marks[last] & mark.ENDS_AS_A_NAME and not marks[last] & mark.FAMILIAR and parts[last]):
            while bonds[first] >= CLOSE or (bonds[first] and last - first < _NAME_REACH):
                kind, own, part = kinds[first - 1], marks[first - 1], parts[first - 1]
                nominal = part in (STRAY, NOUN, NAME) or kind == Kind.ADJECTIVE or not own & mark.FAMILIAR
                another = part == NAME or own & mark.ENDING or (own & mark.ENDS_AS_A_NAME and kind == Kind.NAME)
                if bonds[first] < CLOSE and (not nominal or (another and (first < last or not ending))):
                    break
                first -= 1
        elif marks[last] & mark.CLOSING_QUOTE and marks[last - 1] & mark.CHINESE and parts[last - 1]:
            first = last = last - 1
            while adjacent[first] and last - first < _TITLE_REACH:
                first -= 1
            if first == 0 or not marks[first - 1] & mark.OPENING_QUOTE:
                continue
        if first < last:
            bonds[first + 1 : last + 1], parts[first : last + 1] = BOUND, NAME


@inlined
def _grade_bonds(kinds: np.ndarray, marks: np.ndarray, bonds: np.ndarray, parts: np.ndarray) -> None:
    for at in range(1, len(kinds)):
        if bonds[at] != LOOSE:
            continue
        kind, own, part = kinds[at], marks[at], parts[at]
        left_kind, left, left_part = kinds[at - 1], marks[at - 1], parts[at - 1]
        named = part == NAME or kind in (Kind.NAME, Kind.UNLISTED)
        left_named = left_kind in (Kind.NAME, Kind.UNLISTED) or _is_unsure(left_kind, left)
        left_named = left_named and (named or not (left & mark.LONE and own & mark.LONG))
        prefixed = left & mark.LONE and own & mark.ENDS_AS_A_NAME and left_kind != Kind.VERB
        new_name = _is_whole_name(kind, own, part) or (left_part == PREDICATE and kind == Kind.NAME)
        # An ending, a suffix or a stray character that was not bound may still be of the word before it.
        hangs = (own & mark.ENDING and part != NAME) or (own & mark.STARTS_AS_A_SUFFIX and part <= STRAY)
        if part == STRAY:
            hangs = hangs or left_named or not left & mark.CHINESE or (own & mark.LONE and kind == Kind.NOUN)
        if _is_whole_name(left_kind, left, left_part) and (
            left_part == NAME or left & mark.ENDS_AS_A_NAME or not hangs
        ):
            bonds[at] = APART
        elif hangs or (named and (left_named or prefixed)):
            bonds[at] = CLOSE
        elif part < PREDICATE or left_part == ASIDE or new_name:
            bonds[at] = APART
        elif part == NOUN and kind != Kind.UNLISTED and (left_part != PREDICATE or left_kind == Kind.ADJECTIVE):
            bonds[at] = CLOSE if left_named else TIGHT


@inlined
def _bind_signs(kinds: np.ndarray, gaps: np.ndarray, marks: np.ndarray, bonds: np.ndarray, parts: np.ndarray) -> None:
    """A connector binds the parts of "covid-19" or "asp.net", and a letter the Chinese word after it, as in H股."""
    for at in range(1, len(kinds)):
        if gaps[at] != JOINED or marks[at - 1] & mark.CHINESE or kinds[at - 1] == Kind.PUNCTUATION:
            continue
        if marks[at] & mark.CHINESE and marks[at - 1] & mark.LONE and parts[at - 1] and kinds[at] != Kind.STOP:
            bonds[at], parts[at] = BOUND, NOUN if parts[at] and marks[at] & mark.LONE else parts[at]
        connects = marks[at] & mark.CONNECTOR and at + 1 < len(kinds) and gaps[at + 1] == JOINED
        if connects and not marks[at + 1] & mark.CHINESE and kinds[at + 1] != Kind.PUNCTUATION:
            bonds[at] = bonds[at + 1] = BOUND


@inlined
def _bind_negation(first: int, marks: np.ndarray, adjacent: np.ndarray, bonds: np.ndarray, parts: np.ndarray) -> None:
    """A negation is bound, through any slight words, to the word that it denies."""
    for last in range(first + 1, first + 1 + _NEGATION_REACH):
        if not adjacent[last]:
            break
        if parts[last]:
            bonds[first + 1 : last + 1] = BOUND
            # In Chinese, one that reaches past an aside has seldom found its own word.
            parts[first] = STRAY if parts[first] and marks[first] & mark.CHINESE else PREDICATE
        if parts[last] > STRAY:
            break
    if bonds[first + 1] and parts[first + 1] == ASIDE and marks[first + 1] & mark.LONE and not bonds[first + 2]:
        parts[first + 1] = PREDICATE  # 无人/管
