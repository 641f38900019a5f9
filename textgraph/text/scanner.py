"""Where each token of a normalised batch starts and ends."""

import re
from typing import NamedTuple

import numpy as np

from textgraph.core.jit import kernel
from textgraph.text.characters import END_OF_TEXT, CharacterTable
from textgraph.text.normalisation import has_chinese
from textgraph.text.tokens import JOINED, LINE_BREAK, SPACE
from textgraph.text.userdict import ENTRY_MARK

CHINESE, _BREAK, _BLANK, _LATIN, _DIGIT, _LETTER, _ACCENT, _SIGN = range(1, 9)
_CLASSES = [
    "[\n\r\v\f\x85\u2028\u2029]",
    r"\s",
    "[a-z]",
    r"\d",
    r"\w",
    "[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e]",  # marks that \w leaves out
    ".",
]
_CLASS = re.compile("|".join(f"({pattern})" for pattern in _CLASSES))
ENTRY = ord(ENTRY_MARK)
_HASH, _DOT, _PLUS, _PERCENT, _APOSTROPHE, _N, _T = map(ord, "#.+%'nt")
_CLITICS = tuple(int.from_bytes(clitic.encode()) for clitic in ("s", "re", "ve", "ll", "d", "m"))


class Spans(NamedTuple):
    """Token t is `codes[starts[t]:ends[t]]`. `gaps` and `offsets` are as in `Tokens`."""

    starts: np.ndarray
    ends: np.ndarray
    gaps: np.ndarray
    offsets: np.ndarray


def _class_of(character: str) -> int:
    return CHINESE if has_chinese(character) else CHINESE + (next(_CLASS.finditer(character)).lastindex or 0)


character_classes = CharacterTable(_class_of)


@kernel
def scan(
    codes: np.ndarray, classes: np.ndarray, closes: np.ndarray, rows: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return the arrays of `Spans`. `closes` marks each Chinese word's end.

    Every text ends with END_OF_TEXT, which matches nothing, so looking one character on is always safe.
    """
    starts, ends = np.empty(len(codes), np.int32), np.empty(len(codes), np.int32)
    gaps, offsets = np.empty(len(codes), np.uint8), np.zeros(rows + 1, np.int64)
    at = count = row = 0
    gap = LINE_BREAK
    while at < len(codes):
        start, code, sort = at, codes[at], classes[at]
        at += 1
        if code == END_OF_TEXT:
            row, gap = row + 1, LINE_BREAK
            offsets[row] = count
            continue
        if sort in (_BREAK, _BLANK):
            gap = max(gap, LINE_BREAK if sort == _BREAK else SPACE)
            continue
        if code == ENTRY:
            start += 1
            while codes[at] != ENTRY:
                at += 1
        elif sort == CHINESE:
            while not closes[at - 1] and classes[at] == CHINESE:
                at += 1
        elif sort == _LATIN and codes[at] == _HASH and classes[at + 1] != _LATIN:  # c#
            at += 1
        elif _LATIN <= sort <= _LETTER:
            while _LATIN <= classes[at] <= _ACCENT or (
                codes[at] == _DOT and classes[at - 1] == _DIGIT and classes[at + 1] == _DIGIT
            ):
                at += 1
            if classes[at - 1] == _LATIN and codes[at] == _PLUS and codes[at + 1] == _PLUS:  # c++
                at += 2
            elif classes[at - 1] == _DIGIT and codes[at] == _PERCENT:
                at += 1
            elif codes[at - 1] == _N and codes[at] == _APOSTROPHE and codes[at + 1] == _T:  # don't
                at += 2 * (classes[at + 2] != _LATIN)
        elif code == _APOSTROPHE and classes[start - 1] == _LATIN:
            end, letters = at, 0
            while classes[end] == _LATIN and end < at + 3:
                end, letters = end + 1, letters << 8 | codes[end]
            if letters in _CLITICS:
                at = end
        starts[count], ends[count], gaps[count] = start, at, gap
        at, count, gap = at + (code == ENTRY), count + 1, JOINED
    return starts[:count], ends[:count], gaps[:count], offsets
