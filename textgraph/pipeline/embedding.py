"""Embed a corpus. That can take an hour, so no text is embedded twice, even if a build is stopped."""

import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from pathlib import Path

import numpy as np

from textgraph.core.run import Run
from textgraph.features.encoder import Encoder
from textgraph.pipeline.tokenising import text_batches
from textgraph.pipeline.workers import Workers

CHECKPOINT_PREFIX = "textgraph-embeddings-"
_BATCH_TEXTS = 256
_OVERHEAD = 10  # characters that each text costs besides its own
_WORTH_A_NOTE = 30  # seconds

type Embeddings = dict[int, np.ndarray]  # by the texts' digests


def embed_corpus(
    encoder: Encoder, texts: dict[int, str], known: Embeddings, folder: Path | None, workers: Workers, run: Run
) -> Embeddings:
    """Add to `known` those of `texts` that it lacks. Each batch is saved in `folder`, until a build there succeeds."""
    checkpoint = _Checkpoint.of(encoder, folder) if folder else None
    found = known | (checkpoint.read() if checkpoint else {})
    # Texts of one length are embedded together, so they come in that order.
    missing = sorted(texts.keys() - found.keys(), key=lambda digest: (len(texts[digest]), digest))
    wanted = [texts[digest] for digest in missing]
    effort = np.cumsum([min(len(text), encoder.chunk_tokens * encoder.most_chunks) + _OVERHEAD for text in wanted])
    jobs = ((rows, wanted[rows]) for rows in text_batches(wanted, _BATCH_TEXTS))
    finished: list[tuple[float, int]] = []
    run.progress("Embedding", 0)
    for rows, vectors in workers.map(partial(Encoder.embed, device=run.device), encoder, jobs):
        found.update(zip(missing[rows], vectors, strict=True))
        if checkpoint:
            checkpoint.add(missing[rows], vectors)
        run.progress("Embedding", effort[rows.stop - 1] / effort[-1])
        finished.append((time.monotonic(), effort[rows.stop - 1]))
        if len(finished) == 3:  # the first batch also loaded the model, so the next two show the pace
            (start, before), _, (now, done) = finished
            if (seconds := (now - start) / (done - before) * (effort[-1] - done)) > _WORTH_A_NOTE:
                run.note(f"Embedding will take about {np.ceil(seconds / 60):,.0f} min more. If stopped, it resumes.")
    return found


@dataclass(frozen=True)
class _Checkpoint:
    """A file that only grows, by one array of digests and one of vectors for each batch."""

    path: Path

    @classmethod
    def of(cls, encoder: Encoder, folder: Path) -> "_Checkpoint":
        return cls(folder / (CHECKPOINT_PREFIX + blake2b(repr(encoder.identity).encode(), digest_size=8).hexdigest()))

    def read(self) -> Embeddings:
        found: Embeddings = {}
        self.path.touch(0o600)
        with self.path.open("r+b") as file:
            whole = 0
            with suppress(EOFError, ValueError):  # the end, or a batch that was only partly written
                while True:
                    found.update(zip(np.load(file).tolist(), np.load(file), strict=True))
                    whole = file.tell()
            file.truncate(whole)
        return found

    def add(self, digests: list[int], vectors: np.ndarray) -> None:
        with self.path.open("ab") as file:
            np.save(file, np.array(digests, np.uint64))
            np.save(file, vectors)
