"""Joining the tables and documents of a corpus into rows, each with one label that counts."""

from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from textgraph.core.checks import Checks
from textgraph.core.errors import TextGraphError
from textgraph.core.labels import Labels, LabelSource, LabelSpace, label_key
from textgraph.corpus.columns.label_cells import LabelCells
from textgraph.corpus.columns.outputs import TableKind
from textgraph.corpus.columns.request import Columns, listing
from textgraph.corpus.columns.text_table import TextTable
from textgraph.corpus.formats.column_profile import MAX_NAME_WIDTH
from textgraph.corpus.formats.decoding import DAMAGE
from textgraph.corpus.formats.documents import read_document
from textgraph.corpus.joining.checks import read_checks
from textgraph.corpus.joining.corrections import CorrectionReader
from textgraph.corpus.joining.folder import Folder, subfolder_labels
from textgraph.corpus.joining.label_claims import Claim, LabelClaims, Medium
from textgraph.corpus.joining.label_tables import find_key, join_labels
from textgraph.corpus.joining.row_index import RowIndex
from textgraph.corpus.joining.tables import LoadedTable, drop_wrong_label_guesses, load_tables, may_be_keywords_output
from textgraph.corpus.joining.texts import JoinedTable, TextJoiner
from textgraph.corpus.lists.class_list import listed_names, read_classes
from textgraph.corpus.notes import Place, Problems


@dataclass
class Joined:
    index: RowIndex = field(default_factory=RowIndex)
    order: list[int] = field(default_factory=list)  # the index's rows, as their files have them
    claims: dict[int, Claim] = field(default_factory=dict)  # the one that counts, by row
    checks: Checks = field(default_factory=Checks)
    columns: Columns = Columns()  # as chosen in the largest table
    with_texts: list[JoinedTable] = field(default_factory=list)
    classes: LabelSpace | None = None
    unread: set[int] = field(default_factory=set)  # documents that gave no text
    table_notes: list[str] = field(default_factory=list)
    problems: Problems = field(default_factory=Problems)

    @property
    def notes(self) -> list[str]:
        return self.table_notes + self.problems.notes()

    def label(self, row: int) -> tuple[Labels, LabelSource]:
        claim = self.claims.get(row)
        return (claim.labels, claim.source) if claim and claim.labels else ((), LabelSource.NONE)


def join_table(table: TextTable) -> Joined:
    """A corpus of one table. Even if that is an output of ours, its rows are the corpus."""
    joined, [loaded] = Joined(), load_tables([table])
    drop_wrong_label_guesses([loaded], None)
    joiner = TextJoiner(joined.index, joined.problems)
    joiner.join(loaded)
    [texts], claims = joiner.finish(), LabelClaims(joined.index, joined.problems, None)
    _claim_labels(texts, claims)
    CorrectionReader(joined.index, claims, joined.problems).read_results(texts)
    joined.claims, notes = claims.decide()
    joined.columns, joined.table_notes, joined.with_texts = table.columns, table.notes + notes, [texts]
    rows = [row for row in texts.rows if row is not None]
    joined.order = rows if table.sheet.grid.keeps_blanks else list(dict.fromkeys(rows))
    return joined


def join_folder(folder: Folder) -> Joined:
    joined = Joined()
    index, problems, notes = joined.index, joined.problems, joined.table_notes
    listed = listed_names([sheet for some in folder.class_lists.values() for sheet in some])
    tables = load_tables(folder.open_tables(folder.tables, notes), listed)  # first, as documents are slow to read
    lists = folder.open_tables(folder.corrections, notes)
    for source in lists:
        source.label_cells = LabelCells(source.label_column, source.note, listed)

    # 1. Add the texts. A table of labels, or an output that lists corpus rows, adds none.
    _add_documents(joined, folder)
    joiner, without_texts = TextJoiner(index, problems), list[LoadedTable]()
    for table in sorted(tables, key=_may_hold_only_names):
        if _brings_texts(table, joiner, index):
            joiner.join(table)
        else:
            without_texts.append(table)
    joined.with_texts = with_texts = joiner.finish()

    # 2. Read the classes. A table with a column for each level labels the texts if it shares a key with them.
    for table in _keyed_taxonomies(folder, index):
        tables.append(table)
        without_texts.append(table)
    sheets = [sheet for some in folder.class_lists.values() for sheet in some]
    joined.classes = read_classes(sheets, {labels for table in tables for labels in table.labels}, notes)
    drop_wrong_label_guesses(tables, joined.classes)
    for texts in with_texts:
        if texts.table.source.labels_guessed:  # its guess may have become one of the other columns
            texts.add_other_columns(index)

    # 3. Gather every claim about a label, and decide among them.
    claims = LabelClaims(index, problems, joined.classes)
    corrections = CorrectionReader(index, claims, problems)
    for texts in with_texts:
        _claim_labels(texts, claims)
    for table in without_texts:
        if table.kind <= TableKind.RESULTS and table.roles.label:
            join_labels(table, find_key(table, index, trust_counters=True), index, claims, problems)
    by_subfolder = _claim_subfolders(folder.documents, claims)
    for texts in with_texts:
        corrections.read_results(texts)
    for source in lists:
        corrections.read_list(source)
    for table in without_texts:
        corrections.read_output(table)
    corrections.finish()
    joined.claims, on_corrections = claims.decide()
    joined.checks = read_checks(without_texts, corrections.checked_keys, index)

    notes += [note for table in [*(loaded.source for loaded in tables), *lists] for note in table.notes]
    if folder.documents:
        notes.append(f"documents: {len(folder.documents):,}, of which labelled by subfolder: {by_subfolder:,}")
    notes += on_corrections
    if folder.skipped:
        notes.append(f"skipped, as neither tables nor documents: {listing(folder.skipped, most=10)}")
    if leading := [texts.table for texts in with_texts] or tables:
        joined.columns = leading[0].source.columns
    met = [*range(len(folder.documents)), *(row for texts in with_texts for row in texts.rows), *range(len(index))]
    joined.order = [row for row in dict.fromkeys(met) if row is not None]
    return joined


def _add_documents(joined: Joined, folder: Folder) -> None:
    for identifier, path in folder.documents.items():
        try:
            text, fault = read_document(path, folder.encoding_of(path)), f"{path} is empty"
        except TextGraphError as error:
            text, fault = "", str(error)
        row = joined.index.add(identifier, text, Place(str(path)))
        if not text:
            joined.unread.add(row)
            joined.table_notes.append(f"not read: {fault}")
        joined.table_notes += damage_notes(path, text)


def damage_notes(path: Path, text: str) -> list[str]:
    before, damage, _ = text.partition(DAMAGE)
    return [f"{path}: a damaged character after {before[-20:]!r} is read as {DAMAGE}"] if damage else []


def _may_hold_only_names(table: LoadedTable) -> bool:
    """Whether it has labels, and what was guessed to be its text may be no more than, say, each company's name."""
    roles, profiles = table.roles, table.source.sheet.profiles
    is_short = all(at in roles.guessed and profiles[at].width <= MAX_NAME_WIDTH for at in roles.text)
    return table.kind == TableKind.EXPORT and is_short and bool(roles.label) and not table.source.labels_guessed


def _brings_texts(table: LoadedTable, joiner: TextJoiner, index: RowIndex) -> bool:
    if not table.roles.text:
        return False
    if table.kind >= TableKind.FORM:
        return not len(index)
    may_only_label = len(index) and _may_hold_only_names(table) and not joiner.has_read_like(table)
    if may_only_label and find_key(table, index, trust_counters=False):
        table.source.drop_texts()
    return bool(table.roles.text)


def _keyed_taxonomies(folder: Folder, index: RowIndex) -> list[LoadedTable]:
    """Those that turn out to be tables of labels. They leave the folder's lists of classes."""
    found = []
    for path in folder.unnamed_taxonomies():
        with suppress(TextGraphError):  # it can't be read as labels, so it stays a list
            for table in load_tables(folder.open_tables([path], [])):
                if not table.roles.text and find_key(table, index, trust_counters=False):
                    found.append(table)
                    del folder.class_lists[path]
    return found


def _claim_labels(joined: JoinedTable, claims: LabelClaims) -> None:
    table = joined.table
    is_output = table.kind == TableKind.RESULTS or (joined.is_copy and may_be_keywords_output(table))
    source, medium = table.label_source, Medium.OUTPUT_COPY if is_output else Medium.TABLE
    for at, (row, labels) in enumerate(zip(joined.rows, table.labels, strict=True)):
        if labels and row is not None:
            claims.add(row, Claim(labels, source, medium, table.place(at)))


def _claim_subfolders(documents: dict[str, Path], claims: LabelClaims) -> int:
    """Return how many documents their subfolders label. Documents are the index's first rows."""
    rows = {name: row for row, name in enumerate(documents)}
    by_folder = subfolder_labels(list(documents))
    folders = {label_key(label) for labels in by_folder.values() for label in labels}
    from_tables = {label_key(label) for name in by_folder for label in claims.claimed(rows[name])}
    # Folders such as 2023 and 2024, whose documents a table labels in other terms, only keep files tidy.
    if from_tables and not from_tables & folders:
        return 0
    for name, labels in by_folder.items():
        claims.add(rows[name], Claim(labels, LabelSource.EXPORT, Medium.TABLE, Place(str(documents[name]))))
    return len(by_folder)
