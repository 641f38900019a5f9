"""Labels that overrule the tables': corrections.csv, and the `corrected` column of our own outputs."""

from collections import Counter
from dataclasses import dataclass, field

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import SEVERAL, Labels, LabelSpace
from textgraph.corpus import names
from textgraph.corpus.class_list import stray_notes
from textgraph.corpus.columns import listing
from textgraph.corpus.labels import loose_parts
from textgraph.corpus.ledger import Ledger, Place, describe_place
from textgraph.corpus.own_columns import CORRECTED
from textgraph.corpus.table import Table


@dataclass
class _Correction:
    priority: tuple[bool, float]  # corrections.csv, and then the newest file
    position: int
    labels: Labels  # empty to unlabel the row
    place: Place


@dataclass
class Corrections:
    _found: list[_Correction] = field(default_factory=list)

    def read_output_row(
        self, table: Table, number: int, cells: list[str], positions: list[int], ledger: Ledger
    ) -> None:
        """`positions` are the corpus rows that this row of an output stands for."""
        place = table.name, number
        if (cell := table.typing.correction(cells)) and (labels := table.label_cells[cell]):
            self._found += [_Correction((False, table.saved_at), position, labels, place) for position in positions]
            return
        for column, typed in table.typing.overtyped(cells).items():
            fault = f"overtyped {column!r} cells, which are not read as labels; type them under {CORRECTED!r}"
            ledger.report(fault, ledger.ids[positions[0]], place, f": {typed[:60]!r}")

    def read_list(self, table: Table, ledger: Ledger) -> None:
        """Read corrections.csv. A row with a text that the corpus lacks is added to it."""
        layout = table.layout
        if any(at in layout.guessed or names.fold(table.header[at]) in names.VAGUE for at in layout.text):
            table.drop_texts()  # more likely the reason for the correction
        if not layout.label or table.labels_guessed or (layout.id is None and not layout.text):
            raise TextGraphError(f"{table.name} needs the columns id and label, but has {listing(table.header)}.")
        for batch in table.batches(20_000):
            for number, identifier, text, labels in zip(
                batch.numbers, batch.ids, batch.texts, batch.labels, strict=True
            ):
                place = table.name, number
                if text.strip():
                    positions = ([] if identifier else ledger.holders(text)) or [ledger.add(identifier, text, place)]
                else:
                    positions = [] if (position := ledger.find(identifier, place)) is None else [position]
                self._found += [_Correction((True, table.saved_at), at, labels, place) for at in positions]

    def apply(self, ledger: Ledger, classes: LabelSpace | None) -> list[str]:
        """Relabel the rows, and return notes. Within a file, the last line for a row counts."""
        if not self._found:
            return []
        known = LabelSpace.of(ledger.labels, classes)
        last = {(found.place[0], found.position): found for found in self._found}
        standing: dict[int, _Correction] = {}
        for found in sorted(last.values(), key=lambda found: found.priority, reverse=True):
            found.labels = tuple(dict.fromkeys(name for label in found.labels for name in _names(label, known)))
            winner = standing.setdefault(found.position, found)
            if not ledger.agree(found.labels, winner.labels):
                overruled = f"{SEVERAL.join(found.labels)!r} in {describe_place(found.place)}"
                detail = f": {SEVERAL.join(winner.labels)!r} is used, and not {overruled}"
                ledger.report("corrections that disagree", ledger.ids[found.position], winner.place, detail)
        for position, found in standing.items():
            ledger.correct(position, found.labels)
        counts = Counter(found.place[0] for found in standing.values())
        notes = [f"{name}: corrected rows: {count:,}" for name, count in counts.items()]
        if known and not classes:  # with a list, every label is checked against that
            notes += stray_notes((found.labels for found in standing.values()), known, "new classes in the corrections")
        return notes


def _names(label: str, known: LabelSpace) -> list[str]:
    """A few cells can't show what their commas mean, but the known classes can."""
    parts = loose_parts(label)
    return list(map(known.spell, parts if not known.knows(label) and all(map(known.knows, parts)) else [label]))
