"""A group's name: the whole phrases that recur in its headlines, and are rare elsewhere."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from textgraph.analysis.discover.openings import FIRST_WORD, Openings
from textgraph.analysis.discover.places import DISTRICT_ENDINGS, ENDING
from textgraph.core.ragged import concatenated_ranges
from textgraph.text import PUNCTUATION, STOP, Kind
from textgraph.text.tokens import JOINED, LINE_BREAK

_ROWS_READ = 30
_MOST_PHRASES = 3
_MAX_WIDTH, _WORD_WIDTH = 20, 5  # in Chinese characters
_RECURS = 0.15  # the share of a group's rows that must hold a term
_IN_BODY = 0.3  # what a row counts for if only its body has the phrase
_SUPPORT_POWER = 1.4  # above 1, a short phrase that most rows have beats a long one that some have
_SURE_NAME = 0.5
_COMMONPLACE, _LITTLE = 0.4, 0.15  # a term with this share of the best log lift, such as the city's name, adds little
_LENGTH_POWER = 0.75
_WEAKEST = 0.1  # of the first phrase's score
_SUFFIXES = frozenset("站店馆")
_GRAMMAR = [STOP, Kind.FUNCTION, Kind.ADVERB]


@dataclass
class _Phrase:
    units: slice  # one occurrence
    row: int
    terms: set[int]
    score: float
    is_name: bool


class Namer:
    def __init__(self, openings: Openings, name_shares: np.ndarray, texts: Sequence[str]) -> None:
        self.openings, self.texts, self.name_shares = openings, texts, name_shares
        self.opens, self.closes, self.continues = _boundaries(openings, name_shares)
        tokens = openings.tokens
        # A phrase needs one such token: a number or a letter alone names nothing.
        self.telling = tokens.where(lambda word: len(word) > 1) & ~np.isin(tokens.kinds, [*_GRAMMAR, Kind.NUMBER])

    def __call__(self, rows: np.ndarray) -> list[str]:
        """Return the phrases, places first. `rows` are distinct texts, the most typical first."""
        rows = rows[:: 1 + len(rows) // _ROWS_READ]
        terms, counts = np.unique(self.openings.mentions[rows].indices, return_counts=True)
        recurs = counts >= max(min(2, len(rows)), _RECURS * len(rows))
        lift = np.log(counts / len(rows) * len(self.texts) / self.openings.counts[terms]).clip(_LITTLE)
        lift = np.maximum(lift - _COMMONPLACE * lift[recurs].max(initial=0), _LITTLE * lift)
        weights = dict(zip(terms[recurs].tolist(), lift[recurs].tolist(), strict=True))
        phrases = sorted(
            (phrase for phrase in self._phrases(rows, weights) if phrase.score), key=lambda phrase: -phrase.score
        )
        chosen: list[_Phrase] = []
        for phrase in phrases:
            names = sum(other.is_name for other in chosen)
            # However weak, one phrase is to say what the problem is.
            needed = not phrase.is_name and names == len(chosen)
            room = len(chosen) < _MOST_PHRASES and names + phrase.is_name < _MOST_PHRASES
            strong = phrase.score > _WEAKEST * phrases[0].score
            if room and (strong or needed) and not any(self._overlap(phrase, other) for other in chosen):
                chosen.append(phrase)
        return [self._spelt(phrase) for phrase in sorted(chosen, key=lambda phrase: not phrase.is_name)]

    def _overlap(self, one: _Phrase, other: _Phrase) -> bool:
        ones, others = self.openings.codes[one.units], self.openings.codes[other.units]
        return bool(one.terms & other.terms) or ones[0] == others[-1] or ones[-1] == others[0]

    def _phrases(self, rows: np.ndarray, weights: dict[int, float]) -> list[_Phrase]:
        openings = self.openings
        units, bounds = concatenated_ranges(openings.offsets[rows], openings.offsets[rows + 1])
        # With a character for each unit, finding a phrase is finding a substring, however the row was segmented.
        line = "".join(map(chr, np.unique(openings.codes[units], return_inverse=True)[1].tolist()))
        ends = bounds[:-1] + np.add.reduceat(openings.in_headline[units], bounds[:-1])
        headlines = [line[start:end] for start, end in zip(bounds, ends, strict=False)]
        bodies = [line[start:end] for start, end in zip(ends, bounds[1:], strict=True)]
        found: dict[str, _Phrase] = {}
        for row, headline in zip(rows.tolist(), headlines, strict=True):
            start = int(openings.offsets[row])
            for first, end, terms in self._runs(slice(start, start + len(headline)), weights):
                if (key := headline[first:end]) not in found:
                    held = [
                        key in head or _IN_BODY * (key in body) for head, body in zip(headlines, bodies, strict=True)
                    ]
                    support = sum(held) / len(rows) * (np.count_nonzero(held) >= min(2, len(rows)))
                    score = support**_SUPPORT_POWER * sum(weights[term] for term in terms) ** _LENGTH_POWER
                    is_name = bool((self.name_shares[list(terms)] > _SURE_NAME).any())
                    found[key] = _Phrase(slice(start + first, start + end), row, terms, score, is_name)
        return [phrase for phrase in found.values() if self.telling[openings.owners[phrase.units]].any()]

    def _runs(self, headline: slice, weights: dict[int, float]) -> Iterator[tuple[int, int, set[int]]]:
        """Yield the start, end and terms of each whole run of a headline whose terms all recur."""
        codes, terms, opens, closes, continues = (
            array[headline].tolist()
            for array in (self.openings.codes, self.openings.terms, self.opens, self.closes, self.continues)
        )
        for first in np.flatnonzero(opens).tolist():
            held, width = set[int](), 0
            for last in range(first, len(codes)):
                is_word = codes[last] >= FIRST_WORD
                width += _WORD_WIDTH if is_word and codes[min(last + 1, len(codes) - 1)] >= FIRST_WORD else 1
                if width > _MAX_WIDTH or (last > first and not continues[last]):
                    break
                # A pair of characters is held once its second one is, and a word at once.
                new = {terms[last - 1] if last > first else -1, terms[last] if is_word else -1} - {-1}
                if not weights.keys() >= new:
                    break
                held = held | new
                if closes[last] and held:
                    yield first, last + 1, held

    def _spelt(self, phrase: _Phrase) -> str:
        """As its row writes it, capitals and all, unless normalising changed more than those."""
        spaced = np.append(False, self.openings.gaps[phrase.units][1:] != JOINED)
        plain = "".join(
            " " * space + (chr(code) if code < FIRST_WORD else self.openings.words[code - FIRST_WORD])
            for space, code in zip(spaced.tolist(), self.openings.codes[phrase.units].tolist(), strict=True)
        )
        text = self.texts[phrase.row]
        written = re.compile(re.escape(plain), re.IGNORECASE).search(text) if plain.islower() else None
        return written[0] if written else plain


def _boundaries(openings: Openings, name_shares: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each unit: whether a phrase may start with it, end with it, and reach it from the unit before."""
    tokens, codes, owners = openings.tokens, openings.codes, openings.owners
    kinds, gaps, is_word = tokens.kinds[owners], openings.gaps, codes >= FIRST_WORD
    first = np.diff(owners, prepend=-1) > 0
    joined, lone = gaps == JOINED, first & _after(first) & ~is_word
    binds = tokens.where({"-", ".", "&"}.__contains__)[owners] & joined & _after(joined & is_word)  # covid-19
    wordlike = (kinds != PUNCTUATION) | binds
    glued = np.isin(codes, list(map(ord, DISTRICT_ENDINGS))) & first & (kinds == Kind.UNLISTED)  # 区丽发, as one token

    # A token's edge may still be inside a name or a word, in these ways.
    pairs = _before(openings.terms) + 1  # the two characters across it; 0 for none
    in_name = np.append(0, name_shares)[pairs] > _SURE_NAME
    mostly_uncut = (np.bincount(pairs, ~first) > np.bincount(pairs, first))[pairs] & (pairs > 0) & ~_before(glued)
    ending = tokens.where(lambda word: ENDING.fullmatch(word) or word in _SUFFIXES)[owners] | lone & (
        kinds == Kind.NOUN
    )
    loose = lone & ~np.isin(kinds, [STOP, Kind.FUNCTION])
    unsegmented = loose & _before(loose)  # 乱/搭/乱/建
    lettered = _before(is_word & wordlike)  # A3区, 58车贷
    inside = joined & ~is_word & (in_name | mostly_uncut | ending | unsegmented | lettered) | binds | _before(binds)
    cut = (first | _before(glued)) & ~inside

    content = wordlike & ~np.isin(kinds, _GRAMMAR)
    dangling = lone & (kinds == Kind.VERB) | ~is_word & np.isin(kinds, [Kind.CIRCUMSTANCE, Kind.NUMBER])
    opens = cut & (content | _after(unsegmented))
    closes = _after(cut) & (content & ~dangling | unsegmented | in_name)
    # English phrases hold words such as "of", and Chinese names lone characters such as 之.
    adjacent = joined | is_word & _before(is_word) & (gaps != LINE_BREAK)
    return opens, closes, adjacent & wordlike & ((kinds != STOP) | is_word | lone)


def _before(values: np.ndarray) -> np.ndarray:
    return np.roll(values, 1)


def _after(values: np.ndarray) -> np.ndarray:
    return np.roll(values, -1)
