"""JSON Lines: one object a line."""

import json
import re
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.decoding import encoding_of, open_text, share_read
from textgraph.corpus.formats.grid import Chunk, Grid, cell_text

_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder(strict=False)


def jsonl_grid(path: Path, encoding: str | None) -> Grid:
    encoding = encoding_of(path, encoding)
    # A pass of its own, since a key such as "label" may first appear on the last line.
    keys: dict[str, object] = {}
    with open_text(path, encoding) as file:
        for _, record in _records(path, file):
            if not record.keys() <= keys.keys():
                keys.update(dict.fromkeys(record))
                limits.check_size(path, len(keys), limits.MAX_COLUMNS, "different keys")
    header = list(keys)
    return Grid(str(path), partial(_chunks, path, encoding, header), header, encoding=encoding)


def _chunks(path: Path, encoding: str, header: list[str], size: int) -> Generator[Chunk, None, None]:
    with open_text(path, encoding) as file:
        records = _records(path, file)
        while part := list(islice(records, size)):
            rows = [[cell_text(record.get(key)) for key in header] for _, record in part]
            yield Chunk(rows, [number for number, _ in part], share_read(file, path))


def _records(path: Path, lines: Iterable[str]) -> Iterator[tuple[int, dict[str, object]]]:
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        try:
            record = _DECODER.decode(line)
            if _ESCAPED_SURROGATE.search(line):  # half an emoji, cut by a length limit, could never be written out
                whole = json.dumps(record, ensure_ascii=False).encode("utf-16", "surrogatepass")
                record = json.loads(whole.decode("utf-16", "replace"))
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise TextGraphError(
                f'{path}, row {number}: expected one whole JSON object on each line, such as {{"text": "..."}}, '
                f"but found {line.strip()[:60]!r}. Correct that line, or export the file as JSON Lines."
            )
        yield number, record
