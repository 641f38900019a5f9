"""What phrases are built from: the tokens, with each word that the segmenter only guessed cut into characters.

A guess often straddles the edge of a name, as 县星沙 does in A7县星沙, so a name must be able to end inside one.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from textgraph.core.ragged import concatenated_ranges, offsets_of
from textgraph.text import jieba_backend
from textgraph.text.keyword_weights import KeywordWeights
from textgraph.text.kinds import Kind
from textgraph.text.markup import is_markup
from textgraph.text.phrase_words import PhraseWords
from textgraph.text.spelling import spell
from textgraph.text.tokens import JOINED, SPACE, Tokens, encode


@dataclass
class Pieces:
    """Each array has one value for each of `tokens`."""

    tokens: Tokens  # markup is punctuation here
    owners: np.ndarray  # the token that it was cut from
    hashes: np.ndarray
    chinese: np.ndarray
    lengths: np.ndarray  # of the piece, or of the whole word where that was typed with spaces
    glued: np.ndarray  # whether it is of one word with the piece before
    guessed: np.ndarray
    filler: np.ndarray
    negation: np.ndarray
    ending: np.ndarray

    @cached_property
    def adjacent(self) -> np.ndarray:
        """Whether nothing parts it from the piece before. A space parts English words but ends a Chinese phrase."""
        gaps, word = self.tokens.gaps, self.tokens.kinds != Kind.PUNCTUATION
        return ((gaps == JOINED) | (gaps == SPACE) & ~self.chinese & ~before(self.chinese)) & word & before(word)


def cut_pieces(tokens: Tokens, weights: KeywordWeights, listed: PhraseWords) -> Pieces:
    lengths = np.fromiter(map(len, tokens.words), np.int32, len(tokens.words))
    kinds = np.where(weights.drops_markup and is_markup(tokens), np.uint8(Kind.PUNCTUATION), tokens.kinds)
    sizes = lengths[tokens.ids]
    guessed = (kinds == Kind.UNLISTED) & (sizes > 1) & (sizes <= weights.longest_guess)
    sizes[~guessed] = 1
    starts, owners = offsets_of(sizes), np.repeat(np.arange(len(sizes)), sizes)

    guesses, which = np.unique(tokens.ids[guessed], return_inverse=True)
    characters, character_ids = encode(list("".join([tokens.words[word] for word in guesses.tolist()])))
    bounds = offsets_of(lengths[guesses])
    ids, guessed = tokens.ids[owners], guessed[owners]
    ids[guessed] = len(tokens.words) + character_ids[concatenated_ranges(bounds[which], bounds[which + 1])[0]]
    glued = np.diff(owners, prepend=-1) == 0
    cut = Tokens(tokens.words + characters, ids, starts[tokens.offsets], kinds[owners], tokens.gaps[owners] * ~glued)

    words = np.append(tokens.spellings.whole, spell(characters).whole)
    pieces = Pieces(
        cut,
        owners,
        words[ids],
        tokens.spellings.chinese[tokens.ids][owners],
        np.append(lengths, np.ones(len(characters), np.int32))[ids],
        glued,
        guessed,
        cut.where(frozenset(listed.fillers).__contains__) & (cut.kinds != Kind.TERM),
        cut.where(frozenset(listed.negations).__contains__),
        cut.where(frozenset(listed.endings).__contains__),
    )
    _close_up(pieces, weights.fewest_spaced)
    return pieces


def _close_up(pieces: Pieces, fewest: int) -> None:
    """Find the words in each run of at least `fewest` characters with spaces between them, such as 垃 圾 桶."""
    tokens = pieces.tokens
    lone = pieces.chinese & (pieces.lengths == 1) & ~pieces.guessed & (tokens.kinds != Kind.PUNCTUATION)
    spaced = lone & before(lone) & (tokens.gaps == SPACE)
    firsts, ends = np.flatnonzero(~spaced & after(spaced)), np.flatnonzero(spaced & ~after(spaced)) + 1
    long = ends - firsts >= fewest
    if not long.any():
        return
    places, offsets = concatenated_ranges(firsts[long], ends[long])
    text = "".join([tokens.words[word] for word in tokens.ids[places].tolist()])
    words = jieba_backend.segment([text[start:end] for start, end in pairwise(offsets)])
    sizes = np.array(list(map(len, words.words)))[words.ids]
    starts = offsets_of(sizes)[:-1]
    stop = np.logical_and.reduceat(tokens.kinds[places] == Kind.STOP, starts)
    tokens.kinds[places] = np.repeat(np.where(stop, Kind.STOP, words.kinds), sizes)
    tokens.gaps[places[spaced[places]]] = JOINED
    pieces.lengths[places] = np.repeat(sizes, sizes)
    pieces.glued[np.delete(places, starts)] = True
    pieces.filler[places] &= pieces.lengths[places] == 1


def before(mask: np.ndarray) -> np.ndarray:
    return np.append(False, mask)[:-1]


def after(mask: np.ndarray) -> np.ndarray:
    return np.append(mask, False)[1:]
