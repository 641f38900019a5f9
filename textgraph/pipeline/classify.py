"""Run a file's rows, or a list of texts, through a model."""

from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

from scipy.sparse import csr_array

from textgraph.core.jit import spans
from textgraph.corpus import Batch, Rows
from textgraph.pipeline.model import Model, Predictions
from textgraph.pipeline.new_links import NewLinks
from textgraph.pipeline.workers import open_workers

BATCH_ROWS = 8_000


def classify(
    model: Model, rows: Rows, links: NewLinks | None = None, device: str = "auto", scheduler: str | None = None
) -> Iterator[tuple[Batch, Predictions]]:
    """Yield each batch with its predictions, in order. Only a few batches are in memory at once."""
    jobs = (
        (batch, (batch.texts, model.with_values(links and links.edges(batch.ids), batch.link_values))) for batch in rows
    )
    with open_workers(scheduler) as workers:
        yield from workers.map(partial(_predict, device=device), model, jobs)


def predict(model: Model, texts: Sequence[str], links: csr_array | None = None, **options: Any) -> Predictions:
    """`options` are those of `Model.predict`."""
    if len(texts) <= BATCH_ROWS:
        return model.predict(texts, links, **options)
    jobs = ((None, (texts[rows], None if links is None else links[rows])) for rows in spans(len(texts), BATCH_ROWS))
    with open_workers() as workers:
        return Predictions.joined([part for _, part in workers.map(partial(_predict, **options), model, jobs)])


def _predict(model: Model, job: tuple[Sequence[str], csr_array | None], **options: Any) -> Predictions:
    return model.predict(*job, **options)
