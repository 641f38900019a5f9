"""What a column holds, judged from its first cells, for tables whose names don't say."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import zip_longest

MIN_TEXT_WIDTH = 8  # four Chinese characters
MAX_LABEL_WIDTH = 80
MAX_NAME_WIDTH = 24  # a wider cell is more likely a text than a column's name
FLAGS = {"": False, "0": False, "0.0": False, "false": False, "1": True, "1.0": True, "true": True}

is_number = re.compile(r"[+-]?\d+(\.\d+)?").fullmatch
_WORDS = re.compile(r"[\u3040-\ud7ff]{3}|[^\W\d]\S*\s+\S*[^\W\d]")
_NOT_A_CLASS = re.compile(r"-?\d+\.\d*[1-9]\d*|\d{1,4}[-/年.]\d{1,2}[-/月.].*|\d+:\d\d.*|\d{7,}|https?:.*|train|test")
_SENTENCE_MARK = re.compile("[，。！]|[.!,] |[a-z]{2}[.!]$")


class Profile:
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
        wordy = sum(bool(_WORDS.search(cell[:200])) for cell in self.cells)
        return self.width >= MIN_TEXT_WIDTH and 2 * wordy >= len(self.cells) and not self._repeats_names

    @property
    def holds_classes(self) -> bool:
        return self._repeats_names and 2 * sum(map(bool, map(_NOT_A_CLASS.fullmatch, self.counts))) < len(self.counts)

    @property
    def holds_flags(self) -> bool:
        return all(cell.lower() in FLAGS for cell in self.counts)

    @property
    def holds_numbers(self) -> bool:
        return len(self.cells) > 1 and all(map(is_number, self.counts))

    @property
    def _repeats_names(self) -> bool:
        repeated = sum(count for count in self.counts.values() if count > 1)
        names = sum(width(cell) <= MAX_LABEL_WIDTH and not is_sentence(cell) for cell in self.counts)
        return 2 * repeated > len(self.cells) and 2 * names > len(self.counts)


def profiles_of(rows: Sequence[Sequence[str]], columns: int) -> list[Profile]:
    return [Profile(cells[1:]) for cells in zip_longest([""] * columns, *rows, fillvalue="")][:columns]


def width(cell: str) -> int:
    """As on a screen, where a Chinese character takes two places."""
    return (len(cell) + len(cell.encode(errors="replace"))) // 2


def is_sentence(cell: str) -> bool:
    return width(cell) > MAX_NAME_WIDTH and bool(_SENTENCE_MARK.search(cell) or width(cell) > 2 * MAX_NAME_WIDTH)
