"""Random checks: rows that were drawn at random for a person to label, so that they can measure a model."""

from dataclasses import dataclass, field

import numpy as np

FEWEST_CHECKS = 30  # fewer are learnt from, but measure nothing
MISSING = -1  # in place of a row: its line was deleted from the sheet, or left blank and its text has gone


@dataclass
class Checks:
    """One entry for each line of the sheets, in the order in which they were drawn."""

    rows: np.ndarray = field(default_factory=lambda: np.arange(0))
    rounds: np.ndarray = field(default_factory=lambda: np.arange(0))  # each sheet has a number, from 1
    # The lines up to a sheet's last answer. They are a random sample still, so one left blank there was skipped.
    reached: np.ndarray = field(default_factory=lambda: np.zeros(0, bool))

    @property
    def reached_rows(self) -> np.ndarray:
        return self.rows[self.reached & (self.rows != MISSING)]

    def renumbered(self, rows: np.ndarray) -> "Checks":
        """For a corpus of just these rows, in this order. The lines of other rows are dropped."""
        positions = {row: at for at, row in enumerate(rows.tolist())} | {MISSING: MISSING}
        kept = np.isin(self.rows, list(positions))
        moved = np.array([positions[row] for row in self.rows[kept].tolist()], np.int64)
        return Checks(moved, self.rounds[kept], self.reached[kept])
