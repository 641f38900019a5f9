"""Format 2 hashes words, gives labels a type, and holds what format 1 left to constants in the code."""

import json
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.identifiers import pseudonyms
from textgraph.core.ragged import offsets_of
from textgraph.storage.schema import Stored
from textgraph.text.spelling import spell


def upgrade(stored: Stored) -> Stored:
    return Stored(stored.kind, stored.fields | _constants().get(stored.kind, {}) | _changes(stored.kind, stored.fields))


def _changes(kind: str, old: dict[str, Any]) -> dict[str, Any]:
    match kind:
        case "build":
            return {"labels": _row_labels(old["labels"]), "other_columns": {}}
        case "analysis":
            return {"hubs": np.arange(0)}
        case "record":
            zeros, labels = np.zeros(len(old["ids"]), np.float32), _row_labels(old["labels"])
            return {"labels": labels, "ids": pseudonyms(old["ids"]), "novelty": zeros, "familiarity": zeros + 1}
        case "model":
            review = {key: old["calibration"].fields[key] for key in ("threshold", "accepted")}
            review |= {"least_familiar": old["least_familiar"], "precision": 0.95}
            return {
                "space": _label_space(old["classes"]),
                "review": Stored("review", review | {"usual_familiarity": (1.0, 1.0), "unseen_odds": 0.0}),
                "hubs": np.arange(0),
            }
        case "columns":
            return {"label": () if old["label"] is None else (old["label"],), "links": (), "link_separators": ()}
        case "vocabulary":
            return {"words": _word_index(old["words"])}
        case "keywords":
            weights = _constants()["keyword-weights"]
            arrays = {"roles": np.array(weights["roles"], np.float32), "by_width": np.array(weights["by_width"])}
            listed = {"fillers": [], "negations": [], "endings": [], "suffixes": [], "surnames": ""}
            return {
                "words": _word_index(old["words"]),
                "pairs": _word_index([]),
                "weights": Stored("keyword-weights", weights | arrays),
                "listed": Stored("phrase-words", listed),
            }
    return {}


@cache
def _constants() -> dict[str, Any]:
    return dict(json.loads((files(__package__) / "format_1_constants.json").read_bytes()))


def _word_index(words: list[str]) -> Stored:
    return Stored("word-index", {"hashes": spell(words).whole})


def _row_labels(cells: list[str]) -> Stored:
    rows = [cell.split("|") if cell else [] for cell in cells]
    classes = {name: number for number, name in enumerate(sorted({label for row in rows for label in row}))}
    indices = np.array([classes[label] for row in rows for label in row], np.int64)
    matrix = csr_array(
        (np.ones(len(indices), bool), indices, offsets_of(list(map(len, rows)))), (len(rows), len(classes))
    )
    return Stored("row-labels", {"space": _label_space(list(classes)), "matrix": matrix})


def _label_space(names: list[str]) -> Stored:
    return Stored("label-space", {"names": names, "aliases": {}, "descriptions": {}, "listed": False})
