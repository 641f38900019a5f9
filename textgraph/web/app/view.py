"""One build and its model, as the pages see them. A new view replaces it when a round of training ends."""

from collections.abc import Iterable
from dataclasses import asdict
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from textgraph.analysis.audit import disputed_labels
from textgraph.analysis.marking import deciding_words
from textgraph.analysis.verdicts import Quality, Verdicts
from textgraph.core.checks import MISSING
from textgraph.core.errors import TextGraphError
from textgraph.core.labels import Labels
from textgraph.corpus.row_keys import split_key
from textgraph.project import Project
from textgraph.storage.workdir import Workdir

_WARM_UP = "预热 warming up"


class View:
    def __init__(self, work: Path) -> None:
        """Everything is read here, so that no request waits for it, or meets the next round's files."""
        self.project, stored = Project(None), Workdir(work)
        self.project.built = self.built = stored.load_build()
        self.built.origin = str(work.parent)  # the folder may have been moved or copied
        model = stored.load_model() if stored.model_names() else None
        self.model = model if model and stored.is_current(model) else None
        self.verdicts = Verdicts.of(self.built, self.model, "cpu") if self.model else None
        self.quality = asdict(Quality.of(self.model)) if self.model else None
        if self.model:
            self.project.model = self.model
            deciding_words(self.model, _WARM_UP, self.model.space.names[:1])  # loads the dictionaries and kernels
        self.rows = self.built.rows_by_key
        self.labelled = self.built.labels.labelled
        self.shuffled = np.random.default_rng(0).permutation(len(self.labelled))
        self.discover, self.summarise = cache(self.project.discover), cache(self.project.summarise)

    def row(self, name: str) -> int:
        """The row that has a key or an id. A page may still hold the key of a text that has since gone."""
        if name not in self.rows and split_key(name) and name not in self.built.ids:
            raise TextGraphError("That text has changed, or is no longer in the corpus. Skip it.")
        return self.built.row_named(name)

    def rows_with(self, keys: Iterable[str]) -> list[int]:
        return [row for key in keys for row in self.rows.get(key, ())]

    def labels(self, row: int) -> Labels:
        return self.built.labels.space.decode(self.built.labels.take([row]).indicator())[0]

    def guess(self, row: int) -> list[str]:
        """For a labelled row, only a guess that disputes its label."""
        if self.model is None or self.verdicts is None:
            return []
        if self.labelled[row]:
            return self.doubted.get(row, [])
        return [self.model.space.names[at] for at in self.verdicts.chosen[[row]].indices]

    @property
    def drawn(self) -> np.ndarray:
        """The rows of the random checks, in the order in which they were drawn."""
        return self.built.checks.rows[self.built.checks.rows != MISSING]

    @cached_property
    def flagged(self) -> np.ndarray:
        return self.verdicts.flagged() if self.verdicts else np.arange(0)

    @cached_property
    def doubted(self) -> dict[int, list[str]]:
        """Each row's suggested labels, the worst row first."""
        if self.model is None or not len(self.model.record.held_out):
            return {}
        doubts = disputed_labels(self.model)
        return {row: cell.split("|") for row, cell in zip(doubts.rows.tolist(), doubts.suggested, strict=True)}
