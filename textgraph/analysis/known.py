"""Finding the corpus rows that a model knows in a build that may have changed since."""

from collections.abc import Sequence

import numpy as np

from textgraph.core.labels import Labels
from textgraph.corpus.row_keys import row_key
from textgraph.models.review import MOST_NOVELTY
from textgraph.pipeline.build import Build
from textgraph.pipeline.model import Model


def trained_on(model: Model, build: Build) -> bool:
    """Whether the model is of this very build, so that their rows are the same."""
    return model.record.build_stamp == build.stamp


def shared_rows(model: Model, build: Build) -> list[tuple[int, int]]:
    """The model's row and the build's, for each id that still has the text it was trained with."""
    known, current = model.record.digests.tolist(), build.digests.tolist()
    shared = []
    for row, identifier in enumerate(build.ids):
        if (old := model.position(identifier)) is None or known[old] != current[row]:
            old = model.position(row_key(identifier, build.texts[row]))
        if old is not None and known[old] == current[row]:
            shared.append((old, row))
    return shared


def corpus_texts(model: Model, build: Build | None) -> dict[int, tuple[str, str]]:
    """The id and text of each of the model's rows, as far as the build has them. The model itself holds no text."""
    return {old: (build.ids[row], build.texts[row]) for old, row in shared_rows(model, build)} if build else {}


def corpus_predictions(model: Model, rows: Sequence[int]) -> list[str]:
    """What the model made of these rows of its own corpus."""
    return model.space.cells(model.calibration(model.record.logits[list(rows)]).chosen)


def corpus_classes(build: Build, model: Model | None) -> tuple[list[Labels], np.ndarray | None]:
    """Each row's labels. A model of this very build adds predictions, and each row's chance of being in no class."""
    given, labelled = build.labels.indicator(), build.labels.labelled
    if model is None or not trained_on(model, build):
        return build.labels.space.decode(given), None
    uncovered = model.record.novelty * ~labelled * (not (model.novelty and model.novelty.is_shift))
    covered = ~labelled & (uncovered < MOST_NOVELTY)
    given[covered] = model.calibration(model.record.logits[covered]).chosen
    return build.labels.space.decode(given), uncovered if model.novelty else None


def opening(text: str, length: int = 120) -> str:
    """The start of a text, on one line."""
    line = " ".join(text.strip()[: 10 * length].split())
    return line if len(line) <= length else line[:length] + "…"
