"""Telling whether a plain text file is a table, as Excel's "Unicode text" is, or a document."""

from pathlib import Path

from textgraph.corpus import column_names, limits
from textgraph.corpus.columns.request import Request
from textgraph.corpus.formats import FASTTEXT, JSON
from textgraph.corpus.formats.column_profile import profiles_of
from textgraph.corpus.formats.decoding import encoding_of, read_top
from textgraph.corpus.formats.delimited import split_top
from textgraph.corpus.formats.file_checks import check_file
from textgraph.corpus.formats.header import count_known

_TEXT_NAMES = frozenset({"text", "content", "文本", "内容"})
_MAX_TITLE_LINES = 5
_MIN_EVEN_SHARE = 0.9  # of the rows, where neither a known name nor tabs show a table


def holds_table(path: Path, request: Request, alone: bool = False, headerless: bool = True) -> bool:
    """`alone` means that the user named this file. Among documents, a first line "内容" is only a heading."""
    check_file(path, limits.MAX_TABLE_BYTES)
    known, top = request.known_names, read_top(path, encoding_of(path, request.required.encoding))
    if JSON.match(top) or FASTTEXT.match(top) or (alone and request.required.names):
        return True
    separator, rows = split_top(top, known)
    if not rows:
        return False
    header, *body = rows
    first_lines = [line for line in top.splitlines() if line.strip()][: _MAX_TITLE_LINES + 1]
    names_text = count_known(header, _TEXT_NAMES | (known - column_names.TABLE_NAMES)) > 0
    if len(header) < 2:
        return alone and names_text and column_names.fold(first_lines[0]) == column_names.fold(header[0])
    if count_known(header, known) > 1 or (names_text and (alone or separator == "\t")):
        near_top = any(all(name.strip() in line for name in header) for line in first_lines)
        return near_top and 2 * sum(len(row) >= len(header) for row in body) >= len(body)
    even_share = sum(len(row) == len(header) for row in rows) / len(rows)
    if not (headerless and body) or even_share < (0.5 if separator == "\t" else _MIN_EVEN_SHARE):
        return False
    profiles = [profile for profile in profiles_of(rows, len(header)) if profile.cells]
    labelled = any(profile.holds_classes for profile in profiles) or (alone and separator == "\t" and len(profiles) > 1)
    return labelled and any(profile.holds_texts for profile in profiles)
