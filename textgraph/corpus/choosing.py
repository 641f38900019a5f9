"""Turning the options of one command into choices for each table of a folder."""

from dataclasses import replace
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus.columns.choices import Choices
from textgraph.corpus.columns.outputs import OutputColumns, TableKind
from textgraph.corpus.columns.request import Columns, Request, listing, positions_of
from textgraph.corpus.formats import open_grids
from textgraph.corpus.formats.sheet import Sheet
from textgraph.corpus.joining.folder import Folder, document_id


def with_options(path: Path, choices: Choices, options: Columns, only: str | None = None) -> Choices:
    """Record each option for the tables that have its column or sheet, or for the one called `only`.

    Tables differ, so a name need not be in all of them. It must be in one, or it is probably a typing mistake.
    """
    if not (options.names or options.sheet or options.encoding):
        return choices
    request = Request(Columns(encoding=options.encoding), (options,))
    folder = Folder(path, replace(choices, encoding=options.encoding or choices.encoding), request)
    tables, headers, sheet_names = dict(choices.tables), list[str](), list[str]()
    for file in (*folder.tables, *folder.corrections):
        if only not in (None, name := document_id(file, path)):
            continue
        reading = folder.request_for(file)
        grids = open_grids(file, reading.known_names, reading.required.encoding, top_only=file.suffix == ".csv")
        named = [
            grids[at] for at in positions_of(options.sheet or "", [grid.sheet or "" for grid in grids]) if options.sheet
        ]
        header = [cell for grid in named or grids for cell in Sheet(grid, reading.known_names).header]
        headers += header
        sheet_names += [grid.sheet or "" for grid in named]
        if OutputColumns(header).kind < TableKind.FORM:  # the others have fixed columns
            chosen = _present(options, header, bool(named), any(grid.encoding not in (None, "utf-8") for grid in grids))
            if chosen:
                tables[name] = replace(tables.get(name, Columns()), **chosen)
    _check_found(options, headers, sheet_names, only)
    has_other_files = only is None and (folder.documents or folder.word_lists or folder.links or folder.class_lists)
    return replace(choices, tables=tables, encoding=(options.encoding if has_other_files else None) or choices.encoding)


def _present(options: Columns, header: list[str], has_sheet: bool, needs_encoding: bool) -> dict:
    """The options that apply to one table, by their fields in `Columns`."""
    found = {
        "text": any(positions_of(name, header) for name in options.text),
        "label": all(positions_of(name, header) for name in options.label),
        "id": bool(positions_of(options.id or "", header)),
        "sheet": has_sheet,
        "encoding": needs_encoding,
    }
    return {field: value for field, applies in found.items() if applies and (value := getattr(options, field))}


def _check_found(options: Columns, headers: list[str], sheets: list[str], only: str | None) -> None:
    if options.sheet and not sheets:
        raise TextGraphError(f"No workbook in the folder has texts on a sheet {options.sheet!r}. Check --sheet.")
    for name in options.names:
        if not positions_of(name, headers):
            found = listing(list(dict.fromkeys(headers))) or "none"
            if only:
                raise TextGraphError(f"{only} has no column {name!r}. Found: {found}.")
            raise TextGraphError(f"No table in the folder has a column {name!r}. Found: {found}.")
