"""Text as an array of code points, which compiled loops can read without the GIL."""

from collections.abc import Callable

import numpy as np

from textgraph.core.jit import kernel

# Control characters are deleted from every text, which frees them to mark places in a batch.
END_OF_TEXT = 3
_CODE_POINTS = 0x110000
PRIME = np.uint64(0x9E3779B97F4A7C15)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(bytearray(text, "utf-32-le", "surrogatepass"), np.uint32)  # writable: kernels compile once


def text_of(codes: np.ndarray) -> str:
    return str(codes.data, "utf-32-le")


def rewritten(codes: np.ndarray, places: np.ndarray, rewrite: Callable[[int, np.ndarray], str]) -> np.ndarray:
    """Replace each text of a batch that holds one of these places, given its row and its codes."""
    if not len(places):
        return codes
    ends, parts, done = np.flatnonzero(codes == END_OF_TEXT), [], 0
    rows = np.unique(np.searchsorted(ends, places))
    for row, start, end in zip(rows.tolist(), np.append(0, ends + 1)[rows].tolist(), ends[rows].tolist(), strict=True):
        parts += [codes[done:start], code_points(rewrite(row, codes[start:end]))]
        done = end
    return np.concatenate([*parts, codes[done:]])


class CharacterTable:
    """Gives each character a number above 0, asking about each only when it is first met."""

    def __init__(self, classify: Callable[[str], int], dtype: type = np.uint8) -> None:
        self._classify = classify
        self._classes: np.ndarray = np.zeros(_CODE_POINTS, dtype)

    def __call__(self, codes: np.ndarray) -> np.ndarray:
        classes: np.ndarray = _look_up(self._classes, codes)
        if classes.all():
            return classes
        new = np.flatnonzero(np.bincount(codes[classes == 0]))
        self._classes[new] = [self._classify(chr(code)) for code in new.tolist()]
        return self._classes[codes]


@kernel
def _look_up(table: np.ndarray, codes: np.ndarray) -> np.ndarray:
    """NumPy would first copy the codes to 64 bits."""
    found = np.empty(len(codes), table.dtype)
    for at in range(len(codes)):
        found[at] = table[codes[at]]
    return found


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
            key = (key + codes[start + at]) * PRIME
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
