"""What a model sees: the rows' features and edges, and the labels that it may learn from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.labels import LABEL_WEIGHTS, LabelSource
from textgraph.core.ragged import concatenated_ranges

type Matrix = csr_array | np.ndarray


@dataclass
class Sequences:
    """Row i's words, in order, are `vectors[ids[offsets[i]:offsets[i + 1]]]`. A sparse vector is a word's terms."""

    ids: np.ndarray
    offsets: np.ndarray
    vectors: Matrix

    def take(self, rows: np.ndarray, most_words: int | None = None) -> "Sequences":
        starts, ends = self.offsets[rows], self.offsets[rows + 1]
        positions, offsets = concatenated_ranges(starts, np.minimum(ends, starts + most_words) if most_words else ends)
        return Sequences(self.ids[positions], offsets, self.vectors)


@dataclass
class Texts:
    """Rows' texts with a pretrained encoder, for a model that embeds only some of them."""

    strings: np.ndarray  # of objects
    encoder: Any  # a `features.encoder.Encoder`

    def take(self, rows: np.ndarray) -> "Texts":
        return Texts(self.strings[rows], self.encoder)

    def encoded(self, device: str, tuned_weights: dict[str, np.ndarray]) -> np.ndarray:
        return np.asarray(self.encoder.features(self.encoder.embed(self.strings.tolist(), device, tuned_weights)))


@dataclass
class Nodes:
    """Some rows as graph nodes: the corpus itself, or a batch of new texts.

    `features[source]` is float32, rows x width, and each row has length 1 or is empty.
    `edges[graph]` is float32, rows x corpus: row i holds the weights of the edges that i receives.
    No graph has self-loops, and a new row is never a column.
    """

    features: dict[str, Matrix]
    edges: dict[str, csr_array] = field(default_factory=dict)
    sequences: Sequences | None = None
    texts: Texts | None = None

    def __len__(self) -> int:
        return int(next(iter(self.features.values())).shape[0])

    def nonempty(self, source: str) -> np.ndarray:
        """The rows that have any entry in a sparse source."""
        return np.flatnonzero(np.diff(csr_array(self.features[source]).indptr))

    def take(self, rows: np.ndarray) -> "Nodes":
        """Some of these rows, or repeats of them, with the edges that they receive."""
        features = {source: matrix[rows] for source, matrix in self.features.items()}
        edges = {name: graph[rows] for name, graph in self.edges.items()}
        return Nodes(
            features, edges, self.sequences and self.sequences.take(rows), self.texts and self.texts.take(rows)
        )


@dataclass
class Supervision:
    """The labels. A model reads `targets` only at `known` and, to choose settings, at `validation`."""

    targets: np.ndarray  # bool, rows x classes
    known: np.ndarray  # positions of the rows to learn from
    multi: bool  # whether a row may have several labels
    groups: np.ndarray  # repeats of one text share a number, and never straddle a split
    validation: np.ndarray | None = None  # a benchmark's own validation rows, which are never learnt from
    class_names: Nodes | None = None  # each class's name, read as a text
    uncovered: np.ndarray | None = None  # each row's chance of being in none of the classes
    sources: np.ndarray | None = None  # each row's `LabelSource`; by default, every label is an export's
    checked: np.ndarray = field(default_factory=lambda: np.arange(0))  # those of `known` that a random check drew

    def sources_of(self, rows: np.ndarray) -> np.ndarray:
        return np.full(len(rows), LabelSource.EXPORT) if self.sources is None else self.sources[rows]

    def weights_of(self, rows: np.ndarray) -> np.ndarray:
        """Rows x 1: how much each one's label counts in training."""
        return LABEL_WEIGHTS[self.sources_of(rows)][:, None]

    @property
    def by_people(self) -> np.ndarray:
        """Those of `known` that a person labelled. No other label may measure a model."""
        return self.known[self.sources_of(self.known) >= LabelSource.EXPORT]
