"""The column that says when each text was written, and dates as people type them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date, timedelta

import numpy as np

from textgraph.core.dates import DAY
from textgraph.corpus.column_names import may_hold_text, spaced

_A_DATE = re.compile(r"时间|時間|日期|年月|月份|\b(?:(?:create|post|pub|add)?(?:date|time|day)|month|timestamp|at)\b")
# Names for the day on which a text arrived. If a table has several, they hardly differ.
_OF_ARRIVAL = re.compile(
    "^(?:日期|时间|時間|date|time|datetime|timestamp|start date)$|"
    "留言|来电|来信|受理|提交|发布|发表|发帖|创建|投诉|诉求|反映|登记|评论|"
    r"\b(?:creat|post|submi|receiv|pub|open|record)"
)
_OF_A_PERSON = re.compile(r"出生|生日|注册|birth|\bdob\b|regist|\buser\b|account")
_ENOUGH = 0.6  # of a column's filled cells must be dates
_SAMPLE = 200
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_MONTH = f"({'|'.join(_MONTHS)})[a-z]*"
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[,. ]+")
_DAY_MONTH = re.compile(rf"(\d\d?)(?:st|nd|rd|th)?(?: of)?[-/. ]*{_MONTH}[-/., ]*(\d{{4}}|\d\d)(?![\d:])")
_MONTH_DAY = re.compile(rf"{_MONTH}[-/. ]*(\d\d?)(?:st|nd|rd|th)?[-/., ]+(?:[\d:]{{8}} \S* ?)?(\d{{4}}|\d\d)(?![\d:])")
_YEAR_FIRST = re.compile(r"(\d{4}|\d\d(?= ?年)) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?)(?!\d)")
_MONTH_ALONE = re.compile(
    rf"(\d{{4}}) ?[-/.年]? ?(\d\d?) ?月?|(\d\d?)[-/](\d{{4}})|{_MONTH}[-/., ]+(\d{{4}}|(?<=-)\d\d)"
)
_CLOCK = re.compile(r"[ T]\d\d?:\d\d(?::[\d.]+)?$")
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6}|[ t].*)?$")
_ANY_ORDER = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d?)(?![\d.])")
_ORDERS = {"day first": (2, 1, 0), "month first": (2, 0, 1), "year first": (0, 1, 2)}  # where year, month, day are
_EXCEL_DAYS = 25_570, 62_092  # the years below
_EXCEL_EPOCH = date(1899, 12, 30)
_NUMBER = re.compile(r"(\d{5})(?:\.\d*)?|(1\d{9})(?:\d{3}|\.\d*)?")  # Excel's days; Unix seconds or milliseconds
_FULL_YEAR = re.compile(r"(?!\s*(?:\d{5}|[\d.]{1,7}$)).*\d{4}")
_FIRST_YEAR, _LAST_YEAR = 1970, 2069  # dates outside these are placeholders, such as 1900-01-01
_WIDER_YEARS = 5  # an order that spreads a column over this many more years has taken the days for years


def likeliest_dates(columns: Mapping[int, tuple[str, Sequence[str]]]) -> list[int]:
    """Given each position's name and cells, the column of dates to use. Several mean that the user must choose."""
    names = {at: spaced(name) for at, (name, cells) in columns.items() if _holds_dates(spaced(name), cells)}
    found = [at for at, name in names.items() if not _OF_A_PERSON.search(name)]
    return [at for at in found if _OF_ARRIVAL.search(names[at]) and may_hold_text(names[at])][:1] or found


def _holds_dates(name: str, cells: Sequence[str]) -> bool:
    """Bare numbers and forms such as 1.2.10 may be codes, so they count only under a date's name."""
    filled = [cell for cell in cells if cell.strip()]
    sample = filled[:: 1 + len(filled) // _SAMPLE]
    if not (_A_DATE.search(name) or name in ("created", "posted", "submitted", "received", "published", "opened")):
        sample = [cell if _FULL_YEAR.match(cell) else "" for cell in sample]
    return bool(sample) and sum(bool(_readings(cell)) for cell in sample) >= _ENOUGH * len(sample)


def read_dates(name: str, cells: Sequence[str]) -> tuple[np.ndarray, list[str]]:
    """Each cell's day, or NaT; and notes on those that could not be read."""
    cells = [_CLOCK.sub("", cell) or cell for cell in cells]  # far fewer are then distinct
    readings = {cell: _readings(cell) for cell in dict.fromkeys(cells)}
    orders = _possible_orders([found for found in readings.values() if found])
    options = {cell: {found[order] for order in orders if order in found} for cell, found in readings.items()}
    numbers = {cell: number for number, cell in enumerate(options)}
    distinct = np.array([min(some) if len(some) == 1 else None for some in options.values()], DAY)
    notes = []
    if unclear := [cell for cell in cells if len(options[cell]) > 1]:
        notes.append(
            f"{len(unclear):,} dates in {name!r} are left out: {unclear[0].strip()!r} could be "
            f"{' or '.join(map(str, sorted(options[unclear[0]])))}. Write them year first to have them counted."
        )
    if unread := [cell for cell in cells if cell.strip() and not options[cell]]:
        notes.append(f"{len(unread):,} cells in {name!r} are not dates, such as {unread[0].strip()[:30]!r}.")
    return distinct[[numbers[cell] for cell in cells]], notes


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
    elif match := _MONTH_ALONE.fullmatch(cell):
        return _date(match[1] or match[4] or match[6], match[2] or match[3] or _MONTHS.index(match[5]) + 1, "1")
    return None


def _date(year: str, month: str | int, day: str) -> date | None:
    full = _FIRST_YEAR + (int(year) - _FIRST_YEAR) % 100 if len(year) == 2 else int(year)
    with suppress(ValueError):
        if date(_FIRST_YEAR, 1, 1) < (found := date(full, int(month), int(day))) < date(_LAST_YEAR, 12, 31):
            return found
    return None
