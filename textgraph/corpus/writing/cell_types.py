"""Which of the user's cells a workbook may hold as numbers and dates: those that would read back unchanged."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime

from textgraph.corpus.formats.column_profile import is_number
from textgraph.corpus.formats.grid import cell_text

_SHORT_NUMBER = re.compile(r"-?[0-9]{1,10}(\.[0-9]+)?").fullmatch  # longer ones are ids and telephone numbers
_DATE = re.compile(r"(?!1900)(19|2[0-9])[0-9]{2}-[0-9]{2}-[0-9]{2}( [0-9:]{8})?").fullmatch  # Excel's 1900 is wrong


def typed(cell: str) -> str | float | datetime:
    with suppress(ValueError):
        value = float(cell) if _SHORT_NUMBER(cell) else datetime.fromisoformat(cell) if _DATE(cell) else cell
        return value if cell_text(value) == cell != "-0" else cell
    return cell


def is_typed_column(cells: Sequence[str]) -> bool:
    """Codes stay text together: 600519 does if 000001 must."""
    filled = [cell for cell in cells if cell]
    texts = [cell for cell in filled if isinstance(typed(cell), str)]
    return 2 * len(texts) <= len(filled) and not any(map(is_number, texts))
