"""Chinese words, and what the dictionary says of them, from rjieba, the Rust build of jieba."""

from textgraph.text.kinds import Kind, kind_of_tag
from textgraph.text.memo import Memo

_DICTIONARY_TOTAL = 60_000_000


def segment(lines: str) -> list[str]:
    """Cut lines of Chinese characters into words and line breaks."""
    import rjieba

    return rjieba.cut(lines)  # type: ignore[no-any-return]


def dictionary_kind(word: str) -> Kind:
    """jieba gives a word one tag wherever it stands."""
    import rjieba

    parts = rjieba.tag(word, False)
    return kind_of_tag(parts[0][1]) if len(parts) == 1 else Kind.UNLISTED


def _frequency(word: str) -> float:
    """A Chinese word's share of the general text that jieba's dictionary counted."""
    import rjieba

    return float(rjieba.suggest_freq(word) / _DICTIONARY_TOTAL)


dictionary_frequency = Memo(_frequency).__getitem__
