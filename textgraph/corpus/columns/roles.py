"""Which columns hold the text, label, id, date and votes: as named, by their usual names, or by their contents."""

from textgraph.core.errors import TextGraphError
from textgraph.corpus import column_names
from textgraph.corpus.columns.dates import likeliest_dates
from textgraph.corpus.columns.outputs import OutputColumns, TableKind
from textgraph.corpus.columns.request import NO_COLUMN, Request, listing, positions_of
from textgraph.corpus.columns.votes import holds_votes
from textgraph.corpus.formats.sheet import Sheet

CLEARLY_LONGER = 2.5  # times as long as any other column of texts


class NoTextsError(TextGraphError):
    """A file or sheet that plainly holds no texts, which a folder or a workbook can do without."""


class ColumnRoles:
    """Positions in a row. It hands out the columns of one sheet, so that none is found for two roles."""

    def __init__(self, sheet: Sheet, request: Request) -> None:
        self._sheet, self._free = sheet, dict(enumerate(sheet.header))
        self.guessed: list[int] = []  # chosen by their contents
        self.label_rivals: list[int] = []
        self._is_named_vaguely = False
        self.output = OutputColumns(sheet.header)
        required, preferred = request.required, request.preferred
        self.text = self._require(required.text, "--text-column")
        self.label = self._require(required.label, "--label-column")
        ids = self._require(() if required.id is None else (required.id,), "--id-column")
        dates = self._require(() if required.date is None else (required.date,), "--date-column")
        self.votes = self._require(required.votes, "--vote-column")
        self.date = dates[0] if dates else None
        if self.output.kind >= TableKind.FORM:
            position_of = self.output.header.index
            self.text, ids = self.text or [position_of("text")], ids or [position_of("id")]
            if self.output.kind == TableKind.FORM:  # a listing's labels are only a copy of the corpus's
                self.label = self.label or [position_of("label")]
            self.id: int | None = ids[0]
            return

        links = [name for columns in (required, *preferred) for name in columns.links]
        self._take([at for name in links for at in positions_of(name, sheet.header)])
        leading = required, *preferred[:1]  # either may say that the table has no such column
        has_label = all(columns.label != (NO_COLUMN,) for columns in leading)
        has_id = all(columns.id != NO_COLUMN for columns in leading)
        self.text = self.text or self._prefer([columns.text for columns in preferred])
        self.label = self.label or self._prefer([columns.label for columns in preferred if has_label])
        ids = ids or self._prefer([(columns.id,) for columns in preferred if columns.id and has_id])

        self._take(self.output.predicted)
        self.text = self.text or self._named_text() or self._prefer_some([columns.text for columns in preferred])
        self.label = self.label or (self._named_label(request) if has_label else [])
        if has_id and not ids:
            ids = self._take((([] if self.text else self._find(column_names.FILE)) or self._find(column_names.ID))[:1])
        self.id = ids[0] if ids else None

        self._take(self.output.added)
        may_only_label = not request.needs_text and bool(self.label)
        self.text = self.text or self._guess_text(may_only_label, has_id=bool(ids))
        if self.text and request.needs_labels:
            if self.date is None and all(columns.date != NO_COLUMN for columns in leading):
                dates = self._prefer([(columns.date,) for columns in preferred if columns.date]) or self._guess_date()
                self.date = dates[0] if dates else None
            if not self.votes and all(columns.votes != (NO_COLUMN,) for columns in leading):
                self.votes = self._prefer([columns.votes for columns in preferred]) or self._named_votes()
        if self.text and has_label and not self.label and not self.label_rivals:
            self.label = self._guess_label()
        elif self.label and self._is_named_vaguely:
            self.label = self._unless_a_fuller_column(request)

    def _require(self, wanted: tuple[str, ...], option: str) -> list[int]:
        positions = []
        for name in dict.fromkeys(filter(None, wanted)):
            if not (found := positions_of(name, self._sheet.header)):
                raise TextGraphError(
                    f"{self._sheet.name} has no column {name!r}. Give {option} one of its columns: {self._columns()}."
                )
            positions += self._only(found, option)
        return positions

    def _prefer(self, choices: list[tuple[str, ...]]) -> list[int]:
        """The first choice all of whose columns are here."""
        for wanted in filter(None, choices):
            found = [positions_of(name, self._free_names()) for name in wanted]
            if all(len(some) == 1 for some in found):
                return self._take([some[0] for some in found])
        return []

    def _prefer_some(self, choices: list[tuple[str, ...]]) -> list[int]:
        """As much as is here of the first choice that has any."""
        parts = ([at for name in wanted for at in self._prefer([(name,)])] for wanted in choices)
        return next(filter(None, parts), [])

    def _named_text(self) -> list[int]:
        titles = self._only(self._find(column_names.TITLE), "--text-column")
        bodies = self._only(self._find(column_names.BODY), "--text-column")
        if titles and not bodies:
            profiles = self._sheet.profiles
            longer = [
                p for p in self._text_columns() if profiles[p].width >= CLEARLY_LONGER * profiles[titles[0]].width
            ]
            bodies = self._take(longer if len(longer) == 1 else [])
            self.guessed += bodies
        return titles + bodies

    def _named_label(self, request: Request) -> list[int]:
        names = ["" if column_names.is_by_a_machine(name) else name for name in self._free_names()]
        found, levels = column_names.LABEL.find(names), column_names.find_levels(names)
        self._is_named_vaguely = bool(found) and not levels and found == column_names.VAGUE_LABEL.find(names)
        if levels and not positions_of("label", self._free_names()):
            return self._take(levels)
        spelt = self._find(column_names.LABEL_NAME)[:1]
        if len(found) == 1 and spelt and self._are_codes_of(found[0], spelt[0]):
            self._take(found)
            return self._take(spelt)
        return self._only_label(found, request.needs_labels)

    def _unless_a_fuller_column(self, request: Request) -> list[int]:
        """A name such as `Tags` is no proof, if that column is mostly empty beside a full one of classes."""
        profiles = self._sheet.profiles
        fuller = [
            at for at in self._class_columns() if len(profiles[at].cells) > 2 * len(profiles[self.label[0]].cells)
        ]
        return self._only_label(fuller + self.label, request.needs_labels)

    def _are_codes_of(self, position: int, other: int) -> bool:
        codes, words = self._sheet.profiles[position], self._sheet.profiles[other]
        pair_off = list(codes.counts.values()) == list(words.counts.values())
        return codes.holds_numbers and not words.holds_numbers and pair_off

    def _guess_date(self) -> list[int]:
        found = likeliest_dates({at: (name, self._sheet.profiles[at].cells) for at, name in self._free.items()})
        if len(found) > 1:
            self._sheet.notes.append(f"no dates read: {self._choice(found, '--date-column')}")
            return []
        return self._take(found)

    def _named_votes(self) -> list[int]:
        return self._take([at for at, name in self._free.items() if holds_votes(name, self._sheet.profiles[at].cells)])

    def _text_columns(self) -> list[int]:
        profiles = self._sheet.profiles
        found = [p for p, name in self._free.items() if column_names.may_hold_text(name) and profiles[p].holds_texts]
        return [position for position in found if not profiles[position].holds_classes] or found

    def _guess_text(self, may_only_label: bool, has_id: bool) -> list[int]:
        """A table that only labels other tables' rows needs no text, but it does need a column to join them on."""
        profiles = self._sheet.profiles
        found = sorted(self._text_columns(), key=lambda position: -profiles[position].width)
        if len(found) > 1 and profiles[found[0]].width >= CLEARLY_LONGER * profiles[found[1]].width:
            has_title = self._sheet.headerless and found[0] - 1 in found
            found = [found[0] - 1, found[0]] if has_title else found[:1]
        elif not found and not (may_only_label and (has_id or any(self._free.values()))):
            raise (NoTextsError if self.label else TextGraphError)(
                f"{self._sheet.name}: found no text column among {self._columns()}. Name it with --text-column."
            )
        elif len(found) > 1:
            found = [] if may_only_label and has_id else self._only(sorted(found), "--text-column")
        self.guessed += found
        return self._take(found)

    def _may_hold_classes(self) -> list[int]:
        return [
            position
            for position, name in self._free.items()
            if name and column_names.may_hold_classes(name) and not column_names.is_by_a_machine(name)
        ]

    def _class_columns(self) -> list[int]:
        profiles = self._sheet.profiles
        found = [position for position in self._may_hold_classes() if profiles[position].holds_classes]
        # A long file that is sorted by class starts with one class.
        found = [at for at in found if len(profiles[at].counts) > 1] or (found if self._sheet.goes_on else [])
        return [at for at in found if not any(self._are_codes_of(at, other) for other in found)]

    def _guess_label(self) -> list[int]:
        """No name says that the table has labels at all, so a doubt here never stops the build."""
        profiles, found = self._sheet.profiles, self._class_columns()
        flags = [position for position in self._may_hold_classes() if profiles[position].holds_flags]
        marked = [position for position in flags if profiles[position].cells]
        if len(marked) > (1 if set(found) <= set(flags) else 2) and set(found) & set(flags):
            found = self._take(marked)
        else:
            found = self._only_label(found, needed=False)
        self.guessed += found
        return found

    def _only_label(self, found: list[int], needed: bool) -> list[int]:
        if needed or len(found) < 2:
            return self._only(found, "--label-column")
        self.label_rivals = found
        self._sheet.notes.append(f"no labels read: {self._choice(found, '--label-column')}")
        return []

    def _only(self, found: list[int], option: str) -> list[int]:
        if len(found) > 1:
            raise TextGraphError(f"{self._choice(found, option)}. Its columns are {self._columns()}.")
        return self._take(found)

    def _choice(self, found: list[int], option: str) -> str:
        rivals = [self._sheet.header[position] for position in found]
        advice = " or ".join(f'{option} "{name}"' for name in rivals[:10])
        return f"{self._sheet.name}: {listing(rivals)} could each be the {option.split('-')[2]} column. " + (
            f"Choose with {advice}" if len(set(rivals)) == len(rivals) else "Rename one of them"
        )

    def _columns(self) -> str:
        header, top = self._sheet.header, self._sheet.top
        return listing(header) + (f", whose first row is {listing(top[0])}" if self._sheet.headerless else "")

    def _find(self, role: column_names.Role) -> list[int]:
        return role.find(self._free_names())

    def _free_names(self) -> list[str]:
        return [self._free.get(position, "") for position in range(len(self._sheet.header))]

    def _take(self, positions: list[int]) -> list[int]:
        for position in positions:
            self._free.pop(position, None)
        return positions
