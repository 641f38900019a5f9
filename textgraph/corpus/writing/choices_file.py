"""Writing textgraph.toml. The user's own comments are kept."""

from pathlib import Path
from typing import Any

from textgraph.core.atomic import replacing
from textgraph.corpus.columns.choices import FILE_NAME, TABLE_KEYS, Choices
from textgraph.corpus.columns.request import Columns
from textgraph.corpus.formats.decoding import read_text

_HEADING = (
    "# How textgraph reads this folder. You may edit or delete it. / textgraph 读取本文件夹的方式，可以修改或删除。\n"
)


def save_choices(folder: Path, choices: Choices) -> None:
    import tomlkit

    path = folder / FILE_NAME
    document = tomlkit.parse(read_text(path) if path.exists() else _HEADING)
    _update(document, {"link_column": choices.links, "encoder": choices.encoder, "encoding": choices.encoding})
    tables = document.setdefault("tables", tomlkit.table(is_super_table=True))
    for name in [name for name in tables if name not in choices.tables]:
        del tables[name]
    for name, columns in choices.tables.items():
        _update(tables.setdefault(name, tomlkit.table()), table_entry(columns))
    with replacing(path) as scratch:
        scratch.write_text(tomlkit.dumps(document), "utf-8")


def table_entry(columns: Columns) -> dict[str, Any]:
    """A table's choices, under the names of their options."""
    return {key: getattr(columns, field) for key, field in TABLE_KEYS.items()}


def _update(table: Any, values: dict[str, Any]) -> None:
    for key, value in values.items():
        if value in (None, ()):
            table.pop(key, None)
        elif table.get(key) != (plain := list(filter(None, value)) if isinstance(value, tuple) else value):
            table[key] = plain
