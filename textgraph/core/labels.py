"""The classes that a corpus knows, and which of them each row has."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError

MAX_CLASSES = 2_000
SEVERAL, LEVEL = "|", " > "  # how a cell parts a row's labels, and a label the levels of its path
_POINT_ZERO = re.compile(r"^(-?\d+)\.0+$")

Labels = tuple[str, ...]  # one row's; empty if it is unlabelled


def label_key(label: str) -> str:
    """Equal for spellings of one label: Noise, ｎｏｉｓｅ and NOISE, or 1 and 1.0, but not 1 and 01."""
    return _POINT_ZERO.sub(r"\1", " ".join(unicodedata.normalize("NFKC", label).casefold().split()))


@dataclass(frozen=True)
class LabelSpace:
    """A class is a position in `names`. A name such as `a > b` is a path in a tree."""

    names: list[str]
    aliases: dict[str, str] = field(default_factory=dict)  # other ways of writing a name

    @classmethod
    def of(cls, rows: Iterable[Labels]) -> "LabelSpace":
        """Name each class by its commonest spelling, whatever the rows' order."""
        counts, usual = Counter(label for row in rows for label in row), dict[str, str]()
        ranked = sorted(counts, key=lambda label: (-counts[label], len(label), label))
        names = {label: usual.setdefault(label_key(label), label) for label in ranked}
        return cls(sorted(usual.values()), {label: name for label, name in names.items() if label != name})

    def __len__(self) -> int:
        return len(self.names)

    @property
    def paths(self) -> list[tuple[str, ...]]:
        """Each class's levels, top first."""
        return [tuple(name.split(LEVEL)) for name in self.names]

    def find(self, label: str) -> int | None:
        """The class that a label means, under any of its names or spellings."""
        return self._classes.get(label_key(label))

    def including(self, rows: Iterable[Labels]) -> "LabelSpace":
        """These classes in their places, and after them any others that the rows have."""
        others = [name for name in LabelSpace.of(rows).names if self.find(name) is None]
        return LabelSpace(self.names + others, self.aliases)

    def check_size(self, allowance: int = 0) -> None:
        if len(self) - allowance > MAX_CLASSES:
            raise TextGraphError(
                f"There are {len(self):,} different labels; the limit is {MAX_CLASSES:,}. "
                "If the wrong column was read as the labels, name the right one with --label-column."
            )

    def encode(self, rows: Sequence[Labels]) -> "RowLabels":
        classes = {row: sorted({self._classes[label_key(label)] for label in row}) for row in set(rows)}
        indices = np.array([number for row in rows for number in classes[row]], np.int32)
        offsets = np.cumsum([0, *(len(classes[row]) for row in rows)], dtype=np.int32)
        return RowLabels(self, csr_array((np.ones(len(indices), bool), indices, offsets), (len(rows), len(self))))

    def decode(self, indicator: np.ndarray) -> list[Labels]:
        """Each row's labels, from a bool matrix of rows x classes."""
        return [tuple(self.names[number] for number in np.flatnonzero(row)) for row in indicator]

    def cells(self, indicator: np.ndarray) -> list[str]:
        """The same, as a table's cells."""
        counts, cells = indicator.sum(1), np.full(len(indicator), "", object)
        rows, classes = np.nonzero(indicator & (counts == 1)[:, None])
        cells[rows] = np.array(self.names, object)[classes]
        cells[counts > 1] = list(map(SEVERAL.join, self.decode(indicator[counts > 1])))
        return list(cells)

    @cached_property
    def _classes(self) -> dict[str, int]:
        classes = {label_key(name): number for number, name in enumerate(self.names)}
        return {label_key(alias): classes[label_key(name)] for alias, name in self.aliases.items()} | classes


@dataclass
class RowLabels:
    space: LabelSpace
    matrix: csr_array  # bool, rows x classes

    @classmethod
    def of(cls, rows: Sequence[Labels]) -> "RowLabels":
        space = LabelSpace.of(rows)
        space.check_size()
        return space.encode(rows)

    @property
    def labelled(self) -> np.ndarray:
        """A mask of the rows that have a label."""
        return np.diff(self.matrix.indptr) > 0

    @property
    def several(self) -> np.ndarray:
        """A mask of the rows that have more than one."""
        return np.diff(self.matrix.indptr) > 1

    @property
    def sizes(self) -> np.ndarray:
        """The number of rows in each class."""
        return np.bincount(self.matrix.indices, minlength=len(self.space))

    def take(self, rows: np.ndarray | Sequence[int]) -> "RowLabels":
        return RowLabels(self.space, self.matrix[np.asarray(rows, np.int64)])

    def indicator(self) -> np.ndarray:
        return self.matrix.toarray()

    def cells(self) -> list[str]:
        return self.space.cells(self.indicator())

    def check_trainable(self) -> None:
        if not len(self.space):
            raise TextGraphError(
                "The corpus has no labels. Label some rows (`textgraph suggest` picks the most useful), or name the "
                "column that holds them with --label-column, and build again."
            )
        if len(self.space) == 1:
            raise TextGraphError(
                f"Every label is {self.space.names[0]!r}, but training needs at least two classes. "
                "Label some rows of another, and build again."
            )
