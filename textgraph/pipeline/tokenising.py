"""Tokenise a corpus in batches, and learn its names on the way."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from textgraph.core.run import Progress
from textgraph.pipeline.workers import Workers
from textgraph.text import Tokenizer, Tokens

_BATCH_ROWS, _BATCH_CHARS = 10_000, 1_000_000


def tokenise(
    tokenizer: Tokenizer, texts: Sequence[str], workers: Workers, progress: Progress
) -> tuple[Tokenizer, Tokens]:
    """Return a tokenizer that has learnt the texts' names, and the texts as it cuts them."""
    batches = text_batches(texts, _BATCH_ROWS)

    def gather(work: Callable[[Tokenizer, Any], Tokens], parts: Iterator[Any], done: float) -> Iterator[Tokens]:
        for rows, tokens in workers.map(work, tokenizer, zip(batches, parts, strict=True)):
            yield tokens
            progress("Tokenising", done + rows.stop / len(texts) / 2)

    plain = Tokens.concatenate(gather(Tokenizer.__call__, (texts[rows] for rows in batches), 0))
    tokenizer = tokenizer.with_names(plain)
    return tokenizer, Tokens.concatenate(gather(Tokenizer.join_names, map(plain.take, batches), 0.5))


def text_batches(texts: Sequence[str], rows: int) -> list[slice]:
    """Consecutive batches of at most so many rows, and fewer where the texts are long."""
    load = np.cumsum(1 / rows + np.fromiter(map(len, texts), np.int64, len(texts)) / _BATCH_CHARS)
    bounds = [0, *(np.flatnonzero(np.diff(load.astype(int))) + 1).tolist(), len(texts)]
    return [slice(start, end) for start, end in pairwise(bounds) if start < end]
