"""A model's scores on a labelled file."""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from textgraph.core.errors import TextGraphError
from textgraph.core.run import Progress, silent
from textgraph.corpus import Batch, label_key, limits
from textgraph.models.metrics import score
from textgraph.pipeline.labels import label_matrix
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


def evaluate(model: Model, classified: Iterable[tuple[Batch, Predictions]], progress: Progress = silent) -> Evaluation:
    """Score batches as `classify` yields them. Only a count of each (true, predicted) pair is kept."""
    spellings = {label_key(label): label for label in model.classes}
    learnt = set(model.record.digests[np.array(list(map(bool, model.record.labels)))].tolist())
    pairs, unlabelled, seen = Counter[tuple[str, str]](), 0, 0
    for batch, said in classified:
        for labels, predicted, digest in zip(batch.labels, said.labels, digests(batch.texts).tolist(), strict=True):
            if labels:
                pairs["|".join(spellings.setdefault(label_key(label), label) for label in labels), predicted] += 1
                seen += digest in learnt
            else:
                unlabelled += 1
        progress("Classifying", batch.progress)
        if len(spellings) - len(model.classes) > limits.MAX_CLASSES:
            raise TextGraphError(
                f"The file has over {limits.MAX_CLASSES:,} labels that the model never saw. "
                "If the wrong column was read as the labels, name the right one with --label-column."
            )
    if not pairs:
        raise TextGraphError("No row has a label to score. Fill some in, or name their column with --label-column.")
    classes = list(dict.fromkeys([*model.classes, *spellings.values()]))
    truth, predictions = (label_matrix(cells, classes) for cells in zip(*pairs, strict=True))
    counts = np.array(list(pairs.values()))
    scores = score(truth, predictions, counts)
    columns = (column.tolist() for column in (scores.precision, scores.recall, scores.f1, counts @ truth))
    each = [ClassScores(*row) for row in zip(classes, *columns, strict=True)]
    return Evaluation(
        model=model.name,
        rows=pairs.total(),
        accuracy=scores.accuracy,
        macro_f1=scores.macro_f1,
        micro_f1=scores.micro_f1,
        classes=[row for row, occurs in zip(each, (truth | predictions).any(0), strict=True) if occurs],
        unknown_labels={row.label: row.support for row in each[len(model.classes) :]},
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
