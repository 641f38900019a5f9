"""Format 3 says who gave each label, keeps a reused id as the user wrote it, and holds random checks."""

from typing import Any

import numpy as np

from textgraph.corpus.row_keys import own_id
from textgraph.storage.schema import Stored

_EXPORT = 3  # format 2 did not tell an export's labels from corrections. All were people's, and weighed the same.


def upgrade(stored: Stored) -> Stored:
    return Stored(stored.kind, stored.fields | _changes(stored.kind, stored.fields))


def _changes(kind: str, old: dict[str, Any]) -> dict[str, Any]:
    match kind:
        case "row-labels":
            return {"sources": (_EXPORT * (np.diff(old["matrix"].indptr) > 0)).astype(np.uint8)}
        case "build":
            ids = [own_id(name, text) or name for name, text in zip(old["ids"], old["texts"], strict=True)]
            none = {"rows": np.arange(0), "rounds": np.arange(0), "reached": np.zeros(0, bool)}
            return {"ids": ids, "checks": Stored("checks", none)}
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
            return {"check": Stored("check-result", unchecked), "check_rows": np.arange(0)}
    return {}
