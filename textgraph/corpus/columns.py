"""Which columns hold the text, the label and the id."""

from collections.abc import Sequence
from dataclasses import dataclass

from textgraph.core.errors import TextGraphError
from textgraph.corpus import names
from textgraph.corpus.decoding import check_encoding


@dataclass(frozen=True)
class Columns:
    """Column and sheet names. What is left empty is found by its usual names."""

    text: tuple[str, ...] = ()
    label: tuple[str, ...] = ()  # several are the levels of a tree, top first, or one 0/1 column a class
    id: str | None = None
    sheet: str | None = None
    encoding: str | None = None  # of text files; never remembered

    def __post_init__(self) -> None:
        check_encoding(self.encoding)

    @property
    def names(self) -> list[str]:
        return [name for name in (*self.text, *self.label, self.id) if name is not None]


@dataclass(frozen=True)
class Request:
    """What a caller asks of a table."""

    required: Columns = Columns()
    preferred: Columns = Columns()  # used where present
    needs_labels: bool = True  # if not, an ambiguous label column is left unread
    needs_text: bool = True  # if not, ids and labels are enough

    @property
    def known_names(self) -> frozenset[str]:
        return names.TABLE_NAMES | {names.fold(name) for name in self.required.names + self.preferred.names} - {""}


@dataclass(frozen=True)
class Layout:
    """Positions in a row."""

    text: tuple[int, ...]
    label: tuple[int, ...]
    id: int | None


def choose_layout(table: str, header: Sequence[str], request: Request, notes: list[str]) -> Layout:
    chooser = _Chooser(table, header)
    required, preferred = request.required, request.preferred
    text = [chooser.require(name, "--text-column") for name in dict.fromkeys(required.text)]
    label = [chooser.require(name, "--label-column") for name in dict.fromkeys(required.label)]
    identifier = None if required.id is None else chooser.require(required.id, "--id-column")

    if not text and all(positions_of(name, header) for name in preferred.text):
        text = chooser.prefer(*preferred.text)
    if not label:
        label = chooser.prefer(*preferred.label)
    if identifier is None:
        identifier = next(iter(chooser.prefer(preferred.id)), None)

    if not text:
        titles, bodies = chooser.find(names.TITLE), chooser.find(names.BODY)
        text = chooser.only(titles, "title", "--text-column") + chooser.only(bodies, "text", "--text-column")
        text = text or chooser.prefer(*preferred.text)
    if not label:
        labels = chooser.find(names.LABEL)
        if request.needs_labels or len(labels) < 2:
            label = chooser.only(labels, "label", "--label-column")
        else:
            notes.append(f"{table}: no labels read, as several columns could hold them; --label-column picks one")
    if identifier is None:
        files = [] if text else chooser.find(names.FILE)
        identifier = next(iter(files or chooser.find(names.ID)), None)

    if not text and (request.needs_text or not label or identifier is None):
        raise TextGraphError(
            f"{table}: found no text column among {listing(header)}. Name it with --text-column. "
            "If that row is data, add a header row above it, with a name such as text or 内容."
        )
    return Layout(tuple(text), tuple(label), identifier)


def positions_of(name: str, header: Sequence[str]) -> list[int]:
    exact = [position for position, cell in enumerate(header) if cell == name]
    folded = names.fold(name)
    return exact or [position for position, cell in enumerate(header) if folded and names.fold(cell) == folded]


def listing(items: Sequence[str], most: int = 40) -> str:
    shown = ", ".join(repr(item if len(item) <= 60 else item[:60] + "…") for item in items[:most])
    return shown + (f" and {len(items) - most:,} more" if len(items) > most else "")


class _Chooser:
    """Hands out the columns of one header, so that none is found for two roles."""

    def __init__(self, table: str, header: Sequence[str]) -> None:
        self.table, self.header = table, header
        self.free = list(header)

    def require(self, name: str, option: str) -> int:
        found = positions_of(name, self.header)
        if not found:
            raise TextGraphError(
                f"{self.table} has no column {name!r}. Give {option} one of its columns: {listing(self.header)}."
            )
        return self.only(found, repr(name), option)[0]

    def prefer(self, *wanted: str | None) -> list[int]:
        found = (positions_of(name, self.free) for name in wanted if name)
        return [self._take(positions[0]) for positions in found if len(positions) == 1]

    def find(self, role: names.Role) -> list[int]:
        return role.find(self.free)

    def only(self, found: list[int], role: str, option: str) -> list[int]:
        if len(found) > 1:
            rivals = [self.header[position] for position in found]
            advice = f"Choose with {option}" if len(set(rivals)) == len(rivals) else "Rename one of them"
            raise TextGraphError(
                f"{self.table}: {listing(rivals)} could each be the {role} column. {advice}. "
                f"Its columns are {listing(self.header)}."
            )
        return [self._take(position) for position in found]

    def _take(self, position: int) -> int:
        self.free[position] = ""
        return position
