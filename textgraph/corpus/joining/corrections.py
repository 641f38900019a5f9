"""Labels that people have typed: in corrections.csv, and in our own outputs."""

from dataclasses import dataclass

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import LabelSource
from textgraph.corpus import column_names
from textgraph.corpus.columns.outputs import CORRECTED, ROW_KEY
from textgraph.corpus.columns.request import listing
from textgraph.corpus.columns.text_table import TextTable
from textgraph.corpus.joining.label_claims import Claim, LabelClaims, Medium
from textgraph.corpus.joining.row_finder import RowFinder
from textgraph.corpus.joining.row_index import RowIndex, SameText
from textgraph.corpus.joining.sameness import comparable_id
from textgraph.corpus.joining.tables import LoadedTable
from textgraph.corpus.joining.texts import SEVERAL_TEXTS, JoinedTable
from textgraph.corpus.notes import Problems
from textgraph.corpus.row_keys import own_id

SOURCE_COLUMN = "label_source"
NO_TEXT = "rows left out, as no text has their id"
_GONE = "labels not used, as their text has left the corpus or changed beyond recognition"
_SOURCES = {source.name.lower(): source for source in (LabelSource.CORRECTION, LabelSource.CHECK, LabelSource.LLM)}


@dataclass
class _NewRow:
    identifier: str
    text: str
    claim: Claim


class CorrectionReader:
    """Use it once every table of texts is joined, and call `finish` last."""

    def __init__(self, index: RowIndex, claims: LabelClaims, problems: Problems) -> None:
        self._index, self._claims, self._problems = index, claims, problems
        self._finder, self._new_rows = RowFinder(index), list[_NewRow]()
        self.checked_keys: set[str] = set()  # of the rows whose random check is answered in corrections.csv

    def read_results(self, joined: JoinedTable) -> None:
        """Read what was typed in an output of `classify` or `evaluate`, whose rows are in the corpus by now."""
        if not joined.table.roles.output.can_hold_typing:
            return
        for at, row in enumerate(joined.rows):
            if row is not None and (claim := self._typed(joined.table, at)):
                same = self._index.same_as(row)
                self._claims.add_to_copies(
                    same if comparable_id(joined.table.ids[at]) else same._replace(id=None), claim
                )

    def read_output(self, table: LoadedTable) -> None:
        """Read what was typed beside corpus rows. A row that was typed in is kept, even if its export has gone."""
        for at, (identifier, text, key) in enumerate(_references(table)):
            if claim := self._typed(table, at):
                if not self._attach(identifier, text, key, claim):
                    self._add_or_report(identifier, text, claim, may_add=True)
            elif table.roles.output.unverified_label(table.cells[at]):
                same = self._finder.find(identifier, text, key)
                if not (same and self._claims.has_any(same)):
                    table.note(f"its labels are taken for our copy, and not read; type yours under {CORRECTED!r}")

    def read_list(self, source: TextTable) -> None:
        """Read corrections.csv."""
        roles, names = source.roles, map(column_names.fold, source.columns.text)
        if set(roles.text) & set(roles.guessed) or column_names.VAGUE.intersection(names):
            source.drop_texts()  # more likely the reason for the correction
        if not roles.label or source.labels_guessed or (roles.id is None and not roles.text):
            raise TextGraphError(f"{source.name} needs the columns id and label, but has {listing(source.header)}.")
        table = LoadedTable(source, keep_every_row=True)
        for at, ((identifier, text, key), named) in enumerate(zip(_references(table), _sources(table), strict=True)):
            claim = Claim(table.labels[at], named, Medium.CORRECTIONS_FILE, table.place(at), table.saved_at)
            if named == LabelSource.CHECK and key:
                self.checked_keys.add(key)
            if (identifier or text.strip() or key) and not self._attach(identifier, text, key, claim):
                # A line that we wrote, or whose id another text has now, may hold what was redacted or taken out.
                is_new = not key and own_id(identifier, text) == identifier and not self._index.with_id(identifier)
                self._add_or_report(identifier, text, claim, may_add=is_new)

    def finish(self) -> None:
        index = self._index
        added: dict[tuple[str, str], SameText] = {}
        for new in self._new_rows:
            identifier = own_id(new.identifier, new.text)
            if (identifier, new.text) not in added:
                added[identifier, new.text] = index.same_as(index.add(identifier, new.text, new.claim.place))
                self._problems.report("rows added for their labels, as no export has them", identifier, new.claim.place)
            self._claims.add_to_copies(added[identifier, new.text], new.claim)

    def _typed(self, table: LoadedTable, at: int) -> Claim | None:
        output, cells, place = table.roles.output, table.cells[at], table.place(at)
        for cell, medium in (
            (output.correction(cells), Medium.CORRECTED_COLUMN),
            (output.typed_label(cells), Medium.FORM),
        ):
            if cell and (labels := table.source.label_cells[cell]):
                return Claim(
                    labels,
                    LabelSource.CHECK if output.is_check else LabelSource.CORRECTION,
                    medium,
                    place,
                    table.saved_at,
                )
        for column, typed in output.overtyped(cells).items():
            problem = f"overtyped {column!r} cells, which are not read as labels; type them under {CORRECTED!r}"
            self._problems.report(problem, table.ids[at], place, f": {typed[:60]!r}")
        return None

    def _attach(self, identifier: str, text: str, key: str, claim: Claim) -> bool:
        if (same := self._finder.find(identifier, text, key)) is None:
            return False
        has_other_id = same.id is None and bool(comparable_id(own_id(identifier, text)))
        self._claims.add_to_copies(same, claim._replace(names_row=not has_other_id or len(self._index.rows(same)) == 1))
        return True

    def _add_or_report(self, identifier: str, text: str, claim: Claim, may_add: bool) -> None:
        if text.strip() and may_add:
            self._new_rows.append(_NewRow(identifier, text, claim))
        elif text.strip() or not (may_add or self._index.with_id(identifier)):
            self._problems.report(_GONE, own_id(identifier, text), claim.place)
        else:
            self._problems.report(
                SEVERAL_TEXTS if self._index.with_id(identifier) else NO_TEXT, identifier, claim.place
            )


def _references(table: LoadedTable) -> list[tuple[str, str, str]]:
    """Each row's id, text and key."""
    return list(zip(table.ids, table.texts, table.cells_under(ROW_KEY), strict=True))


def _sources(table: LoadedTable) -> list[LabelSource]:
    return [source_named(cell, str(table.place(at))) for at, cell in enumerate(table.cells_under(SOURCE_COLUMN))]


def source_named(name: str, place: str) -> LabelSource:
    """A blank means a person's correction. An unknown name is refused, since it could be a machine's."""
    if (source := _SOURCES.get(name.strip().lower() or "correction")) is None:
        raise TextGraphError(f"{place}: {name[:60]!r} is not a label's source. Give one of {listing(list(_SOURCES))}.")
    return source
