"""What `build` found and what `train` measured, as lines of text."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from textgraph.models.calibration import PRECISION
from textgraph.models.metrics import Scores, decide, margin_of_error, score
from textgraph.pipeline.build import Build
from textgraph.pipeline.model import Model

_LISTED = 30


def describe_build(build: Build) -> Iterator[str]:
    labels, space = build.labels, build.labels.space
    rows, labelled = len(build.ids), labels.labelled.sum()
    yield f"Rows: {rows:,} ({labelled:,} labelled, {rows - labelled:,} unlabelled)"
    if sizes := Counter(dict(zip(space.names, labels.sizes.tolist(), strict=True))):
        yield f"Classes: {len(sizes):,} ({_some([f'{label} {size:,}' for label, size in sizes.most_common()])})"
    if (depth := max(map(len, space.paths), default=0)) > 1:
        yield f"Tree: {depth} levels, with {len({path[0] for path in space.paths}):,} classes at the top"
    if several := labels.several.sum():
        yield f"Multi-label: {several:,} rows have several labels"
    yield from _describe_repeats(build)
    linked = np.zeros(rows, bool)
    for name, edges in build.analysis.edges.items():
        degrees = np.diff(edges.indptr)
        linked |= degrees > 0
        yield f"Graph {name}: {edges.maximum(edges.T).nnz // 2:,} edges, {(degrees == 0).sum():,} isolated nodes"
    yield f"Isolated in every graph: {(~linked).sum():,}"


def _describe_repeats(build: Build) -> Iterator[str]:
    groups, members = build.analysis.groups, defaultdict[int, dict[int, str]](dict)
    repeated = np.flatnonzero(np.bincount(groups)[groups] > 1)
    if len(repeated):
        yield f"Repeated texts: {len(groups) - len(np.unique(groups)):,} rows repeat an earlier one"
    labelled = repeated[build.labels.labelled[repeated]]
    for row, cell in zip(labelled.tolist(), build.labels.take(labelled).cells(), strict=True):
        members[groups[row]][row] = cell
    conflicts = [cells for cells in members.values() if len(set(cells.values())) > 1]
    if conflicts:
        yield f"Conflicting labels: {len(conflicts):,} repeated texts have different labels"
    for cells in conflicts[:5]:
        yield "  " + _some([f"id {build.ids[row]} is {cell}" for row, cell in cells.items()], 4)


def held_out_scores(model: Model) -> tuple[Scores, Scores]:
    """The model's scores and the linear baseline's, on the same rows."""
    record = model.record
    truth = record.labels.take(record.held_out).indicator()
    predictions = (
        model.calibration(record.held_out_logits).chosen,
        decide(record.baseline_logits, model.calibration.multi),
    )
    return score(truth, predictions[0], record.sample_weight), score(truth, predictions[1], record.sample_weight)


def describe_training(model: Model) -> Iterator[str]:
    record = model.record
    yield f"Trained {model.name} on {record.labels.labelled.sum():,} labels in {len(model.space):,} classes."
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
    if unseen := [label for label, rows in zip(model.space.names, ours.support, strict=True) if not rows]:
        yield f"Not evaluated, for want of examples: {_some(unseen)}"
    if (accepted := model.calibration.accepted) is None:
        yield f"Too few sure, held-out rows to say how many could pass unchecked at {PRECISION:.0%} precision."
    else:
        yield f"{accepted:.0%} of rows could be accepted unchecked at {PRECISION:.0%} precision."


def _some(items: list[str], most: int = _LISTED) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
