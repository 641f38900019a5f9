"""Reading a whole corpus into memory."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import LabelSpace
from textgraph.corpus import lexicon, limits
from textgraph.corpus.class_list import stray_notes
from textgraph.corpus.columns import Columns, Request, listing
from textgraph.corpus.files import check_file
from textgraph.corpus.folder import WORD_LISTS, Contents, is_lone_document, list_folder
from textgraph.corpus.formats import Source
from textgraph.corpus.gathering import Gathered, gather_folder, gather_table
from textgraph.corpus.ledger import LISTED_ROWS, numbered
from textgraph.corpus.link_columns import choose_links, likely_link_notes, link_values
from textgraph.corpus.links import read_links

Entry = TypeVar("Entry")


@dataclass
class Corpus:
    ids: list[str]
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


def read_corpus(path: Source, columns: Columns = Columns()) -> Corpus:  # noqa: B008 (frozen)
    """Read a DataFrame, one table, or a folder of tables, documents, links and word lists."""
    request, encoding = Request(required=columns), columns.encoding
    if not isinstance(path, Path):
        contents, gathered = Contents(), gather_table(path, request)
    elif path.is_dir():
        contents = list_folder(path, request)
        gathered = gather_folder(contents, request)
    else:
        contents, gathered = Contents(), _gather_file(path, request)
    ledger = gathered.ledger
    if not any(text.strip() for text in ledger.texts):
        expected = "Expected a table with a text column and rows, or a folder of tables or txt, md, docx or pdf files."
        name = path if isinstance(path, Path) else "The DataFrame"
        raise TextGraphError("\n".join([f"{name} holds no texts. {expected}", *gathered.notes[:10]]))
    kept = [position for position, text in enumerate(ledger.texts) if text or position not in gathered.unread]
    ids = [ledger.ids[position] for position in kept]
    if not isinstance(path, Path):  # even a repeated row comes back
        kept = gathered.row_positions
        copies: Counter[str] = Counter()
        ids = [numbered(ledger.ids[position], copies) for position in kept]
    links = _link_positions(contents.links, gathered, kept, encoding)
    notes = gathered.notes + ledger.notes
    labels = _respell([ledger.labels[position] for position in kept], gathered.classes, notes)
    others = {name: [cells.get(at, "") for at in kept] for name, cells in gathered.other_columns.items()}
    chosen = choose_links(gathered.columns, columns.links, others)
    notes += [] if chosen.links else likely_link_notes(others)

    def word_list(name: str, read: Callable[[Path, str | None], list[Entry]]) -> list[Entry]:
        return [entry for file in contents.word_lists if file.name.lower() == name for entry in read(file, encoding)]

    return Corpus(
        ids=ids,
        texts=[ledger.texts[position] for position in kept],
        labels=labels,
        links=links,
        userdict=word_list("userdict.txt", lexicon.read_userdict),
        stopwords=word_list("stopwords.txt", lexicon.read_stopwords),
        synonyms=word_list("synonyms.txt", lexicon.read_synonyms),
        columns=chosen,
        notes=notes,
        other_columns=others,
        classes=gathered.classes,
        link_values=link_values(chosen, others, len(kept)),
    )


def _gather_file(path: Path, request: Request) -> Gathered:
    check_file(path, limits.MAX_CORPUS_TABLE_BYTES)
    if is_lone_document(path, request):
        raise TextGraphError(
            f"{path} is a single document, but a corpus is a table or a folder. Give the folder that holds it. "
            "If it is a .txt file with one text a line, add a first line that says: text"
        )
    gathered = gather_table(path, request)
    if beside := [
        name
        for name in ("classes.csv", "corrections.csv", "links.csv", *WORD_LISTS)
        if name != path.name and path.with_name(name).exists()
    ]:
        gathered.notes.append(f"not read: {', '.join(beside)} beside {path.name}; give their folder to use them")
    return gathered


def _respell(labels: list[tuple[str, ...]], classes: LabelSpace | None, notes: list[str]) -> list[tuple[str, ...]]:
    space, used = LabelSpace.of(labels, classes), set().union(*labels)
    usual = {label: name for label in sorted(used) if (name := space.spell(label)) != label}
    changes = [f"label {spelling!r} is read as {label!r}" for spelling, label in usual.items()]
    notes += changes[:LISTED_ROWS] + [f"more labels respelt: {len(changes) - LISTED_ROWS:,}"] * (
        len(changes) > LISTED_ROWS
    )
    respelt = {row: tuple(dict.fromkeys(usual.get(label, label) for label in row)) for row in set(labels)}
    if classes:
        fault = "labels that the class list lacks, kept as classes until it has them or their aliases"
        notes += stray_notes(map(respelt.__getitem__, labels), classes, fault)
    return [respelt[row] for row in labels]


def _link_positions(paths: list[Path], gathered: Gathered, kept: list[int], encoding: str | None) -> np.ndarray:
    rows: dict[int | None, int] = {position: row for row, position in enumerate(kept)} if paths else {}
    links: list[list[int]] = []
    for path in paths:
        read, name = read_links(path, encoding), str(path)
        found = [[gathered.ledger.find(end, (name, number)) for end in ends] for *ends, number in read]
        if len(read) > 1 and all(None in ends for ends in found):
            raise TextGraphError(f"{path}: no link joins the ids of two texts. The first has {listing(read[0][:2])}.")
        # An unread document takes its links with it.
        links += [[rows[source], rows[target]] for source, target in found if source in rows and target in rows]
    return np.array(links, dtype=np.int64).reshape(-1, 2)
