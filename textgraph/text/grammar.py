"""What grammar says of each token: how salient it is, and how well it opens, continues or closes a phrase."""

from typing import NamedTuple

import numpy as np

from textgraph.text.kinds import Kind
from textgraph.text.normalisation import has_chinese
from textgraph.text.tokens import JOINED, SPACE, Tokens

# Salience, then the log odds of opening and of closing a keyword. Other kinds are never keywords.
_ROLES = {
    Kind.TERM: (1.0, 0.0, 0.0),
    Kind.NAME: (1.0, -0.2, 0.3),
    Kind.NOUN: (0.9, 0.0, 0.0),
    Kind.UNLISTED: (0.9, -0.4, -0.3),
    Kind.VERBAL_NOUN: (0.8, 0.0, 0.1),
    Kind.ALPHABETIC: (0.8, -0.2, -0.5),
    Kind.VERB: (0.5, -0.3, -0.3),
    Kind.ADJECTIVE: (0.4, 0.0, -0.9),
    Kind.CIRCUMSTANCE: (0.2, -0.4, -1.1),
    Kind.ADVERB: (0.1, -0.5, -0.7),
}
_SALIENCE, _OPENING, _CLOSING = np.array([_ROLES.get(kind, (0, 0, -0.5)) for kind in Kind], np.float32).T.copy()
_AT_A_BOUNDARY = np.float32(0.35)  # a phrase that is the whole run of content words is seldom a fragment
_BREAKING_A_BOND = -2
_CONNECTORS = frozenset("-.&")


class Grammar(NamedTuple):
    """Arrays with one value for each token."""

    salience: np.ndarray  # 0 to 1; 0 for a token that can't be a keyword
    width: np.ndarray  # its length in Chinese characters; a word in another script counts as two
    continues: np.ndarray  # whether it may follow the token before it in a phrase
    opening: np.ndarray  # log odds
    closing: np.ndarray  # log odds; minus infinity for a connector


def read_grammar(tokens: Tokens) -> Grammar:
    """No value depends on another row, because every row starts with a line break."""
    chinese = tokens.where(has_chinese)
    lengths = np.fromiter(map(len, tokens.words), np.int32, len(tokens.words))[tokens.ids]
    salience = _SALIENCE[tokens.kinds]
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

    opening = _OPENING[tokens.kinds] + _AT_A_BOUNDARY * ~continues
    closing = _CLOSING[tokens.kinds] + _AT_A_BOUNDARY * ~_after(continues)
    # A lone Chinese character is usually the suffix of the word before it.
    opening[lone & chinese & continues] -= 0.6
    closing[lone & chinese] += 0.2
    opening[bound] += _BREAKING_A_BOND
    closing[_after(bound)] += _BREAKING_A_BOND
    closing[connector] = -np.inf
    width = np.where(chinese, lengths, np.minimum(lengths, 2)) * ~connector
    return Grammar(salience, width, continues, opening, closing)


def _before(mask: np.ndarray) -> np.ndarray:
    return np.append(False, mask)[:-1]


def _after(mask: np.ndarray) -> np.ndarray:
    return np.append(mask, False)[1:]
