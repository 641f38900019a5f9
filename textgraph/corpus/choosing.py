"""Turning the options of one command into choices for each table of a folder."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.corpus.columns.choices import Choices
from textgraph.corpus.columns.outputs import OutputColumns, TableKind
from textgraph.corpus.columns.request import NO_COLUMN, Columns, Request, listing, positions_of
from textgraph.corpus.formats import open_grids
from textgraph.corpus.formats.decoding import if_it_fits
from textgraph.corpus.formats.sheet import Sheet
from textgraph.corpus.joining.folder import Folder, document_id


def with_options(path: Path, choices: Choices, options: Columns, only: str | None = None) -> Choices:
    """Record each option for the tables that have its column or sheet, or for the one called `only`.

    Tables differ, so a name need not be in all of them. It must be in one, or it is probably a typing mistake.
    """
    if replace(options, links=()) == Columns():
        return choices
    request = Request(Columns(header_rows=options.header_rows), (options,))
    folder = Folder(path, replace(choices, encoding=options.encoding or choices.encoding), request)
    tables, headers, sheet_names = dict(choices.tables), list[str](), list[str]()
    for file in (*folder.tables, *folder.corrections):
        if only not in (None, name := document_id(file, path)):
            continue
        reading = folder.request_for(file)
        encoding = options.encoding if only else if_it_fits(file, options.encoding)
        grids = open_grids(file, reading.known_names, encoding or folder.encoding_of(file), file.suffix == ".csv")
        named = [
            grids[at] for at in positions_of(options.sheet or "", [grid.sheet or "" for grid in grids]) if options.sheet
        ]
        as_found = [Sheet(grid, reading.known_names) for grid in named or grids]
        # In a folder, --header-rows is for the tables whose header was in doubt, or was given before.
        in_doubt = only or len(folder.tables) < 2 or any(sheet.notes for sheet in as_found)
        rows = reading.required.header_rows if in_doubt else tables.get(name, Columns()).header_rows
        sheets = as_found if rows is None else [Sheet(sheet.grid, reading.known_names, rows) for sheet in as_found]
        header = [cell for sheet in sheets for cell in sheet.header]
        headers += header
        sheet_names += [grid.sheet or "" for grid in named]
        if OutputColumns(header).kind < TableKind.FORM:  # the others have fixed columns
            is_text = any(grid.encoding for grid in grids)
            applying = replace(options, sheet=options.sheet if named else None, header_rows=rows)
            if chosen := _present(replace(applying, encoding=encoding if is_text else None), header, bool(only)):
                tables[name] = replace(tables.get(name, Columns()), **chosen)
    _check_found(options, folder, headers, sheet_names, only)
    has_other_files = only is None and (folder.documents or folder.word_lists or folder.links or folder.class_lists)
    return replace(choices, tables=tables, encoding=(options.encoding if has_other_files else None) or choices.encoding)


def _present(options: Columns, header: list[str], is_only: bool) -> dict[str, Any]:
    """The options that apply to one table, by their fields in `Columns`."""

    def has(name: str | None) -> bool:
        return name == NO_COLUMN or bool(positions_of(name or "", header))

    # "No labels" answers a doubt. It takes nothing from the folder's tables that have a column called label.
    keeps_labels = options.label == (NO_COLUMN,) and not is_only and positions_of("label", header)
    found = {
        "text": any(map(has, options.text)),
        "label": options.label and all(map(has, options.label)) and not keeps_labels,
        "votes": options.votes and all(map(has, options.votes)),
        "id": has(options.id),
        "date": has(options.date),
        "sheet": options.sheet,
        "encoding": options.encoding,
        "header_rows": options.header_rows is not None,
    }
    return {field: getattr(options, field) for field, applies in found.items() if applies}


def _check_found(options: Columns, folder: Folder, headers: list[str], sheets: list[str], only: str | None) -> None:
    if options.sheet and not sheets:
        raise TextGraphError(f"No workbook in the folder has texts on a sheet {options.sheet!r}. Check --sheet.")
    for name in options.names:
        if not positions_of(name, headers):
            for file, lists in folder.class_lists.items():
                if any(positions_of(name, sheet.header) for sheet in lists):
                    raise TextGraphError(
                        f"Only {file} has a column {name!r}, and that file is read as a list of classes. "
                        "If it holds texts, call their column text."
                    )
            found = listing(list(dict.fromkeys(headers))) or "none"
            if only:
                raise TextGraphError(f"{only} has no column {name!r}. Found: {found}.")
            raise TextGraphError(
                f"No table of texts in the folder has a column {name!r} in its header. Found: {found}."
            )
