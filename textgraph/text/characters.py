"""Text as an array of code points, which compiled loops can read without the GIL."""

from collections.abc import Callable

import numpy as np

from textgraph.core.jit import kernel

_CODE_POINTS = 0x110000
_PRIME = np.uint64(0x9E3779B97F4A7C15)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def text_of(codes: np.ndarray) -> str:
    return str(codes.data, "utf-32-le")


class CharacterTable:
    """Sorts characters into classes from 1 to 255, asking about each only when it is first met."""

    def __init__(self, classify: Callable[[str], int]) -> None:
        self._classify, self._classes = classify, np.zeros(_CODE_POINTS, np.uint8)

    def __call__(self, codes: np.ndarray) -> np.ndarray:
        classes = self._classes.take(codes)
        if classes.all():
            return classes
        new = np.flatnonzero(np.bincount(codes[classes == 0]))
        self._classes[new] = [self._classify(chr(code)) for code in new.tolist()]
        return self._classes.take(codes)


def distinct_spans(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[list[str], np.ndarray]:
    """Return the distinct spans in order of first appearance, and each span's place among them."""
    lines, ids = _distinct_spans(codes, starts, ends)
    return text_of(lines).split("\n")[:-1], ids


@kernel
def _distinct_spans(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    mask = 1
    while mask < 2 * len(starts):
        mask = 2 * mask + 1
    table, ids = np.full(mask + 1, -1, np.int32), np.empty(len(starts), np.int32)
    lines, bounds = np.empty(len(codes) + len(starts), np.uint32), np.zeros(len(starts) + 1, np.int64)
    found = 0
    for span in range(len(starts)):
        start, length, key = starts[span], ends[span] - starts[span], np.uint64(0)
        for at in range(length):
            key = (key + codes[start + at]) * _PRIME
        slot = np.int64(key >> np.uint64(32)) & mask
        while table[slot] >= 0:
            word, same = table[slot], 0
            while same < length and lines[bounds[word] + same] == codes[start + same]:
                same += 1
            if same == length == bounds[word + 1] - bounds[word] - 1:
                break
            slot = (slot + 1) & mask
        if table[slot] < 0:
            for at in range(length):
                lines[bounds[found] + at] = codes[start + at]
            lines[bounds[found] + length] = 10  # a line break, which no span has
            table[slot], bounds[found + 1] = found, bounds[found] + length + 1
            found += 1
        ids[span] = table[slot]
    return lines[: bounds[found]], ids
