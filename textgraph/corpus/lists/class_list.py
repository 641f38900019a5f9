"""The user's list of classes: one column of names, or a column for each level."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import LEVEL, SEVERAL, Labels, LabelSpace, label_key, levels_of, lineage
from textgraph.corpus import column_names, limits
from textgraph.corpus.columns.label_parsing import loose_parts, parse_labels
from textgraph.corpus.columns.request import Request, listing
from textgraph.corpus.formats import open_grids
from textgraph.corpus.formats.file_checks import check_file
from textgraph.corpus.formats.sheet import Sheet
from textgraph.corpus.notes import summarise

LIST_STEMS = ("classes", "类别表", "分类表")
_LEAST_LIKENESS = 0.3  # of a stray label to a name that is worth mentioning
_LARGEST_TAXONOMY_BYTES = 2 * limits.MEGABYTE  # a larger workbook is not opened twice to find out
_IS_A_NAME = re.compile(r"(?=.*[^\W\d_]{2})[^。.!！]{1,80}").fullmatch  # neither a code nor a sentence
_KNOWN = column_names.TABLE_NAMES | column_names.CLASS_LIST_NAMES


@dataclass
class _Entry:
    name: str
    description: str
    aliases: str  # the cell


def class_sheets(path: Path, request: Request) -> list[Sheet]:
    """The sheets that list classes, if this file does so and holds no texts."""
    is_named, encoding = path.stem.lower() in LIST_STEMS, request.required.encoding
    check_file(path, limits.MAX_CORPUS_TABLE_BYTES)
    if not is_named and path.stat().st_size > _LARGEST_TAXONOMY_BYTES:
        return []
    sheets = top_sheets(path, request)
    if is_named:
        if any(column_names.TEXT.find(sheet.header) for sheet in sheets):
            return []
        sheets = [sheet for sheet in sheets if name_columns(sheet)]
        if not sheets:
            raise TextGraphError(
                f"{path} has no column of classes. Start it with the header label,description,aliases."
            )
    elif not all(_lists_classes(sheet, request) for sheet in sheets):
        return []
    chosen = {sheet.name for sheet in sheets}
    return [Sheet(grid, _KNOWN) for grid in open_grids(path, _KNOWN, encoding) if grid.name in chosen] if chosen else []


def top_sheets(path: Path, request: Request) -> list[Sheet]:
    grids = open_grids(path, _KNOWN, request.required.encoding, top_only=True)
    sheets = (Sheet(grid, _KNOWN, request.required.header_rows) for grid in grids if not grid.hidden)
    return [sheet for sheet in sheets if sheet.header]


def listed_names(sheets: list[Sheet]) -> set[str]:
    """Every way in which the lists write a class: its path, each level, and its aliases."""
    entries = [entry for sheet in sheets for entry in _entries(sheet)]
    paths = {node for entry in entries for node in lineage(entry.name)}
    aliases = {alias for entry in entries for alias in parse_labels(entry.aliases)}
    return paths | {path.rpartition(LEVEL)[2] for path in paths} | aliases


def read_classes(sheets: list[Sheet], labels: Iterable[Labels], notes: list[str]) -> LabelSpace | None:
    """One list from all the sheets. The corpus's `labels` show which aliases have a comma in their names."""
    lists, entries = [list(_entries(sheet)) for sheet in sheets], list[_Entry]()
    for sheet, found in zip(sheets, lists, strict=True):
        notes.append(f"{sheet.name}: a list of classes, with {len(found):,} entries")
    for found in sorted(lists, key=len, reverse=True):  # a short list may speak of a long one's classes by last level
        earlier = LabelSpace.of((entry.name,) for entry in entries)
        entries += [replace(entry, name=earlier.spell(entry.name)) for entry in found]
    if not entries:
        return None
    written = LabelSpace.of((entry.name,) for entry in entries)
    used = written.including(labels)
    aliases = _aliases([replace(entry, name=written.spell(entry.name)) for entry in entries], written, used)
    current = {name: _renamed(name, aliases) for name in written.nodes}
    descriptions = defaultdict(list)
    for entry in entries:
        if entry.description:
            descriptions[current[written.spell(entry.name)]].append(entry.description)
    classes = {current[name] for name in written.names}
    parents = {node for name in classes for node in lineage(name)[:-1]}  # a class only once a row stops there
    space = LabelSpace(
        sorted(classes - parents),
        {old: new for old in (*aliases, *current) if (new := _renamed(old, aliases)) != old},
        {name: "\n".join(dict.fromkeys(some)) for name, some in descriptions.items()},
        listed=True,
    )
    space.check_size()
    return space


def stray_notes(labels: Iterable[Labels], classes: LabelSpace, fault: str) -> list[str]:
    """Name the labels that `classes` lacks, commonest first, each with the class that it may have meant."""
    counts = Counter(label for row in labels for label in row)
    ways = {label_key(way): node for node in classes.nodes for way in (node.rpartition(LEVEL)[2], node)}

    def describe(label: str) -> str:
        alike = get_close_matches(label_key(label), ways, 1, _LEAST_LIKENESS)
        return f"{label!r} (rows: {counts[label]:,})" + (f", nearest {ways[alike[0]]!r}" if alike else "")

    strays = [label for label, _ in counts.most_common() if not classes.knows(label)]
    return [summarise(fault, strays, describe)] if strays else []


def name_columns(sheet: Sheet) -> list[int]:
    header = sheet.header
    levels = [] if "label" in map(column_names.fold, header) else column_names.find_levels(header)
    return levels or column_names.CLASS_NAME.find(header)[:1] or _nested(sheet) or column_names.LABEL.find(header)[:1]


def _nested(sheet: Sheet) -> list[int]:
    """The levels of a tree, whatever they are called: columns of names, each of which divides those before it."""
    about, levels, groups = _about(sheet.header), list[int](), 1
    for at, profile in enumerate(sheet.profiles):
        paths = len({tuple(row[level] for level in (*levels, at) if level < len(row)) for row in sheet.top})
        if at not in about and all(map(_IS_A_NAME, profile.counts)) and paths > groups:
            levels, groups = [*levels, at], paths
    return levels if len(levels) > 1 and not sheet.headerless else []


def _about(header: list[str]) -> list[int]:
    return column_names.DESCRIPTION.find(header) + column_names.ALIASES.find(header)


def _is_asked_for(sheet: Sheet, request: Request) -> bool:
    """Whether the user has named one of its columns as a text or an id."""
    asked = [name for columns in (request.required, *request.preferred) for name in (*columns.text, columns.id)]
    return any(name in sheet.header for name in asked if name)


def _lists_classes(sheet: Sheet, request: Request) -> bool:
    """Columns of classes, with no ids to label and no texts, unless those describe a different class in every row."""
    header, levels = sheet.header, column_names.find_levels(sheet.header)
    named_classes = levels or column_names.LABEL.find(header) or column_names.CLASS_WORD.find(header)
    if not named_classes or column_names.ID.find(header) or _is_asked_for(sheet, request):
        return False
    paths = [entry.name for entry in _entries(sheet, sheet.top)]
    has_each_once = len(set(paths)) == len(paths)
    free = set(range(len(header))) - {*(names := name_columns(sheet)), *(_about(header) if has_each_once else ())}
    if not levels and not (has_each_once and len(paths) == len(sheet.top) > 1 and names[-1] in named_classes):
        return False
    named = column_names.BODY.find(header) + column_names.TITLE.find(header)
    return set(column_names.TEXT.find(header)).isdisjoint(names) and not any(
        at in named or (sheet.profiles[at].holds_texts and column_names.may_hold_text(header[at])) for at in free
    )


def _entries(sheet: Sheet, rows: Iterable[list[str]] | None = None) -> Iterator[_Entry]:
    levels, path = name_columns(sheet), list[str]()
    described, aliased = (role.find(sheet.header) for role in (column_names.DESCRIPTION, column_names.ALIASES))
    for row in (row for chunk in sheet.chunks(1_000, 1) for row in chunk.rows) if rows is None else rows:
        row = row + [""] * (len(sheet.header) - len(row))
        cells = ["".join(parse_labels(row[at])[:1]) for at in levels]
        if not any(cells):
            continue
        if any(len(parse_labels(row[at])) > 1 for at in levels) and rows is None:
            raise TextGraphError(
                f"{sheet.name}: a class's name cannot hold {SEVERAL!r}, as in {listing([row[at] for at in levels])}. "
                "Give each class its own row."
            )
        above, path = path, []
        for depth in range(max(depth for depth, cell in enumerate(cells) if cell) + 1):
            is_ditto = not cells[depth] and depth < len(above) and path == above[:depth]
            path.append(above[depth] if is_ditto else cells[depth])
        description = "\n".join(filter(None, (row[at].strip() for at in described)))
        yield _Entry(LEVEL.join(filter(None, path)), description, SEVERAL.join(row[at] for at in aliased))


def _aliases(entries: list[_Entry], written: LabelSpace, used: LabelSpace) -> dict[str, str]:
    """Each old path's new one. An alias of one level means a top-level class that has that name, or else a sibling."""
    aliases: dict[str, str] = {}
    spellings = {label_key(node): node for node in written.nodes}
    for entry in entries:
        for piece in parse_labels(entry.aliases):
            for alias in [piece] if used.knows(piece) else dict.fromkeys([piece, *loose_parts(piece)]):
                levels = levels_of(alias) if used.depth > 1 else [alias]
                if len(levels) == 1 and label_key(alias) not in spellings:
                    levels = [*entry.name.split(LEVEL)[:-1], alias]
                old = spellings.setdefault(label_key(LEVEL.join(levels)), LEVEL.join(levels))
                if old != entry.name and aliases.setdefault(old, entry.name) != entry.name:
                    raise TextGraphError(
                        f"The class list gives the alias {alias!r} to both {aliases[old]!r} and {entry.name!r}. "
                        "Remove one."
                    )
    return aliases


def _renamed(name: str, aliases: dict[str, str]) -> str:
    """Follow the aliases to the end. A parent takes its children with it."""
    followed = set()
    while old := next((node for node in reversed(lineage(name)) if node in aliases), None):
        if old in followed:
            raise TextGraphError(f"In the class list, the alias {old!r} leads back to itself. Remove it.")
        followed.add(old)
        name = aliases[old] + name.removeprefix(old)
    return name
