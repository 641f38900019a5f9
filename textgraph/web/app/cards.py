"""Rows, classes and groups as the plain values that the pages show."""

import re
from dataclasses import asdict
from typing import Any

import numpy as np

from textgraph.analysis.known import opening
from textgraph.analysis.marking import deciding_words, marked
from textgraph.analysis.verdicts import likeliest
from textgraph.web.app.desk import Desk
from textgraph.web.app.view import View

_SHOWN_CHARS, _EXPLAINED_CHARS = 20_000, 3_000
_GUESSES, _NEIGHBOURS, _FACTS = 6, 4, 6
_GROUPS, _GROUP_ROWS = 30, 100
_LINE_BREAKS = re.compile(r"[\r\n]+")


def card(desk: Desk, view: View, row: int, blind: bool = False) -> dict[str, Any]:
    """A `blind` card shows nothing that a machine said, so that the answer to a check is the person's own."""
    model, verdicts, built = view.model, view.verdicts, view.built
    guess = [] if blind else view.guess(row)
    facts = [(name, cells[row]) for name, cells in built.other_columns.items() if cells[row]]
    chances = likeliest(model, row, _GUESSES) if model and guess else []
    return {
        "key": built.keys[row],
        "id": built.ids[row],
        "text": _shown(built.texts[row]),
        "facts": [(name, opening(cell, 40)) for name, cell in facts[:_FACTS]],
        "labels": () if blind else desk.labels(view, row),
        "guess": desk.spelt(guess),
        "chances": [(desk.classes.spell(name), chance) for name, chance in chances],
        "review": verdicts.review[row] if verdicts and not blind else "",
    }


def reasons(desk: Desk, view: View, row: int) -> dict[str, Any]:
    """The words that speak for the model's guess, marked in the text, and the corpus texts most like it."""
    text, graph = _shown(view.built.texts[row]), view.built.analysis.edges.get("knn")
    words = deciding_words(view.model, text[:_EXPLAINED_CHARS], view.guess(row)) if view.model else []
    nearest = [] if graph is None else graph[[row]].indices[np.argsort(-graph[[row]].data)][:_NEIGHBOURS].tolist()
    return {"words": words, "pieces": marked(text, words), "neighbours": [line(desk, view, each) for each in nearest]}


def line(desk: Desk, view: View, row: int) -> dict[str, Any]:
    labels = desk.labels(view, row)
    guess = () if labels else desk.spelt(view.guess(row))
    return {"key": view.built.keys[row], "text": opening(view.built.texts[row]), "labels": labels, "guess": guess}


def class_list(desk: Desk, view: View) -> list[dict[str, Any]]:
    sizes, classes = desk.sizes(view), desk.classes
    names = sorted({*classes.nodes, *(name for name, size in sizes.items() if size > 0)}, key=lambda n: n.split(" > "))
    return [{"name": name, "description": classes.descriptions.get(name, ""), "size": sizes[name]} for name in names]


def groups(view: View, level: str, search: str, start: int) -> dict[str, Any]:
    """A search finds the groups that have its words in their name, and then those with most texts that have them."""
    found, words = view.discover(level), search.casefold().split()
    matching = found.groups
    if words:
        holds = [all(word in folded for word in words) for folded in map(str.casefold, view.built.texts)]
        hits = np.bincount(found.ranks[holds], minlength=len(found.groups) + 1)
        named = {group.rank for group in matching if all(word in group.name.casefold() for word in words)}
        matching = [group for group in matching if group.rank in named or hits[group.rank]]
        matching.sort(key=lambda group: (group.rank not in named, -hits[group.rank]))
    shown = [
        asdict(group) | {"example": view.built.keys[group.example_rows[0]]} for group in matching[start:][:_GROUPS]
    ]
    return {"found": len(matching), "groups": shown, "notes": found.notes}


def members(desk: Desk, view: View, level: str, example: str) -> list[dict[str, Any]]:
    """Rows of the group that holds one row: the unlabelled first, and at random, so that they show all of it."""
    ranks = view.discover(level).ranks
    rows = view.shuffled[ranks[view.shuffled] == (ranks[view.row(example)] or -1)]
    rows = rows[np.argsort(desk.labelled(view)[rows], kind="stable")]
    return [line(desk, view, row) for row in rows[:_GROUP_ROWS].tolist()]


def _shown(text: str) -> str:
    """Exports pad their lines with tabs and blank lines."""
    lines = filter(None, map(str.strip, _LINE_BREAKS.split(text[:_SHOWN_CHARS])))
    return "\n".join(lines) + "…" * (len(text) > _SHOWN_CHARS)
