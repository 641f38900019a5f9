"""A corpus's names and set phrases, kept only as hashes of their characters, and joined wherever a text has them."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.jit import inlined, kernel
from textgraph.core.ragged import concatenated_ranges
from textgraph.text.characters import PRIME
from textgraph.text.kinds import Kind
from textgraph.text.scanner import CHINESE, ENTRY, Spans, character_classes
from textgraph.text.tokens import JOINED, LINE_BREAK, SPACE
from textgraph.text.word_index import WordIndex, slot_of

_BLANK = ord(" ")


@dataclass
class Names(WordIndex):
    """The hashes of the names, and inverted ones of how they begin, so that most searches end at their first word."""

    @classmethod
    def at(cls, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> "Names":
        """The names that these spans of a text spell. They are sorted by hash, so their order retells no text."""
        cuts, bounds = concatenated_ranges(starts + 1, ends)
        chinese = character_classes(codes) == CHINESE
        between_words = (codes[cuts] == _BLANK) | chinese[cuts] | chinese[cuts - 1]
        beginnings = span_hashes(codes, np.repeat(starts, np.diff(bounds)), cuts.astype(ends.dtype))[between_words]
        return cls(np.unique(np.append(span_hashes(codes, starts, ends), ~beginnings)))

    def join(self, codes: np.ndarray, classes: np.ndarray, spans: Spans, kinds: np.ndarray) -> tuple[Spans, np.ndarray]:
        """Make one token of each name, leftmost and longest, and one of whatever it leaves of a word.

        Only Chinese tokens need their `kinds`. A kind comes back as 0 where it is to be looked up. Any wide space
        within a name is closed up in `codes`.
        """
        *joined, kinds = _join(codes, classes, *spans, kinds, self.hashes, self.table)
        return Spans(*joined), kinds


@kernel
def span_hashes(codes: np.ndarray, starts: np.ndarray, ends: np.ndarray) -> np.ndarray:
    hashes = np.zeros(len(starts), np.uint64)
    for span in range(len(starts)):
        for at in range(starts[span], ends[span]):
            hashes[span] = _extend(hashes[span], codes[at])
    return hashes


@inlined
def _extend(key: np.uint64, code: int) -> np.uint64:
    """These hashes are saved with a model, so they never change."""
    return ((key ^ key >> np.uint64(29)) + np.uint64(code)) * PRIME


@kernel
def _join(
    codes: np.ndarray,
    classes: np.ndarray,
    starts: np.ndarray,
    ends: np.ndarray,
    gaps: np.ndarray,
    offsets: np.ndarray,
    kinds: np.ndarray,
    names: np.ndarray,
    table: np.ndarray,
) -> tuple[np.ndarray, ...]:
    room = len(codes)
    new = Spans(np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room, np.uint8), np.zeros_like(offsets))
    new_kinds = np.empty(room, np.uint8)
    old = Spans(starts, ends, gaps, offsets)
    count = done = 0
    for row in range(len(offsets) - 1):
        for token in range(offsets[row], offsets[row + 1]):
            at = done = max(done, starts[token])
            while done < ends[token]:
                last, end, kind = _longest(codes, classes, old, kinds, token, at, names, table)
                if not end and kinds[token] == Kind.UNLISTED and at + 1 < ends[token]:
                    at += 1  # a guess often straddles the start of a name, as 县星沙 does in A7县星沙
                    continue
                if end and at == done:
                    new.ends[count] = _close_up(codes, old, token, last, end)
                else:
                    end = new.ends[count] = at if end else ends[token]
                    kind = kinds[token] if done == starts[token] and end == ends[token] else 0
                new.starts[count], new_kinds[count] = done, kind
                new.gaps[count] = gaps[token] if done == starts[token] else JOINED
                at, done, count = end, end, count + 1
        new.offsets[row + 1] = count
    return new.starts[:count], new.ends[:count], new.gaps[:count], new.offsets, new_kinds[:count]


@inlined
def _longest(
    codes: np.ndarray,
    classes: np.ndarray,
    spans: Spans,
    kinds: np.ndarray,
    token: int,
    first: int,
    names: np.ndarray,
    table: np.ndarray,
) -> tuple[int, int, int]:
    """The last token, end and kind of the longest name that starts at `first`, within `token`. 0s if there is none.

    A name ends with a word or within a guess. It also takes the first character of a word that the segmenter made
    at its expense, which leaves a stray character or a code: 魅力/之/城楼, A5/区长.
    """
    found, key, stray, hanging = (0, 0, 0), np.uint64(0), False, False
    for last in range(token, len(kinds)):
        start, end, guess = max(spans.starts[last], first), spans.ends[last], kinds[last] == Kind.UNLISTED
        if last > token:
            if spans.gaps[last] == LINE_BREAK or codes[start - 1] == ENTRY or codes[spans.ends[last - 1]] == ENTRY:
                break
            if spans.gaps[last] == SPACE:
                key = _extend(key, _BLANK)
        chinese, stray = classes[start] == CHINESE, stray or guess or end - start == 1
        for at in range(start, end):
            key = _extend(key, codes[at])
            whole = at + 1 == end and last > token
            inside = chinese and (guess or (hanging and at == start and (at - first > 1 or classes[first] != CHINESE)))
            if (whole or inside) and table[slot_of(names, table, key)] >= 0:
                # A set phrase is of its last word's kind, but stray characters make a name.
                named = stray or not whole or (kinds[last] < Kind.ADVERB and kinds[token] + kinds[last] > 0)
                found = last, at + 1, int(Kind.NAME.value if named else kinds[last])
        if table[slot_of(names, table, ~key)] < 0:
            break
        hanging = not chinese or end - start == 1
    return found


@inlined
def _close_up(codes: np.ndarray, spans: Spans, first: int, last: int, end: int) -> int:
    """Leave one blank for each gap among these tokens, and return where `end` has moved to."""
    place = min(spans.ends[first], end)
    for token in range(first + 1, last + 1):
        if spans.gaps[token] == SPACE:
            codes[place], place = _BLANK, place + 1
        for at in range(spans.starts[token], min(spans.ends[token], end)):
            codes[place], place = codes[at], place + 1
    return int(place)
