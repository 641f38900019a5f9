"""Texts to tokens. A pattern cuts each text into pieces, and a segmenter cuts the Chinese pieces into words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.ragged import offsets_of
from textgraph.text import jieba_backend, ltp_backend
from textgraph.text.identifiers import STAND_INS, masked
from textgraph.text.kinds import STOP, kind_of_spelling
from textgraph.text.normalisation import END_OF_TEXT, HAN, has_chinese, normalise_batch
from textgraph.text.stopwords import STOPWORDS
from textgraph.text.tokens import JOINED, LINE_BREAK, SPACE, Tokens, encode
from textgraph.text.userdict import ENTRY_MARK, UserDictionary, entry_spelling

BACKENDS = ("jieba", "ltp")
_LETTER = f"[^\\W{HAN}]"  # or digit
_ACCENT = "[\u0300-\u036f\u064b-\u065f\u0900-\u0963\u0981-\u0dff\u0e31-\u0e4e]"  # marks that \w leaves out
_PIECE = re.compile(
    rf"""\s*+(?:
        [{HAN}]+
      | [a-z]\#(?![a-z])                                            # c#
      | {_LETTER}+ (?: (?: \.(?<=\d\.)\d | {_ACCENT} ) {_LETTER}* )*+  # café, 12.5
        (?: \+\+(?<=[a-z]..) | %(?<=\d.) | 't(?<=n..)(?![a-z]) )?   # c++, 50%, don't
      | '(?<=[a-z]')(?:s|re|ve|ll|d|m)(?![a-z])
      | {ENTRY_MARK}[^{ENTRY_MARK}]*{ENTRY_MARK}
      | .
    )""",
    re.VERBOSE,
)
_STARTS_CHINESE = re.compile(f"[{HAN}]").match
_HAS_LINE_BREAK = re.compile("[\n\r\v\f\x85\u2028\u2029]").search


@dataclass
class Tokenizer:
    """Cuts Chinese, English and mixed texts. A text's tokens never depend on the texts beside it."""

    backend: str = "jieba"
    userdict: list[tuple[str, str]] = field(default_factory=list)  # (word, jieba tag or "")
    stopwords: list[str] = field(default_factory=list)  # added to the built-in ones
    ltp_model: str = "LTP/legacy"  # a hub name or a folder
    built_in_stopwords: list[str] = field(default_factory=lambda: sorted({*STOPWORDS, *STAND_INS}))
    masks_identifiers: bool = True

    def __post_init__(self) -> None:
        if self.backend == "ltp" and (folder := Path(self.ltp_model).expanduser()).is_dir():
            self.ltp_model = str(folder.resolve())  # a saved model may be opened from another directory

    @classmethod
    def chosen(cls, backend: str, ltp_model: str | None) -> "Tokenizer":
        """Naming an LTP model chooses LTP."""
        return cls("ltp", ltp_model=ltp_model) if ltp_model else cls(backend)

    def check(self) -> None:
        """Raise now whatever would stop the first Chinese text from being cut."""
        if self.backend not in BACKENDS:
            raise TextGraphError(f"There is no tokenizer named {self.backend!r}. Choose {' or '.join(BACKENDS)}.")
        if self.backend == "ltp":
            ltp_backend.load(self.ltp_model)

    def __call__(self, texts: Sequence[str]) -> Tokens:
        self.check()
        batch = normalise_batch(texts)
        pieces, order = encode(
            _PIECE.findall(self._dictionary.mark(masked(batch) if self.masks_identifiers else batch))
        )
        bodies = [piece.lstrip() for piece in pieces]
        cut, rows = self._cut(bodies)
        tokens = cut.take(rows[order])  # a row for each piece of each text
        gaps = np.array([_gap(piece, body) for piece, body in zip(pieces, bodies, strict=True)], np.uint8)
        ends = np.array([body == END_OF_TEXT for body in bodies], bool)[order]
        tokens.gaps[tokens.offsets[:-1][~ends]] = gaps[order[~ends]]
        tokens.offsets = np.append(0, tokens.offsets[1:][ends])
        tokens.gaps[tokens.offsets[tokens.offsets < len(tokens.ids)]] = LINE_BREAK
        tokens.kinds[self._is_stop(tokens)] = STOP
        return tokens

    def _is_stop(self, tokens: Tokens) -> np.ndarray:
        chinese = tokens.where(has_chinese)
        labels_chinese = np.zeros_like(chinese)  # the "a" of A股 and the "it" of IT行业 are not English
        labels_chinese[:-1] = ~chinese[:-1] & chinese[1:] & (tokens.gaps[1:] == JOINED)
        built_in = tokens.where(self._built_in_stopwords.__contains__)
        return built_in & ~labels_chinese | tokens.where(self._own_stopwords.__contains__)

    def _cut(self, pieces: list[str]) -> tuple[Tokens, np.ndarray]:
        """Return the pieces' tokens, and the row that holds each piece."""
        runs: list[str] = []
        others: list[str] = []
        chinese = np.array([_STARTS_CHINESE(piece) is not None for piece in pieces], bool)
        for piece, is_chinese in zip(pieces, chinese.tolist(), strict=True):
            (runs if is_chinese else others).append(piece)
        parts = [self._uncut(others), *([self._segment(runs)] if runs else [])]
        rows = np.where(chinese, len(others) + np.cumsum(chinese), np.cumsum(~chinese)) - 1
        return Tokens.concatenate(parts), rows

    def _segment(self, runs: list[str]) -> Tokens:
        return ltp_backend.segment(runs, self.ltp_model) if self.backend == "ltp" else jieba_backend.segment(runs)

    def _uncut(self, pieces: list[str]) -> Tokens:
        """Make each piece a row of one token, and the end of a text a row of none."""
        words, ids = encode([piece.strip(ENTRY_MARK) for piece in pieces if piece != END_OF_TEXT])
        kinds = np.array([self._dictionary.kinds.get(word) or kind_of_spelling(word) for word in words], np.uint8)
        offsets = offsets_of([piece != END_OF_TEXT for piece in pieces])
        return Tokens(words, ids, offsets, kinds[ids], np.zeros(len(ids), np.uint8))

    @cached_property
    def _dictionary(self) -> UserDictionary:
        return UserDictionary(self.userdict)

    @cached_property
    def _built_in_stopwords(self) -> set[str]:
        return set(self.built_in_stopwords) - self._dictionary.kinds.keys()

    @cached_property
    def _own_stopwords(self) -> set[str]:
        return set(map(entry_spelling, self.stopwords))


def _gap(piece: str, body: str) -> int:
    if len(piece) == len(body):
        return JOINED
    return LINE_BREAK if _HAS_LINE_BREAK(piece) else SPACE
