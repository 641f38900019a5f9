"""Choose each text's best phrases, skipping near-repeats, and spell them out."""

import numpy as np

from textgraph.core.jit import inlined, kernel
from textgraph.text.candidates import CANDIDATE, find_candidates
from textgraph.text.characters import text_of
from textgraph.text.keyword_weights import KeywordWeights
from textgraph.text.marks import CHINESE
from textgraph.text.reading import Reading
from textgraph.text.tokens import SpeltOut

_BAR, _BLANK, _NEWLINE, _PLURAL = map(ord, "| \ns")


def best_phrases(offsets: np.ndarray, reading: Reading, text: SpeltOut, weights: KeywordWeights, top: int) -> list[str]:
    """Return each row's `top` phrases, best first, joined by "|"."""
    longest = int(np.diff(offsets).max(initial=0))
    found = np.empty(longest * weights.most_tokens, CANDIDATE)
    scoring = weights.by_script, weights.roles, weights.by_width, weights.most_tokens
    # The kernel writes code points that are decoded once: Python strings for each phrase would cost more than it does.
    lines = _write_rows(offsets, tuple(reading), *text, *scoring, min(top, longest), found)
    return text_of(lines).split("\n")[:-1]


@kernel
def _write_rows(
    offsets: np.ndarray,
    arrays: tuple[np.ndarray, ...],
    codes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    by_script: np.ndarray,
    roles: np.ndarray,
    by_width: np.ndarray,
    most_tokens: int,
    top: int,
    found: np.ndarray,
) -> np.ndarray:
    reading, text = Reading(*arrays), SpeltOut(codes, starts, ends)
    keys, table = np.empty(len(found), np.uint64), np.empty(2 * len(found) + 2, np.int32)
    # No two of a row's phrases share a token, so the text's own length is room enough.
    lines, picks, length = np.empty(len(codes) + len(starts) + len(offsets), np.uint32), np.empty(top, np.int64), 0
    for row in range(len(offsets) - 1):
        start, end, script, slots = offsets[row], offsets[row + 1], 1, 1
        for token in range(start, end):
            if reading.marks[token] & CHINESE:
                script = 0
        while slots <= (end - start) * most_tokens:
            slots *= 2
        table[:slots] = -1
        cues, edges = by_script[script], roles[:, 1 + 2 * script :]
        count = find_candidates(
            reading, start, end, cues, edges, by_width[script], most_tokens, found, keys, table[:slots]
        )
        chosen = _choose(found[:count], reading.widths, text, cues, table[:count], picks)
        for pick in picks[:chosen]:
            for at in range(starts[found[pick].first], ends[found[pick].last]):
                lines[length] = _BLANK if codes[at] == _BAR else codes[at]
                length += 1
            lines[length] = _BAR
            length += 1
        length += chosen == 0
        lines[length - 1] = _NEWLINE
    return lines[:length]


@inlined
def _choose(
    found: np.ndarray, widths: np.ndarray, text: SpeltOut, cues: np.record, heap: np.ndarray, picks: np.ndarray
) -> int:
    """Put the best phrases in `picks`, and return their number."""
    chosen = 0
    for place in range(len(heap) - 1, -1, -1):
        heap[place] = place
        _sift_down(heap, len(heap), place, found)
    for size in range(len(heap) - 1, -1, -1):
        best, heap[0] = heap[0], heap[size]
        _sift_down(heap, size, 0, found)
        new = found[best]
        poor = new.score < cues.least_score or (new.first == new.last and widths[new.first] == 1)
        # Poor phrases and lone characters rank last, and serve only where a text has nothing else.
        if chosen == len(picks) or new.score == -np.inf or (chosen > 0 and poor):
            break
        repeat = False
        for pick in picks[:chosen]:
            old = found[pick]
            one, other = (text.starts[old.first], text.ends[old.last]), (text.starts[new.first], text.ends[new.last])
            overlaps = new.first <= old.last and old.first <= new.last
            nested = _contains(text.codes, one, other) or _contains(text.codes, other, one)
            more = (new.count - old.count) * (1 if other[1] - other[0] < one[1] - one[0] else -1)
            if overlaps or (nested and more < cues.stands_alone):
                repeat = True
                break
        if not repeat:
            picks[chosen] = best
            chosen += 1
    return chosen


@inlined
def _sift_down(heap: np.ndarray, size: int, place: int, found: np.ndarray) -> None:
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and found[heap[child + 1]].score > found[heap[child]].score:
            child += 1
        if found[heap[child]].score <= found[heap[place]].score:
            break
        heap[place], heap[child] = heap[child], heap[place]
        place = child


@inlined
def _contains(text: np.ndarray, whole: tuple[int, int], part: tuple[int, int]) -> bool:
    """物业费 contains 物业, and "neural networks" contains "network"; "javascript" does not contain "java"."""
    length = part[1] - part[0]
    for start in range(whole[0], whole[1] - length + 1):
        end = start
        while end < start + length and text[end] == text[part[0] + end - start]:
            end += 1
        if end < start + length:
            continue
        if end < whole[1] and text[end] == _PLURAL:
            end += 1
        cuts_head = start > whole[0] and _is_alphabetic(text[start - 1]) and _is_alphabetic(text[start])
        cuts_tail = end < whole[1] and _is_alphabetic(text[end - 1]) and _is_alphabetic(text[end])
        if not cuts_head and not cuts_tail:
            return True
    return False


@inlined
def _is_alphabetic(letter: int) -> bool:
    """Whether this is part of an alphabetic word: a digit, or a letter from a block before the Chinese ones."""
    return 0x30 <= letter < 0x2000
