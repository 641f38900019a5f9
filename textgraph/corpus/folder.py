"""Sorting the files of a corpus by what they are for."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus.class_list import class_sheets
from textgraph.corpus.columns import Request
from textgraph.corpus.files import reading
from textgraph.corpus.formats import TABLE_SUFFIXES
from textgraph.corpus.formats.documents import DOCUMENT_SUFFIXES
from textgraph.corpus.labels import parse_labels
from textgraph.corpus.names import fold
from textgraph.corpus.plain import holds_table
from textgraph.corpus.sheet import Sheet

WORD_LISTS = ("userdict.txt", "stopwords.txt", "synonyms.txt")
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")
_UNLABELLED = ("unlabelled", "unlabeled", "unsup", "未标注", "未分类", "待分类", "待标注")
_SPLIT = re.compile(
    r"(?:\b|_)(?:train(?:ing)?|test(?:ing)?|dev|val(?:id(?:ation)?)?|eval)[ _-]?(?:set|data)?$|"
    "(?:训练|测试|验证)(?:集|数据)$|^(?:训练|测试|验证)$",
    re.IGNORECASE,
)


@dataclass
class Contents:
    tables: list[Path] = field(default_factory=list)
    documents: dict[str, Path] = field(default_factory=dict)  # by id
    class_lists: list[Sheet] = field(default_factory=list)
    corrections: list[Path] = field(default_factory=list)
    links: list[Path] = field(default_factory=list)
    word_lists: list[Path] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def list_folder(folder: Path, request: Request) -> Contents:
    contents = Contents()
    for path in _walk(folder, frozenset()):
        name, suffix = path.name.lower(), _suffix(path)
        if name.startswith("readme") or name in ("license", "license.txt"):
            continue
        if name in WORD_LISTS:
            contents.word_lists.append(path)
        elif path.stem.lower() == "links":
            if suffix in (*TABLE_SUFFIXES, ".txt"):
                contents.links.append(path)
            else:
                contents.skipped.append(document_id(path, folder))
        elif suffix in TABLE_SUFFIXES and path.stem.lower() == "corrections":
            contents.corrections.append(path)
        elif suffix in TABLE_SUFFIXES and (sheets := class_sheets(path, request)):
            contents.class_lists += sheets
        elif suffix in TABLE_SUFFIXES or (suffix == ".txt" and _is_table(path, folder, request)):
            contents.tables.append(path)
        elif suffix in DOCUMENT_SUFFIXES:
            contents.documents[document_id(path, folder)] = path
        else:
            contents.skipped.append(document_id(path, folder))
    return contents


def is_lone_document(path: Path, request: Request) -> bool:
    suffix = _suffix(path)
    return suffix in DOCUMENT_SUFFIXES and not (suffix == ".txt" and holds_table(path, request, alone=True))


def document_id(path: Path, folder: Path) -> str:
    # Names unzipped from another system's archive may not be valid text.
    return os.fsencode(path.relative_to(folder).as_posix()).decode(errors="backslashreplace")


def subfolder_labels(ids: list[str]) -> dict[str, tuple[str, ...]]:
    """Each document's outermost subfolder, inside any wrapper that holds them all and any train and test folders."""
    folders = [list(takewhile(lambda name: fold(name) not in _UNLABELLED, path.split("/")[:-1])) for path in ids]
    while tops := {parts[0] for parts in folders if parts}:
        wrapper = len(tops) == 1 and any(len(parts) > 1 for parts in folders)
        if not (all(map(_SPLIT.search, tops)) or (wrapper and all(path.count("/") for path in ids))):
            break
        folders = [parts[1:] for parts in folders]
    return {identifier: parse_labels(parts[0]) for identifier, parts in zip(ids, folders, strict=True) if parts}


def _suffix(path: Path) -> str:
    """Files such as 10432, mail.17 and cooking.train are plain text."""
    suffix = path.suffix.lower()
    return ".txt" if not suffix or suffix[1:].isdigit() or _SPLIT.search(suffix) else suffix


def _is_table(path: Path, folder: Path, request: Request) -> bool:
    try:
        # In a class's subfolder, rows with no header are more likely one document, such as a call's transcript.
        return holds_table(path, request, headerless=path.parent == folder or bool(_SPLIT.search(path.stem)))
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
