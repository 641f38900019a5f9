"""Scoring paths in a tree. A true label that stops early says nothing of the levels below it."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from textgraph.core.labels import Labels, lineage


@dataclass
class LevelScore:
    level: int  # 1 is the top
    rows: int  # whose true label goes so deep
    accuracy: float  # in percent


def trimmed(predicted: Labels, truth: Labels) -> Labels:
    """The predictions, each cut off where a true label that it starts with stops."""
    cut = (next((node for node in reversed(lineage(label)) if node in truth), label) for label in predicted)
    return tuple(dict.fromkeys(cut))


def is_right(predicted: Labels, truth: Labels) -> bool:
    return set(trimmed(predicted, truth)) == set(truth)


def level_scores(pairs: Mapping[tuple[Labels, Labels], int]) -> list[LevelScore]:
    """From the count of each (true, predicted) pair. Empty unless some true label is a path."""
    rows, right = Counter[int](), Counter[int]()
    for (truth, predicted), count in pairs.items():
        sides = [list(map(lineage, labels)) for labels in (truth, trimmed(predicted, truth))]
        for depth in range(max(map(len, sides[0]))):
            true, claimed = ({path[depth] for path in side if depth < len(path)} for side in sides)
            rows[depth] += count
            right[depth] += count * (true == claimed)
    scores = [LevelScore(depth + 1, rows[depth], 100 * right[depth] / rows[depth]) for depth in sorted(rows)]
    return scores if len(scores) > 1 else []


def describe_levels(scores: list[LevelScore]) -> str:
    return ", ".join(f"level {score.level} {score.accuracy:.1f} ({score.rows:,} rows)" for score in scores)
