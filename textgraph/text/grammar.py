"""What grammar says of each token: how salient it is, and how well it opens, continues or closes a phrase."""

from typing import NamedTuple

import numpy as np

from textgraph.text.keyword_weights import KeywordWeights
from textgraph.text.kinds import Kind
from textgraph.text.normalisation import has_chinese
from textgraph.text.tokens import JOINED, SPACE, Tokens

_CONNECTORS = frozenset("-.&")


class Grammar(NamedTuple):
    """Arrays with one value for each token."""

    salience: np.ndarray  # 0 to 1; 0 for a token that can't be a keyword
    width: np.ndarray  # its length in Chinese characters; a word in another script counts as two
    continues: np.ndarray  # whether it may follow the token before it in a phrase
    opening: np.ndarray  # log odds
    closing: np.ndarray  # log odds; minus infinity for a connector


def read_grammar(tokens: Tokens, weights: KeywordWeights) -> Grammar:
    """No value depends on another row, because every row starts with a line break."""
    chinese = tokens.where(has_chinese)
    lengths = np.fromiter(map(len, tokens.words), np.int32, len(tokens.words))[tokens.ids]
    salience, opening, closing = (role[tokens.kinds] for role in weights.roles.T)
    lone = lengths == 1
    salience[lone] /= 2
    content, joined = salience > 0, tokens.gaps == JOINED

    # A space parts English words but ends a Chinese phrase.
    adjacent = joined | (tokens.gaps == SPACE) & ~chinese & ~_before(chinese)
    continues = content & _before(content) & adjacent
    # A connector binds the parts of "covid-19", "asp.net" or "state-of-the-art".
    part = ~chinese & (tokens.kinds != Kind.PUNCTUATION)
    connector = tokens.where(_CONNECTORS.__contains__) & joined & _before(part) & _after(part & joined)
    # A lone letter binds the Chinese word after it, as in B超 or H股.
    lettered = _before(lone & content & ~chinese) & chinese & joined & (tokens.kinds != Kind.STOP)
    bound = connector | _before(connector) | lettered
    continues |= bound

    opening += np.float32(weights.boundary) * ~continues
    closing += np.float32(weights.boundary) * ~_after(continues)
    opening[lone & chinese & continues] += weights.lone_opening
    closing[lone & chinese] += weights.lone_closing
    opening[bound] += weights.broken_bond
    closing[_after(bound)] += weights.broken_bond
    closing[connector] = -np.inf
    width = np.where(chinese, lengths, np.minimum(lengths, 2)) * ~connector
    return Grammar(salience, width, continues, opening, closing)


def _before(mask: np.ndarray) -> np.ndarray:
    return np.append(False, mask)[:-1]


def _after(mask: np.ndarray) -> np.ndarray:
    return np.append(mask, False)[1:]
