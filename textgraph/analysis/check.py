"""Drawing rows at random for a person to label, from those that the promise about `review` is for."""

from dataclasses import dataclass

import numpy as np

from textgraph.core.checks import MISSING
from textgraph.core.dates import DAY
from textgraph.pipeline.build import Build

_LATEST_DAYS = 30
_LEAST_POOL = 5  # times as many rows as are drawn, so that one busy day cannot be the whole sample
_STRAY_DATES = 0.005  # this share of the newest may be typing mistakes


@dataclass
class Draw:
    rows: np.ndarray  # in random order, so that any start of them is a random sample too
    check_round: int
    pool: int  # rows that they were drawn from
    since: str  # the pool's first day, if it is only the latest rows

    def describe(self) -> str:
        if not len(self.rows):
            return "There is nothing to check: every row has a label, or is in an earlier check. Add your newest texts."
        period = f" dated {self.since} or later" if self.since else ""
        return (
            f"Drew {len(self.rows):,} at random from the {self.pool:,} unlabelled rows{period}. Label them from the "
            "top down, with a new class where none fits. You may stop at any row, but one that you skip counts against "
            "the model. Keep the file in one folder with the corpus, and then build and train."
        )


def draw_check(build: Build, count: int, seed: int) -> Draw:
    """Draw from the rows that no person has labelled and no earlier check has drawn: the latest, if they have dates."""
    is_open = ~build.labels.by_people & np.array([bool(text.strip()) for text in build.texts])
    is_open[build.checks.rows[build.checks.rows != MISSING]] = False
    pool, since = _latest(np.flatnonzero(is_open), build, count)
    check_round = int(build.checks.rounds.max(initial=0)) + 1
    return Draw(np.random.default_rng([seed, check_round]).permutation(pool)[:count], check_round, len(pool), since)


def _latest(rows: np.ndarray, build: Build, count: int) -> tuple[np.ndarray, str]:
    days = build.dates.days[rows] if build.dates else np.zeros(0, DAY)
    known = np.sort(days[~np.isnat(days)])
    if len(known) <= max(_LEAST_POOL * count, len(rows) / 2):
        return rows, ""
    newest = known[-1 - int(_STRAY_DATES * len(known))]
    first = min(newest - np.timedelta64(_LATEST_DAYS - 1, "D"), known[-_LEAST_POOL * count])
    return rows[days >= first], str(first)
