"""Texts to tokens: a segmenter cuts the Chinese, a scanner the rest, and the corpus's names are then joined."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.identifiers import STAND_INS, likely_places, masked
from textgraph.text import jieba_backend, ltp_backend
from textgraph.text.characters import code_points, distinct_spans, rewritten, text_of
from textgraph.text.kinds import STOP, kind_of_spelling
from textgraph.text.memo import Memo
from textgraph.text.names import Names
from textgraph.text.normalisation import HAN, has_chinese, normalise_batch
from textgraph.text.recurrence import recurring_names
from textgraph.text.scanner import CHINESE, Spans, character_classes, scan
from textgraph.text.stopwords import STOPWORDS
from textgraph.text.tokens import JOINED, Tokens, after, before
from textgraph.text.userdict import UserDictionary, entry_spelling

BACKENDS = ("jieba", "ltp")
# 垃 圾 桶. It is compiled only if needed, since each class of Chinese characters takes milliseconds.
_SPACED_OUT = f" (?<=[{HAN}] )(?<![{HAN}]{{2}} )(?:[{HAN}] )+[{HAN}](?![{HAN}])"
_SAMPLE_CHARS = 3_000_000
_NEWLINE, _FIRST_CHINESE = np.uint32(ord("\n")), ord(HAN[0])


@dataclass
class Tokenizer:
    """Cuts Chinese, English and mixed texts. A text's tokens never depend on the texts beside it."""

    backend: str = "jieba"
    userdict: list[tuple[str, str]] = field(default_factory=list)  # (word, jieba tag or "")
    stopwords: list[str] = field(default_factory=list)  # added to the built-in ones
    ltp_model: str = "LTP/legacy"  # a hub name or a folder
    built_in_stopwords: list[str] = field(default_factory=lambda: sorted({*STOPWORDS, *STAND_INS}))
    masks_identifiers: bool = True
    closes_spaces: bool = True  # between three or more single Chinese characters
    names: Names | None = None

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

    def with_names(self, texts: Sequence[str]) -> "Tokenizer":
        """Return a tokenizer that keeps whole the names that recur in these texts, or in a sample of many."""
        plain, step = replace(self, names=None), sum(map(len, texts)) // _SAMPLE_CHARS + 1
        return replace(self, names=recurring_names(plain(list(dict.fromkeys(texts[::step])))))

    def __call__(self, texts: Sequence[str]) -> Tokens:
        self.check()
        codes = normalise_batch(texts)
        if self.masks_identifiers:
            codes = rewritten(codes, likely_places(codes), lambda _, text: masked(text_of(text)))
        if self.closes_spaces:
            codes = _closed_up(codes)
        if self._dictionary.kinds:
            codes = code_points(self._dictionary.mark(text_of(codes)))
        return self._cut(codes, len(texts))

    def _cut(self, codes: np.ndarray, rows: int) -> Tokens:
        classes = character_classes(codes)
        closes, tags = self._segment(codes, classes == CHINESE)
        spans = Spans(*scan(codes, classes, closes, rows))
        kinds = tags.take(spans.ends - 1)
        if self.names:
            if len(chinese := np.flatnonzero(classes.take(spans.starts) == CHINESE)):
                kinds[chinese] = self._words(codes, spans.starts[chinese], spans.ends[chinese], kinds[chinese])[2]
            spans, kinds = self.names.join(codes, classes, spans, kinds)
        words, ids, kinds = self._words(codes, spans.starts, spans.ends, kinds)
        tokens = Tokens(words, ids, spans.offsets, kinds, spans.gaps)
        stop, chinese = tokens.where(self._built_in_stopwords.__contains__), tokens.spellings.chinese.take(ids)
        stop &= chinese | ~after(chinese & (spans.gaps == JOINED))  # the "a" of A股 is not English
        kinds[stop | tokens.where(self._own_stopwords.__contains__) if self.stopwords else stop] = STOP
        return tokens

    def _words(
        self, codes: np.ndarray, starts: np.ndarray, ends: np.ndarray, tags: np.ndarray
    ) -> tuple[list[str], np.ndarray, np.ndarray]:
        """Return the distinct words, and each span's word and kind: the user's, its tag, or else the dictionary's."""
        words, ids = distinct_spans(codes, starts, ends)
        kinds = np.where(tags, tags, np.frombuffer(bytes(map(_kind_of_word, words)), np.uint8).take(ids))
        if entries := self._dictionary.kinds:
            own = np.frombuffer(bytes([entries.get(word, 0) for word in words]), np.uint8).take(ids)
            kinds = np.where(own, own, kinds)
        return words, ids, kinds

    def _segment(self, codes: np.ndarray, chinese: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Mark the last character of each Chinese word, and give it the word's kind if that depends on context."""
        closes, tags = np.zeros(len(codes), bool), np.zeros(len(codes), np.uint8)
        if not chinese.any():
            return closes, tags
        places = np.flatnonzero(chinese | before(chinese))
        lines = text_of(np.where(chinese, codes, _NEWLINE)[places])
        if self.backend == "ltp":
            words, kinds = ltp_backend.segment(lines, self.ltp_model)
        else:
            words = jieba_backend.segment(lines)
        ends = np.flatnonzero(code_points("\0".join(words) + "\0") == 0)  # quicker than asking each word its length
        lasts = places[ends - np.arange(1, len(ends) + 1)]
        closes[lasts] = True
        if self.backend == "ltp":
            tags[lasts] = np.where(chinese[lasts], kinds, 0)
        return closes, tags

    @cached_property
    def _dictionary(self) -> UserDictionary:
        return UserDictionary(self.userdict)

    @cached_property
    def _built_in_stopwords(self) -> set[str]:
        return set(self.built_in_stopwords) - self._dictionary.kinds.keys()

    @cached_property
    def _own_stopwords(self) -> set[str]:
        return set(map(entry_spelling, self.stopwords))


def _closed_up(codes: np.ndarray) -> np.ndarray:
    spaced = (codes[:-1] == ord(" ")) & (codes[1:] >= _FIRST_CHINESE)
    places = np.flatnonzero(spaced[:-2] & spaced[2:])
    return rewritten(
        codes, places, lambda _, text: re.sub(_SPACED_OUT, lambda run: run[0].replace(" ", ""), text_of(text))
    )


def _look_up_kind(word: str) -> int:
    return int(jieba_backend.dictionary_kind(word) if has_chinese(word) else kind_of_spelling(word))


_kind_of_word = Memo(_look_up_kind).__getitem__
