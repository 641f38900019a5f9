"""Labelling a build's rows and editing its classes. Both are kept in its corpus folder, where every command reads."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import SEVERAL
from textgraph.corpus.columns.label_parsing import parse_labels
from textgraph.corpus.joining.corrections import source_named
from textgraph.pipeline.build import Build

if TYPE_CHECKING:
    from textgraph.corpus.writing.class_editor import ClassEditor
    from textgraph.corpus.writing.corrections_file import Correction

Given = Mapping[str, str | Sequence[str]]  # by id or key: a cell as a table would have it, or a list of labels


def give_labels(build: Build, given: Given, source: str) -> None:
    from textgraph.corpus.writing.corrections_file import add_corrections

    named = source_named(source, "source")
    add_corrections(_folder(build), [line._replace(source=named) for line in _corrections(build, given)])


def withdraw_labels(build: Build, given: Given) -> None:
    from textgraph.corpus.writing.corrections_file import withdraw_corrections

    withdraw_corrections(_folder(build), _corrections(build, given))


def class_editor(build: Build) -> AbstractContextManager["ClassEditor"]:
    from textgraph.corpus.writing.class_editor import editing_classes

    used = [name for name, size in zip(build.labels.space.names, build.labels.sizes, strict=True) if size]
    return editing_classes(_folder(build), used)


def _corrections(build: Build, given: Given) -> list["Correction"]:
    from textgraph.corpus.writing.corrections_file import Correction

    lines = []
    for name, labels in given.items():
        row, cell = build.row_named(str(name)), labels if isinstance(labels, str) else SEVERAL.join(labels)
        lines.append(Correction(build.keys[row], build.ids[row], build.texts[row], parse_labels(cell)))
    return lines


def _folder(build: Build) -> Path:
    if not (build.origin and Path(build.origin).is_dir()):
        raise TextGraphError("Labels and classes are kept in the corpus folder. Put the table in one, and build that.")
    return Path(build.origin)
