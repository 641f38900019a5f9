"""Chinese words and their kinds from rjieba, the Rust build of jieba."""

import numpy as np

from textgraph.text.kinds import Kind, kind_of_tag
from textgraph.text.normalisation import has_chinese
from textgraph.text.tokens import Tokens, encode

_DICTIONARY_TOTAL = 60_000_000


def segment(runs: list[str]) -> Tokens:
    """Cut each run of Chinese characters into a row of words."""
    import rjieba

    # One call for all the runs. The line break that parts them comes first, so it is word 0.
    words, ids = encode(rjieba.cut("\n".join(["", *runs, ""])))
    breaks = np.flatnonzero(ids == 0)
    words, ids = words[1:], ids[ids > 0] - 1
    # jieba gives a word one tag wherever it stands, so each is looked up once.
    tagged = (rjieba.tag(word, False) for word in words)
    kinds = np.array([kind_of_tag(parts[0][1]) if len(parts) == 1 else Kind.UNLISTED for parts in tagged], np.uint8)
    return Tokens(words, ids, breaks - np.arange(len(breaks)), kinds[ids], np.zeros(len(ids), np.uint8))


def dictionary_frequency(words: list[str]) -> np.ndarray:
    """Return each word's share of the general Chinese that jieba's dictionary counted; 0 for other scripts."""
    frequency = np.zeros(len(words))
    if chinese := [place for place, word in enumerate(words) if has_chinese(word)]:
        import rjieba

        frequency[chinese] = [rjieba.suggest_freq(words[place]) for place in chinese]
    return frequency / _DICTIONARY_TOTAL
