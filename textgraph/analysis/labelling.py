"""Labelling a build's rows and editing its classes. Both are kept in its corpus folder, where every command reads."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import SEVERAL, Labels
from textgraph.corpus.labels import parse_labels
from textgraph.pipeline.build import Build

if TYPE_CHECKING:
    from textgraph.corpus.class_editor import ClassEditor

Given = Mapping[str, str | Sequence[str]]  # by id: a cell as a table would have it, or a list of labels


def give_labels(build: Build, given: Given) -> None:
    from textgraph.corpus.corrections_file import add_corrections

    labels = _parsed(given)
    texts = {identifier: text for identifier, text in zip(build.ids, build.texts, strict=True) if identifier in labels}
    for unknown in labels.keys() - texts.keys():
        raise TextGraphError(f"No corpus row has the id {unknown!r}. Ids here are like {build.ids[0]!r}.")
    add_corrections(_folder(build), [(identifier, some, texts[identifier]) for identifier, some in labels.items()])


def withdraw_labels(build: Build, given: Given) -> None:
    from textgraph.corpus.corrections_file import withdraw_corrections

    withdraw_corrections(_folder(build), _parsed(given))


def class_editor(build: Build) -> AbstractContextManager["ClassEditor"]:
    from textgraph.corpus.class_editor import editing_classes

    used = [name for name, size in zip(build.labels.space.names, build.labels.sizes, strict=True) if size]
    return editing_classes(_folder(build), used)


def _parsed(given: Given) -> dict[str, Labels]:
    return {
        str(row): parse_labels(some if isinstance(some, str) else SEVERAL.join(some)) for row, some in given.items()
    }


def _folder(build: Build) -> Path:
    if not (build.origin and Path(build.origin).is_dir()):
        raise TextGraphError("Labels and classes are kept in the corpus folder. Put the table in one, and build that.")
    return Path(build.origin)
