"""A build's labels as a matrix, and the checks that come before any slow step."""

from collections.abc import Sequence

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.corpus.limits import MAX_CLASSES


def split_labels(cell: str) -> list[str]:
    return cell.split("|") if cell else []


def classes_of(cells: Sequence[str]) -> list[str]:
    classes = sorted({label for cell in set(cells) for label in split_labels(cell)})
    if len(classes) > MAX_CLASSES:
        raise TextGraphError(
            f"The corpus has {len(classes):,} different labels; the limit is {MAX_CLASSES:,}. "
            "If the wrong column was read as the labels, name the right one with --label-column."
        )
    return classes


def trainable_classes(cells: Sequence[str]) -> list[str]:
    classes = classes_of(cells)
    if not classes:
        raise TextGraphError(
            "The corpus has no labels. Label some rows (`textgraph suggest` picks the most useful), or name the "
            "column that holds them with --label-column, and build again."
        )
    if len(classes) == 1:
        raise TextGraphError(
            f"Every label is {classes[0]!r}, but training needs at least two classes. "
            "Label some rows of another, and build again."
        )
    return classes


def label_matrix(cells: Sequence[str], classes: Sequence[str]) -> np.ndarray:
    """Bool, rows x classes."""
    distinct = {cell: place for place, cell in enumerate(dict.fromkeys(cells))}
    columns = {label: column for column, label in enumerate(classes)}
    patterns = np.zeros((len(distinct), len(classes)), bool)
    for cell, place in distinct.items():
        patterns[place, [columns[label] for label in split_labels(cell)]] = True
    return patterns[np.array([distinct[cell] for cell in cells], np.int64)]


def label_cells(chosen: np.ndarray, classes: Sequence[str]) -> list[str]:
    """The reverse of `label_matrix`."""
    names, counts = np.array(classes, object), chosen.sum(1)
    cells = np.where(counts > 0, names[chosen.argmax(1)], "")
    for row in np.flatnonzero(counts > 1):
        cells[row] = "|".join(names[chosen[row]])
    return list(cells)
