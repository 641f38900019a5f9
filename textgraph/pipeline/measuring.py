"""Measure a fitted model on rows that it never learnt from, and set its review policies by that.

Random checks are used if there are enough. Otherwise the other held-out labels are, with more caution.
"""

from dataclasses import dataclass, replace

import numpy as np

from textgraph.core.checks import FEWEST_CHECKS, MISSING, Checks
from textgraph.core.labels import RowLabels
from textgraph.models.base import Fitted
from textgraph.models.calibration import Calibration
from textgraph.models.review import ReviewPolicy, Signals, least_familiar, platt
from textgraph.models.threshold import Arrivals, Outcomes, checked, equalised, fit_policy, precision_range, unchecked
from textgraph.models.tree import leaves_of, levels_of
from textgraph.pipeline.check_result import MORE_CHECKS, CheckResult

_MOST_ARRIVALS = 20_000  # unlabelled rows that stand for the rest
_NOISE_NOVELTY = 0.1  # a mean novelty that a small check can give by chance
_WORSE_Z = 1.645  # one-sided, at 5%


@dataclass
class CorpusView:
    """What is known of every corpus row, apart from the model's logits."""

    labels: RowLabels
    checks: Checks
    novelty: np.ndarray
    familiarity: np.ndarray
    linked: np.ndarray
    taught_by_links: np.ndarray  # bool; such a row's features give away something of its links
    is_shift: bool
    has_encoder: bool = False


@dataclass
class Measured:
    review: ReviewPolicy
    levels: dict[str, ReviewPolicy]  # in a tree, for each depth above the leaves
    check: CheckResult
    check_rows: np.ndarray  # the answered checks that were measured
    unlinked_accuracy: tuple[int, float] | None  # of held-out rows without their links: how many, and the share right


@dataclass
class _Scored:
    """Some rows, as one level of the classes sees them."""

    signals: Signals
    right: np.ndarray
    has_label: np.ndarray  # down to this level


def measure(
    corpus: CorpusView, fitted: Fitted, calibration: Calibration, weight: np.ndarray, precision: float
) -> Measured:
    """`weight` is for the held-out rows."""
    return _Measurer(corpus, fitted, calibration, weight, precision).measure()


class _Measurer:
    """Works on one list of rows: the held-out ones, and then the others that no person has labelled."""

    def __init__(
        self, corpus: CorpusView, fitted: Fitted, calibration: Calibration, weight: np.ndarray, precision: float
    ) -> None:
        self._corpus, self._fitted, self._calibration = corpus, fitted, calibration
        space, checks = corpus.labels.space, corpus.checks
        unlabelled = np.flatnonzero(~corpus.labels.by_people)
        sample = unlabelled[:: 1 + len(unlabelled) // _MOST_ARRIVALS]
        others = np.union1d(sample, np.setdiff1d(checks.reached_rows, fitted.held_out))
        self._rows = np.concatenate([fitted.held_out, others]).astype(np.int64)
        self._logits = np.vstack([fitted.held_out_logits, fitted.corpus_logits[others]])
        self._is_held_out = np.arange(len(self._rows)) < len(fitted.held_out)
        self._unlabelled_weight = np.isin(self._rows, sample) * len(unlabelled) / max(1, len(sample))
        self._held_out_weight = np.append(weight, np.zeros(len(others)))
        is_tree = space.depth > 1 and not calibration.multi
        self._levels = [under for _, under in levels_of(space)] if is_tree else []
        self._is_whole_label = np.isin(np.arange(len(space)), leaves_of(space)) | (not is_tree)
        positions = {row: at for at, row in enumerate(self._rows.tolist())} | {MISSING: MISSING}
        learnt = np.setdiff1d(np.flatnonzero(corpus.labels.by_people), fitted.held_out)  # by a model with one fold
        counted = checks.reached & ~np.isin(checks.rows, learnt)
        self._checks = np.array([positions[row] for row in checks.rows[counted].tolist()], np.int64)
        self._rounds = checks.rounds[counted]
        self._is_checked = np.isin(self._checks, np.flatnonzero(self._is_held_out)).sum() >= FEWEST_CHECKS
        if self._is_checked:
            of_checks = corpus.labels.take(checks.reached_rows).matrix
            self._caution = checked((of_checks @ (corpus.labels.sizes == 1)).mean(), precision)
        else:
            self._caution = unchecked(corpus.novelty.mean() * (not corpus.is_shift), corpus.has_encoder)
        # The checks' own errors cover new classes, unless many rows have come that the checks could not meet.
        is_covered = self._is_checked and corpus.novelty[unlabelled].sum() <= _NOISE_NOVELTY * len(unlabelled)
        novel_is_wrong = not (corpus.is_shift or is_covered)
        self._base = ReviewPolicy(np.inf, least_familiar(corpus.familiarity), precision, novel_is_wrong=novel_is_wrong)

    def measure(self) -> Measured:
        unders: list[np.ndarray | None] = [None, *reversed(self._levels)]  # the whole label, then ever shorter starts
        scored = [self._scored(self._logits, under) for under in unders]
        deepest = next((at for at, level in enumerate(scored) if len(self._outcomes(level).right) >= FEWEST_CHECKS), 0)
        result = self._compare_rounds(scored[deepest])
        is_left, policies = np.ones(len(self._rows), bool), list[ReviewPolicy]()
        weight = self._arrival_weight()
        for level, under in zip(scored, unders, strict=True):
            # Each level keeps the promise on the rows that the deeper ones have left.
            arrivals = Arrivals(level.signals, weight * is_left)
            policy = fit_policy(self._base, self._outcomes(level), arrivals, self._caution)
            if len(policies) == deepest:
                result = self._describe(result, policy, level, arrivals)
            policy = replace(policy, unlinked=self._unlinked_policy(under))
            passes = policy.passes(level.signals)
            policies.append(replace(policy, accepted=self._share(passes & is_left) if policy.threshold <= 1 else None))
            is_left &= ~passes
        result.depth = len(unders) - deepest if deepest else 0
        levels = {str(len(unders) - at): policy for at, policy in enumerate(policies) if at}
        answered = self._checks[(self._checks != MISSING) & self._is_held_out[self._checks]] if result.rows else []
        return Measured(policies[0], levels, result, self._rows[answered], self._unlinked_accuracy(unders[deepest]))

    def _scored(self, logits: np.ndarray, under: np.ndarray | None) -> _Scored:
        """For as many of the rows as there are logits."""
        corpus, rows = self._corpus, self._rows[: len(logits)]
        truth = corpus.labels.take(rows).indicator() & self._is_held_out[: len(rows), None]
        decisions = self._calibration(logits)
        if under is None:
            chance, right = decisions.confidence, (decisions.chosen == truth).all(1)
            has_label = truth @ self._is_whole_label
        else:
            nodes, chance = decisions.at_level(under)
            right, has_label = (truth @ under)[np.arange(len(rows)), nodes], (truth @ under).any(1)
        signals = Signals(chance, corpus.novelty[rows], corpus.familiarity[rows], corpus.linked[rows])
        return _Scored(signals, right & (signals.linked | (signals.familiarity > 0)), has_label)

    def _outcomes(self, level: _Scored, usable: np.ndarray | None = None) -> Outcomes:
        """The rows that measure a level, among any that are marked `usable`."""
        chance, right = level.signals.chance, level.right.astype(float)
        usable = np.ones(len(chance), bool) if usable is None else usable
        if not self._is_checked:
            rows = np.flatnonzero(level.has_label & usable)
            return Outcomes(chance[rows], right[rows], equalised(self._held_out_weight[rows]))
        rows = self._checks[self._checks != MISSING]
        if 2 * level.has_label[rows].sum() < self._is_held_out[rows].sum():  # the person did not label this deep
            return Outcomes(chance[:0], right[:0], right[:0])
        # A skipped row counts as wrong. So does a deleted line, which could have been any row.
        deleted = np.quantile(chance, (np.arange(count := len(self._checks) - len(rows)) + 0.5) / max(1, count))
        rows = rows[usable[rows]]
        return Outcomes(
            np.append(chance[rows], deleted), np.append(right[rows], 0 * deleted), np.ones(len(rows) + count)
        )

    def _arrival_weight(self) -> np.ndarray:
        """How much each row stands for the rows to come.

        Checks do that best: the network is surer of the unlabelled rows, which it was trained on, than of new ones.
        """
        if self._is_checked:
            return np.bincount(self._checks[self._checks != MISSING], minlength=len(self._rows)).astype(float)
        each = self._corpus.labels.by_people.sum() / max(1, self._is_held_out.sum())
        return self._unlabelled_weight + each * self._held_out_weight

    def _share(self, passes: np.ndarray) -> float:
        """Of the unlabelled rows or, if there are hardly any, of all that stand for arrivals."""
        has_enough = np.count_nonzero(self._unlabelled_weight) >= FEWEST_CHECKS
        weight = self._unlabelled_weight if has_enough else self._arrival_weight()
        return float(weight @ passes / max(weight.sum(), 1e-9))

    def _compare_rounds(self, level: _Scored) -> CheckResult:
        """Checks add up, unless the newest is worse than the others by more than chance. Then only it is kept."""
        result = CheckResult(too_few=0 if self._is_checked else len(self._checks))
        is_newest = self._rounds == self._rounds.max(initial=0)
        if not self._is_checked or min(is_newest.sum(), (~is_newest).sum()) < FEWEST_CHECKS:
            return result
        right = level.right[self._checks] & (self._checks != MISSING)
        newest, earlier = right[is_newest].mean(), right[~is_newest].mean()
        error = np.sqrt(right.var() * (1 / is_newest.sum() + 1 / (~is_newest).sum()))  # a two-proportion z-test
        result.newest, result.is_worse = (
            (int(is_newest.sum()), newest, earlier),
            bool(earlier - newest > _WORSE_Z * error),
        )
        if result.is_worse:
            self._checks = self._checks[is_newest]
        return result

    def _describe(self, result: CheckResult, policy: ReviewPolicy, level: _Scored, arrivals: Arrivals) -> CheckResult:
        outcomes = self._outcomes(level)
        result = replace(result, forecast=self._forecast(policy, outcomes, arrivals))
        if not (self._is_checked and len(outcomes.right)):
            return result
        answered = level.has_label[self._checks] & (self._checks != MISSING)
        result = replace(
            result, rows=len(outcomes.right), skipped=int((~answered).sum()), accuracy=outcomes.right.mean()
        )
        if policy.threshold <= 1:
            result.precision_range = precision_range(policy, outcomes, arrivals)
        return result

    def _forecast(self, policy: ReviewPolicy, outcomes: Outcomes, arrivals: Arrivals) -> float:
        """The share that would pass if more checks were as often right as the model now expects."""
        signals = arrivals.signals
        if self._corpus.is_shift:  # the checks would be of those very rows
            signals = replace(signals, novelty=0 * signals.novelty)
        if not len(chance := signals.chance[self._unlabelled_weight > 0]):
            return 0.0
        chance = np.quantile(chance, (np.arange(MORE_CHECKS) + 0.5) / MORE_CHECKS)
        expected = Outcomes(chance, platt(chance, policy.slope, policy.shift), np.ones(MORE_CHECKS))
        if self._is_checked:
            expected = Outcomes(*map(np.append, vars(outcomes).values(), vars(expected).values(), strict=True))
        later = fit_policy(
            self._base,
            expected,
            Arrivals(signals, self._unlabelled_weight),
            self._caution if self._is_checked else checked(),
        )
        return self._share(later.passes(signals))

    def _unlinked(self, under: np.ndarray | None) -> tuple[_Scored, Outcomes] | None:
        """The rows as they would be scored without their links, and those that can fairly measure that."""
        if self._fitted.unlinked_logits is None:
            return None
        level = self._scored(np.vstack([self._fitted.unlinked_logits, self._logits[~self._is_held_out]]), under)
        level.signals.linked[:] = False
        return level, self._outcomes(level, ~self._corpus.taught_by_links[self._rows])

    def _unlinked_policy(self, under: np.ndarray | None) -> ReviewPolicy | None:
        """Links can give a label away, and then say nothing of how the model does on a row that has none."""
        if (found := self._unlinked(under)) is None:
            return None
        level, outcomes = found
        weight = self._held_out_weight * ~self._corpus.taught_by_links[self._rows]
        if self._is_checked:
            weight = (weight > 0) * np.isin(np.arange(len(weight)), self._checks)
        return fit_policy(self._base, outcomes, Arrivals(level.signals, weight), self._caution)

    def _unlinked_accuracy(self, under: np.ndarray | None) -> tuple[int, float] | None:
        if (found := self._unlinked(under)) is None:
            return None
        _, outcomes = found
        return len(outcomes.right), float(outcomes.right @ outcomes.weight / max(outcomes.weight.sum(), 1e-9))
