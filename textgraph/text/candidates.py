"""Every run of content words in a text that could be a key phrase, with its score."""

import numpy as np

from textgraph.core.jit import inlined
from textgraph.text.bonds import ASIDE, BOUND, BREAK, NAME, PREDICATE, STRAY, TIGHT
from textgraph.text.characters import PRIME
from textgraph.text.marks import CHINESE, CONNECTOR, FULL_STOP, LEAD_IN, LONE, NAMELIKE
from textgraph.text.reading import Reading, is_sound
from textgraph.text.tokens import LINE_BREAK
from textgraph.text.word_index import slot_of

_ENOUGH_REPEATS = 8
# One of a row's distinct phrases. `score`, `first` and `last` are of its best occurrence, `left` and `right` are the
# words beside its latest, and `same` counts the times that those were as before.
CANDIDATE = np.dtype(
    [("score", np.float64), ("sound", np.int32)]
    + [(name, np.int32) for name in ("first", "last", "count", "earliest", "latest", "left", "right", "same")],
    align=True,
)


@inlined
def find_candidates(
    text: Reading,
    start: int,
    end: int,
    cues: np.record,
    edges: np.ndarray,
    by_width: np.ndarray,
    most_tokens: int,
    found: np.ndarray,
    keys: np.ndarray,
    table: np.ndarray,
) -> int:
    """Put the phrases of the row `start:end` in `found`, and return their number. `table` is an empty hash table."""
    ids, kinds, _, marks, bonds, parts, known, widths, idf, scores = text
    count, widest = 0, len(by_width) - 1
    for first in range(start, end):
        if not parts[first]:
            continue
        opening = _opening(text, cues, first, edges[kinds[first], 0]) + cues.rare_opening * idf[first]
        if bonds[first]:
            opening += cues.rare_neighbour * idf[first - 1]
        key, width, words, scored, total = np.uint64(0), 0, 1, 0, 0.0
        weakest, all_known, stray = BOUND, True, False
        for last in range(first, min(first + most_tokens, end)):
            width += widths[last]
            if last > first and (bonds[last] == BREAK or width > widest):
                break
            key, stray = (key + np.uint64(ids[last] + 1)) * PRIME, stray or parts[last] == STRAY
            if last > first and bonds[last] != BOUND:
                words, weakest, all_known = words + 1, min(weakest, bonds[last]), all_known and known[last]
            if scores[last] > 0:
                scored, total = scored + 1, total + scores[last]
            if not scored:
                continue
            # Rounding breaks ties, so saved models keep their answers only while these are added in this order.
            score = opening + _closing(text, cues, last, edges[kinds[last], 1]) + by_width[min(width, widest)]
            score += cues.word_score * np.log(total / scored) + cues.extra_token * (scored - 1)
            if bonds[last + 1]:
                score += cues.rare_neighbour * idf[last + 1]
            if words > 1:
                score += cues.extra_word * (words - 1) + cues.known * all_known
            else:
                score += cues.rare_alone * idf[last]

            slot = slot_of(keys, table, key)
            left, right = ids[first - 1] if bonds[first] else -1, ids[last + 1] if bonds[last + 1] else -1
            if table[slot] < 0:
                phrase, table[slot], keys[count] = found[count], count, key
                phrase.count, phrase.same, phrase.earliest = 0, 0, first
                phrase.sound = not stray and is_sound(text, first, last, words, weakest, all_known)
                count += 1
            else:
                phrase = found[table[slot]]
                phrase.same += (left >= 0 and left == phrase.left) + (right >= 0 and right == phrase.right)
            if score > phrase.score or not phrase.count:
                phrase.first, phrase.last, phrase.score = first, last, score
            phrase.count, phrase.latest, phrase.left, phrase.right = phrase.count + 1, first, left, right
    _weigh_occurrences(text, start, end, cues, found[:count])
    return count


@inlined
def _opening(text: Reading, cues: np.record, first: int, role: np.float32) -> np.float32:
    score = role + _cut(text, cues, first) + cues.aside_edge * (text.parts[first] == ASIDE)
    score += cues.lone_opening * (_is_lone(text.marks[first]) and text.bonds[first] != BREAK)
    return np.float32(score + cues.lead_in * (text.gaps[first] != LINE_BREAK and text.marks[first - 1] & LEAD_IN > 0))


@inlined
def _closing(text: Reading, cues: np.record, last: int, role: np.float32) -> np.float32:
    if text.marks[last] & CONNECTOR:
        return np.float32(-np.inf)
    score = role + _cut(text, cues, last + 1) + cues.rare_closing * text.idf[last]
    score += cues.aside_edge * (text.parts[last] == ASIDE) + cues.lone_closing * _is_lone(text.marks[last])
    return np.float32(score + cues.name * (text.parts[last] == NAME or text.marks[last] & NAMELIKE > 0))


@inlined
def _cut(text: Reading, cues: np.record, gap: int) -> np.float32:
    """The log odds of an edge just before the token `gap`."""
    if text.bonds[gap] == BREAK:
        return np.float32(cues.boundary)
    return np.float32(cues.broken_bond * (text.bonds[gap] == BOUND) + cues.known_cut * text.known[gap])


@inlined
def _weigh_occurrences(text: Reading, start: int, end: int, cues: np.record, found: np.ndarray) -> None:
    """Add what follows from where, and how often, the row has each phrase."""
    first_stop, last_stop, second_line = end, start, end
    for token in range(start + 1, end):
        if text.marks[token - 1] & FULL_STOP and text.bonds[token] != BOUND:
            first_stop, last_stop = min(first_stop, token), token
        if text.gaps[token] == LINE_BREAK:
            second_line = min(second_line, token)
    for phrase in found:
        in_summary = phrase.earliest < second_line if second_line < end else phrase.latest >= last_stop
        phrase.score += cues.summary * in_summary + cues.first_sentence * (phrase.earliest < first_stop)
        phrase.score += cues.spread * (phrase.latest - phrase.earliest) / (end - start)
        phrase.score += cues.late * (phrase.earliest - start) / (end - start)
        if phrase.first == phrase.last:
            part = text.parts[phrase.first]
            phrase.score += cues.bare_predicate * (part == PREDICATE) + cues.bare_aside * (part == ASIDE)
        if phrase.count == 1:
            cuts = (text.bonds[phrase.first] >= TIGHT) + (text.bonds[phrase.last + 1] >= TIGHT)
            phrase.score += cues.unproven * (not phrase.sound) + cues.cut_compound * cuts
        else:
            phrase.score += cues.same_neighbour * phrase.same / phrase.count
            if phrase.last > phrase.first:  # a word's own score already counts its repeats
                phrase.score += cues.repeated * np.log(min(phrase.count, _ENOUGH_REPEATS))


@inlined
def _is_lone(marks: int) -> bool:
    return marks & (LONE | CHINESE) == LONE | CHINESE
