"""Everything that the page shows, as plain data."""

from dataclasses import dataclass

from textgraph.core.run import Run
from textgraph.pipeline.build import Build
from textgraph.pipeline.caveats import describe_caveats
from textgraph.pipeline.held_out import HeldOut
from textgraph.pipeline.model import Model
from textgraph.report.confusion import Confusion, confusion_matrix
from textgraph.report.keywords import Keyword, class_keywords
from textgraph.report.learning import LearningCurves, learning_curves
from textgraph.report.network import Network, keyword_network
from textgraph.report.review import Review, review_curves
from textgraph.report.sample import Sample
from textgraph.report.scores import ClassFigures, Summary, class_figures, summarise
from textgraph.report.text_map import TextMap, text_map


@dataclass
class Contents:
    """A class is named once, in `classes`; elsewhere it is a position in that list. None: too few rows to say."""

    model: str
    multi: bool
    rows: int
    labelled: int
    notes: list[str]
    caveats: list[str]  # as `train` prints them
    classes: list[ClassFigures]
    summary: Summary | None
    confusion: Confusion | None
    review: Review | None
    learning: LearningCurves | None
    text_map: TextMap | None
    keyword_rows: int
    keywords: list[list[Keyword]]
    network: Network | None


def gather_contents(build: Build, model: Model, run: Run) -> Contents:
    """`build` must be the one that the model was trained on."""
    held_out = HeldOut.of(model) if len(model.record.held_out) else None
    run.progress("Finding each class's keywords", 0)
    sample = Sample.of(build, model, run.seed)
    keywords = class_keywords(sample)
    run.progress("Drawing the maps", 0)
    return Contents(
        model=model.name,
        multi=model.calibration.multi,
        rows=len(build.ids),
        labelled=int(build.labels.labelled.sum()),
        notes=model.record.notes,
        caveats=list(describe_caveats(model)),
        classes=class_figures(model),
        summary=summarise(model) if held_out else None,
        confusion=confusion_matrix(build, held_out) if held_out else None,
        review=review_curves(model) if held_out else None,
        text_map=text_map(sample, run.seed),
        keyword_rows=len(sample.rows),
        keywords=keywords,
        network=keyword_network(sample, keywords),
        learning=learning_curves(build, model, run) if held_out else None,
    )
