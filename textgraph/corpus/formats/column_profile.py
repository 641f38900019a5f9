"""What a column holds, judged from its first cells, for tables whose names don't say."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import zip_longest

MIN_TEXT_WIDTH = 8  # four Chinese characters
MAX_LABEL_WIDTH = 80
MAX_NAME_WIDTH = 24  # a wider cell is more likely a text than a column's name

is_number = re.compile(r"[+-]?\d+(\.\d+)?").fullmatch
_WORDS = re.compile(r"[\u3040-\ud7ff]{3}|[^\W\d]\S*\s+\S*[^\W\d]")
_DATE = r"\d{1,4}[-/年.]\d{1,2}[-/月.].*|\d+:\d\d.*"
is_date = re.compile(_DATE).fullmatch
_NOT_A_CLASS = re.compile(rf"-?\d+\.\d*[1-9]\d*|{_DATE}|\d{{7,}}|https?:.*|train|test")
_SENTENCE_MARK = re.compile("[，。！]|[.!,] |[a-z]{2}[.!]$")


class ColumnProfile:
    def __init__(self, cells: Sequence[str]) -> None:
        self.rows = len(cells)
        self.cells = [stripped for cell in cells if (stripped := cell.strip())]
        self.counts = Counter(self.cells)

    @cached_property
    def width(self) -> float:
        """The mean over all rows, so a column that is seldom filled is narrow."""
        return sum(map(width, self.cells)) / max(1, self.rows)

    @property
    def holds_texts(self) -> bool:
        wordy = sum(map(has_words, self.cells))
        least = MAX_NAME_WIDTH if self._repeats_names else MIN_TEXT_WIDTH  # exports repeat their texts too
        return self.width >= least and 2 * wordy >= len(self.cells)

    @property
    def holds_classes(self) -> bool:
        unlikely = sum(bool(_NOT_A_CLASS.fullmatch(cell)) for cell in self.counts)
        return self._repeats_names and 2 * unlikely < len(self.counts) and not self._holds_tallies

    @property
    def holds_flags(self) -> bool:
        """One stray cell, such as a total, is let pass."""
        return sum(count for cell, count in self.counts.items() if as_flag(cell) is None) <= (len(self.cells) > 5)

    @property
    def novelty(self) -> float:
        """The chance that one more cell has a new value (Good-Turing)."""
        return list(self.counts.values()).count(1) / max(1, len(self.cells))

    @property
    def _holds_tallies(self) -> bool:
        """Counts of votes or views trail off into scattered numbers, which the codes of classes don't."""
        numbers = list(map(float, self.counts)) if self.holds_numbers else [0]
        scattered = max(numbers) - min(numbers) >= 1.25 * len(numbers)
        return scattered and round(self.novelty * len(self.cells)) > max(1, len(numbers) / 5)

    @property
    def holds_numbers(self) -> bool:
        return len(self.cells) > 1 and all(map(is_number, self.counts))

    @property
    def holds_dates(self) -> bool:
        return len(self.cells) > 1 and sum(bool(is_date(cell)) for cell in self.cells) > 0.8 * len(self.cells)

    @property
    def _repeats_names(self) -> bool:
        repeated = sum(count for count in self.counts.values() if count > 1)
        names = sum(width(cell) <= MAX_LABEL_WIDTH and not is_sentence(cell) for cell in self.counts)
        return 2 * repeated > len(self.cells) and 2 * names > len(self.counts)


def profiles_of(rows: Sequence[Sequence[str]], columns: int) -> list[ColumnProfile]:
    return [ColumnProfile(cells[1:]) for cells in zip_longest([""] * columns, *rows, fillvalue="")][:columns]


@lru_cache(maxsize=256)
def as_flag(cell: str) -> bool | None:
    """Whether a cell says 1 or 0, in any spelling. A blank is 0, and anything else None."""
    with suppress(ValueError):
        return {0.0: False, 1.0: True}.get(float(cell))
    return {"": False, "false": False, "true": True}.get(cell.strip().lower())


def has_words(cell: str) -> bool:
    return bool(_WORDS.search(cell[:200]))


def width(cell: str) -> int:
    """As on a screen, where a Chinese character takes two places."""
    return (len(cell) + len(cell.encode(errors="replace"))) // 2


def is_sentence(cell: str) -> bool:
    return width(cell) > MAX_NAME_WIDTH and bool(_SENTENCE_MARK.search(cell) or width(cell) > 2 * MAX_NAME_WIDTH)
