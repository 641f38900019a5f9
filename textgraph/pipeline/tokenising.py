"""Learn a corpus's names, and tokenise it in batches."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from textgraph.core.run import Progress
from textgraph.pipeline.workers import Workers
from textgraph.text import Tokenizer, Tokens

_BATCH_ROWS, _BATCH_CHARS = 10_000, 1_000_000


def tokenise(
    tokenizer: Tokenizer, texts: Sequence[str], workers: Workers, progress: Progress
) -> tuple[Tokenizer, Tokens]:
    """Return a tokenizer that has learnt the texts' names, and the texts as it cuts them."""
    progress("Tokenising", 0)
    tokenizer = tokenizer.with_names(texts)

    def parts() -> Iterator[Tokens]:
        jobs = ((rows, texts[rows]) for rows in text_batches(texts, _BATCH_ROWS))
        for rows, tokens in workers.map(Tokenizer.__call__, tokenizer, jobs):
            yield tokens
            progress("Tokenising", rows.stop / len(texts))

    return tokenizer, Tokens.concatenate(parts())


def text_batches(texts: Sequence[str], rows: int) -> list[slice]:
    """Consecutive batches of at most so many rows, and fewer where the texts are long."""
    load = np.cumsum(1 / rows + np.fromiter(map(len, texts), np.int64, len(texts)) / _BATCH_CHARS)
    bounds = [0, *(np.flatnonzero(np.diff(load.astype(int))) + 1).tolist(), len(texts)]
    return [slice(start, end) for start, end in pairwise(bounds) if start < end]
