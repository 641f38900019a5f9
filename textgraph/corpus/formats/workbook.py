"""Excel workbooks, old and new."""

import re
from collections.abc import Generator, Iterable
from functools import cache, partial, reduce
from pathlib import Path
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.formats.file_checks import check_file, check_unpacked_size, parsing
from textgraph.corpus.formats.grid import Chunk, Grid, cell_text, in_chunks

ZIP_MAGIC = b"PK\x03\x04"
OLE_MAGIC = b"\xd0\xcf\x11\xe0"
_KIND = "an Excel workbook"
_STATED_CORNER = re.compile(rb'<dimension ref="\w+:([A-Z]+)(\d+)"')
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*><[vif]')


def workbook_grids(path: Path) -> list[Grid]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    check_file(path, limits.MAX_DOCUMENT_BYTES)
    with parsing(path, _KIND), path.open("rb") as file:
        if file.read(4) == ZIP_MAGIC:
            check_unpacked_size(path, limits.MAX_UNPACKED_XLSX_BYTES)
            _check_extent(path)
        file.seek(0)
        workbook = CalamineWorkbook.from_filelike(file)  # by content, as the extension may be wrong
    load = cache(partial(workbook.get_sheet_by_name, load_merged_cells=True))
    return [
        Grid(
            f"{path} (sheet {sheet.name!r})",
            partial(_chunks, path, partial(load, sheet.name)),
            sheet=sheet.name,
            hidden=sheet.visible != SheetVisibleEnum.Visible,
        )
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet
    ]


def _chunks(path: Path, load: Any, size: int) -> Generator[Chunk]:
    with parsing(path, _KIND):
        sheet = load()
        if sheet.start is not None:
            yield from in_chunks(enumerate(_rows(sheet), 1), size, lambda done: done / (sheet.end[0] + 1))


def _rows(sheet: Any) -> Generator[list[str]]:
    """Rows from the sheet's first, columns from its first filled one. A cell merged downwards fills its rows."""
    from python_calamine import CellError

    merged_with_above: dict[int, list[int]] = {}
    for (top, left), (bottom, _) in sheet.merged_cell_ranges:
        if sheet.start[1] <= left <= sheet.end[1]:
            for number in range(top + 1, min(bottom, sheet.end[0]) + 1):
                merged_with_above.setdefault(number, []).append(left - sheet.start[1])
    above: list[str] = []
    for number, values in enumerate(sheet.iter_rows(preserve_errors=True)):
        row = [value.value if isinstance(value, CellError) else cell_text(value) for value in values]
        for column in merged_with_above.get(number, ()):
            row[column] = above[column]
        yield (above := row)


def _check_extent(path: Path) -> None:
    """A sheet is loaded as a full rectangle, so one stray cell in a far corner would take all the memory."""
    import zipfile

    with zipfile.ZipFile(path) as archive:
        for name in archive.namelist():
            if not name.startswith("xl/worksheets/"):
                continue
            with archive.open(name) as xml:
                if _area(_STATED_CORNER.findall(xml.read(4096))) <= limits.MAX_SHEET_CELLS:
                    continue
                xml.seek(0)  # the stated size also counts cells that are only formatted
                blocks = iter(partial(xml.read, limits.MEGABYTE), b"")
                area = _area(cell for block in blocks for cell in _FILLED_CELL.findall(block))
            if area > limits.MAX_SHEET_CELLS:
                raise TextGraphError(
                    f"A sheet of {path} spans {area:,} cells; the limit is {limits.MAX_SHEET_CELLS:,}. "
                    "Delete any stray cells far from the table, or save it as CSV."
                )


def _area(cells: Iterable[tuple[bytes, bytes]]) -> int:
    width = height = 0
    for letters, digits in cells:
        width = max(width, reduce(lambda column, letter: 26 * column + letter - ord("A") + 1, letters, 0))
        height = max(height, int(digits))
    return width * height
