"""Links between new rows and the corpus."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError
from textgraph.corpus import Rows, read_links
from textgraph.corpus.columns.link_columns import Cells, link_values
from textgraph.corpus.columns.request import positions_of
from textgraph.graphs.links import link_edges
from textgraph.graphs.shared_values import Values
from textgraph.pipeline.model import Model
from textgraph.pipeline.stages import digests


class NewLinks:
    """Reads a links file and checks every id in it, before any row is classified."""

    def __init__(self, path: Path, rows: Rows, model: Model, encoding: str | None = None) -> None:
        links = read_links(path, encoding)
        named = {end for source, target, _ in links for end in (source, target)}
        corpus = {end: row for end in named if (row := model.position(end)) is not None}
        new, self._corpus_size = _linked_rows(named, rows, model, path), len(model.record.ids)
        self._senders: dict[str, list[int]] = defaultdict(list)
        self._unused = "" if model.uses_links else unused_links(model)
        self.used = self.between_new = self.within_corpus = 0
        for source, target, number in links:
            for end in source, target:
                _check_not_reused(model, end)
                if end not in new and end not in corpus:
                    raise TextGraphError(
                        f"{path}, row {number}: no new row and no corpus row has the id {end!r}. "
                        + (model.key_advice or "Correct or remove the link.")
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
        return _edges([self._senders.get(identifier, []) for identifier in ids], self._corpus_size)

    def summary(self) -> str:
        if self._unused:
            return self._unused
        ignored = f", and {self.within_corpus:,} that touch no new row" if self.within_corpus else ""
        return f"Links: used {self.used:,}; left out {self.between_new:,} between two new rows{ignored}."


def links_by_id(model: Model, links: Sequence[Sequence[str]]) -> csr_array:
    """Texts x corpus, from the corpus ids that each new text is linked to."""

    def sender(row_id: str) -> int:
        _check_not_reused(model, row_id)
        if (row := model.position(row_id)) is None:
            raise TextGraphError(
                f"No corpus row has the id {row_id!r}. {model.key_advice or 'Correct or remove the link.'}"
            )
        return row

    return _edges([list(map(sender, some)) for some in links], len(model.record.ids))


def values_by_column(model: Model, cells: Cells, rows: int) -> Values:
    """Each new text's link values, from the cells of any of the model's link columns."""
    for name in cells:
        if not positions_of(name, model.columns.links):
            raise TextGraphError(
                f"The model has no link column {name!r}. Give --link-column to `build`, and train again."
            )
    if cells and model.seal:
        raise TextGraphError(f"The model cannot read link columns. {model.key_advice}")
    return link_values(model.columns, cells, rows)


def _check_not_reused(model: Model, row_id: str) -> None:
    if model.is_reused(row_id):
        raise TextGraphError(f"A link names the id {row_id!r}, which several corpus texts have. Give the row's key.")


def _edges(senders: list[list[int]], corpus_size: int) -> csr_array:
    receivers = np.repeat(np.arange(len(senders)), list(map(len, senders)))
    return link_edges(receivers, np.array([row for some in senders for row in some]), (len(senders), corpus_size))


def unused_links(model: Model) -> str:
    return f"Links: none used, since {model.name} was trained without any."


def _linked_rows(named: set[str], rows: Rows, model: Model, path: Path) -> set[str]:
    """The new rows' ids that links name. Each must mean one text."""
    found: set[str] = set()
    for batch in rows:
        for identifier, text, number in zip(batch.ids, batch.texts, batch.numbers, strict=True):
            if identifier not in named:
                continue
            row = model.position(identifier)
            if identifier in found or (row is not None and model.record.digests[row] != digests([text])[0]):
                other = "an earlier row" if identifier in found else "another text in the corpus"
                raise TextGraphError(
                    f"{path} links the id {identifier!r}, but both row {number} of the new texts and {other} have it. "
                    "Give each text its own id."
                )
            found.add(identifier)
    return found
