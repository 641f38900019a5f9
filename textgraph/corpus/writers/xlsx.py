"""Excel workbooks in which a text is never a formula, a number or a link."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.writers.base import Column, Writer, plain_values

_COLUMN_WIDTH = 20


@contextmanager
def xlsx_file(temporary: Path, path: Path, names: list[str]) -> Iterator[Writer]:
    import tempfile

    import xlsxwriter

    limits.check_size(path, len(names), limits.MAX_COLUMNS, "columns")
    with tempfile.TemporaryDirectory(prefix="textgraph-", ignore_cleanup_errors=True) as scratch:
        workbook = xlsxwriter.Workbook(temporary, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        writer = _XlsxWriter(workbook, path, names)
        try:
            yield writer
            workbook.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None  # the OSError that it wraps
        finally:
            with suppress(OSError):  # closing the workbook would finish the file
                writer.sheet.row_data_fh.close()


class _XlsxWriter:
    def __init__(self, workbook: Any, path: Path, names: list[str]) -> None:
        self.path, self.names, self.row = path, names, 0
        self.sheet = workbook.add_worksheet()
        self.number = workbook.add_format({"num_format": "General"})
        # Text format, so that a label such as 01 typed into the sheet later also stays as typed.
        self.sheet.set_column(0, len(names) - 1, _COLUMN_WIDTH, workbook.add_format({"num_format": "@"}))
        self.sheet.freeze_panes(1, 0)
        self._write_row(names)

    def write(self, cells: list[list[str]], added: list[Column]) -> None:
        if self.row + len(cells) > limits.EXCEL_ROWS:
            raise TextGraphError(f"{self.path}: Excel holds only {limits.EXCEL_ROWS:,} rows. Write .csv or .jsonl.")
        for row, *ours in zip(cells, *map(plain_values, added), strict=True):
            self._write_row([*row, *ours])

    def _write_row(self, values: Sequence[str | float]) -> None:
        for column, value in enumerate(values):
            if not isinstance(value, str):
                self.sheet.write_number(self.row, column, value, self.number)
            elif value:
                self._write_text(column, value)
        self.row += 1

    def _write_text(self, column: int, text: str) -> None:
        if 2 * len(text) > limits.EXCEL_CELL_CHARS and len(text.encode("utf-16-le")) > 2 * limits.EXCEL_CELL_CHARS:
            raise TextGraphError(
                f"{self.path}, row {self.row + 1}: {self.names[column]!r} has {len(text):,} characters, "
                f"but an Excel cell holds only {limits.EXCEL_CELL_CHARS:,}. Write .csv or .jsonl."
            )
        if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would copy this into the file as XML
            self.sheet.write_rich_string(self.row, column, text[0], text[1], text[2:])
        else:
            self.sheet.write_string(self.row, column, text)
