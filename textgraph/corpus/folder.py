"""Sorting the files of a corpus by what they are for."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus.files import reading
from textgraph.corpus.formats import TABLE_SUFFIXES
from textgraph.corpus.formats.documents import DOCUMENT_SUFFIXES
from textgraph.corpus.formats.plain import holds_table
from textgraph.corpus.labels import parse_labels
from textgraph.corpus.names import fold

WORD_LISTS = ("userdict.txt", "stopwords.txt", "synonyms.txt")
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")
_UNLABELLED = ("unlabelled", "unlabeled", "未标注", "未分类", "待分类", "待标注")


@dataclass
class Contents:
    tables: list[Path] = field(default_factory=list)
    documents: dict[str, Path] = field(default_factory=dict)  # by id
    links: list[Path] = field(default_factory=list)
    word_lists: list[Path] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def list_folder(folder: Path, known: frozenset[str]) -> Contents:
    contents = Contents()
    for path in _walk(folder, frozenset()):
        name, suffix = path.name.lower(), path.suffix.lower()
        if name.startswith("readme"):
            continue
        if name in WORD_LISTS:
            contents.word_lists.append(path)
        elif path.stem.lower() == "links":
            if suffix in (*TABLE_SUFFIXES, ".txt"):
                contents.links.append(path)
            else:
                contents.skipped.append(document_id(path, folder))
        elif suffix in TABLE_SUFFIXES or (suffix == ".txt" and _is_table(path, known)):
            contents.tables.append(path)
        elif suffix in DOCUMENT_SUFFIXES:
            contents.documents[document_id(path, folder)] = path
        else:
            contents.skipped.append(document_id(path, folder))
    return contents


def is_lone_document(path: Path, known: frozenset[str]) -> bool:
    suffix = path.suffix.lower()
    return suffix in DOCUMENT_SUFFIXES and not (suffix == ".txt" and holds_table(path, known, alone=True))


def document_id(path: Path, folder: Path) -> str:
    # Names unzipped from another system's archive may not be valid text.
    return os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")


def subfolder_labels(ids: list[str]) -> dict[str, tuple[str, ...]]:
    """Each document's outermost subfolder, inside any wrapper that holds them all."""
    folders = [identifier.split("/")[:-1] for identifier in ids]
    while len({tuple(parts[:1]) for parts in folders}) == 1 and any(len(parts) > 1 for parts in folders):
        folders = [parts[1:] for parts in folders]
    return {
        identifier: parse_labels(parts[0])
        for identifier, parts in zip(ids, folders, strict=True)
        if parts and fold(parts[0]) not in _UNLABELLED
    }


def _is_table(path: Path, known: frozenset[str]) -> bool:
    try:
        return holds_table(path, known, alone=False)
    except TextGraphError:
        return False  # the fault is reported when it is read as a document


def _walk(folder: Path, ancestors: frozenset[Path]) -> Iterator[Path]:
    with reading(folder):
        real, children = folder.resolve(), sorted(folder.iterdir())
        if real in ancestors:  # a symbolic link back up the tree
            return
        for path in children:
            if path.name.startswith((".", "~$")) or path.name.lower() in _CLUTTER:
                continue
            if path.is_dir():
                yield from _walk(path, ancestors | {real})
            else:
                yield path
