"""What `build` found and what `train` measured, as lines of text."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from textgraph.models.calibration import PRECISION
from textgraph.models.metrics import Scores, decide, margin_of_error, score
from textgraph.pipeline.build import Build
from textgraph.pipeline.labels import label_matrix, split_labels
from textgraph.pipeline.model import Model

_LISTED = 30


def describe_build(build: Build) -> Iterator[str]:
    rows, labelled = len(build.ids), sum(map(bool, build.labels))
    sizes = Counter(label for cell in build.labels for label in split_labels(cell))
    several = sum("|" in cell for cell in build.labels)
    yield f"Rows: {rows:,} ({labelled:,} labelled, {rows - labelled:,} unlabelled)"
    if sizes:
        yield f"Classes: {len(sizes):,} ({_some([f'{label} {size:,}' for label, size in sizes.most_common()])})"
    if several:
        yield f"Multi-label: {several:,} rows have several labels"
    yield from _describe_repeats(build)
    linked = np.zeros(rows, bool)
    for name, edges in build.analysis.edges.items():
        degrees = np.diff(edges.indptr)
        linked |= degrees > 0
        yield f"Graph {name}: {edges.maximum(edges.T).nnz // 2:,} edges, {(degrees == 0).sum():,} isolated nodes"
    yield f"Isolated in every graph: {(~linked).sum():,}"


def _describe_repeats(build: Build) -> Iterator[str]:
    groups = build.analysis.groups
    members = defaultdict(list)
    for row in np.flatnonzero(np.bincount(groups)[groups] > 1).tolist():
        members[groups[row]].append(row)
    if members:
        yield f"Repeated texts: {sum(map(len, members.values())) - len(members):,} rows repeat an earlier one"
    labelled = ([row for row in rows if build.labels[row]] for rows in members.values())
    conflicts = [rows for rows in labelled if len({frozenset(split_labels(build.labels[row])) for row in rows}) > 1]
    if conflicts:
        yield f"Conflicting labels: {len(conflicts):,} repeated texts have different labels"
    for rows in conflicts[:5]:
        yield "  " + _some([f"id {build.ids[row]} is {build.labels[row]}" for row in rows], 4)


def held_out_scores(model: Model) -> tuple[Scores, Scores]:
    """The model's scores and the linear baseline's, on the same rows."""
    record = model.record
    truth = label_matrix([record.labels[row] for row in record.held_out], model.classes)
    said = model.calibration(record.held_out_logits).chosen, decide(record.baseline_logits, model.calibration.multi)
    return score(truth, said[0], record.weights), score(truth, said[1], record.weights)


def describe_training(model: Model) -> Iterator[str]:
    record = model.record
    yield f"Trained {model.name} on {sum(map(bool, record.labels)):,} labels in {len(model.classes):,} classes."
    yield from record.notes
    if not len(record.held_out):
        yield "Not evaluated: no class has a second example to hold out."
        return
    ours, baseline = held_out_scores(model)
    width = max(len(model.name), len("linear baseline"))
    margin = margin_of_error(ours.accuracy, len(record.held_out))
    yield f"Held out {len(record.held_out):,} labelled rows (accuracy to about ±{margin:.0f} points):"
    for name, scores in (model.name, ours), ("linear baseline", baseline):
        micro = f"  micro-F1 {scores.micro_f1:5.1f}" if model.calibration.multi else ""
        yield f"  {name:{width}}  accuracy {scores.accuracy:5.1f}  macro-F1 {scores.macro_f1:5.1f}{micro}"
    if unseen := [label for label, rows in zip(model.classes, ours.support, strict=True) if not rows]:
        yield f"Not evaluated, for want of examples: {_some(unseen)}"
    if (accepted := model.calibration.accepted) is None:
        yield f"Too few sure, held-out rows to say how many could pass unchecked at {PRECISION:.0%} precision."
    else:
        yield f"{accepted:.0%} of rows could be accepted unchecked at {PRECISION:.0%} precision."


def _some(items: list[str], most: int = _LISTED) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
