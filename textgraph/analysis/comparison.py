"""Running one model, or two side by side, over a labelled file."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import islice

from textgraph.analysis.evaluate import Answer, Change, Comparison, Evaluation, Tally, answers_of
from textgraph.analysis.known import opening
from textgraph.analysis.levels import is_right
from textgraph.core.labels import SEVERAL, Labels, LabelSpace
from textgraph.corpus import Batch
from textgraph.corpus.writing.base import Part
from textgraph.pipeline.model import Model, Predictions

Classified = Iterable[tuple[Batch, Predictions]]

_EXAMPLES = 10
_OUTCOMES = {(True, False): "better", (False, True): "worse"}  # by whether each model is right


@dataclass
class Rival:
    name: str
    model: Model
    classified: Classified


@dataclass
class Trial:
    """Iterate `notable_rows`, and then ask for the `result`."""

    name: str
    model: Model
    rival: Rival | None = None
    _changes: list[Change] = field(default_factory=list)

    def __post_init__(self) -> None:
        models = [self.model, *([self.rival.model] if self.rival else [])]
        # Where classes were renamed between the two, the space that knows both sets of names speaks for both.
        names = {name for model in models for name in model.space.names}
        self._space = max((model.space for model in models), key=lambda space: sum(map(space.knows, names)))
        self._tallies = [Tally(model, self._space) for model in models]

    @property
    def columns(self) -> list[str]:
        return ["predicted", "against", "change"] if self.rival else ["predicted"]

    def notable_rows(self, classified: Classified) -> Iterator[Part]:
        """The rows whose label differs between the models or, with one model, the rows that it got wrong."""
        rival = self.rival
        theirs = iter(
            [answer for pair in rival.classified for answer in answers_of(rival.model, *pair)] if rival else ()
        )
        for batch, predictions in classified:
            answers = [answers_of(self.model, batch, predictions)]
            answers += [list(islice(theirs, len(batch.ids)))] if rival else []
            for tally, some in zip(self._tallies, answers, strict=True):
                tally.add(batch.labels, some)
            found = {
                row: cells
                for row, some in enumerate(zip(*answers, strict=True))
                if (cells := self._added(batch, row, some))
            }
            yield (
                [batch.cells[row] for row in found],
                [[cells[at] for cells in found.values()] for at in range(len(self.columns))],
            )
        self._tallies[0].check_labelled()  # before an output is kept

    def result(self) -> Evaluation:
        found, *others = (tally.evaluation() for tally in self._tallies)
        found.model = self.name
        if self.rival:
            better, worse = (sum(row.change == outcome for row in self._changes) for outcome in _OUTCOMES.values())
            examples = sorted(self._changes, key=lambda row: row.change, reverse=True)[:_EXAMPLES]  # the worse first
            against = replace(others[0], model=self.rival.name)
            found.comparison = Comparison(against, len(self._changes), better, worse, examples)
        return found

    def _added(self, batch: Batch, row: int, answers: tuple[Answer, ...]) -> list[str]:
        truth = _spelt(batch.labels[row], self._space)
        ours, *others = (_spelt(answer.labels, self._space) for answer in answers)
        if not others:
            return [SEVERAL.join(ours)] if truth and not is_right(ours, truth) else []
        if ours == others[0]:
            return []
        outcome = _OUTCOMES.get((is_right(ours, truth), is_right(others[0], truth)), "") if truth else ""
        cells = [SEVERAL.join(ours), SEVERAL.join(others[0]), outcome]
        self._changes.append(Change(batch.numbers[row], opening(batch.texts[row], 60), SEVERAL.join(truth), *cells))
        return cells


def _spelt(labels: Labels, space: LabelSpace) -> Labels:
    return tuple(sorted(set(map(space.spell, labels))))
