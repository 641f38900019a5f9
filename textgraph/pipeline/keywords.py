"""Key phrases for a file alone, from that file's own names and word counts."""

from collections.abc import Iterator

from textgraph.core.ragged import offsets_of
from textgraph.core.run import Progress
from textgraph.corpus import Batch, Rows
from textgraph.pipeline.tokenising import tokenise
from textgraph.pipeline.workers import open_workers
from textgraph.text import KeywordExtractor, Tokenizer


def key_phrases(rows: Rows, tokenizer: Tokenizer, top: int, progress: Progress) -> Iterator[tuple[Batch, list[str]]]:
    tokenizer.check()
    batches = list(rows)
    with open_workers() as workers:
        _, tokens = tokenise(tokenizer, [text for batch in batches for text in batch.texts], workers, progress)
    progress("Finding keywords", 0)
    phrases = KeywordExtractor.fit(tokens).extract(tokens, top).phrases
    for batch, start in zip(batches, offsets_of([len(batch.texts) for batch in batches]).tolist(), strict=False):
        yield batch, phrases[start : start + len(batch.texts)]
