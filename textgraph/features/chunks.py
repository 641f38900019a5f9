"""Cutting a long text into pieces that an encoder reads whole."""

import re
from collections.abc import Callable

import numpy as np

_BREAK = re.compile(r"\s+|[。、,;!?](?=[^\x00-\x7f])")
CountTokens = Callable[[str], int]


def by_words(text: str, count_tokens: CountTokens, room: int, most: int) -> list[str]:
    """Return pieces of about equal length and at most `room` tokens. Only a word too long for one piece is cut.

    Of more than `most`, some are kept, spread evenly from the first to the last.
    """
    pieces = _pieces(text, count_tokens, room)
    return [pieces[place] for place in _spread(len(pieces), most)]


def by_characters(text: str, count_tokens: CountTokens, room: int, most: int) -> list[str]:
    """Equal numbers of characters, wherever they end. Models of format 1 learnt from such pieces."""
    count = 1 if len(text) < room else _piece_count(count_tokens(text), room)
    bounds = np.linspace(0, len(text), count + 1).astype(int)
    return [text[bounds[place] : bounds[place + 1]] for place in _spread(count, most)]


def _pieces(text: str, count_tokens: CountTokens, room: int) -> list[str]:
    count = _piece_count(count_tokens(text), room)
    if count == 1 or len(text) < 2:
        return [text]
    ends = _word_ends(text)
    nearest = np.interp(np.arange(1, count) * len(text) / count, ends, np.arange(len(ends))).round().astype(int)
    cuts = np.unique(ends[nearest]).tolist()
    parts = (text[start:end].strip() for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True))
    return [piece for part in parts if part for piece in _pieces(part, count_tokens, room)] or [""]


def _word_ends(text: str) -> np.ndarray:
    """The best places there are to cut: after spaces and clauses, or else between Chinese words, or else anywhere."""
    import rjieba

    ends = np.array([found.end() for found in _BREAK.finditer(text) if found.end() < len(text)])
    if not len(ends):
        ends = np.cumsum([len(word) for word in rjieba.cut(text)])[:-1]
    return ends if len(ends) else np.arange(1, len(text))


def _piece_count(tokens: int, room: int) -> int:
    return 1 if tokens <= room else -(-tokens * 10 // (room * 9))  # a tenth to spare, since tokens are uneven


def _spread(count: int, most: int) -> np.ndarray:
    return np.linspace(0, count - 1, min(count, most)).round().astype(int)
