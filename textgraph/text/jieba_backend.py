"""Chinese words and their kinds from rjieba, the Rust build of jieba."""

import numpy as np

from textgraph.text.kinds import Kind, kind_of_tag
from textgraph.text.tokens import Tokens, encode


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
