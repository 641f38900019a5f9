"""A labelled corpus on disk, split into what a system may learn from and the new texts that it is scored on.

A corpus is a folder with `docs.csv` (id, text, label, split, and few1..few3: 1 where a row keeps its label in that
draw) and perhaps `links.csv`. Test rows are never in the corpus, and links between two of them are withheld.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from textgraph.core.labels import LabelSource, RowLabels
from textgraph.core.recipe import load_recipe
from textgraph.core.run import Run
from textgraph.corpus import Columns, Corpus
from textgraph.corpus.columns.label_parsing import parse_labels
from textgraph.corpus.columns.link_columns import choose_links, link_values
from textgraph.graphs.links import link_edges
from textgraph.models.metrics import score
from textgraph.pipeline.build import Build, BuildOptions, build
from textgraph.pipeline.train import train


def read(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype=str, keep_default_na=False)


@dataclass
class Task:
    name: str
    known: pd.DataFrame
    new: pd.DataFrame
    links: np.ndarray  # pairs of positions among the known rows followed by the new ones
    encoder: str | None = None
    link_column: str | None = None

    @classmethod
    def load(
        cls, folder: Path, dev: bool = False, encoder: str | None = None, link_column: str | None = None
    ) -> "Task":
        """With `dev`, a quarter of the training rows that no draw labels stand in for the test rows."""
        docs = read(folder / "docs.csv")
        known, new = docs[docs.split == "train"], docs[docs.split == "test"]
        if dev:
            spare = known[(known.filter(like="few") != "1").all(axis=1)].sample(frac=0.25, random_state=0).index
            known, new = known.drop(spare), known.loc[spare.sort_values()]
        links = np.zeros((0, 2), np.int64)
        if (folder / "links.csv").exists():
            positions = pd.Index([*known.id, *new.id]).get_indexer
            links = np.column_stack([positions(ends) for _, ends in read(folder / "links.csv").items()])
            links = links[(links.min(1) >= 0) & (links.min(1) < len(known))]
        return cls(folder.name, known.reset_index(drop=True), new.reset_index(drop=True), links, encoder, link_column)

    def labels(self, kind: str, draw: int) -> list[str]:
        """`kind` is all, few, random (as many as few, whatever their classes) or a number of labels a class."""
        known = self.known
        if kind == "all":
            kept = known
        elif kind.isdigit():
            kept = known.sample(frac=1, random_state=draw).groupby("label").head(int(kind))
        else:
            kept = known[known[f"few{draw}"] == "1"]
            kept = known.sample(len(kept), random_state=draw) if kind == "random" else kept
        return known.label.where(known.index.isin(kept.index), "").tolist()

    @cached_property
    def built(self) -> Build:
        inner = self.links[self.links.max(1) < len(self.known)]
        texts = self.known.text.tolist()
        corpus = Corpus(self.known.id.tolist(), texts, [()] * len(texts), inner, [], [], [], Columns(), [])
        corpus.link_values = self.link_values(self.known)
        return build(corpus, BuildOptions(encoder=self.encoder), Run())

    def link_values(self, rows: pd.DataFrame) -> list[tuple[str, ...]]:
        columns = choose_links(Columns(), [self.link_column] if self.link_column else [], self.known.to_dict("list"))
        return link_values(columns, rows.to_dict("list"), len(rows))

    @property
    def new_links(self) -> csr_array:
        senders, receivers = np.sort(self.links[self.links.max(1) >= len(self.known)]).T
        return link_edges(receivers - len(self.known), senders, (len(self.new), len(self.known)))

    def labelled(self, labels: list[str], checked: Sequence[int] = ()) -> Build:
        given = RowLabels.of(list(map(parse_labels, labels)))
        given.sources[list(checked)] = LabelSource.CHECK
        return replace(self.built, labels=given)

    def run(self, labels: list[str], model: str = "dgat", changes: tuple[str, ...] = ()) -> dict[str, float]:
        trained = train(self.labelled(labels), load_recipe(model, changes), Run())
        links = trained.with_values(self.new_links, self.link_values(self.new))
        predicted = trained.predict(self.new.text.tolist(), links)
        return self.scores(predicted.labels, predicted.confidence)

    def scores(self, predicted: list[str], confidence: np.ndarray | None = None) -> dict[str, float]:
        """Calibration error is the mean gap between confidence and accuracy, over ten equal groups of rows."""
        truth, chosen = np.split(RowLabels.of(list(map(parse_labels, [*self.new.label, *predicted]))).indicator(), 2)
        found = score(truth, chosen)
        figures = {"accuracy": found.accuracy, "micro_f1": found.micro_f1, "macro_f1": found.macro_f1}
        if confidence is not None:
            gaps = (confidence - (truth == chosen).all(1))[np.argsort(confidence)]
            figures["calibration_error"] = 100 * np.mean([abs(part.mean()) for part in np.array_split(gaps, 10)])
        return figures
