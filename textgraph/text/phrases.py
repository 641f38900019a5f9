"""Choose each text's best phrases, skipping near-repeats, and spell them out."""

from itertools import chain

import numpy as np

from textgraph.core.jit import in_threads, kernel, spans
from textgraph.core.ragged import offsets_of
from textgraph.text.candidates import Candidates, find_candidates
from textgraph.text.grammar import Grammar
from textgraph.text.keyword_weights import KeywordWeights
from textgraph.text.tokens import SPACE, Tokens

_ROWS_AT_ONCE = 1000
_BAR, _BLANK, _NEWLINE, _PLURAL = map(ord, "| \ns")


def best_phrases(
    tokens: Tokens, word_scores: np.ndarray, idf: np.ndarray, grammar: Grammar, weights: KeywordWeights, top: int
) -> list[str]:
    """Return each row's `top` phrases, best first, joined by "|"."""
    # The kernel writes code points that are decoded once: Python strings for each phrase would cost more than it does.
    letters = np.frombuffer("".join(tokens.words).replace("|", " ").encode("utf-32-le"), np.uint32)
    bounds = offsets_of([len(word) for word in tokens.words])
    lengths, least = np.diff(bounds), weights.least_score

    def write(rows: slice) -> list[str]:
        offsets = tokens.offsets[rows.start : rows.stop + 1]
        found = find_candidates(offsets, word_scores, idf, grammar, weights)
        # Phrases that reach `text` share no token, so the rows' own length is room enough.
        room = (lengths[tokens.ids[offsets[0] : offsets[-1]]] + 1).sum()
        text = np.empty(room + len(offsets), np.uint32)
        length = _write_rows(found, tokens.ids, tokens.gaps, grammar.width, letters, bounds, top, least, text)
        return text[:length].tobytes().decode("utf-32-le").split("\n")[:-1]

    return list(chain.from_iterable(in_threads(write, spans(len(tokens), _ROWS_AT_ONCE))))


@kernel
def _write_rows(
    found: Candidates,
    ids: np.ndarray,
    gaps: np.ndarray,
    widths: np.ndarray,
    letters: np.ndarray,
    bounds: np.ndarray,
    top: int,
    least_score: float,
    text: np.ndarray,
) -> int:
    """Write a line for each row into `text`, and return their total length."""
    firsts, lasts, scores, offsets = found
    order = np.arange(len(scores))
    starts = np.zeros(top + 1, np.int64)  # where this row's phrases start in `text`
    picks = np.zeros(top, np.int64)
    for row in range(len(offsets) - 1):
        heap, chosen = order[offsets[row] : offsets[row + 1]], 0
        for place in range(len(heap) // 2 - 1, -1, -1):
            _sift_down(heap, len(heap), place, scores)
        for size in range(len(heap) - 1, -1, -1):
            best, heap[0] = heap[0], heap[size]
            _sift_down(heap, size, np.int64(0), scores)
            first, last = firsts[best], lasts[best]
            poor = scores[best] < least_score or (first == last and widths[first] == 1)
            # Poor phrases and lone characters rank last, and serve only where a text has nothing else.
            if chosen == top or scores[best] == -np.inf or (chosen > 0 and poor):
                break
            repeat, end = False, starts[chosen]
            for earlier in range(chosen):
                repeat |= first <= lasts[picks[earlier]] and firsts[picks[earlier]] <= last
            if repeat:
                continue
            for token in range(first, last + 1):
                if token > first and gaps[token] == SPACE:
                    text[end] = _BLANK
                    end += 1
                for letter in range(bounds[ids[token]], bounds[ids[token] + 1]):
                    text[end] = letters[letter]
                    end += 1
            for earlier in range(chosen):
                old, new = (starts[earlier], starts[earlier + 1] - 1), (starts[chosen], end)
                repeat = repeat or _contains(text, old, new) or _contains(text, new, old)
            if not repeat:
                text[end], picks[chosen], starts[chosen + 1] = _BAR, best, end + 1
                chosen += 1
        starts[0] = starts[chosen] if chosen else starts[0] + 1
        text[starts[0] - 1] = _NEWLINE
    return starts[0]


@kernel
def _sift_down(heap: np.ndarray, size: int, place: int, scores: np.ndarray) -> None:
    while 2 * place + 1 < size:
        child = 2 * place + 1
        if child + 1 < size and scores[heap[child + 1]] > scores[heap[child]]:
            child += 1
        if scores[heap[child]] <= scores[heap[place]]:
            break
        heap[place], heap[child] = heap[child], heap[place]
        place = child


@kernel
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


@kernel
def _is_alphabetic(letter: int) -> bool:
    """Whether this is part of an alphabetic word: a digit, or a letter from a block before the Chinese ones."""
    return 0x30 <= letter < 0x2000
