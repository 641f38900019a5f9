"""What `build` found and what `train` measured, as lines of text."""

from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np

from textgraph.core.labels import LabelSource
from textgraph.models.metrics import Scores, decide, effective_rows, margin_of_error, score
from textgraph.models.tree import leaves_of, levels_of
from textgraph.pipeline.build import Build
from textgraph.pipeline.model import Model

_LISTED = 30
_NOTABLE_SHARE, _ANOTHER_KIND = 0.02, 0.85  # mean novelty: of all rows, and of the unlabelled ones


def describe_build(build: Build) -> Iterator[str]:
    labels, space = build.labels, build.labels.space
    rows, labelled = len(build.ids), labels.labelled.sum()
    yield f"Rows: {rows:,} ({labelled:,} labelled, {rows - labelled:,} unlabelled)"
    yield from _describe_sources(labels.sources)
    if sizes := Counter(dict(zip(space.names, labels.sizes.tolist(), strict=True))):
        counted = [f"{label} {size:,}" for label, size in sizes.most_common() if size]
        empty = [f"{len(sizes) - len(counted):,} with no labelled row"] if len(counted) < len(sizes) else []
        yield f"Classes: {len(sizes):,} ({'; '.join(filter(None, [_some(counted), *empty]))})"
    if (depth := max(map(len, space.paths), default=0)) > 1:
        yield f"Tree: {depth} levels, with {len({path[0] for path in space.paths}):,} classes at the top"
    if several := labels.several.sum():
        yield f"Multi-label: {several:,} rows have several labels"
    yield from _describe_repeats(build)
    if hubs := [build.ids[row] for row in build.analysis.hubs]:
        yield f"Links to these rows are not used, since so many rows have one: {_some(hubs, 5)}"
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
        yield "  " + _some([f"id {build.ids[row]} is {cell}" for row, cell in cells.items()], 4)


def held_out_scores(model: Model) -> tuple[Scores, Scores]:
    """The model's scores and the linear baseline's, on the same rows."""
    ours, baseline = (score(*pair, model.record.sample_weight) for pair in _held_out_pairs(model))
    return ours, baseline


def _held_out_pairs(model: Model) -> list[tuple[np.ndarray, np.ndarray]]:
    record = model.record
    truth, baseline = (
        record.labels.take(record.held_out).indicator(),
        decide(record.baseline_logits, model.calibration.multi),
    )
    return [(truth, model.calibration(record.held_out_logits).chosen), (truth, baseline)]


def held_out_margin(model: Model, accuracy: float) -> float:
    return margin_of_error(accuracy, effective_rows(model.record.sample_weight))


def describe_training(model: Model) -> Iterator[str]:
    record = model.record
    yield f"Trained {model.name} on {record.labels.labelled.sum():,} labels in {len(model.space):,} classes."
    yield from record.notes
    if len(record.held_out):
        ours, baseline = held_out_scores(model)
        width, margin = max(len(model.name), len("linear baseline")), held_out_margin(model, ours.accuracy)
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


def describe_caveats(model: Model) -> Iterator[str]:
    """What the held-out accuracy leaves out, and what may pass unchecked."""
    record, policy, names = model.record, model.review, np.array(model.space.names, object)
    if len(record.held_out):
        for depth, (_, under) in enumerate(levels_of(model.space) if model.levels else [], 1):
            ours, baseline = (
                score(truth @ under, chosen @ under, record.sample_weight) for truth, chosen in _held_out_pairs(model)
            )
            yield f"At level {depth} alone: accuracy {ours.accuracy:.1f}, and the baseline's {baseline.accuracy:.1f}."
        ours = held_out_scores(model)[0]
        if unseen := [names[leaf] for leaf in leaves_of(model.space) if not ours.support[leaf]]:
            yield f"Not evaluated, for want of examples: {_some(unseen)}"
        missed = [at for at in np.argsort(ours.recall, kind="stable") if ours.support[at] and ours.recall[at] < 50]
        if missed:
            found = _some([f"{names[at]} ({ours.recall[at]:.0f}% of {ours.support[at]:,} found)" for at in missed], 10)
            yield f"Mostly missed, so their rows may pass under another label: {found}"
        yield from _describe_coverage(model, ours.accuracy)
    promise = f"at {100 * policy.precision:g}% precision"
    if not policy.accepted:
        yield f"Too few held-out rows were sure enough to pass any {promise}, so every row goes to review."
    else:
        whose = "the rows like the labelled ones" if _is_another_kind(model) else "rows"
        share = min(1, policy.accepted / (1 - record.novelty.mean())) if _is_another_kind(model) else policy.accepted
        yield (
            f"About {share:.0%} of {whose} could be accepted unchecked {promise}: "
            f"those with a confidence of {policy.threshold:.2f} or more."
        )


def _describe_coverage(model: Model, accuracy: float) -> Iterator[str]:
    uncovered = float(model.record.novelty.mean())
    if model.novelty is None:
        yield "Coverage is unknown: it takes unlabelled rows to show whether the labels miss a class."
    elif _is_another_kind(model):
        yield (
            f"The unlabelled rows ({uncovered:.0%} of the corpus) are unlike the labelled ones: they are of other "
            "classes, or another kind of text. The accuracy above says nothing of them, and nothing is promised: "
            "texts like them go to review. Label some of them; `textgraph discover` shows what they are about."
        )
    elif uncovered >= _NOTABLE_SHARE and not model.record.labels.sizes[leaves_of(model.space)].all():
        yield (
            f"About {uncovered:.0%} of the corpus seems to be of classes that have no labels yet. Those rows are "
            "sorted by the classes' names alone and go to review, and the accuracy above leaves them out."
        )
    elif uncovered >= _NOTABLE_SHARE:
        yield (
            f"About {uncovered:.0%} of the corpus seems to be of no class that has labels. The accuracy above leaves "
            f"those rows out; counting them as errors, it is about {accuracy * (1 - uncovered):.0f}. "
            "`textgraph discover` shows them, and `textgraph suggest` offers them for labelling."
        )
    else:
        yield "The labelled classes seem to cover the whole corpus."


def _is_another_kind(model: Model) -> bool:
    unlabelled = model.record.novelty[~model.record.labels.labelled]
    return model.novelty is not None and bool(unlabelled.mean() >= _ANOTHER_KIND)


def _some(items: list[str], most: int = _LISTED) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
