"""Sizes past which input is refused. All are well above real use; docs/files.md lists them."""

from textgraph.core.errors import TextGraphError

MEGABYTE = 2**20
GIGABYTE = 2**30

MAX_TABLE_BYTES = 64 * GIGABYTE  # CSV, JSON Lines and Parquet, which are streamed
MAX_CORPUS_TABLE_BYTES = 4 * GIGABYTE  # a corpus is held in memory
MAX_DOCUMENT_BYTES = GIGABYTE  # PDF, docx and workbooks, which may be mostly pictures; and JSON arrays
MAX_ROW_GROUP_BYTES = 4 * GIGABYTE  # of Parquet, unpacked
MAX_UNPACKED_XLSX_BYTES = GIGABYTE
MAX_UNPACKED_DOCX_BYTES = 256 * MEGABYTE  # its XML is parsed into a tree many times that size
MAX_MARKUP_BYTES = 256 * MEGABYTE  # a web page or XML saved as a table, for the same reason
MAX_SHEET_CELLS = 50_000_000
MAX_COLUMNS = 16_384
MAX_TEXT_CHARS = 10_000_000
MAX_LINE_BYTES = 64 * MEGABYTE  # also the size of a plain text document

EXCEL_ROWS = 1_048_576
EXCEL_CELL_CHARS = 32_767


def check_size(subject: object, size: int, limit: int, unit: str = "bytes") -> None:
    if size > limit:
        raise TextGraphError(f"{subject} has {size:,} {unit}; the limit is {limit:,}. Split it into smaller parts.")
