"""Adding, describing, renaming and merging classes, as lines of classes.csv. No export or official list is touched."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import LEVEL, SEVERAL, LabelSpace, label_key, levels_of
from textgraph.corpus import column_names
from textgraph.corpus.columns.choices import Choices
from textgraph.corpus.columns.label_parsing import parse_labels
from textgraph.corpus.columns.request import Request
from textgraph.corpus.formats.sheet import Sheet
from textgraph.corpus.joining.folder import Folder
from textgraph.corpus.lists.class_list import LIST_STEMS, read_classes
from textgraph.corpus.writing.csv_draft import Draft, editing

MAX_NAME_CHARS = 200


@contextmanager
def editing_classes(folder: Path, used: Sequence[str]) -> Iterator["ClassEditor"]:
    """`used` are the labels that the corpus's rows have. A list that a build would refuse is never saved."""
    sheets = [sheet for some in Folder(folder, Choices.load(folder), Request()).class_lists.values() for sheet in some]
    taxonomies = {sheet.name.lower() for sheet in sheets if column_names.find_levels(sheet.header)}
    paths = [folder / f"{stem}.csv" for stem in LIST_STEMS]
    with editing(next(path for path in paths if str(path).lower() not in taxonomies)) as draft:
        yield ClassEditor(draft, [sheet for sheet in sheets if sheet.name.lower() != str(draft.path).lower()], used)


class ClassEditor:
    """Each change returns all the classes as they then are."""

    def __init__(self, draft: Draft, others: list[Sheet], used: Sequence[str]) -> None:
        self._draft, self._others, self._used = draft, others, [(name,) for name in used]
        self._name = draft.column(
            column_names.CLASS_NAME.find(draft.header) or column_names.LABEL.find(draft.header), "label"
        )
        self._description = draft.column(column_names.DESCRIPTION.find(draft.header), "description")
        self._aliases = draft.column(column_names.ALIASES.find(draft.header), "aliases")
        listed = self._read_lists()
        strays = [name for name in used if not listed.knows(name)]
        for name in strays:  # or a first list would make strays of them all
            draft.append({self._name: name})
        self._classes = LabelSpace.of(self._used, self._read_lists() if strays else listed)

    def add(self, name: str, description: str = "") -> LabelSpace:
        self._draft.append({self._name: self._unused(name), self._description: description.strip()})
        return self._reread()

    def describe(self, name: str, description: str) -> LabelSpace:
        name = self._existing(name)
        own = [row for row in self._draft.rows if self._classes.spell(row[self._name]) == name]
        for row in own:
            row[self._description] = ""
        others_part = self._read_lists().descriptions.get(name, "")
        description = description.replace(others_part, "").strip()
        if own:
            own[-1][self._description] = description
        else:
            self._draft.append({self._name: name, self._description: description})
        return self._reread()

    def rename(self, old: str, new: str) -> LabelSpace:
        old, new = self._existing(old), _tidied(new)
        if self._classes.spell(new) != old:
            return self._redirect(old, self._unused(new))
        for row in self._draft.rows:  # it is respelt, or takes an earlier name back
            aliases = (alias for alias in parse_labels(row[self._aliases]) if label_key(alias) != label_key(new))
            row[self._aliases] = SEVERAL.join(aliases)
            if label_key(row[self._name]) == label_key(new):
                row[self._name] = new
        return self._redirect(old, new)

    def merge(self, name: str, into: str) -> LabelSpace:
        return self._redirect(self._existing(name), self._existing(into))

    def _redirect(self, old: str, new: str) -> LabelSpace:
        if label_key(old) != label_key(new):
            self._draft.append({self._name: new, self._aliases: old})
        if new.startswith(old + LEVEL) or label_key(self._reread().spell(old)) != label_key(new):
            raise TextGraphError(f"{old!r} cannot become {new!r}. Choose another name.")
        return self._classes

    def _existing(self, name: str) -> str:
        if not self._classes.knows(name):
            raise TextGraphError(f"There is no class {name!r}.")
        return self._classes.spell(name)

    def _unused(self, name: str) -> str:
        spelt = self._classes.spell(name := _tidied(name))
        if self._classes.knows(name):
            raise TextGraphError(f"{name!r} already means the class {spelt!r}. Choose another name.")
        return spelt

    def _read_lists(self) -> LabelSpace:
        return read_classes([*self._others, self._draft.as_sheet()], self._used, []) or LabelSpace([])

    def _reread(self) -> LabelSpace:
        self._classes = LabelSpace.of(self._used, self._read_lists())
        return self._classes


def _tidied(name: str) -> str:
    parts = parse_labels(" ".join(name.split()))
    if len(parts) != 1 or len(name) > MAX_NAME_CHARS:
        raise TextGraphError(f"A class needs a name of 1 to {MAX_NAME_CHARS} characters, without {SEVERAL!r}.")
    return LEVEL.join(levels_of(parts[0]))
