"""How a column writes several labels in one cell. That is decided once, from all its cells."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from textgraph.core.labels import LEVEL, label_key, lineage
from textgraph.corpus.columns.label_parsing import parse_labels

MIN_EVIDENCE = 0.25  # the share of a mark's cells that must be combinations of labels seen elsewhere
_MOST_MARKS_IN_A_NAME = 10

_MARK = re.compile(r"\s*([,，、;；\n]|(?<=\S)#(?=\w)|(?<=\S) (?=#\w))\s*")  # not the # of C#
_PADDLE_LEVEL = re.compile(r"(?<=[^\s#])##(?=[^\s#])")
_BRACKETED = re.compile(r"\[.*\]|\{.*\}|\(\s*['\"].*\)", re.DOTALL)
_ITEM = re.compile(r"""'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)\"""")
_BIT = r"""['"]?([01])(?:\.0*)?['"]?"""
_VECTOR = re.compile(rf"[\[(]?\s*{_BIT}(?:[\s,;|]+{_BIT})+\s*[\])]?")


class LabelCells(dict[str, tuple[str, ...]]):
    """Maps a cell to its labels. Only a cell that could be read two ways makes it read the whole column.

    The names in `listed`, from the user's list of classes, are never split.
    """

    def __init__(
        self, column: Callable[[], Iterable[str]], note: Callable[[str], None], listed: Iterable[str] = ()
    ) -> None:
        self._column, self._note, self._listed = column, note, set(map(label_key, listed))

    def __missing__(self, cell: str) -> tuple[str, ...]:
        self[cell] = labels = self._read(cell.strip())
        return labels

    def _read(self, cell: str) -> tuple[str, ...]:
        if label_key(cell) in self._listed:
            return parse_labels(cell)
        if self._is_paddle(cell):
            paths = parse_labels(_PADDLE_LEVEL.sub(LEVEL, cell).replace(",", "|"))
            ancestors = {node for path in paths for node in lineage(path)[:-1]}
            return tuple(path for path in paths if path not in ancestors)
        if _VECTOR.fullmatch(cell) and self._vector_length:
            if len(bits := re.findall(_BIT, cell)) == self._vector_length:
                return tuple(str(position) for position, bit in enumerate(bits) if bit == "1")
            return self._unreadable(cell)
        if re.search(r"[01]\W*[,|]", cell) and self._vector_length:
            return self._unreadable(cell)
        if _BRACKETED.fullmatch(cell) and (_ITEM.search(cell) or not cell[1:-1].strip() or self._has_lists):
            items = _list_items(cell)
            return self._unreadable(cell) if items is None else parse_labels("|".join(items))
        return parse_labels("|".join(map(self._split, parse_labels(cell))))

    def _is_paddle(self, cell: str) -> bool:
        """PaddleNLP writes a path with each of its ancestors, as a,a##b. But C##Java is two labels, if C# is one."""
        return bool(_PADDLE_LEVEL.search(cell)) and cell.partition("##")[0] + "#" not in self._cells

    def _unreadable(self, cell: str) -> tuple[str, ...]:
        self._note(f"cells such as {cell[:40]!r} name no classes, so their rows are unlabelled")
        return ()

    def _split(self, label: str) -> str:
        pieces, matches = self._pieces(label)
        if not matches:
            return label
        (marks, inside_names), result = self._separators, ""
        for match, (before, after) in zip(matches, pairwise(pieces), strict=True):
            keys = label_key(before), label_key(after)
            separates = self._listed.issuperset(keys) or (match[1] in marks and keys not in inside_names)
            result += before + ("|" if separates else match[0])
        return result + pieces[-1]

    def _pieces(self, label: str) -> tuple[list[str], list[re.Match[str]]]:
        """A label's parts, and the marks between them. The longest listed name that fits is one part."""
        pieces, used, start, ahead = [], [], 0, list(_MARK.finditer(label))
        while ahead:
            ends = [*(match.start() for match in ahead), len(label)][: _MOST_MARKS_IN_A_NAME + 1 if self._listed else 1]
            inside = max((at for at, end in enumerate(ends) if label_key(label[start:end]) in self._listed), default=0)
            if inside == len(ahead):
                break
            pieces.append(label[start : ends[inside]])
            used.append(ahead[inside])
            start, ahead = ahead[inside].end(), ahead[inside + 1 :]
        return [*pieces, label[start:]], used

    @cached_property
    def _cells(self) -> set[str]:
        return {cell.strip() for cell in set(self._column())} - {""}

    @cached_property
    def _has_lists(self) -> bool:
        return 2 * sum(bool(_BRACKETED.fullmatch(cell)) for cell in self._cells) > len(self._cells)

    @cached_property
    def _vector_length(self) -> int:
        lengths = Counter(len(re.findall(_BIT, cell)) for cell in self._cells if _VECTOR.fullmatch(cell))
        length, count = max(lengths.items(), key=lambda pair: pair[::-1], default=(0, 0))
        if 2 * count <= len(self._cells):
            return 0
        self._note(f"labels are 0/1 vectors, so the classes are named by their places, 0 to {length - 1}")
        return length

    @cached_property
    def _separators(self) -> tuple[set[str], set[tuple[str, str]]]:
        """The marks that separate labels, and the neighbouring parts that are one name all the same."""
        plain = [cell for cell in self._cells if not (_BRACKETED.fullmatch(cell) or self._is_paddle(cell))]
        pieces = {label: self._pieces(label) for cell in plain for label in parse_labels(cell)}
        parts = {label: tuple(filter(None, map(label_key, some))) for label, (some, _) in pieces.items()}
        combinations = set(filter(None, parts.values()))
        uses = Counter(part for some in combinations for part in some)
        pairs = Counter(pair for some in combinations for pair in pairwise(some))
        # A part is surely a label if it stands alone, or comes first in one cell and later in another.
        firsts, laters = {some[0] for some in combinations}, {after for _, after in pairs}
        sure = {some[0] for some in combinations if len(some) == 1} | (firsts & laters)
        evidence = defaultdict(list)
        for label, some in parts.items():
            combined = not sure.isdisjoint(some) and (len(some) == 1 or sum(uses[part] > 1 for part in some) > 1)
            for mark in {match[1] for match in pieces[label][1]}:
                evidence[mark].append(combined or self._listed.issuperset(some))
        marks = {mark for mark, votes in evidence.items() if sum(votes) >= MIN_EVIDENCE * len(votes)}
        for chosen, outcome in (marks, "separates labels"), (evidence.keys() - marks, "is part of a class's name"):
            if chosen:
                self._note(
                    f"in the label column, {' or '.join(map(repr, sorted(chosen)))} {outcome}; '|' always separates"
                )
        # Parts that are never apart are one name, unless they are seen only once, among sure labels.
        unmixed = {pair for some in combinations if sure.isdisjoint(some) for pair in pairwise(some)}
        together = {(a, b) for (a, b), count in pairs.items() if uses[a] == count == uses[b]}
        return marks, {pair for pair in together if pair in unmixed or pairs[pair] > 1}


def _list_items(cell: str) -> list[str] | None:
    """The items of a list as JSON, Python, NumPy or Label Studio writes it. None if they aren't names."""
    with suppress(ValueError, RecursionError):
        return _json_items(json.loads(cell))
    if quoted := _ITEM.findall(cell):
        return None if "[" in _ITEM.sub("", cell[1:]) else [re.sub(r"\\(.)", r"\1", a or b) for a, b in quoted]
    return re.split("[,，]|(?<=[0-9]) +(?=[0-9])", cell[1:-1])


def _json_items(value: object) -> list[str] | None:
    match value:
        case {"choices": list(items)} | [{"choices": list(items)}]:
            return list(map(str, items))
        case {"taxonomy": list(paths)} | [{"taxonomy": list(paths)}] if all(isinstance(p, list) for p in paths):
            return [" > ".join(map(str, path)) for path in paths]
        case list(items) if all(isinstance(item, str | int | float) for item in items):
            return list(map(str, items))
    return None
