"""A text cut into pieces, so that the words which speak for a label can be marked where they stand."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from textgraph.analysis.occlusion import Occlusion
from textgraph.pipeline.model import Model
from textgraph.text import normalise

_MOST_WORDS = 6
_LEAST_SHARE = 0.15  # of the strongest word's effect


def deciding_words(model: Model, text: str, labels: Sequence[str]) -> list[str]:
    """The words without which these labels would lose most, whether or not they are the model's own choice."""
    chosen = np.isin(np.array(model.space.names, object), labels)
    if not chosen.any():
        return []
    losses = Counter(Occlusion(model, chosen).word_losses(model.stages.tokenizer([text]))).most_common(_MOST_WORDS)
    return [word for word, loss in losses if loss > max(0, _LEAST_SHARE * losses[0][1])]


def marked(text: str, words: Sequence[str]) -> list[str]:
    """The pieces join to make the text, and every second one is one of `words`, as the text spells it."""
    if not words:
        return [text]
    plain = text.translate({ord(char): form for char in set(text) if len(form := normalise(char)) == 1})
    pattern = "|".join(
        rf"(?<![a-z0-9]){re.escape(word)}(?![a-z0-9])" if word.isascii() else re.escape(word)
        for word in sorted(words, key=len, reverse=True)
    )
    cuts = [cut for match in re.finditer(pattern, plain) for cut in match.span()]
    return [text[start:end] for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True)]
