"""Find the column that says when each text was written, and read dates as people type them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np

_NAMED = re.compile(  # createdAt and pubdate, but not candidate or sentiment
    "时间|時間|日期|(?:(?<![A-Za-z])|(?<=[a-z])(?=[A-Z]))"
    "(?i:(?:create|post|pub|add)?(?:date|time|day)|created|posted|submitted|received|published|opened)"
)
_LATER = re.compile(
    "答复|答覆|回复|回覆|办|辦|处理|處理|更新|修改|截止|期限|完成|结|导出|"
    "repl|answer|respon|clos|resol|updat|modif|due|dead|export",
    re.IGNORECASE,
)
_BIRTH = re.compile("出生|生日|birth|dob", re.IGNORECASE)
_ENOUGH = 0.6  # of a column's filled cells must be dates
_SAMPLE = 200
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = f"({'|'.join(_MONTHS)})[a-z]*"
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[,. ]+")
_DAY_MONTH = re.compile(rf"(\d\d?)(?:st|nd|rd|th)?(?: of)?[-/. ]*{_MONTH}[-/., ]*(\d{{4}}|\d\d)(?![\d:])")
_MONTH_DAY = re.compile(rf"{_MONTH}[-/. ]*(\d\d?)(?:st|nd|rd|th)?[-/., ]+(?:[\d:]{{8}} \S* ?)?(\d{{4}}|\d\d)(?![\d:])")
_YEAR_FIRST = re.compile(r"(\d{4}|\d\d(?= ?年)) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6}|[ t].*)?$")
_ANY_ORDER = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d?)(?![\d.])")
_ORDERS = {"day first": (2, 1, 0), "month first": (2, 0, 1), "year first": (0, 1, 2)}  # where year, month, day are
_EXCEL_DAYS = 25_570, 62_092  # the years below
_EXCEL_EPOCH = date(1899, 12, 30)
_NUMBER = re.compile(r"(\d{5})(?:\.\d*)?|(1\d{9})(?:\d{3}|\.\d*)?")  # Excel's days; Unix seconds or milliseconds
_FULL_YEAR = re.compile(r"(?!\s*\d{5}).*\d{4}")
_FIRST_YEAR, _LAST_YEAR = 1970, 2069  # dates outside these are placeholders, such as 1900-01-01
_WIDER_YEARS = 5  # an order that spreads a column over this many more years has taken the days for years


@dataclass
class Dates:
    column: str
    days: np.ndarray  # datetime64[D]; NaT where a row has none
    notes: list[str]


def find_dates(columns: Mapping[str, Sequence[str]]) -> Dates | None:
    """Prefer a column named as a date, and the date of writing to that of a reply."""
    names = [name for name, cells in columns.items() if not _BIRTH.search(name) and _holds_dates(name, cells)]
    if not names:
        return None
    name = min(names, key=lambda name: (bool(_LATER.search(name)), not _NAMED.search(name)))
    return _read_column(name, columns[name])


def _holds_dates(name: str, cells: Sequence[str]) -> bool:
    """Bare numbers and forms such as 1.2.10 may be codes, so they count only under a date's name."""
    filled = [cell for cell in cells if cell.strip()]
    sample = filled[:: 1 + len(filled) // _SAMPLE]
    if not _NAMED.search(name):
        sample = [cell if _FULL_YEAR.match(cell) else "" for cell in sample]
    return bool(sample) and sum(bool(_readings(cell)) for cell in sample) >= _ENOUGH * len(sample)


def _read_column(name: str, cells: Sequence[str]) -> Dates:
    readings = {cell: _readings(cell) for cell in dict.fromkeys(cells)}
    orders = _possible_orders([found for found in readings.values() if found])
    options = {cell: {found[order] for order in orders if order in found} for cell, found in readings.items()}
    days = np.array([min(options[cell]) if len(options[cell]) == 1 else None for cell in cells], "datetime64[D]")
    notes = []
    if unclear := [cell for cell in cells if len(options[cell]) > 1]:
        notes.append(
            f"{len(unclear):,} dates in {name!r} are left out: {unclear[0].strip()!r} could be "
            f"{' or '.join(map(str, sorted(options[unclear[0]])))}. Write them year first to have them counted."
        )
    if unread := [cell for cell in cells if cell.strip() and not options[cell]]:
        notes.append(f"{len(unread):,} cells in {name!r} are not dates, such as {unread[0].strip()[:30]!r}.")
    return Dates(name, days, notes)


def _possible_orders(readings: list[dict[str, date]]) -> list[str]:
    """The orders that make a date of every cell; all of them, if the cells disagree."""
    years = {
        order: [found[order].year for found in readings]
        for order in _ORDERS
        if all(order in found for found in readings)
    }
    spans = {order: max(seen) - min(seen) for order, seen in years.items()}
    return [order for order, span in spans.items() if span < min(spans.values()) + _WIDER_YEARS] or list(_ORDERS)


def _readings(cell: str) -> dict[str, date]:
    """The date that a cell means under each order in which it means one."""
    cell = _WEEKDAY.sub("", unicodedata.normalize("NFKC", cell[:60]).strip(" \t\r\n'").lower())
    if match := _ANY_ORDER.match(cell):
        by_order = {order: _date(*(match[at + 1] for at in places)) for order, places in _ORDERS.items()}
        return {order: day for order, day in by_order.items() if day}
    day = _plain_date(cell)
    return dict.fromkeys(_ORDERS, day) if day else {}


def _plain_date(cell: str) -> date | None:
    if match := _YEAR_FIRST.match(cell) or _COMPACT.match(cell):
        return _date(*match.groups())
    if match := _DAY_MONTH.match(cell):
        return _date(match[3], _MONTHS.index(match[2]) + 1, match[1])
    if match := _MONTH_DAY.match(cell):
        return _date(match[3], _MONTHS.index(match[1]) + 1, match[2])
    if match := _NUMBER.fullmatch(cell):
        if match[2]:
            return date(_FIRST_YEAR, 1, 1) + timedelta(seconds=int(match[2]))
        if _EXCEL_DAYS[0] <= int(match[1]) <= _EXCEL_DAYS[1]:
            return _EXCEL_EPOCH + timedelta(int(match[1]))
    return None


def _date(year: str, month: str | int, day: str) -> date | None:
    full = _FIRST_YEAR + (int(year) - _FIRST_YEAR) % 100 if len(year) == 2 else int(year)
    with suppress(ValueError):
        if date(_FIRST_YEAR, 1, 1) < (found := date(full, int(month), int(day))) < date(_LAST_YEAR, 12, 31):
            return found
    return None
