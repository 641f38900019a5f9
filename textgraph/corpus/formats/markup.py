"""Web pages and Excel 2003 XML, which websites save as .xls."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.formats.decoding import read_text
from textgraph.corpus.formats.file_checks import parsing
from textgraph.corpus.formats.grid import Grid, listed_grid

_EXCEL = "urn:schemas-microsoft-com:office:spreadsheet"
_SS = f"{{{_EXCEL}}}"
_BLOCKS = ("br", "p", "div", "li", "tr", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6")
_BREAK = "\u2029"  # kept while other white space collapses


class _Cell(NamedTuple):
    text: str
    columns: int
    rows: int
    first_column: int = 0  # from 1, where cells before it are left out


def markup_grids(path: Path, encoding: str) -> list[Grid]:
    text = read_text(path, encoding, limits.MAX_MARKUP_BYTES)
    with parsing(path, "a web page or XML"):
        if re.search(rf"<(\w+:)?Workbook\b[^>]*{_EXCEL}", text[:4096]):
            return list(_excel_grids(path, text))
        # Tables that hold other tables only lay out the page.
        rows = parse_html(text).xpath("//tr[not(.//table)]")
        if not rows:
            raise TextGraphError(f"{path} is a web page or XML with no table. Open it in Excel and save it as .xlsx.")
        return [listed_grid(str(path), _rectangle(path, (map(_html_cell, row.xpath("td|th")) for row in rows)))]


def parse_html(text: str) -> Any:
    from lxml import etree

    page = etree.fromstring(text.encode(), etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True))
    etree.strip_elements(page, "script", "style", "title", "rt", with_tail=False)
    return page


def html_text(element: Any) -> str:
    for block in element.iterdescendants(*_BLOCKS):
        block.text, block.tail = _BREAK + (block.text or ""), _BREAK + (block.tail or "")
    return re.sub(f" ?{_BREAK}[ {_BREAK}]*", "\n", re.sub("[ \t\r\n]+", " ", "".join(element.itertext()))).strip()


def _html_cell(cell: Any) -> _Cell:
    columns, rows = (int(span) if (span := cell.get(name, "")).isdecimal() else 1 for name in ("colspan", "rowspan"))
    return _Cell(html_text(cell), max(1, columns), rows)


def _excel_grids(path: Path, text: str) -> Iterator[Grid]:
    from lxml import etree

    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, huge_tree=True)
    for sheet in etree.fromstring(text.lstrip().encode(), parser).iter(f"{_SS}Worksheet"):
        rows = _rectangle(path, (map(_excel_cell, row.iter(f"{_SS}Cell")) for row in sheet.iter(f"{_SS}Row")))
        name = sheet.get(f"{_SS}Name", "")
        yield listed_grid(f"{path} (sheet {name!r})", rows, sheet=name)


def _excel_cell(cell: Any) -> _Cell:
    across, down, index = (int(cell.get(_SS + name, 0)) for name in ("MergeAcross", "MergeDown", "Index"))
    text = "".join(piece for data in cell.findall(f"{_SS}Data") for piece in data.itertext())
    return _Cell(text, across + 1, down + 1, index)


def _rectangle(path: Path, rows: Iterable[Iterable[_Cell]]) -> list[list[str]]:
    """Rows of one width. As in a workbook, a cell merged downwards fills its rows."""
    placed: list[dict[int, str]] = []
    merged: dict[int, tuple[str, int]] = {}  # a column's text, and the row that it stops before
    width = 0
    for number, cells in enumerate(rows):
        row = {column: text for column, (text, stop) in merged.items() if number < stop}
        column = 0
        for cell in cells:
            column = max(column, cell.first_column - 1)
            while column in row:
                column += 1
            limits.check_size(path, column + cell.columns, limits.MAX_COLUMNS, "columns")
            for offset in range(cell.columns):
                row[column] = "" if offset else cell.text
                merged[column] = row[column], number + cell.rows
                column += 1
        placed.append(row)
        width = max(width, column)
        limits.check_size(path, width * len(placed), limits.MAX_SHEET_CELLS, "cells or more")
    return [[row.get(column, "") for column in range(width)] for row in placed]
