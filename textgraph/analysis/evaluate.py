"""A model's scores on a labelled file."""

import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textgraph.analysis.levels import LevelScore, describe_levels, is_right, level_scores, trimmed
from textgraph.core.errors import TextGraphError
from textgraph.core.labels import Labels, LabelSpace, lineage
from textgraph.corpus import Batch
from textgraph.models.metrics import score
from textgraph.pipeline.model import Model, Predictions
from textgraph.pipeline.stages import digests

_Z_95 = 1.96  # for McNemar's test, with its correction for continuity


@dataclass
class ClassScores:
    label: str
    precision: float
    recall: float
    f1: float
    support: int


@dataclass
class Change:
    row: int  # in the file
    text: str  # its start
    label: str
    predicted: str
    against: str  # the other model's
    change: str  # "better", "worse", or "" if both are wrong or the row has no label


@dataclass
class Comparison:
    against: "Evaluation"
    changed: int  # rows that the two models label differently
    better: int  # of those, right only by this model
    worse: int  # right only by the other
    examples: list[Change]


@dataclass
class Evaluation:
    """Scores are in percent."""

    model: str
    rows: int  # that were scored
    accuracy: float  # of the whole label set
    macro_f1: float  # over the classes that the file has
    micro_f1: float
    classes: list[ClassScores]  # that the file has or the model predicted
    unknown_labels: dict[str, int]  # the rows of each label that the model never saw
    unlabelled: int  # skipped
    no_evidence: int  # given no label, and so wrong
    seen_in_training: int  # the same text was labelled in the corpus
    accepted: float  # the share of the scored rows whose review is blank
    accepted_right: float | None  # the share of those that are right, if there are any
    levels: list[LevelScore]  # of a tree
    comparison: Comparison | None = None


class Answer(NamedTuple):
    labels: Labels
    accepted: bool  # its review is blank
    seen: bool  # the model learnt this text's label


def answers_of(model: Model, batch: Batch, predictions: Predictions) -> list[Answer]:
    seen = np.isin(digests(batch.texts), model.record.digests[model.record.labels.labelled]).tolist()
    accepted = [not review for review in predictions.review]
    return list(map(Answer, model.space.decode(predictions.chosen), accepted, seen, strict=True))


class Tally:
    """Keeps only a count of each pair of true labels and an answer. Both are read in the terms of `space`."""

    def __init__(self, model: Model, space: LabelSpace) -> None:
        self._model, self._space = model, space
        self._counts, self._unlabelled = Counter[tuple[Labels, Answer]](), 0

    def add(self, truths: Sequence[Labels], answers: Sequence[Answer]) -> None:
        self._counts.update(pair for pair in zip(truths, answers, strict=True) if pair[0])
        self._unlabelled += sum(not truth for truth in truths)
        self._space.including({truth for truth, _ in self._counts}).check_size(allowance=len(self._space))

    def check_labelled(self) -> None:
        if not self._counts:
            raise TextGraphError("No row has a label to score. Fill some in, or name their column with --label-column.")

    def evaluation(self) -> Evaluation:
        self.check_labelled()
        space = self._space.including(labels for truth, answer in self._counts for labels in (truth, answer.labels))
        pairs, accepted = Counter[tuple[Labels, Labels]](), Counter[bool]()
        for (given, answer), count in self._counts.items():
            truth, predicted = (tuple(map(space.spell, labels)) for labels in (given, answer.labels))
            pairs[truth, trimmed(predicted, truth)] += count
            accepted[is_right(predicted, truth)] += count * answer.accepted
        true, chosen = (space.encode(rows).indicator() for rows in zip(*pairs, strict=True))
        counts = np.array(list(pairs.values()))
        scores = score(true, chosen, counts)
        columns = (column.tolist() for column in (scores.precision, scores.recall, scores.f1, counts @ true))
        each = [ClassScores(*row) for row in zip(space.names, *columns, strict=True)]
        known = {node for name in self._model.space.names for node in lineage(space.spell(name))}
        return Evaluation(
            model=self._model.name,
            rows=pairs.total(),
            accuracy=scores.accuracy,
            macro_f1=scores.macro_f1,
            micro_f1=scores.micro_f1,
            classes=[row for row, occurs in zip(each, (true | chosen).any(0), strict=True) if occurs],
            unknown_labels={row.label: row.support for row in each if row.support and row.label not in known},
            unlabelled=self._unlabelled,
            no_evidence=sum(count for (_, predicted), count in pairs.items() if not predicted),
            seen_in_training=sum(count for (_, answer), count in self._counts.items() if answer.seen),
            accepted=100 * accepted.total() / pairs.total(),
            accepted_right=100 * accepted[True] / accepted.total() if accepted.total() else None,
            levels=level_scores(pairs),
        )


def describe_evaluation(found: Evaluation) -> Iterator[str]:
    yield (
        f"{found.model} on {found.rows:,} labelled rows: accuracy {found.accuracy:.1f}, "
        f"macro-F1 {found.macro_f1:.1f}, micro-F1 {found.micro_f1:.1f}"
    )
    if found.levels:
        yield f"Accuracy by level: {describe_levels(found.levels)}"
    if found.accepted_right is None:
        yield "Every row needs review."
    else:
        yield f"Review is blank for {found.accepted:.1f}% of the rows; {found.accepted_right:.1f}% of those are right."
    yield from _describe_classes(found)
    yield from _describe_caveats(found)
    if found.comparison:
        yield from _describe_comparison(found, found.comparison)


def _describe_classes(found: Evaluation) -> Iterator[str]:
    other = found.comparison and found.comparison.against
    theirs = {row.label: row.f1 for row in other.classes} if other else {}
    width = max(_width(label) for label in ["class", *(row.label for row in found.classes)])
    yield f"{'class':{width}}  precision  recall     F1     rows" + (f"  F1 of {other.model}" if other else "")
    for row in found.classes:
        label = row.label + " " * (width - _width(row.label))
        beside = f"  {theirs.get(row.label, 0):5.1f}" if other else ""
        yield f"{label}  {row.precision:9.1f}  {row.recall:6.1f}  {row.f1:5.1f}  {row.support:7,}{beside}"


def _describe_caveats(found: Evaluation) -> Iterator[str]:
    if found.unknown_labels:
        named = ", ".join(f"{label} ({rows:,})" for label, rows in found.unknown_labels.items())
        yield f"Counted as errors, since the model never saw these labels: {named}"
    if found.no_evidence:
        yield f"Counted as errors, since they have no evidence and got no label: {found.no_evidence:,} rows"
    if found.unlabelled:
        yield f"Skipped {found.unlabelled:,} unlabelled rows."
    if found.seen_in_training:
        yield f"The model learnt the labels of {found.seen_in_training:,} of these texts, which flatters its scores."


def _describe_comparison(found: Evaluation, comparison: Comparison) -> Iterator[str]:
    other = comparison.against
    figures = {
        "accuracy": (found.accuracy, other.accuracy),
        "macro-F1": (found.macro_f1, other.macro_f1),
        **{f"level {a.level}": (a.accuracy, b.accuracy) for a, b in zip(found.levels, other.levels, strict=True)},
        "blank review": (found.accepted, other.accepted),
        "right of those": (found.accepted_right, other.accepted_right),
    }
    width = max(map(_width, [found.model, other.model, "100.0"]))
    yield f"\n{'':14}  {found.model:>{width}}  {other.model:>{width}}"
    for name, pair in figures.items():
        yield f"{name:14}" + "".join(f"  {'-' if value is None else f'{value:.1f}':>{width}}" for value in pair)
    if other.seen_in_training:
        yield f"{other.model} learnt the labels of {other.seen_in_training:,} of these texts."
    gain, noise = comparison.better - comparison.worse, _Z_95 * (comparison.better + comparison.worse) ** 0.5
    verdict = (
        f"So {found.model if gain > 0 else other.model} is better here"
        if abs(gain) - 1 > noise
        else "That is too close to call"
    )
    yield (
        f"The label changed in {comparison.changed:,} rows: {comparison.better:,} became right and "
        f"{comparison.worse:,} wrong. {verdict}."
    )
    for row in comparison.examples:
        outcome = row.change or (f"label: {row.label}" if row.label else "unlabelled")
        yield f"  row {row.row}: was {row.against or 'blank'}, now {row.predicted or 'blank'} ({outcome})  {row.text}"


def _width(text: str) -> int:
    """In a terminal, where a Chinese character takes two cells."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
