"""Format 3 says who gave each label, keeps a reused id as the user wrote it, and holds checks, dates and votes."""

from typing import Any

import numpy as np

from textgraph.core.identifiers import may_be_personal
from textgraph.corpus.columns.dates import likeliest_dates, read_dates
from textgraph.corpus.columns.votes import holds_votes, read_votes
from textgraph.corpus.row_keys import own_id
from textgraph.storage.schema import Stored

_SAMPLE = 1_000
_EXPORT = 3  # format 2 did not tell an export's labels from corrections. All were people's, and weighed the same.


def upgrade(stored: Stored) -> Stored:
    return Stored(stored.kind, stored.fields | _changes(stored.kind, stored.fields))


def _dates_and_votes(columns: dict[str, list[str]]) -> dict[str, Any]:
    """Format 2 found these among the other columns each time that they were used."""
    filled = {name: [cell for cell in cells if cell.strip()][:_SAMPLE] for name, cells in columns.items()}
    found: dict[str, Any] = {"dates": None}
    for at in likeliest_dates(dict(enumerate(filled.items())))[:1]:
        days, notes = read_dates(name := list(columns)[at], columns[name])
        if not np.isnat(days).all():
            found["dates"] = Stored("dates", {"column": name, "day_numbers": days.view(np.int64), "notes": notes})
    votes = {name: read_votes(name, cells)[0] for name, cells in columns.items() if holds_votes(name, filled[name])}
    return found | {"votes": votes}


def _changes(kind: str, old: dict[str, Any]) -> dict[str, Any]:
    match kind:
        case "row-labels":
            return {"sources": (_EXPORT * (np.diff(old["matrix"].indptr) > 0)).astype(np.uint8)}
        case "build":
            ids = [own_id(name, text) or name for name, text in zip(old["ids"], old["texts"], strict=True)]
            none = {"rows": np.arange(0), "rounds": np.arange(0), "reached": np.zeros(0, bool)}
            return {"ids": ids, "checks": Stored("checks", none)} | _dates_and_votes(old["other_columns"])
        case "analysis" if old["shared_values"] is None:
            return {"taught_by_links": np.arange(0)}
        case "analysis":  # every row's link values may have taught the topics, so the next build starts afresh
            return {"taught_by_links": np.arange(len(old["groups"])), "fingerprint": ""}
        case "novelty":
            return {"is_shift": False}
        case "review":
            unfamiliar = (old["unseen_odds"], *old["usual_familiarity"]) if old["unseen_odds"] else None
            return {"slope": 1.0, "shift": 0.0, "novel_is_wrong": True, "unlinked": None, "unfamiliar": unfamiliar}
        case "record":
            counts = dict.fromkeys(["rows", "skipped", "accuracy", "too_few", "depth", "forecast"], 0)
            unchecked = counts | {"precision_range": (0.0, 0.0), "newest": None, "is_worse": False}
            personal = np.flatnonzero(list(map(may_be_personal, old["ids"])))
            return {"check": Stored("check-result", unchecked), "check_rows": np.arange(0), "personal_rows": personal}
        case "dgat":
            return {"consultants": {"network": old["network"]} if old["network"] else {}}
        case "encoder":
            return {"question": "", "chunk_tokens": 512, "most_chunks": 64}
        case "model":
            return {"seal": None}
    return {}
