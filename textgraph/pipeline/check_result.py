"""What the random checks showed, as a model keeps it."""

from dataclasses import dataclass

MORE_CHECKS = 200  # the size of check whose worth is forecast


@dataclass
class CheckResult:
    """Shares are from 0 to 1. In a tree, they are for the deepest level that could be measured."""

    rows: int = 0  # that were measured, skipped ones included; 0 if they are too few, and then so is all else
    skipped: int = 0  # they count as wrong
    accuracy: float = 0.0
    precision_range: tuple[float, float] = (0.0, 0.0)  # of the rows that pass, if any do
    # If the newest check can be compared with earlier ones: its rows, its accuracy, and theirs.
    newest: tuple[int, float, float] | None = None
    is_worse: bool = False  # by more than chance, in which case the newest alone is measured
    too_few: int = 0  # rows that were reached, if they could not measure anything
    depth: int = 0  # the level of a tree that could be measured, if that is not the whole path
    forecast: float = 0.0  # the share of the unlabelled rows that would pass after MORE_CHECKS more
