"""How far a model can be trusted, in sentences. `train`, the report, the app and the summary all show these."""

from collections.abc import Iterator

import numpy as np

from textgraph.core.checks import FEWEST_CHECKS
from textgraph.models.metrics import sampling_margin
from textgraph.models.review import MOST_NOVELTY, ReviewPolicy
from textgraph.models.tree import leaves_of, levels_of
from textgraph.pipeline.check_result import MORE_CHECKS
from textgraph.pipeline.held_out import HeldOut
from textgraph.pipeline.model import Model

_LISTED = 30
_NOTABLE_SHARE = 0.02  # of the unlabelled rows


def describe_caveats(model: Model) -> Iterator[str]:
    """What the held-out accuracy leaves out, what the random checks showed, and what may pass unchecked."""
    if len(model.record.held_out):
        yield from _describe_classes(model)
        yield from _describe_coverage(model)
    yield from _describe_checks(model)
    yield from _describe_passing(model)
    yield from _advise(model)


def measured_policy(model: Model) -> ReviewPolicy:
    """That of the whole label or, where the labels stop higher in a tree, of the deepest level that they reach."""
    return model.levels.get(str(model.record.check.depth), model.review)


def _describe_classes(model: Model) -> Iterator[str]:
    held_out, names, depth = HeldOut.of(model), np.array(model.space.names, object), model.record.check.depth
    for level, (_, under) in enumerate(levels_of(model.space) if model.levels else [], 1):
        ours, baseline = held_out.scores(under)
        if ours.support.any():
            yield f"At level {level} alone: accuracy {ours.accuracy:.1f}, and the baseline's {baseline.accuracy:.1f}."
    ours = held_out.scores()[0]
    if depth:
        yield f"Too few labels go below level {depth}, so the figures are for that level, and deeper ones are guesses."
    elif unseen := [names[leaf] for leaf in leaves_of(model.space) if not ours.support[leaf]]:
        yield f"Not evaluated, for want of examples: {listed(unseen)}"
    missed = [at for at in np.argsort(ours.recall, kind="stable") if ours.support[at] and ours.recall[at] < 50]
    if missed:
        found = listed([f"{names[at]} ({ours.recall[at]:.0f}% of {ours.support[at]:,} found)" for at in missed], 10)
        yield f"Mostly missed, so their rows may pass under another label: {found}"


def _describe_coverage(model: Model) -> Iterator[str]:
    record = model.record
    if model.novelty is None:
        yield "Coverage is unknown: it takes unlabelled rows to show whether the labels miss a class."
        return
    unlike = (record.novelty[~record.labels.labelled] >= MOST_NOVELTY).mean()
    if unlike >= _NOTABLE_SHARE and record.check.rows:
        yield (
            f"{unlike:.0%} of the unlabelled rows are unlike the checked ones, perhaps as they are of another time. "
            "They go to review. A new check will measure the latest rows."
        )
    elif unlike >= _NOTABLE_SHARE:
        yield (
            f"{unlike:.0%} of the unlabelled rows are unlike the labelled ones. They may be of other classes, or only "
            "longer, later or from elsewhere. The held-out accuracy says nothing of them, so they go to review until a "
            "random check settles it."
        )
    elif not record.check.rows:
        yield "The labelled classes seem to cover the whole corpus."


def _describe_checks(model: Model) -> Iterator[str]:
    check = model.record.check
    if check.newest:
        rows, newest, earlier = check.newest
        comparison = f"The newest check, of {rows:,} rows, is {newest:.0%} right, and the earlier ones {earlier:.0%}."
        if check.is_worse:
            yield f"{comparison} The model has got worse, so only the newest counts."
        else:
            yield f"{comparison} Within the margin, the model is no worse, so they all count."
    if check.rows:
        accuracy, margin = 100 * check.accuracy, sampling_margin(100 * check.accuracy, check.rows)
        yield f"On {check.rows:,} rows checked at random, accuracy is {accuracy:.1f} (±{margin:.0f} points)."
    if check.skipped:
        yield f"{check.skipped:,} of those were skipped or half labelled, and count as wrong. Please label them."
    if check.too_few:
        yield f"The random check has {check.too_few:,} rows so far. It needs {FEWEST_CHECKS} answers to measure."


def _describe_passing(model: Model) -> Iterator[str]:
    policy, check = measured_policy(model), model.record.check
    promise = f"at {100 * policy.precision:g}% precision"
    if policy.accepted is None:
        yield f"Too few held-out rows were sure enough to pass any {promise}, so every row goes to review."
        return
    passing = f"About {policy.accepted:.0%} of new rows could be accepted unchecked {promise}"
    if check.depth:
        yield f"{passing} down to level {check.depth}: those that have a safe_label."
    else:
        yield f"{passing}: those with a confidence of {policy.threshold:.2f} or more."
    if check.rows:
        low, high = check.precision_range
        yield f"By the checks, the rows that pass are between {low:.0%} and {high:.0%} right."


def _advise(model: Model) -> Iterator[str]:
    check, now = model.record.check, measured_policy(model).accepted or 0
    if model.record.labels.by_people.all() or not (check.rows or check.forecast or len(model.record.held_out)):
        return
    if not check.rows:
        yield "No random check has measured the unlabelled rows. Use `textgraph check` to draw some, and label them."
        if round(100 * check.forecast) > round(100 * now):
            yield f"If its confidence holds on them, {MORE_CHECKS} checks would let about {check.forecast:.0%} pass."
    elif (more := round(100 * check.forecast) - round(100 * now)) > 0:
        yield f"{MORE_CHECKS} more checks would let about {more}% more of the rows pass, besides what they teach."
    else:
        yield f"{MORE_CHECKS} more checks would narrow the margin, but pass more rows only by what they teach."


def listed(items: list[str], most: int = _LISTED) -> str:
    return ", ".join(items[:most]) + (f" and {len(items) - most:,} more" if len(items) > most else "")
