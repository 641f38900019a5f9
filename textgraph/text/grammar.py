"""Give each token its bond and its part, binding what no phrase may cut: words, names, signs and negations.

No value depends on another row, because every row starts with a line break.
"""

import numpy as np

from textgraph.core.jit import inlined, kernel
from textgraph.text import marks as mark
from textgraph.text.bonds import ASIDE, BOUND, CLOSE, LOOSE, NAME, NOUN, PARTS, PREDICATE, STRAY, is_unsure
from textgraph.text.grading import grade_bonds
from textgraph.text.kinds import Kind
from textgraph.text.tokens import JOINED, LINE_BREAK, SPACE

_NEGATION_REACH = 4  # "not a very good"
_NAME_REACH = 4  # tokens before an ending
_JOINT_REACH = 6  # characters before an ending, where one name takes in another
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
            parts[at] = PARTS[kinds[at]]
            if finds_names and marks[at] & mark.CHINESE and kinds[at] in (Kind.FUNCTION, Kind.NUMBER):
                parts[at] = ASIDE  # 自/适应, 多/尺度
        if kinds[at] != Kind.PUNCTUATION and kinds[at - 1] != Kind.PUNCTUATION:
            chinese = (marks[at] | marks[at - 1]) & mark.CHINESE  # in which a space ends a phrase
            adjacent[at] = gaps[at] == JOINED or (gaps[at] == SPACE and not chinese)
        if adjacent[at] and parts[at] and parts[at - 1]:
            bonds[at] = LOOSE
    if finds_names:
        _bind_characters(kinds, marks, adjacent, bonds, parts)
        _bind_names(kinds, marks, adjacent, bonds, parts, starts)
        _bind_titles(gaps, marks, adjacent, bonds, parts)
        grade_bonds(kinds, marks, bonds, parts)
    _bind_signs(kinds, gaps, marks, bonds, parts)
    for at in range(len(kinds)):
        if marks[at] & mark.NEGATION and adjacent[at + 1]:
            echo = starts[at + 1] if marks[at] & mark.LONE else ends[at] - 1
            if not adjacent[at] or codes[starts[at] - 1] != codes[echo]:  # 能/不能 and 合/不/合理 only ask
                _bind_negation(at, marks, adjacent, bonds, parts)
    return bonds, parts


@inlined
def _may_end_a_name(kind: int, marks: int) -> bool:
    """As a rare word may (蓉园), or a long word for a kind of place (贸易有限公司)."""
    return bool(
        marks & mark.ENDS_AS_A_NAME and (not marks & mark.FAMILIAR or (marks & mark.LONG and kind == Kind.NOUN))
    )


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
        guess, unsure = kinds[at] == Kind.UNLISTED, is_unsure(kinds[at], own)
        open_ended = not previous & (mark.ENDING | mark.ENDS_AS_A_NAME)
        measure = (guess or own & mark.LONE) and _follows_digits(at, kinds, marks, adjacent)  # 8/月, 22/分胜
        if measure or (own & mark.HOLDS_FILLER and (guess or unsure)):  # 全是, 找人来
            parts[at] = ASIDE
        elif own & mark.SUFFIX and bonds[at] and parts[at - 1] >= STRAY and open_ended:
            bonds[at], parts[at] = BOUND, NOUN if previous & mark.FAMILIAR else STRAY
        elif own & mark.LONE and parts[at] != ASIDE:
            parts[at] = STRAY if unsure else ASIDE
        elif guess and (not own & (mark.FAMILIAR | mark.NAMELIKE) or own & mark.STARTS_AS_A_SUFFIX):
            parts[at] = STRAY
        if bonds[at] == LOOSE and unsure and open_ended and is_unsure(kinds[at - 1], previous):
            bonds[at], parts[at] = CLOSE, STRAY


@inlined
def _bind_names(
    kinds: np.ndarray, marks: np.ndarray, adjacent: np.ndarray, bonds: np.ndarray, parts: np.ndarray, starts: np.ndarray
) -> None:
    """A name runs back from its ending (才子/佳/郡, 5/号楼)."""
    for last in range(1, len(kinds)):
        first, ending = last, marks[last] & mark.ENDING
        if ending and _follows_digits(last, kinds, marks, adjacent):
            first -= 1
        elif ending or (parts[last] and _may_end_a_name(kinds[last], marks[last])):
            while bonds[first] >= CLOSE or _takes_in(first - 1, last, kinds, marks, bonds, parts, starts):
                first -= 1
            while first + 1 < last and kinds[first] == Kind.VERBAL_NOUN and marks[first] & mark.COMMON:
                first += 1  # 影响/广厦/新村
        if first < last:
            bonds[first + 1 : last + 1], parts[first : last + 1] = BOUND, NAME
        if (first < last or ending) and parts[first] and _lacks_its_start(first, last, marks, adjacent, parts):
            parts[first] = STRAY


@inlined
def _takes_in(
    at: int, last: int, kinds: np.ndarray, marks: np.ndarray, bonds: np.ndarray, parts: np.ndarray, starts: np.ndarray
) -> bool:
    """Whether the name that ends at `last` reaches back to a token. An address before it is a name of its own."""
    if not bonds[at + 1] or last - at > _NAME_REACH:
        return False
    kind, own, part, closing = kinds[at], marks[at], parts[at], at + 1 == last and marks[last] & mark.ENDING
    if not closing and (part == NAME or own & mark.ENDING or (own & mark.ENDS_AS_A_NAME and kind == Kind.NAME)):
        while bonds[at] >= CLOSE:
            at -= 1
        return bool(not own & mark.ENDS_AS_AN_ADDRESS and starts[last] - starts[at] <= _JOINT_REACH)
    after_a_name = bonds[at] and kinds[at - 1] in (Kind.NAME, Kind.UNLISTED) and not marks[at - 1] & mark.LONG
    if kind == Kind.VERB and closing and after_a_name:  # 合丰/安置/小区
        return True
    numeral = kind == Kind.NUMBER and not own & mark.LONE  # 五一/大道
    return part in (STRAY, NOUN, NAME) or kind == Kind.ADJECTIVE or numeral or not own & mark.FAMILIAR


@inlined
def _lacks_its_start(first: int, last: int, marks: np.ndarray, adjacent: np.ndarray, parts: np.ndarray) -> bool:
    """Whether a name is what is left of a longer one: 市/民/中心, 润/和/紫/郡."""
    if first + 1 == last and marks[first] & ~marks[last] & mark.LONE and marks[first] & mark.CHINESE:
        return bool(marks[last] & mark.ENDING)
    return bool(adjacent[first] and adjacent[first - 1] and marks[first - 1] & mark.LONE and parts[first - 2] == STRAY)


@inlined
def _bind_titles(
    gaps: np.ndarray, marks: np.ndarray, adjacent: np.ndarray, bonds: np.ndarray, parts: np.ndarray
) -> None:
    """A few words between quotation marks, on one line, are a name."""
    for close in range(1, len(marks)):
        if not marks[close] & mark.CLOSING_QUOTE or gaps[close] == LINE_BREAK:
            continue
        first = last = close - 1
        while adjacent[first] and last - first < _TITLE_REACH:
            first -= 1
        opened = gaps[first] != LINE_BREAK and marks[first - 1] & mark.OPENING_QUOTE
        if opened and first < last and marks[last] & mark.CHINESE and parts[last]:
            bonds[first + 1 : close], parts[first:close] = BOUND, NAME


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
            # In Chinese, one that reaches past an aside, or past anything to a noun, has seldom found its own word.
            far = parts[first] or (last > first + 1 and parts[last] >= NOUN)
            parts[first] = STRAY if far and marks[first] & mark.CHINESE else PREDICATE
        if parts[last] > STRAY:
            break
    if bonds[first + 1] and parts[first + 1] == ASIDE and marks[first + 1] & mark.LONE and not bonds[first + 2]:
        parts[first + 1] = PREDICATE  # 无人/管
