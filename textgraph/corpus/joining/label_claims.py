"""All that the files say of each row's label, and which of it counts."""

from collections import Counter, defaultdict
from enum import IntEnum
from typing import NamedTuple

from textgraph.core.labels import SEVERAL, Labels, LabelSource, LabelSpace, label_key
from textgraph.corpus.columns.label_parsing import loose_parts
from textgraph.corpus.joining.row_index import RowIndex, SameText
from textgraph.corpus.lists.class_list import stray_notes
from textgraph.corpus.notes import Place, Problems


class Medium(IntEnum):
    """Where a label is written. Between labels from one kind of source, a later member overrules an earlier one."""

    OUTPUT_COPY = 0  # the user's own label column, as an output of ours repeats it
    TABLE = 1
    FORM = 2  # the `label` column of a sheet to fill in
    CORRECTED_COLUMN = 3
    CORRECTIONS_FILE = 4


class Claim(NamedTuple):
    labels: Labels  # empty to unlabel the row
    source: LabelSource
    medium: Medium
    place: Place
    saved_at: float = 0.0  # of the file; tables are not ranked by it
    names_row: bool = True  # false if its id has changed and several rows have its text

    @property
    def rank(self) -> tuple[int, bool, int, float, int]:
        """The highest counts. Tables tie, so that where they disagree no label is learnt."""
        line = self.place.row if self.medium > Medium.TABLE else 0
        return self.source, self.names_row, self.medium, self.saved_at, line


class LabelClaims:
    def __init__(self, index: RowIndex, problems: Problems, classes: LabelSpace | None) -> None:
        self._index, self._problems, self._classes = index, problems, classes
        self._by_row: dict[int, list[Claim]] = defaultdict(list)
        self._by_text: dict[SameText, list[Claim]] = defaultdict(list)

    def add(self, row: int, claim: Claim) -> None:
        self._by_row[row].append(claim)

    def add_to_copies(self, same: SameText, claim: Claim) -> None:
        """The claim is for all those rows. It is kept once, however many there are."""
        self._by_text[same].append(claim)

    def claimed(self, row: int) -> set[str]:
        """Every label that tables have given the row so far."""
        return {label for claim in self._by_row.get(row, ()) for label in claim.labels}

    def has_any(self, same: SameText) -> bool:
        return same in self._by_text or self._index.rows(same)[0] in self._by_row

    def decide(self) -> tuple[dict[int, Claim], list[str]]:
        """Return the claim that counts for each row that has any, and notes on the corrections."""
        known = LabelSpace.of((claim.labels for claims in self._by_row.values() for claim in claims), self._classes)
        for same, claims in self._by_text.items():
            rows = self._index.rows(same)
            winner = self._winner(rows[0], [claim._replace(labels=_spelt(claim.labels, known)) for claim in claims])
            for row in rows:
                self.add(row, winner)
        decided = {row: self._winner(row, claims) for row, claims in self._by_row.items()}
        typed = [claim for claim in decided.values() if claim.medium > Medium.TABLE]
        counts = Counter((claim.place.file, claim.medium > Medium.FORM) for claim in typed)
        notes = [
            f"{name}: corrected rows: {count:,}" if corrects else f"{name}: labelled rows: {count:,}"
            for (name, corrects), count in counts.items()
        ]
        if known and not self._classes:  # with a list, every label is checked against that
            notes += stray_notes((claim.labels for claim in typed), known, "new classes in the corrections")
        return decided, notes

    def _winner(self, row: int, claims: list[Claim]) -> Claim:
        if len(claims) == 1:
            return claims[0]
        winner = max(claims, key=lambda claim: claim.rank)
        last_in_each_file = {claim.place.file: claim for claim in claims}.values()
        identifier, said = self._index.ids[row], SEVERAL.join(winner.labels)
        for other in claims if winner.medium <= Medium.TABLE else last_in_each_file:
            if self._agree(other.labels, winner.labels) or other.source != winner.source:
                continue
            differing = SEVERAL.join(other.labels)
            if other.rank == winner.rank:
                detail = f": {differing!r}, but {said!r} in {winner.place}"
                self._problems.report("rows left unlabelled, as their labels conflict", identifier, other.place, detail)
                return winner._replace(labels=())
            if other.medium > Medium.TABLE:
                detail = f": {said!r} is used, and not {differing!r} in {other.place}"
                self._problems.report("corrections that disagree", identifier, winner.place, detail)
        return winner

    def _agree(self, labels: Labels, others: Labels) -> bool:
        """A class's old name and its new one do not conflict."""
        spell = self._classes.spell if self._classes else str
        return labels == others or set(map(label_key, map(spell, labels))) == set(map(label_key, map(spell, others)))


def _spelt(labels: Labels, known: LabelSpace) -> Labels:
    """A few typed cells can't show whether their commas part labels, but the known classes can."""
    names: list[str] = []
    for label in labels:
        parts = loose_parts(label)
        names += map(known.spell, parts if not known.knows(label) and all(map(known.knows, parts)) else [label])
    return tuple(dict.fromkeys(names))
