"""Find the columns that count readers' votes."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

import numpy as np

from textgraph.corpus.column_names import fold

_COUNTED = "(?:num(?:ber)?(?:of)?|n|total|总|總)?(?:{})(?:s|count|total|[人次票总總]?[数數]量?|量|票)?"
_VOTES = re.compile(
    _COUNTED.format(
        "[点點按获獲]?[赞讚贊][同成]?|支持|[顶頂]|[投得]?票|附议|反[对對]|[点點]?踩|"
        "(?:up|down)?vote|(?:dis)?like|thumbs?(?:up|down)|favou?rite|supporter|signature"
    )
)
_NUMBER = re.compile(r"(\d{1,12}(?:\.\d+)?) ?([kw千万萬]?)\+?")
_UNITS = {"": 1, "k": 1_000, "千": 1_000, "w": 10_000, "万": 10_000, "萬": 10_000}
_ENOUGH = 0.6  # of a column's filled cells must be numbers


def find_votes(columns: Mapping[str, Sequence[str]]) -> dict[str, np.ndarray]:
    """Each such column's counts, for and against alike: both show that a text was noticed."""
    found = {}
    for name, cells in columns.items():
        if _VOTES.fullmatch(fold(name)):
            counts = np.array([_count(cell) for cell in cells])
            if np.isfinite(counts).sum() > _ENOUGH * sum(bool(cell.strip()) for cell in cells):
                found[name] = np.nan_to_num(counts).round().astype(np.int64)
    return found


def _count(cell: str) -> float:
    match = _NUMBER.fullmatch(unicodedata.normalize("NFKC", cell).strip().lower().replace(",", ""))
    return float(match[1]) * _UNITS[match[2]] if match else np.nan
