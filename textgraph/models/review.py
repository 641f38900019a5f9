"""Which rows a person should look at, so that the others are as often right as was promised."""

from dataclasses import dataclass

import numpy as np

PRECISION = 0.95
NO_EVIDENCE = "no evidence: none of its words is known"
UNLIKE_CORPUS = "unlike the corpus"
UNLIKE_LABELLED = "unlike the labelled rows"
UNCERTAIN = "uncertain"
ONLY_START = "sure only as far as safe_label"
MOST_NOVELTY = 0.5  # a row likelier than this to be unlike the labelled ones never passes
_UNFAMILIAR_SHARE, _LEAST_FAMILIAR = 0.01, 0.25  # of the corpus's own rows; of a text's words


@dataclass
class Signals:
    """All that a review policy reads about some rows."""

    chance: np.ndarray  # the model's own probability for its answer, among the classes that it knows
    novelty: np.ndarray  # the chance that the row is unlike the labelled rows
    familiarity: np.ndarray  # the share of its words that the corpus knows
    linked: np.ndarray  # bool: whether it has a link to a corpus row

    def take(self, rows: np.ndarray) -> "Signals":
        return Signals(self.chance[rows], self.novelty[rows], self.familiarity[rows], self.linked[rows])


@dataclass
class ReviewPolicy:
    threshold: float  # a less confident row goes to review
    least_familiar: float  # a text below this is unlike the corpus
    precision: float = PRECISION
    accepted: float | None = None  # the share of the unlabelled rows that pass; None if the threshold lets none
    slope: float = 1.0  # with `shift`, it takes the log odds of the model's chance to those of being right (Platt)
    shift: float = 0.0
    novel_is_wrong: bool = True  # whether a row that is unlike the labelled ones is taken to be of another class
    unlinked: "ReviewPolicy | None" = None  # for rows with no link, if the model reads links
    # Only in a model of format 2, whose threshold was set with it; see `_less_if_unfamiliar`.
    unfamiliar: tuple[float, float, float] | None = None

    def confidence(self, signals: Signals) -> np.ndarray:
        """The chance that each row's answer is right."""
        own = platt(self._less_if_unfamiliar(signals), self.slope, self.shift) * (
            1 - signals.novelty * self.novel_is_wrong
        )
        return np.where(signals.linked, own, self.unlinked.confidence(signals)) if self.unlinked else own

    def is_eligible(self, signals: Signals) -> np.ndarray:
        """Whether each row is enough like the measured ones for its confidence to be trusted."""
        return (signals.familiarity >= self.least_familiar) & (signals.novelty < MOST_NOVELTY)

    def passes(self, signals: Signals) -> np.ndarray:
        threshold = np.where(signals.linked, self.threshold, (self.unlinked or self).threshold)
        return self.is_eligible(signals) & (self.confidence(signals) >= threshold)

    def reasons(self, signals: Signals, has_evidence: np.ndarray) -> np.ndarray:
        """Why each row needs review, or "" if it passes."""
        faults = {
            NO_EVIDENCE: ~has_evidence,
            UNLIKE_CORPUS: signals.familiarity < self.least_familiar,
            UNLIKE_LABELLED: signals.novelty >= MOST_NOVELTY,
            UNCERTAIN: ~self.passes(signals),
        }
        return np.array(["", *faults], object)[np.select(list(faults.values()), range(1, len(faults) + 1))]

    def _less_if_unfamiliar(self, signals: Signals) -> np.ndarray:
        """Add to the odds of being wrong, and the more the further a text's familiarity is below the corpus's mean."""
        if self.unfamiliar is None:
            return signals.chance
        odds, mean, deviation = self.unfamiliar
        added = odds * np.exp(1.3 * ((mean - signals.familiarity) / deviation).clip(-1, 3))
        return signals.chance / (1 + (1 - signals.chance) * added)


def log_odds(chances: np.ndarray) -> np.ndarray:
    chances = np.clip(np.asarray(chances, np.float64), 1e-12, 1 - 1e-12)
    return np.asarray(np.log(chances) - np.log1p(-chances))


def platt(chances: np.ndarray, slope: np.ndarray | float, shift: np.ndarray | float) -> np.ndarray:
    return np.asarray(1 / (1 + np.exp(-(slope * log_odds(chances) + shift))))


def least_familiar(corpus: np.ndarray) -> float:
    """The familiarity below which a text is unlike the corpus, given that of the corpus's own rows."""
    return max(float(np.quantile(corpus, _UNFAMILIAR_SHARE)), _LEAST_FAMILIAR)
