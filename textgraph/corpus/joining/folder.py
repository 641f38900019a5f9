"""A corpus folder's files, sorted by what they are for."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.column_names import fold
from textgraph.corpus.columns.choices import FILE_NAME as CHOICES_FILE
from textgraph.corpus.columns.choices import Choices
from textgraph.corpus.columns.label_parsing import parse_labels
from textgraph.corpus.columns.plain_text import holds_table
from textgraph.corpus.columns.request import Columns, Request, listing, positions_of
from textgraph.corpus.columns.roles import NoTextsError
from textgraph.corpus.columns.text_table import TextTable, open_table
from textgraph.corpus.formats import TABLE_SUFFIXES
from textgraph.corpus.formats.decoding import if_it_fits
from textgraph.corpus.formats.documents import DOCUMENT_SUFFIXES
from textgraph.corpus.formats.file_checks import check_file, reading
from textgraph.corpus.formats.sheet import Sheet
from textgraph.corpus.lists.class_list import LIST_STEMS, class_sheets, name_columns, top_sheets

WORD_LISTS = ("userdict.txt", "stopwords.txt", "synonyms.txt")
_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini")
_UNLABELLED = ("unlabelled", "unlabeled", "unsup", "未标注", "未分类", "待分类", "待标注")
_SPLIT = re.compile(
    r"(?<![a-z])(?:train(?:ing)?|test(?:ing)?|dev|val(?:id(?:ation)?)?|eval)(?:set|data)?(?![a-z])|训练|测试|验证",
    re.IGNORECASE,
)


class Folder:
    """`request` is what the caller asks of every table. The folder's `choices` add to that, table by table."""

    def __init__(self, path: Path, choices: Choices, request: Request) -> None:
        self.path = path
        self._choices, self._request = choices, replace(request, needs_text=False)
        self.tables: list[Path] = []
        self.documents: dict[str, Path] = {}  # by id
        self.class_lists: dict[Path, list[Sheet]] = {}
        self.corrections: list[Path] = []
        self.links: list[Path] = []
        self.word_lists: list[Path] = []
        self.skipped: list[str] = []
        for file in _walk(path, frozenset()):
            self._sort(file)
        self._keep_short_exports()

    def encoding_of(self, file: Path) -> str | None:
        """The one that the user gave for this file or, if the file can be in it, for the folder."""
        return self.request_for(file).required.encoding or if_it_fits(file, self._choices.encoding)

    def request_for(self, file: Path) -> Request:
        return self._choices.request(document_id(file, self.path), self._request)

    def open_tables(self, files: list[Path], notes: list[str]) -> list[TextTable]:
        tables = []
        for file in files:
            check_file(file, limits.MAX_CORPUS_TABLE_BYTES)
            try:
                tables.append(table := open_table(file, self.request_for(file)))
            except NoTextsError:
                notes.append(f"skipped: {file} holds no texts")
                continue
            table.saved_at = file.stat().st_mtime
            own = self._choices.tables.get(document_id(file, self.path), Columns())
            for names in filter(any, (own.text, own.label, (own.id or "",), (own.date or "",), own.votes)):
                if not any(positions_of(name, table.header) for name in names):
                    table.note(f"it has no column {listing(names)}, which {CHOICES_FILE} names for it")
        return tables

    def unnamed_taxonomies(self) -> list[Path]:
        """The lists of classes that were known only by their columns, and have some that could be a key."""
        return [
            file
            for file, sheets in self.class_lists.items()
            if file.stem.lower() not in LIST_STEMS and len(sheets) == 1
            if len(sheets[0].header) > len(name_columns(sheets[0]))
        ]

    def _sort(self, file: Path) -> None:
        name, stem, suffix = file.name.lower(), file.stem.lower(), _suffix(file)
        if name.startswith("readme") or name in ("license", "license.txt", CHOICES_FILE):
            return
        if name in WORD_LISTS:
            self.word_lists.append(file)
        elif stem == "links" and suffix in (*TABLE_SUFFIXES, ".txt"):
            self.links.append(file)
        elif stem == "corrections" and suffix in TABLE_SUFFIXES:
            self.corrections.append(file)
        elif suffix in TABLE_SUFFIXES and (sheets := class_sheets(file, self._request_for_any(file))):
            self.class_lists[file] = sheets
        elif suffix in TABLE_SUFFIXES or (suffix == ".txt" and self._is_table(file)):
            self.tables.append(file)
        elif suffix in DOCUMENT_SUFFIXES and stem != "links":
            self.documents[document_id(file, self.path)] = file
        else:
            self.skipped.append(document_id(file, self.path))

    def _request_for_any(self, file: Path) -> Request:
        """For a file that may not be a table of texts, and so may be in the folder's own encoding."""
        request = self.request_for(file)
        required = Columns(encoding=self.encoding_of(file), header_rows=request.required.header_rows)
        return replace(request, required=required)

    def _keep_short_exports(self) -> None:
        """A few rows with a different label each look like a list of classes, unless an export has their header."""
        unnamed = [file for file in self.class_lists if file.stem.lower() not in LIST_STEMS]
        headers = [
            sheet.header for file in self.tables if unnamed for sheet in top_sheets(file, self.request_for(file))
        ]
        for file in unnamed:
            if self.class_lists[file][0].header in headers:
                del self.class_lists[file]
                self.tables.append(file)

    def _is_table(self, file: Path) -> bool:
        # In a class's subfolder, rows with no header are more likely one document, such as a call's transcript.
        headerless = file.parent == self.path or bool(_SPLIT.search(file.stem))
        try:
            return holds_table(file, self._request_for_any(file), headerless=headerless)
        except TextGraphError:
            return False  # the fault is reported when it is read as a document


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
