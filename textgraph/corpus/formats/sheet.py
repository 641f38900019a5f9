"""A grid with its header found, whose rows all come out as wide as that header."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from operator import itemgetter

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.formats.column_profile import ColumnProfile, profiles_of
from textgraph.corpus.formats.grid import Chunk, Grid
from textgraph.corpus.formats.header import SEARCH_ROWS, find_header

TOP_ROWS = 1000  # the header and the columns are judged from these, or from fewer long ones
TOP_CHARS = 2**20


class Sheet:
    def __init__(self, grid: Grid, known: frozenset[str], header_rows: int | None = None) -> None:
        self.grid, self.name = grid, grid.name
        self.header = grid.header or []  # stays empty if the file is
        self.headerless = False
        self.notes: list[str] = []
        self._header_number = 0
        self.top, numbers, self.goes_on = _read_top(grid)
        stop = None if header_rows is None else bisect_right(numbers, header_rows)
        if grid.header is None and (header := find_header(self.top, known, stop)):
            self.header, self.headerless = header.names, header.start == header.stop
            self._header_number = numbers[header.stop - 1] if header.stop else 0
            if stop is None and not header.is_plain:
                self.notes.append(
                    f"{self.name}: found no header, so columns are named by their places; if wrong, give --header-rows"
                    if self.headerless
                    else f"{self.name}: the texts start under row {self._header_number}; if wrong, give --header-rows"
                )
            self.top = [row for row in self.top[header.stop :] if not _is_blank(row) and row != self.header]
        self._padded_width = min(map(len, self.top), default=0)  # rows may all end in separators that the header lacks
        limits.check_size(self.name, len(self.header), limits.MAX_COLUMNS, "columns")

    @cached_property
    def profiles(self) -> list[ColumnProfile]:
        return profiles_of(self.top, len(self.header))

    def chunks(self, size: int, needed_width: int) -> Iterator[Chunk]:
        """The rows under the header. A row may leave out its last cells, down to `needed_width`."""
        blanks: list[int] = []
        for chunk in self.grid.chunks(size):
            if self.grid.keeps_blanks:
                yield chunk
                continue
            if not self._is_regular(chunk):
                chunk = self._tidy(chunk, needed_width)
            if len(self.header) == 1:
                yield from self._without_last_blanks(chunk, blanks, size)
            elif chunk.rows:
                yield chunk

    def _is_regular(self, chunk: Chunk) -> bool:
        """A quick test that spares nearly every chunk the row-by-row work."""
        return (
            chunk.numbers[0] > self._header_number
            and set(map(len, chunk.rows)) == {len(self.header)}
            and self.header not in chunk.rows
            and (all(map(str.strip, map(itemgetter(0), chunk.rows))) or not any(map(_is_blank, chunk.rows)))
        )

    def _tidy(self, chunk: Chunk, needed_width: int) -> Chunk:
        width = len(self.header)
        rows, numbers = [], []
        for number, row in zip(chunk.numbers, chunk.rows, strict=True):
            # Exports joined end to end repeat their header.
            if number > self._header_number and (width == 1 or not (_is_blank(row) or row == self.header)):
                rows.append(row if len(row) == width else self._fit(row, number, needed_width))
                numbers.append(number)
        return Chunk(rows, numbers, chunk.progress)

    def _fit(self, row: list[str], number: int, needed_width: int) -> list[str]:
        width = len(self.header)
        if not row:
            return [""]
        if width < len(row) <= self._padded_width and _is_blank(row[width:]):
            return row[:width]
        if not needed_width <= len(row) < width:
            raise TextGraphError(
                f"{self.name}, row {number}: expected {width} cells, like the first rows, but found {len(row)}. "
                "Put quotes round a cell that holds a separator or a line break, and remove lines that are not data."
            )
        if not any("fewer cells" in note for note in self.notes):
            self.notes.append(f"{self.name}: rows with fewer cells than the header end in blanks, from row {number}")
        return row + [""] * (width - len(row))

    @staticmethod
    def _without_last_blanks(chunk: Chunk, blanks: list[int], size: int) -> Iterator[Chunk]:
        """In a lone column a gap is an empty text, kept so that results line up. Gaps wait for a text to follow."""
        end = len(chunk.rows)
        while end and _is_blank(chunk.rows[end - 1]):
            end -= 1
        if end:
            for start in range(0, len(blanks), size):
                numbers = blanks[start : start + size]
                yield Chunk([[""] for _ in numbers], numbers, chunk.progress)
            blanks.clear()
            yield Chunk(chunk.rows[:end], chunk.numbers[:end], chunk.progress)
        blanks.extend(chunk.numbers[end:])


def _read_top(grid: Grid) -> tuple[list[list[str]], list[int], bool]:
    """The first rows, their numbers, and whether more follow."""
    rows: list[list[str]] = []
    numbers: list[int] = []
    length = 0
    try:
        with closing(grid.chunks(10)) as chunks:
            for chunk in chunks:
                if rows or not all(map(_is_blank, chunk.rows)):
                    rows += chunk.rows
                    numbers += chunk.numbers
                    length += sum(len(cell) + 1 for row in chunk.rows for cell in row)
                if len(rows) >= TOP_ROWS or (length > TOP_CHARS and len(rows) >= SEARCH_ROWS):
                    return rows, numbers, True
    except TextGraphError:
        if not rows:  # otherwise it is reported when that row is read
            raise
    return rows, numbers, False


def _is_blank(row: list[str]) -> bool:
    return not "".join(row).strip()
