"""Checks on where output goes, made before any slow work."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from textgraph.core.atomic import write_error
from textgraph.core.errors import TextGraphError
from textgraph.corpus import column_names
from textgraph.corpus.columns.outputs import OutputColumns
from textgraph.corpus.columns.request import Request
from textgraph.corpus.columns.roles import ColumnRoles
from textgraph.corpus.formats import TABLE_SUFFIXES, open_grids
from textgraph.corpus.formats.sheet import Sheet


def check_output(path: Path, inputs: Sequence[Path] = ()) -> None:
    """Refuse a path that cannot be written, or that would replace an input, a file in an input folder or labels."""
    try:
        _check(path, Path(os.path.realpath(path)), [source for source in inputs if source.exists()])
    except OSError as error:
        raise write_error(path, error) from error


def stdout_is_terminal() -> bool:
    return sys.stdout.isatty()


def _is_labelled_corpus(path: Path) -> bool:
    """Judged from the top of each sheet."""
    if path.suffix.lower() not in (*TABLE_SUFFIXES, ".txt"):
        return False
    with suppress(TextGraphError):
        for grid in open_grids(path, column_names.TABLE_NAMES, top_only=True):
            sheet = Sheet(grid, column_names.TABLE_NAMES)
            labels = column_names.LABEL.find(sheet.header) if column_names.BODY.find(sheet.header) else []
            with suppress(TextGraphError):  # which of several text columns is meant doesn't matter here
                roles = ColumnRoles(sheet, Request(needs_labels=False))
                labels = roles.label or roles.label_rivals
            if set(column_names.ADDED).isdisjoint(sheet.header) and any(sheet.profiles[at].cells for at in labels):
                return True
    return False


def _holds_corrections(path: Path) -> bool:
    """Whether it is an output of ours that someone has typed in, however far down."""
    if path.suffix.lower() not in TABLE_SUFFIXES:
        return False
    with suppress(TextGraphError):
        tops = (
            Sheet(grid, column_names.TABLE_NAMES) for grid in open_grids(path, column_names.TABLE_NAMES, top_only=True)
        )
        if not any(OutputColumns(top.header).can_hold_typing for top in tops):
            return False
        for grid in open_grids(path, column_names.TABLE_NAMES):
            sheet = Sheet(grid, column_names.TABLE_NAMES)
            typing = OutputColumns(sheet.header)
            rows = (row for chunk in sheet.chunks(1_000, 1) for row in chunk.rows)
            if any(typing.correction(row) or typing.typed_label(row) or typing.overtyped(row) for row in rows):
                return True
    return False


def _check(path: Path, target: Path, inputs: list[Path]) -> None:
    if not target.parent.is_dir():
        raise TextGraphError(f"Cannot write {path}: the folder {target.parent} does not exist. Create it first.")
    if target.exists():
        if not target.is_file():
            raise TextGraphError(f"Cannot write {path}: it is a folder or a device. Give the name of a file.")
        places = (target, *target.parents, *(path.parent.resolve() / path.name).parents)
        for source in inputs:
            if any(source.samefile(place) for place in places):
                relation = "a file in the input folder" if source.is_dir() else "the input"
                raise TextGraphError(f"Writing {path} would replace {relation} {source}. Choose another name.")
        if _is_labelled_corpus(target):
            raise TextGraphError(f"Writing {path} would replace a table of labelled texts. Choose another name.")
        if _holds_corrections(target):
            raise TextGraphError(f"Writing {path} would replace corrections that someone typed. Choose another name.")
    if not os.access(target.parent, os.W_OK) or (target.exists() and not os.access(target, os.W_OK)):
        raise TextGraphError(f"Cannot write {path}: it or its folder is read-only. Choose another place.")
    if target.exists():
        try:
            target.open("r+b").close()  # Windows refuses this while Excel has the file
        except PermissionError as error:
            raise TextGraphError(f"{path} is open in another program. Close it, or choose another name.") from error
