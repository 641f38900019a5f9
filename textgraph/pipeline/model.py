"""A trained model. It holds every stage that it was trained with, so it needs neither the corpus nor the build."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import csr_array

from textgraph.core.identifiers import pseudonym
from textgraph.core.labels import SEVERAL, LabelSpace, RowLabels
from textgraph.core.tails import flat_logits
from textgraph.corpus import Columns
from textgraph.corpus.row_keys import joined_key, split_key
from textgraph.graphs import Linker
from textgraph.graphs.links import without_senders
from textgraph.graphs.shared_values import SharedValues, Values
from textgraph.models.base import Scorer
from textgraph.models.calibration import Calibration, Decisions
from textgraph.models.novelty.detector import NoveltyDetector
from textgraph.models.review import ONLY_START, UNCERTAIN, ReviewPolicy, Signals
from textgraph.models.tree import levels_of
from textgraph.pipeline.check_result import CheckResult
from textgraph.pipeline.stages import Featurised, Stages

COLUMNS = "predicted", "confidence", "review", "keywords"


@dataclass(eq=False)
class Predictions(dict[str, Any]):
    """One entry for each text. A text with no evidence has no label, and a confidence of 0.

    As a dict, it is the columns that `classify` adds, so a DataFrame can be made of it.
    """

    labels: list[str]  # as a table's cells
    confidence: np.ndarray
    review: list[str]  # "", or why a person should look
    keywords: list[str]
    probabilities: np.ndarray  # texts x classes, given that a text is of one of them
    chosen: np.ndarray  # bool, texts x classes
    novelty: np.ndarray  # the chance that a text is unlike the labelled rows
    safe: list[str]  # in a tree, the longest start of the label that can pass unchecked; otherwise empty

    def __post_init__(self) -> None:
        self.update(zip(COLUMNS, (self.labels, self.confidence, self.review, self.keywords), strict=True))
        if self.safe:
            self["safe_label"] = self.safe

    @classmethod
    def joined(cls, parts: Sequence["Predictions"]) -> "Predictions":
        columns = ([getattr(part, column.name) for part in parts] for column in fields(cls))
        joined: Any = (list(chain(*some)) if isinstance(some[0], list) else np.concatenate(some) for some in columns)
        return cls(*joined)

    def runners_up(self, count: int) -> list[list[int]]:
        """Each text's next `count` classes, likeliest first."""
        order = np.argsort(np.where(self.chosen, 1, -self.probabilities), axis=1, kind="stable")[:, :count]
        left = (~self.chosen).sum(1) * self.chosen.any(1)
        return [row[:room] for row, room in zip(order.tolist(), left.tolist(), strict=True)]


@dataclass
class Record:
    """What training saw of the corpus. It has no texts."""

    ids: list[str]  # see `pseudonym`; where rows share an id, their keys
    digests: np.ndarray  # of the texts
    labels: RowLabels
    logits: np.ndarray  # of every row, by the model itself
    held_out: np.ndarray  # rows
    held_out_logits: np.ndarray  # by models that had not seen those rows' labels
    baseline_logits: np.ndarray  # likewise, by the linear model
    sample_weight: np.ndarray  # under which the held-out rows' classes have their shares of the corpus
    notes: list[str]
    recipe: dict[str, Any]
    seed: int
    build_stamp: str  # of the saved build that it was trained on
    novelty: np.ndarray  # each row's chance of being unlike the labelled rows, were it a new text
    familiarity: np.ndarray  # likewise
    check: CheckResult
    check_rows: np.ndarray  # the held-out rows that `check` was measured on
    personal_rows: np.ndarray  # those whose id or text may hold personal details; see `storage.sealing`

    def flatten_tails(self, calibration: Calibration) -> None:
        for name in "logits", "held_out_logits", "baseline_logits":
            flat = flat_logits(getattr(self, name), calibration.multi, calibration.scale, calibration.shift)
            setattr(self, name, flat)


@dataclass
class Seal:
    """The encrypted part of a model that was opened without its key."""

    key_name: str  # of the key's file
    nonce: str
    contents: np.ndarray


@dataclass
class Model:
    name: str
    space: LabelSpace
    stages: Stages
    sources: list[str]  # that every new text needs; not the encoder, if that is asked only about unsure ones
    linkers: dict[str, Linker]
    uses_links: bool
    hubs: np.ndarray  # corpus rows with so many links that those say nothing
    shared_values: SharedValues | None  # of the link columns
    scorer: Scorer
    calibration: Calibration
    review: ReviewPolicy
    columns: Columns
    record: Record
    levels: dict[str, ReviewPolicy]  # in a tree, for each depth above the leaves
    novelty: NoveltyDetector | None  # if the corpus had unlabelled rows to learn it from
    label_type: str = "str"  # the form in which a Python caller gave the labels, and gets them back
    label_columns: list[str] = field(default_factory=list)  # if that was a 0/1 matrix
    seal: Seal | None = None

    @property
    def key_advice(self) -> str:
        """What to do about links that a sealed model cannot follow."""
        return (
            f"This needs the model's key: copy {self.seal.key_name} from its work folder to beside it."
            if self.seal
            else ""
        )

    def with_values(self, links: csr_array | None, values: Values) -> csr_array | None:
        """Add to some texts' links those that their link columns give."""
        if self.shared_values is None or not any(values):
            return links
        edges = self.shared_values.connect(values)
        return edges if links is None else csr_array(links.maximum(edges))

    def featurise(
        self,
        texts: Sequence[str],
        links: csr_array | None = None,
        device: str = "auto",
        embeddings: np.ndarray | None = None,
    ) -> Featurised:
        """Make nodes of new texts. `links` is texts x corpus. A caller that has their `embeddings` saves that work."""
        featurised = self.stages.featurise(texts, self.sources, device, embeddings)
        if self.uses_links:
            none = csr_array((len(texts), len(self.record.ids)), dtype=np.float32)
            featurised.nodes.edges["links"] = none if links is None else without_senders(links, self.hubs)
        for name, linker in self.linkers.items():
            featurised.nodes.edges[name] = linker.connect(featurised.nodes)
        return featurised

    def predict(
        self,
        texts: Sequence[str],
        links: csr_array | None = None,
        device: str = "auto",
        keywords: bool = True,
        embeddings: np.ndarray | None = None,
    ) -> Predictions:
        """Without `keywords` that column is blank, which saves time and changes no other."""
        featurised = self.featurise(texts, links, device, embeddings)
        decisions = self.calibration(self.scorer.logits(featurised.nodes, device))
        nodes, familiarity = featurised.nodes, featurised.familiarity
        linked = np.diff(nodes.edges["links"].indptr) > 0 if self.uses_links else np.zeros(len(texts), bool)
        evidence = linked | (familiarity > 0)
        if self.stages.encoder and self.stages.encoder.reads_any_word:
            evidence |= np.array([any(map(str.isalpha, text)) for text in texts], bool)
        novelty = self.novelty(nodes) if self.novelty else np.zeros(len(texts))
        signals, chosen = (
            Signals(decisions.confidence, novelty, familiarity, linked),
            decisions.chosen & evidence[:, None],
        )
        confidence, review = self.review.confidence(signals) * evidence, self.review.reasons(signals, evidence)
        labels, safe = self.space.cells(chosen), []
        if self.space.depth > 1:
            ancestors = self._safe_ancestors(decisions, signals)
            safe = np.where(review == "", np.array(labels, object), ancestors).tolist()
            if self.record.check.depth:  # no label could show more than that, so "uncertain" would mislead
                review[(review == UNCERTAIN) & (ancestors != "")] = ONLY_START
        phrases = featurised.keywords if keywords else [""] * len(texts)
        return Predictions(labels, confidence, review.tolist(), phrases, decisions.probabilities, chosen, novelty, safe)

    def _safe_ancestors(self, decisions: Decisions, signals: Signals) -> np.ndarray:
        """Each row's deepest ancestor that can pass unchecked, or ""."""
        safe = np.full(len(signals.chance), "", object)
        for depth, (names, under) in enumerate(self._tree, 1):
            if policy := self.levels.get(str(depth)):
                nodes, chance = decisions.at_level(under)
                passes = policy.passes(replace(signals, chance=chance))
                safe[passes] = np.array(names, object)[nodes[passes]]
        return safe

    def column_names(self, top_k: int | None = None) -> list[str]:
        """What `classify` adds to the user's rows."""
        return [*COLUMNS, *["safe_label"] * (self.space.depth > 1), *["alternatives"] * bool(top_k)]

    def dense_features(self, texts: Sequence[str], device: str = "auto") -> dict[str, np.ndarray]:
        features = self.stages.featurise(texts, [*self.sources, "encoder"], device).nodes.features
        return {source: rows for source, rows in features.items() if isinstance(rows, np.ndarray)}

    def columns_for(self, predictions: Predictions, top_k: int | None = None) -> dict[str, Any]:
        if not top_k:
            return dict(predictions)
        runners_up = predictions.runners_up(top_k - 1)
        return predictions | {
            "alternatives": [SEVERAL.join([self.space.names[at] for at in row]) for row in runners_up]
        }

    def position(self, name: str) -> int | None:
        """The corpus row that has an id which no other has, or else has that key."""
        parts = split_key(name)
        stored = name, pseudonym(name), joined_key(pseudonym(parts.id), parts.digest) if parts else name
        return next((self._positions[each] for each in stored if each in self._positions), None)

    def is_reused(self, row_id: str) -> bool:
        """Whether several corpus texts have this id."""
        return row_id not in self._positions and pseudonym(row_id) in self._reused_ids

    @cached_property
    def _reused_ids(self) -> set[str]:
        return {parts.id for parts in map(split_key, self.record.ids) if parts and parts.id}

    @cached_property
    def _tree(self) -> list[tuple[list[str], np.ndarray]]:
        return levels_of(self.space)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {row_id: row for row, row_id in enumerate(self.record.ids)}
