"""Format 3 says who gave each label, and keeps a reused id as the user wrote it."""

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
    return {}
