"""JSON Lines."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TextIO

from textgraph.corpus.writing.base import Column, Writer, distinct_names, plain_values

_ENCODER = json.JSONEncoder(ensure_ascii=False)


@contextmanager
def jsonl_file(temporary: Path, path: Path, names: list[str]) -> Iterator[Writer]:
    # An object cannot hold two columns of one name.
    keys = names if len(set(names)) == len(names) else distinct_names(names)
    with temporary.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        yield _JsonlWriter(file, keys)


@dataclass
class _JsonlWriter:
    file: TextIO
    keys: list[str]

    def write(self, cells: list[list[str]], added: list[Column]) -> None:
        for row, *ours in zip(cells, *map(plain_values, added), strict=True):
            self.file.write(_ENCODER.encode(dict(zip(self.keys, [*row, *ours], strict=True))) + "\n")
