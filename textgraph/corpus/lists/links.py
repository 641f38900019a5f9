"""Tables of links between texts."""

from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus import column_names, limits
from textgraph.corpus.columns.request import listing
from textgraph.corpus.formats import open_grids
from textgraph.corpus.formats.decoding import check_encoding
from textgraph.corpus.formats.file_checks import check_file
from textgraph.corpus.formats.sheet import Sheet


def read_links(path: Path, encoding: str | None = None) -> list[tuple[str, str, int]]:
    """The source id, target id and row number of every link. A row with only one id is no link."""
    check_encoding(encoding)
    check_file(path, limits.MAX_CORPUS_TABLE_BYTES)
    sheets = [
        Sheet(grid, column_names.LINK_NAMES)
        for grid in open_grids(path, column_names.LINK_NAMES, encoding)
        if not grid.hidden
    ]
    sheets = [sheet for sheet in sheets if sheet.header]
    usable = [
        sheet for sheet in sheets if column_names.SOURCE.find(sheet.header) and column_names.TARGET.find(sheet.header)
    ]
    return [link for sheet in usable or sheets for link in _links_of(sheet) if link[0] and link[1]]


def _links_of(sheet: Sheet) -> list[tuple[str, str, int]]:
    sources, targets = column_names.SOURCE.find(sheet.header), column_names.TARGET.find(sheet.header)
    if sheet.headerless and len(sheet.header) == 2:
        sources, targets = [0], [1]
    if len(sources) != 1 or len(targets) != 1:
        raise TextGraphError(
            f"{sheet.name}: expected one source and one target column, but found {listing(sheet.header)}. "
            "Start the file with the header source,target."
        )
    return [
        (row[sources[0]].strip(), row[targets[0]].strip(), number)
        for chunk in sheet.chunks(10_000, needed_width=1)
        for number, row in zip(chunk.numbers, chunk.rows, strict=True)
    ]
