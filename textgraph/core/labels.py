"""The classes that a corpus knows, and which of them each row has."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntEnum
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.errors import TextGraphError

MAX_CLASSES = 2_000
SEVERAL, LEVEL = "|", " > "  # how a cell parts a row's labels, and a label the levels of its path
_POINT_ZERO = re.compile(r"^(-?\d+)\.0+$")
_ANY_LEVEL = re.compile(" ?> ?")  # in a label's key
_SURE_LEVEL = re.compile(r"(?<=\S)\s+[>＞]\s+(?=\S)|(?<=[^\s<>=-])\s*[>＞]\s*(?=[^\s\d>=])")  # not age>60 or a->b

Labels = tuple[str, ...]  # one row's; empty if it is unlabelled


class LabelSource(IntEnum):
    """Who gave a row its label. Where several have, a later member overrules an earlier one.

    Those from `EXPORT` on are people, and only their labels ever measure a model. Saved files hold the numbers.
    """

    NONE = 0
    NAME = 1  # the row resembles a listed class's name
    LLM = 2  # or any other model
    EXPORT = 3  # a label column, or a document's subfolder
    CHECK = 4  # typed for a row that was drawn at random
    CORRECTION = 5  # typed for any other row, in the app or in a file


# How much a label counts in training, by its source. A check counts double, as it is of the very texts that arrive.
LABEL_WEIGHTS = np.array([0, 1, 0.5, 1, 2, 1], np.float32)


def label_key(label: str) -> str:
    """Equal for spellings of one label: Noise, ｎｏｉｓｅ and NOISE, or 1 and 1.0, but not 1 and 01."""
    return _POINT_ZERO.sub(r"\1", " ".join(unicodedata.normalize("NFKC", label).casefold().split()))


def shows_tree(labels: Iterable[str]) -> bool:
    """Whether some label is written `a > b`, or two such as `a>b` and `a>c` have one parent."""
    paths = {label_key(label) for label in labels if _SURE_LEVEL.search(label)}
    return any(LEVEL in path for path in paths) or len({levels_of(path)[0] for path in paths}) < len(paths)


def levels_of(label: str) -> list[str]:
    """A label's levels, however it spaces the marks between them. Only for one that is known to be of a tree."""
    return _SURE_LEVEL.split(label)


def lineage(name: str) -> list[str]:
    """`a`, `a > b` and `a > b > c`, for the last."""
    levels = name.split(LEVEL)
    return [LEVEL.join(levels[: depth + 1]) for depth in range(len(levels))]


@dataclass(frozen=True)
class LabelSpace:
    """A class is a position in `names`. A name such as `a > b` is a path in a tree.

    `aliases` and `descriptions` may also speak of a parent that is not itself in `names`.
    """

    names: list[str]
    aliases: dict[str, str] = field(default_factory=dict)  # other ways of writing a name
    descriptions: dict[str, str] = field(default_factory=dict)  # by whole path
    listed: bool = False  # whether the user gave a list of classes, some of which may have no rows

    @classmethod
    def of(cls, rows: Iterable[Labels], classes: "LabelSpace | None" = None) -> "LabelSpace":
        """Any listed classes, and the rows' others under their commonest spellings, whatever the rows' order."""
        counts, classes = Counter(label for row in rows for label in row), classes or cls([])
        is_tree, names, usual = classes.depth > 1 or shows_tree(counts), dict[str, str](), dict[str, str]()
        for label in sorted(counts, key=lambda label: (-counts[label], len(label), label)):
            spelt, name = classes.spell(label), ""
            for level in levels_of(spelt) if is_tree and not classes.knows(spelt) else [spelt]:
                name = classes.spell(name + LEVEL + level if name else level)
                name = usual.setdefault(label_key(name), name)
            names[label] = name
        aliases = classes.aliases | {label: name for label, name in names.items() if label != name}
        return replace(classes, names=sorted({*classes.names, *names.values()}), aliases=aliases)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def paths(self) -> list[tuple[str, ...]]:
        """Each class's levels, top first."""
        return [tuple(name.split(LEVEL)) for name in self.names]

    @cached_property
    def depth(self) -> int:
        """More than 1 for a tree."""
        return max(map(len, self.paths), default=0)

    @cached_property
    def nodes(self) -> list[str]:
        """The classes and all their ancestors, sorted."""
        return sorted({node for name in self.names for node in lineage(name)})

    def find(self, label: str) -> int | None:
        """The class that a label means, under any of its names or spellings."""
        return self._classes.get(label_key(self.spell(label)))

    def knows(self, label: str) -> bool:
        """Whether a label means a class, or an ancestor of one."""
        return self._key(self.spell(label)) in self._meanings

    def spell(self, label: str) -> str:
        """The whole path that a label means. Of an unknown one, only a known parent is respelt."""
        if known := self._meanings.get(self._key(label)):
            return known
        if self.depth < 2 or len(levels := levels_of(label)) < 2:
            return label
        path = self._meanings.get(self._key(levels[0]), levels[0])
        for level in levels[1:]:
            path = self._meanings.get(self._key(path + LEVEL + level), path + LEVEL + level)
        return path

    def including(self, rows: Iterable[Labels]) -> "LabelSpace":
        """These classes in their places, and after them any others that the rows have."""
        wider = LabelSpace.of(rows, self)
        return replace(wider, names=self.names + [name for name in wider.names if label_key(name) not in self._classes])

    def check_size(self, allowance: int = 0) -> None:
        if len(self) - allowance > MAX_CLASSES:
            raise TextGraphError(
                f"There are {len(self):,} different labels; the limit is {MAX_CLASSES:,}. "
                "If the wrong column was read as the labels, name the right one with --label-column."
            )

    def encode(self, rows: Sequence[Labels]) -> "RowLabels":
        numbers = {label: self._classes[label_key(self.spell(label))] for label in set().union(*rows)}
        classes = {row: sorted({numbers[label] for label in row}) for row in set(rows)}
        indices = np.array([number for row in rows for number in classes[row]], np.int32)
        offsets = np.cumsum([0, *(len(classes[row]) for row in rows)], dtype=np.int32)
        matrix = csr_array((np.ones(len(indices), bool), indices, offsets), (len(rows), len(self)))
        return RowLabels(
            self, matrix, np.where(np.diff(offsets), LabelSource.EXPORT, LabelSource.NONE).astype(np.uint8)
        )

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
        return {label_key(name): number for number, name in enumerate(self.names)}

    @cached_property
    def _meanings(self) -> dict[str, str]:
        """By key: each node, each alias, and each last level that only one node has."""
        whole = {node: node for node in self.nodes}
        ends = defaultdict(set)
        for way, node in (self.aliases | whole).items():
            ends[self._key(way.rpartition(LEVEL)[2])].add(node)
        unique = {key: nodes.pop() for key, nodes in ends.items() if len(nodes) == 1}
        return unique | {self._key(way): node for way, node in [*self.aliases.items(), *whole.items()]}

    def _key(self, label: str) -> str:
        return _ANY_LEVEL.sub(LEVEL, label_key(label)) if self.depth > 1 else label_key(label)


@dataclass
class RowLabels:
    space: LabelSpace
    matrix: csr_array  # bool, rows x classes
    sources: np.ndarray  # each row's `LabelSource`

    @classmethod
    def of(
        cls, rows: Sequence[Labels], classes: LabelSpace | None = None, sources: Sequence[LabelSource] | None = None
    ) -> "RowLabels":
        space = LabelSpace.of(rows, classes)
        space.check_size()
        labels = space.encode(rows)
        return labels if sources is None else replace(labels, sources=np.array(sources, np.uint8))

    @property
    def by_people(self) -> np.ndarray:
        """A mask of the rows that a person has labelled."""
        return self.sources >= LabelSource.EXPORT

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
        rows = np.asarray(rows, np.int64)
        return RowLabels(self.space, self.matrix[rows], self.sources[rows])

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
