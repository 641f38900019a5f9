"""Taking over an app folder of format 2, which kept its own choice of columns and named rows by their ids."""

import json
from contextlib import suppress
from pathlib import Path

from textgraph.arguments import as_columns
from textgraph.core.errors import TextGraphError
from textgraph.corpus.row_keys import split_key, unique_names
from textgraph.corpus.writing.corrections_file import read_corrections
from textgraph.remembering import FolderMemory
from textgraph.storage.workdir import Workdir
from textgraph.web.app.journal import Journal


def upgrade(folder: Path, work: Path) -> None:
    with suppress(OSError, ValueError):  # there is no such file, or its columns are no longer in any table
        old = work / "textgraph-columns.json"
        FolderMemory(folder, lambda _: None).add_columns(as_columns(json.loads(old.read_bytes())))
        old.unlink()
    if (old := work / "textgraph-labels.jsonl").exists():
        keys: dict[str, str] = {}
        with suppress(TextGraphError):
            built = Workdir(work).load_build()
            keys |= zip(unique_names(built.ids, built.texts), built.keys, strict=True)
        with suppress(TextGraphError):  # its lines have the very texts that were labelled
            keys |= {line.id: line.key for line in read_corrections(folder)}
        Journal(work).take_over(old, lambda name: keys.get(name, name if split_key(name) else None))
        old.unlink()
