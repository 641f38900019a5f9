"""Links between new rows and the corpus."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Rows, read_links
from textgraph.graphs.links import link_edges
from textgraph.pipeline.model import Model
from textgraph.pipeline.stages import digests


class NewLinks:
    """Reads a links file and checks every id in it, before any row is classified."""

    def __init__(self, path: Path, rows: Rows, model: Model) -> None:
        links = read_links(path)
        new = _linked_rows({end for *ends, _ in links for end in ends}, rows, model, path)
        self._corpus_size, corpus = len(model.record.ids), model.positions
        self._senders: dict[object, list[int]] = defaultdict(list)
        self._unused = "" if model.uses_links else unused_links(model)
        self.used = self.between_new = self.within_corpus = 0
        for source, target, number in links:
            for end in source, target:
                if end not in new and end not in corpus:
                    raise TextGraphError(
                        f"{path}, row {number}: no new row and no corpus row has the id {end!r}. "
                        "Correct or remove the link."
                    )
            arrivals = [
                (to, start)
                for to, start in [(source, target), (target, source)]
                if to in new and start in corpus and to != start
            ]
            for to, start in arrivals:
                self._senders[to].append(corpus[start])
            self.used += bool(arrivals)
            self.between_new += not arrivals and source in new
            self.within_corpus += not arrivals and source not in new

    def edges(self, ids: Sequence[str]) -> csr_array:
        senders = [self._senders.get(identifier, ()) for identifier in ids]
        receivers = np.repeat(np.arange(len(ids)), list(map(len, senders)))
        return link_edges(receivers, np.array([row for some in senders for row in some]), (len(ids), self._corpus_size))

    def summary(self) -> str:
        if self._unused:
            return self._unused
        ignored = f", and {self.within_corpus:,} that touch no new row" if self.within_corpus else ""
        return f"Links: used {self.used:,}; left out {self.between_new:,} between two new rows{ignored}."


def unused_links(model: Model) -> str:
    return f"Links: none used, since {model.name} was trained without any."


def _linked_rows(named: set[object], rows: Rows, model: Model, path: Path) -> set[str]:
    """The new rows' ids that links name. Each must mean one text."""
    found: set[str] = set()
    for batch in rows:
        for identifier, text, number in zip(batch.ids, batch.texts, batch.numbers, strict=True):
            if identifier not in named:
                continue
            row = model.positions.get(identifier)
            if identifier in found or (row is not None and model.record.digests[row] != digests([text])[0]):
                other = "an earlier row" if identifier in found else "another text in the corpus"
                raise TextGraphError(
                    f"{path} links the id {identifier!r}, but both row {number} of the new texts and {other} have it. "
                    "Give each text its own id."
                )
            found.add(identifier)
    return found
