"""Columns that count readers' votes, and counts as websites write them."""

import re
import unicodedata
from collections.abc import Sequence

import numpy as np

from textgraph.corpus.column_names import fold

_COUNTED = "(?:num(?:ber)?(?:of)?|n|total|总|總)?(?:{})(?:s|count|total|[人次票总總]?[数數]量?|量|票)?"
_VOTES = re.compile(
    _COUNTED.format(
        "[点點按获獲]?[赞讚贊][同成]?|支持|[顶頂]|[投得]?票|附议|反[对對]|[点點]?踩|"
        "(?:up|down)?vote|(?:dis)?like|thumbs?(?:up|down)|favou?rite|supporter|signature"
    )
)
_UNITS = {"k": 1e3, "千": 1e3, "w": 1e4, "万": 1e4, "萬": 1e4, "m": 1e6, "亿": 1e8, "億": 1e8}
# A count is a whole number, so a mark before three digits groups thousands, whichever mark it is.
_WHOLE = re.compile(r"(\d{1,12}|[1-9]\d{0,2}(?:[,.' ]\d{3}){1,3})(?:[.,]00?)?\+?")
_EXPONENT = re.compile(r"\d(?:\.\d+)?e\+?0?\d")  # as a spreadsheet may save it
_ROUNDED = re.compile(rf"(\d{{1,6}}(?:[.,]\d\d?)?) ?([{''.join(_UNITS)}])\+?")


def holds_votes(name: str, filled_cells: Sequence[str]) -> bool:
    """Votes for and against alike, since both show that a text was noticed."""
    return bool(_VOTES.fullmatch(fold(name))) and 2 * sum(_count(cell) is not None for cell in filled_cells) > len(
        filled_cells
    )


def read_votes(name: str, cells: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """Each cell's count, and a note on any that could not be read."""
    counts = {cell: _count(cell) for cell in set(cells)}
    unread = [cell for cell in cells if counts[cell] is None and cell.strip()]
    notes = [f"{len(unread):,} cells in {name!r} are not counts, such as {cell.strip()[:30]!r}." for cell in unread[:1]]
    return np.array([counts[cell] or 0 for cell in cells], np.int64), notes


def _count(cell: str) -> int | None:
    plain = unicodedata.normalize("NFKC", cell[:40]).strip().lower()
    if match := _WHOLE.fullmatch(plain):
        return int(re.sub(r"\D", "", match[1]))
    if _EXPONENT.fullmatch(plain):
        return round(float(plain))
    match = _ROUNDED.fullmatch(plain)
    return round(float(match[1].replace(",", ".")) * _UNITS[match[2]]) if match else None
