"""Every run of content words in a text that could be a key phrase, with its score."""

from typing import NamedTuple

import numpy as np

from textgraph.core.jit import inlined
from textgraph.text.grammar import APART, ASIDE, BOUND, BREAK, CLOSE, LOOSE, NAME, PREDICATE, STRAY, TIGHT
from textgraph.text.kinds import Kind
from textgraph.text.marks import CHINESE, COMMON, CONNECTOR, FULL_STOP, LEAD_IN, LONE, NAMELIKE
from textgraph.text.word_index import slot_of

_PRIME = np.uint64(0x9E3779B97F4A7C15)
_ENOUGH_REPEATS = 8
_MOST_NOUNS = 3
_HEADS = int(Kind.NOUN), int(Kind.NAME), int(Kind.TERM), int(Kind.ALPHABETIC)

# One of a row's distinct phrases. `first`, `last` and `score` are of its best occurrence.
CANDIDATE = np.dtype(
    [("score", np.float64), ("unproven", np.int32)]
    + [(name, np.int32) for name in ("first", "last", "count", "earliest", "latest", "left", "right", "same")],
    align=True,
)


class Reading(NamedTuple):
    """What is known of a batch's tokens."""

    ids: np.ndarray
    kinds: np.ndarray
    marks: np.ndarray
    bonds: np.ndarray
    parts: np.ndarray
    known: np.ndarray  # whether the corpus repeats it together with the token before; one more than the tokens
    widths: np.ndarray  # in Chinese characters; a word in another script counts as two
    idf: np.ndarray
    scores: np.ndarray  # its word's, in its row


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
    ids, kinds, marks, bonds, parts, known, widths, idf, scores = text
    count, widest = 0, len(by_width) - 1
    for first in range(start, end):
        if not parts[first]:
            continue
        opening = edges[kinds[first], 0] + cues.rare_opening * idf[first] + _cut(text, cues, first, first - 1)
        opening += cues.aside_opening * (parts[first] == ASIDE)
        opening += cues.lone_opening * (_is_lone(marks[first]) and bonds[first] != BREAK)
        opening += cues.lead_in * (first > start and marks[first - 1] & LEAD_IN > 0)
        key, width, words, scored, total = np.uint64(0), 0, 0, 0, 0.0
        weakest, all_known, stray = BOUND, True, False
        for last in range(first, min(first + most_tokens, end)):
            width += widths[last]
            if last > first and (bonds[last] == BREAK or width > widest):
                break
            key, stray = (key + np.uint64(ids[last] + 1)) * _PRIME, stray or parts[last] == STRAY
            words += 1 if last == first or bonds[last] != BOUND else 0
            if last > first and bonds[last] != BOUND:
                weakest, all_known = min(weakest, bonds[last]), all_known and known[last]
            if scores[last] > 0:
                scored, total = scored + 1, total + scores[last]
            if not scored or marks[last] & CONNECTOR:
                continue
            score = (
                opening + edges[kinds[last], 1] + cues.rare_closing * idf[last] + _cut(text, cues, last + 1, last + 1)
            )
            score += cues.aside_closing * (parts[last] == ASIDE)
            score += cues.lone_closing * _is_lone(marks[last]) + cues.name * (
                parts[last] == NAME or marks[last] & NAMELIKE > 0
            )
            score += by_width[min(width, widest)] + cues.word_score * np.log(total / scored)
            score += cues.extra_word * (words - 1) + cues.extra_token * (scored - 1)
            score += cues.known * all_known if words > 1 else cues.rare_alone * idf[last]

            slot = slot_of(keys, table, key)
            left, right = ids[first - 1] if bonds[first] else -1, ids[last + 1] if bonds[last + 1] else -1
            if table[slot] < 0:
                phrase, table[slot], keys[count] = found[count], count, key
                phrase.score, phrase.count, phrase.same, phrase.earliest = -np.inf, 0, 0, first
                phrase.unproven = stray or not _is_sound(text, first, last, words, weakest, all_known)
                count += 1
            else:
                phrase = found[table[slot]]
                phrase.same += (left >= 0 and left == phrase.left) + (right >= 0 and right == phrase.right)
            if score > phrase.score:
                phrase.first, phrase.last, phrase.score = first, last, score
            phrase.count, phrase.latest, phrase.left, phrase.right = phrase.count + 1, first, left, right

    first_stop, last_stop = end, start
    for token in range(start, end - 1):
        if marks[token] & FULL_STOP and bonds[token] != BOUND:
            first_stop, last_stop = min(first_stop, token), token
    for phrase in found[:count]:
        phrase.score += cues.spread * (phrase.latest - phrase.earliest) / (end - start)
        phrase.score += cues.late * (phrase.earliest - start) / (end - start)
        phrase.score += cues.first_sentence * (phrase.earliest < first_stop)
        phrase.score += cues.last_sentence * (phrase.latest >= last_stop)
        phrase.score += cues.same_neighbour * phrase.same / phrase.count
        if phrase.first == phrase.last:
            part = parts[phrase.first]
            phrase.score += cues.bare_predicate * (part == PREDICATE) + cues.bare_aside * (part == ASIDE)
        if phrase.count == 1:
            cuts = (bonds[phrase.first] >= TIGHT) + (bonds[phrase.last + 1] >= TIGHT)
            phrase.score += cues.unproven * phrase.unproven + cues.cut_compound * cuts
        elif phrase.last > phrase.first:  # a word's own score already counts its repeats
            phrase.score += cues.repeated * np.log(min(phrase.count, _ENOUGH_REPEATS))
    return count


@inlined
def _cut(text: Reading, cues: np.record, gap: int, outside: int) -> float:
    """The log odds of an edge just before the token `gap`."""
    if text.bonds[gap] == BREAK:
        return float(cues.boundary)
    broken = cues.broken_bond * (text.bonds[gap] == BOUND)
    return float(broken + cues.rare_neighbour * text.idf[outside] + cues.known_cut * text.known[gap])


@inlined
def _is_sound(text: Reading, first: int, last: int, words: int, weakest: int, all_known: bool) -> bool:
    """Whether grammar or the corpus vouches for a run, given the weakest bond within it."""
    before, after = text.bonds[first], text.bonds[last + 1]
    if before >= CLOSE or after >= CLOSE or weakest == APART or ASIDE in (text.parts[first], text.parts[last]):
        return False
    if words == 1:
        return first < last or not _is_common_verb(text, first)
    if all_known:
        return bool(weakest > LOOSE or (after < TIGHT and not _is_common_verb(text, last)))
    # A whole compound noun, or a verb with its whole object.
    whole = before < TIGHT and after < TIGHT and text.kinds[last] in _HEADS
    if weakest == LOOSE:
        return bool(whole and words == 2 and text.parts[first] == PREDICATE and before <= APART and after == BREAK)
    return bool(whole and words <= _MOST_NOUNS)


@inlined
def _is_common_verb(text: Reading, token: int) -> bool:
    return bool(text.parts[token] == PREDICATE and text.marks[token] & COMMON)


@inlined
def _is_lone(marks: int) -> bool:
    return marks & (LONE | CHINESE) == LONE | CHINESE
