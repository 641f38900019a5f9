"""A model's scores on a labelled file."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.labels import Labels
from textgraph.corpus import Batch
from textgraph.models.metrics import score
from textgraph.pipeline.model import Model, Predictions
from textgraph.pipeline.stages import digests


@dataclass
class ClassScores:
    label: str
    precision: float
    recall: float
    f1: float
    support: int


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


def evaluate(model: Model, classified: Iterable[tuple[Batch, Predictions]]) -> Evaluation:
    """Score batches as `classify` yields them. Only a count of each (true, predicted) pair is kept."""
    learnt = set(model.record.digests[model.record.labels.labelled].tolist())
    pairs, unlabelled, seen = Counter[tuple[Labels, Labels]](), 0, 0
    for batch, predictions in classified:
        predicted = model.space.decode(predictions.chosen)
        for labels, chosen, digest in zip(batch.labels, predicted, digests(batch.texts).tolist(), strict=True):
            if labels:
                pairs[labels, chosen] += 1
                seen += digest in learnt
            else:
                unlabelled += 1
        space = model.space.including(labels for labels, _ in pairs)
        space.check_size(allowance=len(model.space))
    if not pairs:
        raise TextGraphError("No row has a label to score. Fill some in, or name their column with --label-column.")
    truth, chosen_sets = (space.encode(rows).indicator() for rows in zip(*pairs, strict=True))
    counts = np.array(list(pairs.values()))
    scores = score(truth, chosen_sets, counts)
    columns = (column.tolist() for column in (scores.precision, scores.recall, scores.f1, counts @ truth))
    each = [ClassScores(*row) for row in zip(space.names, *columns, strict=True)]
    return Evaluation(
        model=model.name,
        rows=pairs.total(),
        accuracy=scores.accuracy,
        macro_f1=scores.macro_f1,
        micro_f1=scores.micro_f1,
        classes=[row for row, occurs in zip(each, (truth | chosen_sets).any(0), strict=True) if occurs],
        unknown_labels={row.label: row.support for row in each[len(model.space) :]},
        unlabelled=unlabelled,
        no_evidence=sum(count for (_, predicted), count in pairs.items() if not predicted),
        seen_in_training=seen,
    )


def describe_evaluation(found: Evaluation) -> Iterator[str]:
    yield (
        f"{found.model} on {found.rows:,} labelled rows: accuracy {found.accuracy:.1f}, "
        f"macro-F1 {found.macro_f1:.1f}, micro-F1 {found.micro_f1:.1f}"
    )
    width = max(_width(label) for label in ["class", *(row.label for row in found.classes)])
    yield f"{'class':{width}}  precision  recall     F1     rows"
    for row in found.classes:
        label = row.label + " " * (width - _width(row.label))
        yield f"{label}  {row.precision:9.1f}  {row.recall:6.1f}  {row.f1:5.1f}  {row.support:7,}"
    if found.unknown_labels:
        named = ", ".join(f"{label} ({rows:,})" for label, rows in found.unknown_labels.items())
        yield f"Counted as errors, since the model never saw these labels: {named}"
    if found.no_evidence:
        yield f"Counted as errors, since they have no evidence and got no label: {found.no_evidence:,} rows"
    if found.unlabelled:
        yield f"Skipped {found.unlabelled:,} unlabelled rows."
    if found.seen_in_training:
        yield f"The model learnt the labels of {found.seen_in_training:,} of these texts, which flatters its scores."


def _width(text: str) -> int:
    """In a terminal, where a Chinese character takes two cells."""
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)
