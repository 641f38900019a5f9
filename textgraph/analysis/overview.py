"""A corpus as a manager asks about it: how much of each class, how that changes, and what is hot."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array

from textgraph.analysis.discover import Discovery, Group
from textgraph.analysis.known import opening, trained_on
from textgraph.analysis.verdicts import Quality, Verdicts
from textgraph.core.identifiers import redacted
from textgraph.core.labels import LEVEL, LabelSpace
from textgraph.pipeline.build import Build
from textgraph.pipeline.held_out import HeldOut
from textgraph.pipeline.model import Model

_HOT_ISSUES, _EXAMPLE_CHARS = 10, 70
_WINDOW_DAYS = 30, 7  # the longest that the dates span twice over
_STRAY_DATES = 0.005  # this share at each end does not stretch the time axis
_PERIODS = (("day", 45), ("week", 200), ("month", 2_200), ("year", np.inf))  # and the most days that each suits
_MONDAY = np.datetime64("1970-01-05")


@dataclass
class Volume:
    """A class at the top of the tree. A row with several labels counts for each."""

    name: str
    labelled: int
    sure: int  # predicted, and needing no review
    unsure: int
    by_period: list[int]
    latest: int  # in the last `Timeline.window` days
    before: int  # in as many before those
    estimate: tuple[int, int] | None = None  # its size once the random checks have corrected the model's, and a margin

    @property
    def total(self) -> int:
        return self.labelled + self.sure + self.unsure


@dataclass
class Timeline:
    column: str
    period: str  # day, week, month or year
    starts: list[str]  # of each period
    totals: list[int]
    first: str
    last: str
    left_out: int  # rows with no date, or a stray one
    window: int | None  # days
    window_totals: list[int]  # rows in the latest, and in the one before


@dataclass
class Overview:
    name: str
    rows: int
    labelled: int
    unsorted: int  # rows that are counted in no class
    classes: list[Volume]  # the largest first
    timeline: Timeline | None
    issues: list[Group]
    quality: Quality | None


def overview(build: Build, model: Model | None, incidents: Discovery) -> Overview:
    """A row counts under its label or, with a model of this very build, under the class that `classify` gives it."""
    model = model if model and trained_on(model, build) else None
    labelled, classes = build.labels.labelled, build.labels.matrix
    flagged = np.zeros(len(labelled), bool)
    if model:
        verdicts = Verdicts.of(build, model)
        classes, flagged = classes + verdicts.chosen, ~verdicts.is_safe
    tops, under = _top_classes(build.labels.space)
    members = csr_array((classes.astype(np.int32) @ under > 0).T, dtype=np.int32)
    timeline, periods, windows = _timeline(build)
    kinds = np.stack([labelled, ~labelled & ~flagged, ~labelled & flagged], 1)
    volumes = [
        Volume(name, by_kind[0], by_kind[1], by_kind[2], by_period, *by_window)
        for name, by_kind, by_period, by_window in zip(
            tops,
            (members @ kinds).tolist(),
            (members @ periods).toarray().tolist(),
            (members @ windows).tolist(),
            strict=True,
        )
    ]
    if model and model.record.check.rows:
        _estimate_sizes(volumes, model, under, int((~labelled).sum()))
    return Overview(
        name=redacted(Path(build.origin).name),
        rows=len(labelled),
        labelled=int(labelled.sum()),
        unsorted=int((members.sum(0) == 0).sum()),
        classes=sorted((volume for volume in volumes if volume.total), key=lambda volume: -volume.total),
        timeline=timeline,
        issues=[_for_sharing(group, build) for group in incidents.groups[:_HOT_ISSUES]],
        quality=Quality.of(model) if model else None,
    )


def _for_sharing(group: Group, build: Build) -> Group:
    """A summary is passed round, so it holds only the one example that it shows, with no phone or ID numbers."""
    example = opening(redacted(build.texts[group.example_rows[0]]), _EXAMPLE_CHARS)
    name = example if group.name == group.examples[0] else redacted(group.name)
    leading = dict(list(group.classes.items())[:1])
    return replace(group, name=name, examples=[example], example_rows=group.example_rows[:1], classes=leading)


def _estimate_sizes(volumes: list[Volume], model: Model, under: csr_array, predicted: int) -> None:
    """Add to each count the model's mean error on the checked rows (the difference estimator of survey sampling)."""
    checked, skipped = HeldOut.of(model, as_measured=True), model.record.check.skipped / model.record.check.rows
    true, said = ((some.astype(np.int32) @ under > 0).astype(int) for some in (checked.truth, checked.decisions.chosen))
    errors, rows = true - said, len(true)
    # One more error in each direction keeps a class that the checks never saw miscounted from a margin of 0.
    variances = ((errors - errors.mean(0)) ** 2).sum(0) + 2
    for volume, error, variance in zip(volumes, errors.mean(0), variances, strict=True):
        margin = 1.96 * np.sqrt(variance) / rows + skipped  # the skipped rows could all be of this class
        volume.estimate = max(volume.labelled, round(volume.total + predicted * error)), round(predicted * margin)


def _top_classes(space: LabelSpace) -> tuple[list[str], csr_array]:
    """Their names, and classes x those."""
    tops, columns = np.unique(np.array([name.partition(LEVEL)[0] for name in space.names], object), return_inverse=True)
    return tops.tolist(), _indicator(np.arange(len(space)), columns, (len(space), len(tops)))


def _timeline(build: Build) -> tuple[Timeline | None, csr_array, np.ndarray]:
    """With it come rows x periods, and rows x the latest window and the one before."""
    rows, dates = len(build.ids), build.dates
    if dates is None:
        return None, csr_array((rows, 0), dtype=np.int32), np.zeros((rows, 2), bool)
    days, known = dates.days, np.sort(dates.days[~np.isnat(dates.days)])
    stray = int(_STRAY_DATES * len(known))
    slack = (known[-1 - stray] - known[stray]) // 10
    known = known[(known >= known[stray] - slack) & (known <= known[-1 - stray] + slack)]
    first, last = known[0], known[-1]
    span = int((last - first).astype(int)) + 1
    period = next(name for name, most in _PERIODS[2 * dates.are_months :] if span <= most)
    kept = np.flatnonzero((days >= first) & (days <= last))
    starts = np.unique(_start_of(first + np.arange(span).astype("timedelta64[D]"), period))
    periods = _indicator(kept, np.searchsorted(starts, _start_of(days[kept], period)), (rows, len(starts)))
    window = next((length for length in _WINDOW_DAYS if span >= 2 * length and not dates.are_months), None)
    windows = np.zeros((rows, 2), bool)
    if window:
        windows[kept] = ((last - days[kept]).astype(int) // window)[:, None] == [0, 1]
    totals, labels = periods.sum(0).tolist(), starts.astype(str).tolist()
    since, until = dates.written(known[[0, -1]])
    timeline = Timeline(
        dates.column, period, labels, totals, since, until, rows - len(kept), window, windows.sum(0).tolist()
    )
    return timeline, periods, windows


def _start_of(days: np.ndarray, period: str) -> np.ndarray:
    if period == "week":
        return days - (days - _MONDAY) % np.timedelta64(7, "D")
    return days.astype(f"datetime64[{period[0].upper()}]")


def _indicator(rows: np.ndarray, columns: np.ndarray, shape: tuple[int, int]) -> csr_array:
    return csr_array((np.ones(len(rows), np.int32), (rows, columns)), shape)
