"""Label cells, and the spellings of one label."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

_SEPARATOR = re.compile("[|｜]")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\0"))
_FORMULA_GUARD = re.compile(r"^'(?=[=+@-])")  # which the CSV writer adds
_POINT_ZERO = re.compile(r"^(-?\d+)\.0+$")
_SPREADSHEET_ERRORS = {"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NULL!", "#NUM!"}


@lru_cache(maxsize=8192)
def parse_labels(cell: str) -> tuple[str, ...]:
    parts = (part.strip() for part in _SEPARATOR.split(_FORMULA_GUARD.sub("", cell.translate(_INVISIBLE))))
    return tuple(dict.fromkeys(part for part in parts if part and part not in _SPREADSHEET_ERRORS))


def label_key(label: str) -> str:
    """Equal for spellings of one label: Noise, ｎｏｉｓｅ and NOISE, or 1 and 1.0, but not 1 and 01."""
    return _POINT_ZERO.sub(r"\1", " ".join(unicodedata.normalize("NFKC", label).casefold().split()))


def usual_spellings(labels: Iterable[str]) -> dict[str, str]:
    """Map each spelling to the commonest one of its label, whatever their order."""
    counts = Counter(labels)
    usual: dict[str, str] = {}
    for label in sorted(counts, key=lambda label: (-counts[label], len(label), label)):
        usual.setdefault(label_key(label), label)
    return {label: usual[label_key(label)] for label in counts}
