"""Key phrases for a file alone, weighed by that file's own word counts."""

from collections.abc import Iterator
from functools import partial

from textgraph.core.run import Progress
from textgraph.corpus import Batch, Rows
from textgraph.pipeline.workers import open_workers
from textgraph.text import KeywordExtractor, Tokenizer, Tokens


def key_phrases(rows: Rows, tokenizer: Tokenizer, top: int, progress: Progress) -> Iterator[tuple[Batch, list[str]]]:
    tokenizer.check()
    with open_workers() as workers:
        tokenised = []
        for batch, tokens in workers.map(Tokenizer.__call__, tokenizer, ((batch, batch.texts) for batch in rows)):
            tokenised.append((batch, tokens))
            progress("Tokenising", batch.progress)
        extractor = KeywordExtractor.fit(Tokens.concatenate([tokens for _, tokens in tokenised]))
        for batch, keywords in workers.map(partial(KeywordExtractor.extract, top=top), extractor, tokenised):
            yield batch, keywords.phrases
            progress("Finding keywords", batch.progress)
