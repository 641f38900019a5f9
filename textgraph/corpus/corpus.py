"""Reading a whole corpus into memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from textgraph.core.checks import Checks
from textgraph.core.dates import Dates
from textgraph.core.errors import TextGraphError
from textgraph.core.labels import LabelSource, LabelSpace
from textgraph.corpus import limits
from textgraph.corpus.choosing import with_options
from textgraph.corpus.columns.choices import FILE_NAME as CHOICES_FILE
from textgraph.corpus.columns.choices import Choices
from textgraph.corpus.columns.link_columns import choose_links, likely_link_notes, link_values
from textgraph.corpus.columns.request import Columns, Request, listing, positions_of
from textgraph.corpus.columns.text_table import open_table
from textgraph.corpus.formats import Source
from textgraph.corpus.formats.file_checks import check_file
from textgraph.corpus.joining.corrections import NO_TEXT
from textgraph.corpus.joining.dates_and_votes import dates_of, votes_of
from textgraph.corpus.joining.folder import WORD_LISTS, Folder, is_lone_document
from textgraph.corpus.joining.join import Joined, join_folder, join_table
from textgraph.corpus.joining.texts import SEVERAL_TEXTS
from textgraph.corpus.lists import word_lists
from textgraph.corpus.lists.class_list import class_sheets, stray_notes
from textgraph.corpus.lists.links import read_links
from textgraph.corpus.notes import LISTED_CASES, Place
from textgraph.corpus.row_keys import shown_ids


@dataclass
class Corpus:
    ids: list[str]  # the user's own, which several rows may share; see `row_keys`
    texts: list[str]
    labels: list[tuple[str, ...]]  # empty where unlabelled
    links: np.ndarray  # (m, 2) row positions
    userdict: list[tuple[str, str]]  # word, and jieba tag or ""
    stopwords: list[str]
    synonyms: list[list[str]]
    columns: Columns  # as chosen in the largest table
    notes: list[str]
    other_columns: dict[str, list[str]] = field(default_factory=dict)  # neither text, label nor id; by header name
    classes: LabelSpace | None = None  # the user's list
    link_values: list[tuple[str, ...]] = field(default_factory=list)  # each row's "column: value"s, if there are any
    label_sources: list[LabelSource] | None = None  # who gave each row's label; by default, an export
    checks: Checks = field(default_factory=Checks)
    dates: Dates | None = None
    votes: dict[str, np.ndarray] = field(default_factory=dict)  # each row's count, by column


def read_corpus(path: Source, columns: Columns = Columns(), choices: Choices | None = None) -> Corpus:  # noqa: B008
    """Read a DataFrame, one table, or a folder of tables, documents, links and word lists.

    A folder is read by `choices`. By default those are the ones that it remembers, with `columns` added.
    """
    folder = None
    if not isinstance(path, Path):
        joined = join_table(open_table(path, Request(columns)))
    elif path.is_dir():
        choices = choices or with_options(path, Choices.load(path), columns)
        joined = join_folder(folder := Folder(path, choices, Request(Columns(links=columns.links))))
    else:
        joined = _join_file(path, Request(columns))
    index = joined.index
    if not any(text.strip() for text in index.texts):
        expected = "Expected a table with a text column and rows, or a folder of tables or txt, md, docx or pdf files."
        name = path if isinstance(path, Path) else "The DataFrame"
        raise TextGraphError("\n".join([f"{name} holds no texts. {expected}", *joined.notes[:10]]))
    kept = [row for row in joined.order if row not in joined.unread]
    texts, given = [index.texts[row] for row in kept], list(map(joined.label, kept))
    links = _link_positions(folder, joined, kept) if folder else np.zeros((0, 2), np.int64)
    notes = joined.notes
    others = {name: [cells.get(row, "") for row in kept] for name, cells in index.other_columns.items()}
    chosen = choose_links(joined.columns, columns.links or _remembered_links(choices, others, notes), others)
    labels = _respell([labels for labels, _ in given], joined.classes, notes)
    dates, votes = dates_of(joined, kept, notes), votes_of(joined, kept, notes)
    notes += [] if chosen.links else likely_link_notes(others)

    def word_list[Entry](name: str, read: Callable[[Path, str | None], list[Entry]]) -> list[Entry]:
        files = (
            [(file, folder.encoding_of(file)) for file in folder.word_lists if file.name.lower() == name]
            if folder
            else []
        )
        return [entry for file, encoding in files for entry in read(file, encoding)]

    return Corpus(
        ids=shown_ids([index.ids[row] for row in kept], texts),
        texts=texts,
        labels=labels,
        links=links,
        userdict=word_list("userdict.txt", word_lists.read_userdict),
        stopwords=word_list("stopwords.txt", word_lists.read_stopwords),
        synonyms=word_list("synonyms.txt", word_lists.read_synonyms),
        columns=chosen,
        notes=notes,
        other_columns=others,
        classes=joined.classes,
        link_values=link_values(chosen, others, len(kept)),
        label_sources=[source for _, source in given],
        checks=joined.checks.renumbered(np.array(kept)) if len(joined.checks.rows) else joined.checks,
        dates=dates,
        votes=votes,
    )


def _join_file(path: Path, request: Request) -> Joined:
    check_file(path, limits.MAX_CORPUS_TABLE_BYTES)
    if is_lone_document(path, request):
        raise TextGraphError(
            f"{path} is a single document, but a corpus is a table or a folder. Give the folder that holds it. "
            "If it is a .txt file with one text a line, add a first line that says: text"
        )
    if not request.required.names and class_sheets(path, request):
        raise TextGraphError(
            f"{path} is a list of classes. Put it in one folder with the texts, and give that folder. "
            "If it does hold texts, name their column with --text-column."
        )
    joined = join_table(open_table(path, request))
    if beside := [
        name
        for name in ("classes.csv", "corrections.csv", "links.csv", *WORD_LISTS, CHOICES_FILE)
        if name != path.name and path.with_name(name).exists()
    ]:
        joined.table_notes.append(f"not read: {', '.join(beside)} beside {path.name}; give their folder to use them")
    return joined


def _remembered_links(choices: Choices | None, others: dict[str, list[str]], notes: list[str]) -> list[str]:
    remembered = choices.links if choices else ()
    if missing := [name for name in remembered if not positions_of(name, list(others))]:
        notes.append(f"no table has the link column {listing(missing)}, which {CHOICES_FILE} names")
    return [name for name in remembered if name not in missing]


def _respell(labels: list[tuple[str, ...]], classes: LabelSpace | None, notes: list[str]) -> list[tuple[str, ...]]:
    space, used = LabelSpace.of(labels, classes), set().union(*labels)
    usual = {label: name for label in sorted(used) if (name := space.spell(label)) != label}
    changes = [f"label {spelling!r} is read as {label!r}" for spelling, label in usual.items()]
    notes += changes[:LISTED_CASES] + [f"more labels respelt: {len(changes) - LISTED_CASES:,}"] * (
        len(changes) > LISTED_CASES
    )
    respelt = {row: tuple(dict.fromkeys(usual.get(label, label) for label in row)) for row in set(labels)}
    if classes:
        fault = "labels that the class list lacks, kept as classes until it has them or their aliases"
        notes += stray_notes(map(respelt.__getitem__, labels), classes, fault)
    return [respelt[row] for row in labels]


def _link_positions(folder: Folder, joined: Joined, kept: list[int]) -> np.ndarray:
    def row_of(identifier: str, place: Place) -> int | None:
        if len(rows := joined.index.with_id(identifier)) == 1:
            return rows[0]
        joined.problems.report(SEVERAL_TEXTS if rows else NO_TEXT, identifier, place)
        return None

    positions: dict[int | None, int] = {row: at for at, row in enumerate(kept)} if folder.links else {}
    links: list[list[int]] = []
    for path in folder.links:
        read = read_links(path, folder.encoding_of(path))
        found = [[row_of(end, Place(str(path), number)) for end in ends] for *ends, number in read]
        if len(read) > 1 and all(None in ends for ends in found):
            raise TextGraphError(f"{path}: no link joins the ids of two texts. The first has {listing(read[0][:2])}.")
        # An unread document takes its links with it.
        links += [[positions[end] for end in ends] for ends in found if all(end in positions for end in ends)]
    return np.array(links, dtype=np.int64).reshape(-1, 2)
