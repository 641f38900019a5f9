"""What grammar says of each piece: how salient it is, and how well it opens, continues or closes a phrase."""

from typing import NamedTuple

import numpy as np

from textgraph.core.ragged import kept_offsets
from textgraph.text.keyword_weights import KeywordWeights
from textgraph.text.kinds import Kind
from textgraph.text.lexicon import Matches
from textgraph.text.pieces import Pieces, after, before
from textgraph.text.tokens import JOINED, Tokens

_CONNECTORS = frozenset("-.&")
_NOUNS = np.isin(list(Kind), [Kind.NOUN, Kind.NAME, Kind.TERM, Kind.UNLISTED])
_ASIDES = np.isin(list(Kind), [Kind.ADVERB, Kind.CIRCUMSTANCE])
_NEGATION_REACH = 4  # "not a very good"


class Grammar(NamedTuple):
    """Arrays with one value for each piece."""

    hashes: np.ndarray
    script: np.ndarray  # 0 in a row that has any Chinese, 1 in any other
    width: np.ndarray  # its length in Chinese characters; a word in another script counts as two
    continues: np.ndarray  # whether it may follow the piece before it in a phrase
    inside: np.ndarray  # whether no phrase may be cut just before it
    telling: np.ndarray  # whether it means enough for a phrase to rest on
    opening: np.ndarray  # log odds; minus infinity where none can open
    closing: np.ndarray  # likewise
    phrases: np.ndarray  # see `Matches`


def salience(tokens: Tokens, weights: KeywordWeights) -> np.ndarray:
    """0 to 1 for each token; 0 for one that is no content word."""
    values = weights.roles[:, 0][tokens.kinds]
    values[tokens.where(lambda word: len(word) == 1)] /= 2
    return values


def read_grammar(pieces: Pieces, matches: Matches, weights: KeywordWeights) -> Grammar:
    """No value depends on another row, because every row starts with a line break."""
    tokens, chinese, adjacent = pieces.tokens, pieces.chinese, pieces.adjacent
    kinds, joined = tokens.kinds, tokens.gaps == JOINED
    script = np.repeat(np.diff(kept_offsets(tokens.offsets, chinese)) == 0, np.diff(tokens.offsets)).view(np.uint8)
    named = matches.inside | after(matches.inside)
    glued = pieces.glued & ~(pieces.guessed & (named | before(named)))
    content = (weights.roles[:, 0] > 0)[kinds] & ~_spread(pieces.filler & ~named, glued) & ~pieces.negation | named
    lone = (pieces.lengths == 1) & ~named & ~glued & ~after(glued)
    continues = content & before(content) & adjacent

    # A connector binds the parts of "covid-19", "asp.net" or "state-of-the-art".
    part = ~chinese & (kinds != Kind.PUNCTUATION)
    connector = tokens.where(_CONNECTORS.__contains__) & joined & before(part) & after(part & joined)
    # A lone letter binds the Chinese word after it, as in B超 or H股.
    lettered = before(lone & content & ~chinese) & chinese & joined & (kinds != Kind.STOP)
    bound = connector | before(connector) | lettered

    lone &= chinese
    noun, aside = _NOUNS[kinds] & chinese & content, _ASIDES[kinds] & ~named
    loose = (lone | pieces.guessed & ~named) & content
    denied = _denied(pieces.negation & ~matches.inside, adjacent, content, aside | loose)
    # Stray characters are most likely of the name beside them: 丰华/苑, 栖鸥/花园, 5/号楼.
    suffix = lone & noun & ~pieces.guessed & continues
    prefixed = before(loose & noun & ~suffix) & (noun | loose) & continues
    numbered = before(kinds == Kind.NUMBER) & ~before(chinese) & (loose | pieces.guessed) & noun & joined
    # What a name leaves of a guess starts the next word, whatever follows: A市/润/和/滨江府.
    stray = before(lone & pieces.guessed & content & before(named)) & chinese & adjacent
    stray |= before(stray & lone & ~content) & content & adjacent
    ending = pieces.ending & before(noun | named | loose) & continues
    inside = matches.inside | glued | denied | ending | stray & ~pieces.negation
    inside |= (suffix | prefixed | numbered) & weights.binds_characters
    continues |= bound | inside

    edge = script * np.uint8(len(Kind)) + kinds
    opening, closing = weights.roles[:, 1::2].T.ravel()[edge], weights.roles[:, 2::2].T.ravel()[edge]
    boundary = weights.boundary.astype(np.float32)[script]
    opening += boundary * ~continues
    closing += boundary * ~after(continues)
    opening += np.float32(weights.lone_opening) * (lone & continues)
    closing += np.float32(weights.lone_closing) * lone
    weak = np.float32(weights.weak_edge) * (aside | lone & ~noun & (kinds != Kind.ADJECTIVE))
    opening += np.float32(weights.broken_bond) * bound + weak * ~pieces.negation
    closing += np.float32(weights.broken_bond) * after(bound) + weak * ~denied
    closing += np.float32(weights.name_closing) * (ending | matches.inside & ~after(matches.inside))
    opening[inside | ~(content | after(inside) & (pieces.negation | after(numbered)))] = -np.inf
    closing[connector | inside & ~content] = -np.inf

    telling = content & (~aside & ~loose & (pieces.lengths > 1) | named | denied | lettered | numbered)
    width = np.where(
        chinese, np.where(pieces.glued | after(pieces.glued), 1, pieces.lengths), pieces.lengths.clip(max=2)
    )
    return Grammar(
        pieces.hashes, script, width * ~connector, continues, inside, telling, opening, closing, matches.phrases
    )


def _spread(marked: np.ndarray, glued: np.ndarray) -> np.ndarray:
    """Mark all of each word that has a marked piece: a guess with a particle in it, such as 全是, is no word."""
    while (more := (before(marked) & glued | after(marked & glued)) & ~marked).any():
        marked = marked | more
    return marked


def _denied(negation: np.ndarray, adjacent: np.ndarray, content: np.ndarray, slight: np.ndarray) -> np.ndarray:
    """Mark what follows each negation, through any slight words, up to the word that it denies."""
    denied = before(negation) & adjacent
    for _ in range(_NEGATION_REACH - 1):
        denied |= before(denied & (slight | ~content)) & adjacent
    for _ in range(_NEGATION_REACH):  # and no further, if only particles are left
        denied &= content | after(denied)
    return denied
