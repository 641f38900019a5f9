"""What `build` found and what `train` measured, as lines of text."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from textgraph.core.checks import FEWEST_CHECKS
from textgraph.core.labels import LabelSource
from textgraph.models.metrics import margin_of_error
from textgraph.pipeline.build import Build
from textgraph.pipeline.caveats import describe_caveats, listed
from textgraph.pipeline.held_out import HeldOut
from textgraph.pipeline.model import Model


def describe_build(build: Build) -> Iterator[str]:
    labels, space = build.labels, build.labels.space
    rows, labelled = len(build.ids), labels.labelled.sum()
    yield f"Rows: {rows:,} ({labelled:,} labelled, {rows - labelled:,} unlabelled)"
    yield from _describe_sources(labels.sources)
    if sizes := Counter(dict(zip(space.names, labels.sizes.tolist(), strict=True))):
        counted = [f"{label} {size:,}" for label, size in sizes.most_common() if size]
        empty = [f"{len(sizes) - len(counted):,} with no labelled row"] if len(counted) < len(sizes) else []
        yield f"Classes: {len(sizes):,} ({'; '.join(filter(None, [listed(counted), *empty]))})"
    if (depth := max(map(len, space.paths), default=0)) > 1:
        yield f"Tree: {depth} levels, with {len({path[0] for path in space.paths}):,} classes at the top"
    if several := labels.several.sum():
        yield f"Multi-label: {several:,} rows have several labels"
    yield from _describe_repeats(build)
    if hubs := [build.ids[row] for row in build.analysis.hubs]:
        yield f"Links to these rows are not used, since so many rows have one: {listed(hubs, 5)}"
    linked = np.zeros(rows, bool)
    for name, edges in build.analysis.edges.items():
        degrees = np.diff(edges.indptr)
        linked |= degrees > 0
        yield f"Graph {name}: {edges.maximum(edges.T).nnz // 2:,} edges, {(degrees == 0).sum():,} isolated nodes"
    yield f"Isolated in every graph: {(~linked).sum():,}"


def _describe_sources(sources: np.ndarray) -> Iterator[str]:
    wording = {
        LabelSource.CORRECTION: "typed or corrected",
        LabelSource.CHECK: "from random checks",
        LabelSource.EXPORT: "from exports",
        LabelSource.LLM: "from a machine",
    }
    counts = {source: count for source in wording if (count := (sources == source).sum())}
    if counts.keys() - {LabelSource.EXPORT}:
        yield "Labels: " + ", ".join(f"{count:,} {wording[source]}" for source, count in counts.items())


def _describe_repeats(build: Build) -> Iterator[str]:
    groups, members = build.analysis.repeats, defaultdict[int, dict[int, str]](dict)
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
        yield "  " + listed([f"id {build.ids[row]} is {cell}" for row, cell in cells.items()], 4)


def describe_unlinked(measured: tuple[int, float] | None) -> Iterator[str]:
    """Given how many held-out rows were scored without their links, and the share of those that were right."""
    if measured is None:
        return
    rows, accuracy = measured[0], 100 * measured[1]
    if rows < FEWEST_CHECKS:
        yield "Too few held-out rows can show how it does without links, so every row that has none goes to review."
    else:
        yield (
            f"Without their links, {rows:,} held-out rows have an accuracy of {accuracy:.1f} "
            f"(±{margin_of_error(accuracy, rows):.0f} points). The other figures are with links."
        )


def describe_training(model: Model) -> Iterator[str]:
    record = model.record
    yield f"Trained {model.name} on {record.labels.labelled.sum():,} labels in {len(model.space):,} classes."
    yield from record.notes
    if len(record.held_out):
        held_out = HeldOut.of(model)
        ours, baseline = held_out.scores()
        width, margin = max(len(model.name), len("linear baseline")), held_out.margin(ours.accuracy)
        yield f"Held out {len(record.held_out):,} labelled rows (accuracy to about ±{margin:.0f} points):"
        for name, scores in (model.name, ours), ("linear baseline", baseline):
            micro = f"  micro-F1 {scores.micro_f1:5.1f}" if model.calibration.multi else ""
            yield f"  {name:{width}}  accuracy {scores.accuracy:5.1f}  macro-F1 {scores.macro_f1:5.1f}{micro}"
    elif record.labels.by_people.any():
        yield "Not evaluated: no class has a second example to hold out."
    elif record.labels.labelled.any():
        yield "Not evaluated: only people's labels can measure a model, and these are all a machine's."
    else:
        yield (
            "It learnt from the classes' names alone, so it has no way to measure itself, and its confidence is only "
            "a ranking. Correct some of its answers, or label the rows that `textgraph suggest` picks."
        )
    yield from describe_caveats(model)
