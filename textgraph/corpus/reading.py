"""Reading a whole corpus into memory."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from textgraph.core.errors import TextGraphError
from textgraph.corpus import lexicon, limits
from textgraph.corpus.columns import Columns, Request
from textgraph.corpus.files import check_file
from textgraph.corpus.folder import WORD_LISTS, Contents, is_lone_document, list_folder
from textgraph.corpus.gathering import Gathered, gather_folder, gather_table
from textgraph.corpus.labels import usual_spellings
from textgraph.corpus.links import read_links

if TYPE_CHECKING:
    import numpy as np
    from pandas import DataFrame

Entry = TypeVar("Entry")


@dataclass
class Corpus:
    ids: list[str]
    texts: list[str]
    labels: list[tuple[str, ...]]  # empty where unlabelled
    links: "np.ndarray"  # (m, 2) row positions
    userdict: list[tuple[str, str]]  # word, and jieba tag or ""
    stopwords: list[str]
    synonyms: list[list[str]]
    columns: Columns  # as chosen in the largest table
    notes: list[str]
    files: list[Path] = field(default_factory=list)  # every table, links file and word list that was read
    other_columns: dict[str, list[str]] = field(default_factory=dict)  # neither text, label nor id; by header name


def read_corpus(path: "Path | DataFrame", columns: Columns = Columns()) -> Corpus:  # noqa: B008 (frozen)
    """Read one table, or a folder of tables, documents, links and word lists."""
    request = Request(required=columns)
    if not isinstance(path, Path):
        contents, gathered = Contents(), gather_table(path, request)
    elif path.is_dir():
        contents = list_folder(path, request.known_names)
        gathered = gather_folder(contents, request)
    else:
        contents, gathered = Contents([path]), _gather_file(path, request)
    ledger = gathered.ledger
    if not any(text.strip() for text in ledger.texts):
        expected = "Expected a table with a text column and rows, or a folder of tables or txt, md, docx or pdf files."
        raise TextGraphError("\n".join([f"{path} holds no texts. {expected}", *gathered.notes[:10]]))
    kept = [position for position, text in enumerate(ledger.texts) if text or position not in gathered.unread]
    return Corpus(
        ids=[ledger.ids[position] for position in kept],
        texts=[ledger.texts[position] for position in kept],
        labels=_respell([ledger.labels[position] for position in kept], gathered.notes),
        links=_link_positions(contents.links, gathered, kept),
        userdict=_word_list(contents, "userdict.txt", lexicon.read_userdict),
        stopwords=_word_list(contents, "stopwords.txt", lexicon.read_stopwords),
        synonyms=_word_list(contents, "synonyms.txt", lexicon.read_synonyms),
        columns=gathered.columns,
        notes=gathered.notes,
        files=[*contents.tables, *contents.links, *contents.word_lists],
        other_columns={name: [cells.get(at, "") for at in kept] for name, cells in gathered.other_columns.items()},
    )


def _gather_file(path: Path, request: Request) -> Gathered:
    check_file(path, limits.MAX_CORPUS_TABLE_BYTES)
    if is_lone_document(path, request.known_names):
        raise TextGraphError(
            f"{path} is a single document, but a corpus is a table or a folder. Give the folder that holds it. "
            "If it is a .txt file with one text a line, add a first line that says: text"
        )
    gathered = gather_table(path, request)
    if beside := [name for name in ("links.csv", *WORD_LISTS) if path.with_name(name).exists()]:
        gathered.notes.append(f"not read: {', '.join(beside)} beside {path.name}; give their folder to use them")
    return gathered


def _respell(labels: list[tuple[str, ...]], notes: list[str]) -> list[tuple[str, ...]]:
    usual = usual_spellings(label for row in labels for label in row)
    notes += [f"label {spelling!r} is read as {label!r}" for spelling, label in usual.items() if spelling != label]
    respelt = {row: tuple(dict.fromkeys(usual[label] for label in row)) for row in set(labels)}
    return [respelt[row] for row in labels]


def _link_positions(paths: list[Path], gathered: Gathered, kept: list[int]) -> "np.ndarray":
    import numpy as np  # not at the top: classifying a CSV starts faster without it

    find = gathered.ledger.find
    ends = []
    for path in paths:
        for source, target, number in read_links(path):
            place = (str(path), number)
            ends += [find(source, place), find(target, place)]
    renumbered = np.full(len(gathered.ledger.ids), -1, dtype=np.int64)
    renumbered[kept] = np.arange(len(kept))
    links = renumbered[np.array(ends, dtype=np.int64)].reshape(-1, 2)
    return links[(links >= 0).all(axis=1)]  # an unread document takes its links with it


def _word_list(contents: Contents, name: str, read: Callable[[Path], list[Entry]]) -> list[Entry]:
    return [entry for path in contents.word_lists if path.name.lower() == name for entry in read(path)]
