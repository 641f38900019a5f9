"""Columns whose shared values relate rows, such as authors, callers or addresses."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import label_key
from textgraph.corpus import column_names
from textgraph.corpus.columns.label_parsing import parse_labels
from textgraph.corpus.columns.request import Columns, listing, positions_of
from textgraph.corpus.formats.column_profile import is_date, is_number, is_sentence

_ALWAYS, _SOMETIMES = ";；\n", ("、", ",，", "/", " \u3000")  # and "|", as in labels
_MIN_EVIDENCE = 0.25  # the share of the values with a mark that must be made of other values, or of codes
_CODE = re.compile(r"[a-z]+[-_]?\d+|\d{5,}").fullmatch
_WRAPPING = "[]'\" "  # of a list as Python or JSON writes it

_SAMPLE_ROWS = 20_000
_FEWEST_SHARED_VALUES = 20
_COMMON_SHARE = 0.05  # a value in more of the rows than this is a category, and no link
_MIN_LINKED_SHARE = 0.2

Cells = Mapping[str, Sequence[str]]  # by column


def choose_links(columns: Columns, wanted: Sequence[str], others: Cells) -> Columns:
    """Find the wanted columns, and decide from all their cells how each parts its values."""
    header, links = list(others), list[str]()
    for name in wanted:
        if not (found := positions_of(name, header)):
            raise TextGraphError(
                f"The tables of texts have no column {name!r} apart from their text, label and id. "
                + (f"Give --link-column one of {listing(header)}." if header else "Leave out --link-column.")
            )
        links.append(header[found[0]])
    chosen = tuple(dict.fromkeys(links))
    return replace(columns, links=chosen, link_separators=tuple(_separators(others[name]) for name in chosen))


def link_values(columns: Columns, cells: Cells, rows: int) -> list[tuple[str, ...]]:
    """Each row's values, as "column: value". The list is empty if there are no link columns."""
    values: list[tuple[str, ...]] = [()] * rows if columns.links else []
    for name, separators in zip(columns.links, columns.link_separators, strict=True):
        for column in (cells[other] for other in cells if positions_of(name, [other])):
            read = {cell: tuple(f"{name}: {value}" for value in _values(cell, separators)) for cell in set(column)}
            values = [some + read[cell] for some, cell in zip(values, column, strict=True)]
    return values


def missing_link_notes(columns: Columns, header: Sequence[str]) -> list[str]:
    missing = [name for name in columns.links if not positions_of(name, header)]
    return [f"Note: the model links rows by {listing(missing)}, which these rows lack."] if missing else []


def likely_link_notes(others: Cells) -> list[str]:
    return [
        f'many rows share values of {name!r}; if such rows tend to share a class, add --link-column "{name}"'
        for name, cells in others.items()
        if column_names.may_hold_links(name) and _is_likely(cells[:_SAMPLE_ROWS])
    ]


def _is_likely(cells: Sequence[str]) -> bool:
    distinct = {cell.strip() for cell in cells} - {""}
    measures = sum(bool(is_date(cell) or (is_number(cell) and not _CODE(cell))) for cell in distinct)
    if len(distinct) < _FEWEST_SHARED_VALUES or 2 * measures > len(distinct):
        return False
    separators = _separators(distinct)
    rows = [_values(cell, separators) for cell in cells]
    counts = Counter(value for row in rows for value in row)
    most = _COMMON_SHARE * len(rows)
    shared = {value for value, count in counts.items() if 1 < count <= most and not is_sentence(value)}
    linked = sum(not shared.isdisjoint(row) for row in rows)
    return len(shared) >= _FEWEST_SHARED_VALUES and linked >= _MIN_LINKED_SHARE * len(rows)


def _separators(cells: Iterable[str]) -> str:
    """A mark separates if the parts that it makes are codes, or are whole values elsewhere: not so in "Li, Wei"."""
    separators = _ALWAYS
    values = {value for cell in set(cells) for value in _values(cell, separators)}
    for marks in _SOMETIMES:
        parts = [_values(value, marks) for value in values]
        combined = [some for some in parts if len(some) > 1]
        sure = {some[0] for some in parts if len(some) == 1}
        if " " not in marks:  # or they come first in one cell and later in another, which is too usual of words
            sure |= {some[0] for some in combined} & {part for some in combined for part in some[1:]}
        evidence = sum(not sure.isdisjoint(some) or all(map(_CODE, some)) for some in combined)
        if evidence >= _MIN_EVIDENCE * len(combined) and (combined or all(map(_CODE, values))):
            separators, values = separators + marks, {part for some in parts for part in some}
    return separators


def _values(cell: str, separators: str) -> tuple[str, ...]:
    parts = parse_labels(cell.translate(dict.fromkeys(map(ord, separators), "|")))
    return tuple(dict.fromkeys(filter(None, (label_key(part).strip(_WRAPPING) for part in parts))))
