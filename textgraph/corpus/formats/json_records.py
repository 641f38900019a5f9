"""JSON Lines, which is streamed, and JSON arrays."""

import json
import re
from collections.abc import Generator, Iterable, Iterator
from functools import partial
from itertools import islice, repeat
from pathlib import Path
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.corpus import limits
from textgraph.corpus.column_names import BODY
from textgraph.corpus.formats.decoding import open_text, read_text, share_read
from textgraph.corpus.formats.grid import Chunk, Grid, cell_text, in_chunks, listed_grid

Record = dict[str, Any]

_TOP_RECORDS = 1000
_ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_OBJECT_LINES = re.compile(r"\s*\{[^\r\n]*\}\s*?[\r\n]\s*\S")
_DECODER = json.JSONDecoder(strict=False)


def json_grid(path: Path, encoding: str, top: str, top_only: bool) -> Grid:
    if _OBJECT_LINES.match(top) or (path.suffix.lower() in (".jsonl", ".ndjson") and top.lstrip()[0] != "["):
        # A pass of its own, since a key such as "label" may first appear on the last line.
        with open_text(path, encoding) as file:
            records = islice(_line_records(path, file), _TOP_RECORDS if top_only else None)
            header = _keys(path, (record for _, record in records))
        return Grid(str(path), partial(_chunks, path, encoding, header), header)
    items = _items(_decode(path, read_text(path, encoding, limits.MAX_DOCUMENT_BYTES), 1))
    if all(isinstance(item, list) for item in items):
        return listed_grid(str(path), [list(map(cell_text, item)) for item in items])
    whole = [record for item in items for record in _records(item if isinstance(item, dict) else {"text": item})]
    header = _keys(path, whole)
    return listed_grid(str(path), [_row(record, header) for record in whole], header)


def _chunks(path: Path, encoding: str, header: list[str], size: int) -> Generator[Chunk]:
    with open_text(path, encoding) as file:
        rows = ((number, _row(record, header)) for number, record in _line_records(path, file))
        yield from in_chunks(rows, size, lambda _: share_read(file, path))


def _line_records(path: Path, lines: Iterable[str]) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, 1):
        if not line.isspace():
            if not isinstance(item := _decode(path, line.rstrip(), number), dict):
                raise TextGraphError(f'{path}, row {number}: expected a JSON object, such as {{"text": "..."}}.')
            for record in _records(item):
                yield number, record


def _decode(path: Path, text: str, first_line: int) -> Any:
    try:
        value = _DECODER.decode(text)
        if _ESCAPED_SURROGATE.search(text):  # half an emoji, cut by a length limit, could never be written out
            whole = json.dumps(value, ensure_ascii=False).encode("utf-16", "surrogatepass")
            value = json.loads(whole.decode("utf-16", "replace"))
    except (ValueError, RecursionError) as error:
        line, place = first_line + getattr(error, "lineno", 1) - 1, getattr(error, "pos", 0)
        raise TextGraphError(
            f"{path}, row {line}: this is not valid JSON, near {text[max(0, place - 30) : place + 30]!r}. "
            "Expected an array of objects, or one whole object on each line, with no comments or spare commas."
        ) from error
    return value


def _items(value: Any) -> list[Any]:
    """The rows of an array, of an array wrapped in an object, or of columns as pandas writes them."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [value["columns"], *value["data"]]
    if "annotations" in value or BODY.find([key for key, item in value.items() if isinstance(item, str)]):
        return [value]
    arrays = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    if arrays:
        return [item for array in arrays for item in array]
    if all(isinstance(item, dict | list) for item in value.values()):
        columns = {key: item if isinstance(item, dict) else dict(enumerate(item)) for key, item in value.items()}
        if not BODY.find(list(columns)):  # rows by their ids
            return [{"id": key} | {str(name): cell for name, cell in row.items()} for key, row in columns.items()]
        places = dict.fromkeys(place for column in columns.values() for place in column)
        return [{key: column.get(place) for key, column in columns.items()} for place in places]
    return [value]


def _records(item: Record) -> list[Record]:
    """A labelling tool's record gives a row for each different annotation, so that a disagreement is a conflict."""
    if isinstance(item.get("data"), dict):
        return _label_studio(item)
    return _argilla(item) if "status" in item else [item]


def _argilla(item: Record) -> list[Record]:
    """Each question has a list of responses, one from each annotator. A draft or a discarded one does not count."""
    answers = {}
    for key, responses in item.items():
        if key.endswith(".responses") and isinstance(responses, list):
            states = item.get(f"{key}.status") or repeat("submitted")
            kept = [cell_text(answer) for answer, state in zip(responses, states, strict=False) if state == "submitted"]
            answers[key] = list(dict.fromkeys(kept)) or [""]
    rows = range(max(map(len, answers.values()), default=1))
    return [item | {key: some[row % len(some)] for key, some in answers.items()} for row in rows]


def _label_studio(item: Record) -> list[Record]:
    labels = []
    for annotation in _objects(item.get("annotations")):
        values = [
            result["value"] for result in _objects(annotation.get("result")) if isinstance(result.get("value"), dict)
        ]
        chosen = [cell_text(value.get("choices")) for value in values]
        chosen += [cell_text(path).replace("|", " > ") for value in values for path in value.get("taxonomy", ())]
        if any(chosen) and not annotation.get("was_cancelled"):
            labels.append("|".join(filter(None, chosen)))
    record = {"id": item.get("id")} | item["data"] if "annotations" in item else item | item["data"]
    return [record | {"label": label} for label in dict.fromkeys(labels)] or [record]


def _objects(value: object) -> list[Record]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _keys(path: Path, records: Iterable[Record]) -> list[str]:
    keys: Record = {}
    for record in records:
        if not record.keys() <= keys.keys():
            keys.update(dict.fromkeys(record))
            limits.check_size(path, len(keys), limits.MAX_COLUMNS, "different keys")
    return list(keys)


def _row(record: Record, header: list[str]) -> list[str]:
    return [cell_text(record.get(key)) for key in header]
