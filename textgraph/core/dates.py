"""When each of a corpus's texts was written."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

DAY = "datetime64[D]"


@dataclass
class Dates:
    column: str  # its name in the largest table that has one
    day_numbers: np.ndarray  # `days` as int64, which can be saved
    notes: list[str]  # on the cells that could not be read

    @property
    def days(self) -> np.ndarray:
        """NaT where a row has no date."""
        return self.day_numbers.view(DAY)

    @cached_property
    def are_months(self) -> bool:
        """Whether the column gives only months. Each is kept as its first day."""
        known = self.days[~np.isnat(self.days)]
        return bool((known == known.astype("datetime64[M]")).all())

    def written(self, days: np.ndarray) -> list[str]:
        """As 2024-03-09, or as 2024-03 if there are only months."""
        return list(np.datetime_as_string(days, "M" if self.are_months else "D").tolist())
