"""When two cells are the same id or the same text, after a trip through a spreadsheet or an edit."""

import re
import unicodedata
from collections.abc import Iterator

from textgraph.corpus.row_keys import ELLIPSIS, EXCERPT_CHARS

_NOT_COMPARED = re.compile(r"^'+|[\s\x00-\x1f]+")  # what a spreadsheet may add to a text, or drop
_WHOLE_NUMBER = re.compile(r"0*([0-9]+?)(?:\.0+)?").fullmatch
_ROUNDED = re.compile(r"[0-9](?:\.[0-9]+)?[Ee]\+[0-9]+|[0-9]{15}0+").fullmatch  # Excel keeps 15 digits, or shows fewer
# The group is a word, or a Chinese character. The other branches match what gets redacted, and what takes its place.
_WORD = re.compile(
    r"[\[【<][^\]】>]{0,20}[\]】>]|[0-9][0-9*x -]{4,}[0-9x]|x{2,}|某|redacted|removed|([a-z]+|[0-9]+|[^\W_])"
)
_FEWEST_KEPT_WORDS, _LEAST_KEPT_SHARE = 3, 0.25  # of the longer text, that an edit leaves as they were
_MOST_REPLACED_SHARE = 0.2  # of the shorter text


def comparable_id(identifier: str) -> str:
    """An id without the zeros that Excel drops. One that Excel has rounded identifies nothing, and gives ""."""
    if _ROUNDED(identifier):
        return ""
    return number[1] if (number := _WHOLE_NUMBER(identifier)) else identifier


def comparable_text(text: str) -> str:
    return _NOT_COMPARED.sub("", unicodedata.normalize("NFKC", text))


def fingerprint(text: str) -> int:
    """Equal for the same text, within one process."""
    return hash(comparable_text(text))


def is_partial(text: str) -> bool:
    """Whether a text may stand for a longer one, since it is blank or ends in an ellipsis."""
    return not text.strip() or text.endswith(ELLIPSIS)


def is_start_of(partial: str, text: str) -> bool:
    return comparable_text(text).startswith(comparable_text(partial.removesuffix(ELLIPSIS)))


def words_of(text: str) -> Iterator[str]:
    """The words by which edits are judged. Long numbers and placeholders such as [removed] are left out."""
    return (word[1] for word in _WORD.finditer(text[:EXCERPT_CHARS].lower()) if word[1])


def replaced_words(old: list[str], new: list[str]) -> int | None:
    """How many words an edit replaced, apart from those that it only added or removed. None if it is no mere edit.

    Two messages from one template are alike too. They differ by replaced words, so few of those are allowed.
    """
    from rapidfuzz.distance import LCSseq

    kept, (shorter, longer) = LCSseq.similarity(old, new), sorted([len(old), len(new)])
    keeps_enough = kept >= max(_FEWEST_KEPT_WORDS, _LEAST_KEPT_SHARE * longer)
    is_edit = keeps_enough and shorter - kept <= _MOST_REPLACED_SHARE * shorter
    return shorter - kept if is_edit else None
