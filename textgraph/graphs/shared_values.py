"""External nodes from the user's own columns: rows are linked through the values that they share, such as an author."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.linalg import unit_rows
from textgraph.core.ragged import kept_offsets, offsets_of
from textgraph.features.tfidf import inverse_frequency
from textgraph.graphs.links import largest_sender
from textgraph.graphs.neighbours import Index, index_of, search
from textgraph.text.spelling import spell
from textgraph.text.word_index import WordIndex

_NEIGHBOURS, _DEPTH = 30, 200
_PAIRS, _TOPICAL = 50_000, 1.3  # that are compared; how much more alike than chance they must be
Values = Sequence[Sequence[str]]  # each row's, as "column: value"


@dataclass
class SharedValues:
    """A row hears the rows whose values are most like its own, so that a common value makes no clique."""

    values: WordIndex
    idf: np.ndarray
    index: Index  # of the corpus's rows x values

    @classmethod
    def fit(cls, rows: Values) -> tuple["SharedValues", csr_array]:
        """Also return the corpus's own edges. A value that much of the corpus has is a hub, and links nothing."""
        hashes, firsts, counts = np.unique(_hashes(rows), return_index=True, return_counts=True)
        order = np.argsort(firsts)  # and not by hash, since a saved model must not show even the hashes' order
        kept = order[counts[order] <= largest_sender(len(rows))]
        values, idf = WordIndex(hashes[kept]), inverse_frequency(counts[kept], len(rows))
        index = index_of(keys := _weighted(rows, values, idf), _DEPTH)
        return cls(values, idf, index), search(index, keys, _NEIGHBOURS, skip_self=True)

    def connect(self, rows: Values) -> csr_array:
        return search(self.index, _weighted(rows, self.values, self.idf), _NEIGHBOURS)

    def shared(self, values: Sequence[str], row: int) -> list[str]:
        """Those of a new row's values that a corpus row has too."""
        theirs = csr_array(self.index.keys[[row]]).indices
        return [
            value for value, number in zip(values, self.values.find(_hashes([values])), strict=True) if number in theirs
        ]


def _hashes(rows: Values) -> np.ndarray:
    return spell([value.encode(errors="replace").decode() for row in rows for value in row]).whole


def _weighted(rows: Values, values: WordIndex, idf: np.ndarray) -> csr_array:
    numbers = values.find(_hashes(rows))
    offsets, known = offsets_of(list(map(len, rows))), numbers[numbers >= 0]
    return unit_rows(csr_array((idf[known], known, kept_offsets(offsets, numbers >= 0)), (len(rows), len(values))))


def topical_links(rows: Values, words: csr_array) -> csr_array:
    """The edges of the columns whose linked texts share more words than by chance. Only those should teach topics."""
    edges = csr_array((len(rows), len(rows)), dtype=np.float32)
    for column in sorted({value.partition(": ")[0] for row in rows for value in row}):
        own = SharedValues.fit([[value for value in row if value.startswith(f"{column}: ")] for row in rows])[1]
        pairs = own.tocoo()
        first, second = (ends[:: 1 + own.nnz // _PAIRS] for ends in pairs.coords)
        linked, unlinked = (
            (words[first] * words[others]).sum() for others in (second, np.roll(second, len(second) // 2))
        )
        if linked > _TOPICAL * unlinked:
            edges = edges.maximum(own)
    return csr_array(edges)
