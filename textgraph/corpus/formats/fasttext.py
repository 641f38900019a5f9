"""fastText's lines: a text, and words such as __label__repair."""

import re
from collections.abc import Generator
from functools import partial
from pathlib import Path

from textgraph.corpus.formats.decoding import open_text, share_read
from textgraph.corpus.formats.grid import Chunk, Grid, in_chunks

_LABEL = re.compile(r"(?<!\S)__label__(\S+?)(?:\s?,)?(?:\s+|$)")


def fasttext_grid(path: Path, encoding: str) -> Grid:
    return Grid(str(path), partial(_chunks, path, encoding), ["text", "label"])


def _chunks(path: Path, encoding: str, size: int) -> Generator[Chunk]:
    with open_text(path, encoding) as file:
        rows = ([_LABEL.sub("", line).strip(), "|".join(_LABEL.findall(line))] for line in file)
        yield from in_chunks(enumerate(rows, 1), size, lambda _: share_read(file, path))
