"""Excel workbooks in which a text is never a formula, a number or a link."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime, time
from pathlib import Path
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.columns.outputs import CHECK, CHECK_DRAW, CHOICES_SHEET, CORRECTED, ROW_KEY, check_code
from textgraph.corpus.formats.column_profile import width
from textgraph.corpus.writing.base import Column, Form, Writer, distinct_names, plain_values
from textgraph.corpus.writing.cell_types import is_typed_column, typed

_NARROWEST, _WIDEST = 8, 60
_FILTER_BUTTON = 4  # characters that it covers
_MEASURED_ROWS = 1_000
_FORMATS = {
    "header": {"num_format": "@", "bold": True, "bg_color": "#E7E6E6"},
    "text": {"num_format": "@"},  # so that a label such as 01 typed into the sheet later also stays as typed
    "to fill": {"num_format": "@", "bg_color": "#FFF9DB"},
    "number": {"num_format": "General"},
    "date": {"num_format": "yyyy-mm-dd"},
    "moment": {"num_format": "yyyy-mm-dd hh:mm:ss"},
}


@contextmanager
def xlsx_file(temporary: Path, path: Path, names: list[str], asked: list[str], form: Form | None) -> Iterator[Writer]:
    """`asked` are the `names` before any was numbered to tell it from a namesake."""
    import tempfile

    import xlsxwriter

    with tempfile.TemporaryDirectory(prefix="textgraph-", ignore_cleanup_errors=True) as scratch:
        workbook = xlsxwriter.Workbook(temporary, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        writer = _XlsxWriter(workbook, path, names, asked, form)
        try:
            yield writer
            writer.finish()
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
        finally:
            for sheet in workbook.worksheets():
                with suppress(OSError):  # closing the workbook would finish the file
                    sheet.row_data_fh.close()


class _XlsxWriter:
    def __init__(self, workbook: Any, path: Path, names: list[str], asked: list[str], form: Form | None) -> None:
        last = {name: position for position, name in enumerate(asked)}
        self.watched = [last[name] for name in form.watched] if form else []
        self.blanks = [""] if form and form.column == CORRECTED else []
        self.to_fill = None if form is None else len(names) if self.blanks else last[form.column]
        corrected = distinct_names([CORRECTED] * len(self.blanks), taken=names)
        self.names = [*names, *corrected, *(CHECK + names[position] for position in self.watched)]
        limits.check_size(path, len(self.names), limits.MAX_COLUMNS, "columns")
        self.workbook, self.path, self.choices = workbook, path, form.choices if form else []
        self.sheet, self.row = workbook.add_worksheet(), 1
        self.formats = {name: workbook.add_format(properties) for name, properties in _FORMATS.items()}
        self.typed_columns: list[int] = []
        self.sheet.freeze_panes(1, 0)
        for column, name in enumerate(self.names):
            _write_string(self.sheet, 0, column, name, self.formats["header"])

    def write(self, cells: list[list[str]], added: list[Column]) -> None:
        if self.row + len(cells) > limits.EXCEL_ROWS:
            raise TextGraphError(f"{self.path}: Excel holds only {limits.EXCEL_ROWS:,} rows. Write .csv or .jsonl.")
        rows: list[list[Any]] = [[*row, *ours] for row, *ours in zip(cells, *map(plain_values, added), strict=True)]
        if rows and self.row == 1:
            self.typed_columns = [at for at, column in enumerate(zip(*cells, strict=True)) if is_typed_column(column)]
            self._set_columns(rows[:_MEASURED_ROWS])
        for row in rows:
            row += self.blanks + [check_code(row[position]) for position in self.watched]
            for position in self.typed_columns:
                row[position] = typed(row[position])
            self._write_row(row)

    def finish(self) -> None:
        if self.row == 1:
            self._set_columns([])
        self.sheet.autofilter(0, 0, self.row - 1, len(self.names) - 1)  # sorting then moves the hidden columns too
        if self.choices:  # on a sheet of their own, since a list within the rule holds only 255 characters
            choices = self.workbook.add_worksheet(CHOICES_SHEET)
            choices.hide()
            for row, choice in enumerate(self.choices):
                _write_string(choices, row, 0, choice, self.formats["text"])
            # No error is shown, so that a new class or several can be typed.
            rule = {
                "validate": "list",
                "source": f"='{CHOICES_SHEET}'!$A$1:$A${len(self.choices)}",
                "show_error": False,
            }
            self.sheet.data_validation(1, self.to_fill, max(1, self.row - 1), self.to_fill, rule)

    def _set_columns(self, rows: list[list[Any]]) -> None:
        for position, name in enumerate(self.names):
            to_fill = position == self.to_fill
            cells = self.choices if to_fill else [str(row[position]) for row in rows if position < len(row)]
            widest = max(_NARROWEST, width(name) + _FILTER_BUTTON, *(width(cell[:_WIDEST]) + 2 for cell in cells))
            style = self.formats["to fill" if to_fill else "number" if position in self.typed_columns else "text"]
            self.sheet.set_column(
                position,
                position,
                min(widest, _WIDEST),
                style,
                {"hidden": name.startswith(CHECK) or name in (ROW_KEY, CHECK_DRAW)},
            )

    def _write_row(self, values: Sequence[str | float | datetime]) -> None:
        for column, value in enumerate(values):
            if isinstance(value, datetime):
                style = self.formats["date" if value.time() == time() else "moment"]
                self.sheet.write_datetime(self.row, column, value, style)
            elif not isinstance(value, str):
                self.sheet.write_number(self.row, column, value, self.formats["number"])
            elif value:
                self._write_text(column, value)
        self.row += 1

    def _write_text(self, column: int, text: str) -> None:
        if 2 * len(text) > limits.EXCEL_CELL_CHARS and len(text.encode("utf-16-le")) > 2 * limits.EXCEL_CELL_CHARS:
            raise TextGraphError(
                f"{self.path}, row {self.row + 1}: {self.names[column]!r} has {len(text):,} characters, "
                f"but an Excel cell holds only {limits.EXCEL_CELL_CHARS:,}. Write .csv or .jsonl."
            )
        _write_string(self.sheet, self.row, column, text, self.formats["text"])


def _write_string(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this into the file as XML
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)
