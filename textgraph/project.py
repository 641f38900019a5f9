"""Every command, as a method of one object. The command line, the estimator, the server and the app all call it.

Methods import what only they need, so that `classify` starts quickly.
"""

from collections import Counter, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from textgraph.analysis import labelling
from textgraph.analysis.explain import Explainer, Explanation
from textgraph.analysis.known import corpus_classes, corpus_texts
from textgraph.arguments import ColumnOptions, as_cells, as_columns, as_string
from textgraph.core.errors import TextGraphError
from textgraph.core.labels import LabelSpace
from textgraph.core.recipe import DEFAULT, Recipe, load_recipe
from textgraph.corpus import Batch, Corpus, Form, Rows, check_output, open_rows, read_corpus
from textgraph.corpus.columns.outputs import CHECK, CHECK_DRAW, ROW_KEY, check_code
from textgraph.corpus.columns.request import listing
from textgraph.corpus.writing.base import Part
from textgraph.features.encoder_choice import AUTO, NONE
from textgraph.models.review import PRECISION
from textgraph.pipeline import classify as classifying
from textgraph.pipeline.build import Build, BuildOptions, build
from textgraph.pipeline.model import Model, Predictions
from textgraph.pipeline.new_links import NewLinks, links_by_id, unused_links, values_by_column
from textgraph.pipeline.summary import describe_build, describe_training
from textgraph.remembering import FolderMemory
from textgraph.storage import files
from textgraph.storage.workdir import PREVIOUS
from textgraph.tables import Place
from textgraph.text import Tokenizer
from textgraph.workspace import Workspace, paths_among

if TYPE_CHECKING:
    from pandas import DataFrame

    from textgraph.analysis.discover import Discovery
    from textgraph.analysis.evaluate import Evaluation
    from textgraph.analysis.overview import Overview
    from textgraph.analysis.similar import Finder

MOST_CHECKS = 5_000  # rows in one sheet
type Source = "Place | DataFrame"  # a table, a document, a folder or a DataFrame


class Project(Workspace):
    """A corpus's build and a model, in a work folder or, with `workdir=None`, in memory.

    `model` names the trained model to use, or its file; by default it is the one trained last. `note` is given each
    remark on the input, and `progress` each step. A method that gives rows returns a DataFrame, or writes to `output`.
    """

    def build(
        self,
        corpus: "Source | Corpus",
        *,
        encoder: Place | None = None,
        tokenizer: str = "jieba",
        ltp_model: str | None = None,
        forget: bool = False,
        **columns: Unpack[ColumnOptions],
    ) -> str:
        """Turn a corpus into tokens, features and graphs, and say what was found.

        `encoder` is a pretrained model's name or folder, "auto" for one that suits the texts' language, or "none".
        A folder remembers `encoder` and the columns in its textgraph.toml, and `forget` starts that file afresh.
        """
        asked, source = as_columns(columns), _opened(corpus)
        memory = FolderMemory(source, self._tell, forget) if isinstance(source, Path) and source.is_dir() else None
        if memory:
            memory.add_columns(asked)
            encoder = encoder or memory.choices.encoder
        found = source if isinstance(source, Corpus) else read_corpus(source, asked, memory.choices if memory else None)
        self._tell(*found.notes)
        if self.folder:
            self.folder.create()
        chosen, earlier = Tokenizer.chosen(tokenizer, ltp_model), self._any_build
        name, workdir = None if encoder in (None, "", NONE) else str(encoder), self.folder.path if self.folder else None
        options = BuildOptions(chosen.backend, chosen.ltp_model, name, self.scheduler, workdir)
        built = build(found, options, self.run, earlier)
        built.origin = "".join(str(path.resolve()) for path in paths_among(corpus))
        if self.folder:
            self.folder.save_build(built)
        self._adopt(built=built)
        if memory:
            used = built.analysis.stages.encoder
            memory.add_settings(
                found.columns.links if asked.links else (), AUTO if name == AUTO else used.name if used else None
            )
        if earlier and built.analysis is earlier.analysis:
            self._tell("The texts and links are unchanged, so their tokens, features and graphs were reused.")
        return "\n".join(describe_build(built))

    def train(
        self,
        model: Place | Recipe = DEFAULT,
        changes: Mapping[str, Any] | Sequence[str] = (),
        *,
        precision: float = PRECISION,
    ) -> str:
        """Train a recipe on the build, and say how it did on held-out rows. It becomes the project's model."""
        from textgraph.pipeline.train import train

        recipe = load_recipe(model, changes)
        trained = train(self.built, recipe, self.run, precision)
        if self.folder:
            self.folder.save_model(trained)
        else:
            self._previous = vars(self).get("model")
        self._adopt(model=trained)
        return "\n".join(describe_training(trained))

    def classify(
        self,
        texts: Source,
        *,
        output: Place | None = None,
        links: Place | None = None,
        top_k: int | None = None,
        **columns: Unpack[ColumnOptions],
    ) -> "DataFrame | None":
        """Each row with its label, a confidence, a reason to review it, and its keywords."""
        model, reasons = self.model, Counter[str]()
        rows, joined = self._new_rows(model, texts, links, columns)

        def parts() -> Iterator[Part]:
            for batch, predictions in self._classified(model, rows, joined):
                reasons.update(predictions.review)
                yield batch.cells, list(model.columns_for(predictions, top_k).values())

        added = model.column_names(top_k)
        result = self._table(output, rows.header, added, parts(), texts, links, form=_correcting(model))
        count = reasons.total()
        self._tell(f"Classified {count:,} rows with {model.name}; {count - reasons['']:,} need review.")
        return result

    def predict(
        self,
        texts: Sequence[str],
        links: Sequence[Sequence[str]] | None = None,
        values: Any = None,
        *,
        keywords: bool = True,
    ) -> Predictions:
        """The same for texts in memory, with every class's probability.

        `links` has each text's corpus ids, and `values` their link columns, as a DataFrame or a dict of lists.
        """
        if links is not None and len(links) != len(texts):
            raise TextGraphError(f"There are {len(texts):,} texts but {len(links):,} lists of links.")
        edges = None if links is None else links_by_id(self.model, links)
        shared = values_by_column(self.model, as_cells(values, len(texts)), len(texts))
        edges = self.model.with_values(edges, shared)
        return classifying.predict(self.model, texts, edges, device=self.run.device, keywords=keywords)

    def evaluate(
        self,
        texts: Source,
        *,
        against: Place | None = None,
        output: Place | None = None,
        links: Place | None = None,
        **columns: Unpack[ColumnOptions],
    ) -> "Evaluation":
        """Score the model on labelled texts, beside another if `against` names one, such as "previous".

        `output` gets the rows that the two label differently or, with one model, those that it got wrong.
        """
        from textgraph.analysis.comparison import Rival, Trial

        model, rival = self.model, None
        rows, joined = self._new_rows(model, texts, links, columns)
        if not rows.columns.label and not any(path.is_dir() for path in paths_among(texts)):
            raise TextGraphError(
                f"The table needs a column of true labels, but has {listing(rows.header)}. Name it with --label-column."
            )
        if against is not None:
            other = self._open_model(str(against))
            classified = classifying.classify(
                other, *self._new_rows(other, texts, links, columns), self.run.device, self.scheduler
            )
            rival = Rival(Path(against).stem, other, classified)
        trial = Trial(PREVIOUS if self._choice == PREVIOUS else model.name, model, rival)
        parts = trial.notable_rows(self._classified(model, rows, joined))
        if output is None:
            deque(parts, maxlen=0)
        else:
            self._table(output, rows.header, trial.columns, parts, texts, links, form=_correcting(model))
        return trial.result()

    def explain(
        self, text: str, *, links: Sequence[str] = (), values: Mapping[str, str] | None = None, top: int = 5
    ) -> Explanation:
        """A text's label, and the words, corpus texts and graphs that decided it. `values` has link columns' cells."""
        cells = as_cells({name: [cell] for name, cell in dict({} if values is None else values).items()}, 1)
        found = self._explainer(text, links, top, next(iter(values_by_column(self.model, cells, 1)), ()))
        if links and not self.model.uses_links:
            self._tell(unused_links(self.model))
        if any(row.text is None for row in found.neighbours):
            self._tell("Note: some corpus texts are not shown, since there is no build that holds them.")
        return found

    def similar(
        self, text: str | None = None, *, id: str | None = None, top: int = 10, output: Place | None = None
    ) -> "DataFrame | None":
        """The corpus rows nearest to a text, or to the row that has an id. It needs only a build."""
        if (text is None) == (id is None):
            raise TextGraphError('Give either a text, as in: textgraph similar "TEXT", or a corpus row with --id.')

        def find() -> tuple[Sequence[int], list[Any], str]:
            rows, scores = (
                self._finder.near_id(as_string(id), top) if text is None else self._finder.near_text(text, top)
            )
            return rows, [scores], "" if rows else "No corpus text has anything in common with it."

        return self._corpus_table(output, ["similarity"], find)

    def keywords(
        self,
        texts: Source,
        *,
        output: Place | None = None,
        top: int = 5,
        tokenizer: str = "jieba",
        ltp_model: str | None = None,
        **columns: Unpack[ColumnOptions],
    ) -> "DataFrame | None":
        """Each row with its key phrases. It needs no build."""
        from textgraph.pipeline.keywords import key_phrases

        rows = open_rows(_opened(texts), as_columns(columns), batch_rows=2_000)
        found = key_phrases(rows, Tokenizer.chosen(tokenizer, ltp_model), top, self.run.progress)
        result = self._table(output, rows.header, ["keywords"], ((batch.cells, [some]) for batch, some in found), texts)
        self._tell(*dict.fromkeys(rows.notes))
        return result

    def suggest(self, count: int = 50, *, output: Place | None = None) -> "DataFrame | None":
        """The unlabelled rows most worth labelling, with an empty `label` column."""
        from textgraph.analysis.suggest import suggest

        def choose() -> tuple[Sequence[int], list[Any], str]:
            rows = suggest(self.built, count, self.run).tolist()
            advice = "Fill in their labels, keep the file in one folder with the corpus, and build that."
            return rows, [[self.built.keys[row] for row in rows]], f"Chose {len(rows):,} rows. {advice}"

        return self._sheet_to_label(output, [ROW_KEY], choose)

    def check(self, count: int = 200, *, output: Place | None = None) -> "DataFrame | None":
        """A random sample of the unlabelled rows, with an empty `label` column.

        Once it is filled in and in the corpus folder, `train` measures the model on it and sets `review` by it.
        """
        from textgraph.analysis.check import draw_check
        from textgraph.corpus.joining.checks import draw_name

        if not 1 <= count <= MOST_CHECKS:
            raise TextGraphError(f"A check takes 1 to {MOST_CHECKS:,} rows, not {count}.")

        def draw() -> tuple[Sequence[int], list[Any], str]:
            drawn = draw_check(self.built, count, self.run.seed)
            names = [draw_name(drawn.check_round, number + 1) for number in range(len(drawn.rows))]
            return drawn.rows.tolist(), [[self.built.keys[row] for row in drawn.rows], names], drawn.describe()

        return self._sheet_to_label(output, [ROW_KEY, CHECK_DRAW], draw)

    def label(self, labels: labelling.Given, *, source: str = "correction") -> None:
        """Give rows a label or several, in the corpus folder's corrections.csv. The next build reads them.

        Rows are named by id or, where exports reuse an id, by key. Give `source="llm"` for a machine's labels: they
        rank below any person's, and never measure a model.
        """
        labelling.give_labels(self.built, labels, source)

    def undo_label(self, labels: labelling.Given) -> None:
        """Take back what `label` was given, so that the rows have their earlier labels again."""
        labelling.withdraw_labels(self.built, labels)

    def add_class(self, name: str, description: str = "") -> LabelSpace:
        """This and the next three edit the corpus folder's classes.csv, and return what the next build will find."""
        with labelling.class_editor(self.built) as editor:
            return editor.add(name, description)

    def describe_class(self, name: str, description: str) -> LabelSpace:
        with labelling.class_editor(self.built) as editor:
            return editor.describe(name, description)

    def rename_class(self, old: str, new: str) -> LabelSpace:
        with labelling.class_editor(self.built) as editor:
            return editor.rename(old, new)

    def merge_classes(self, name: str, into: str) -> LabelSpace:
        with labelling.class_editor(self.built) as editor:
            return editor.merge(name, into)

    def audit(self, *, output: Place | None = None) -> "DataFrame | None":
        """The labels most likely to be wrong, worst first, each with a suggestion."""
        from textgraph.analysis.audit import audit

        def check() -> tuple[Sequence[int], list[Any], str]:
            doubts = audit(self.built, self.run)
            return doubts.rows.tolist(), [doubts.suggested, doubts.label_chance, doubts.confidence], doubts.describe()

        form = Form(self.built.labels.space.nodes, ("label", "suggested"))
        return self._corpus_table(output, ["suggested", "label_chance", "confidence"], check, form)

    def discover(self, level: str = "incidents", *, output: Place | None = None) -> "Discovery":
        """Groups of texts about one thing: "incidents" or "themes". `output` gets every row with its group."""
        from textgraph.analysis.discover import discover

        built = self.built
        classes, uncovered = corpus_classes(built, self._any_model())

        @cache
        def found() -> "Discovery":
            self.run.progress("Finding groups", 0)
            return discover(
                built.analysis, built.texts, level, self.run.seed, classes, uncovered, built.dates, built.votes
            )

        def every_row() -> tuple[Sequence[int], list[Any], str]:
            ranks, names = found().cells()
            codes = list(map(check_code, built.labels.cells()))  # by which a label that is typed later will show
            return range(len(built.ids)), [[rank or "" for rank in ranks], names, codes], ""

        if output is not None:
            self._corpus_table(output, ["group", "group_name", CHECK + "label"], every_row)
        return found()

    def export(self, output: Place, *, graphs: Sequence[str] = (), embedding: str | None = None) -> str:
        """Write the corpus's graphs as .graphml or .gexf, its embeddings as .npy, or a small model as .safetensors."""
        from textgraph.analysis.export import export
        from textgraph.pipeline.distil import distilled

        path = Path(output)
        check_output(path, [*(self.folder.own_files() if self.folder else []), *paths_among(self._choice)])
        if path.suffix.lower() != ".safetensors" or graphs or embedding:
            return export(self.built, self._any_model, path, graphs, embedding)
        if (built := self._own_build()) is None:
            raise TextGraphError(
                f"Exporting needs the build that {self.model.name} was trained on. Build and train again."
            )
        files.save(distilled(built, self.model, self.run), path)
        return f"Wrote a model of {path.stat().st_size / 1e6:.1f} MB to {path}. It holds nothing about any row."

    def report(self, output: Place = "report.html") -> None:
        """Write one offline page of the model's scores, mistakes, learning curves, maps and keywords."""
        path, model, built = _page_path(output), self.model, self._own_build()
        if built is None:
            raise TextGraphError(
                f"The report needs the texts that {model.name} was trained on, but there is no build of them here. "
                "Run `textgraph build CORPUS` if need be, and train again."
            )
        from textgraph.report import gather_contents, write_page

        write_page(gather_contents(built, model, replace(self.run, seed=model.record.seed)), path)

    def summarise(self, output: Place | None = None) -> "Overview":
        """For a manager: volume by class, change over time, and the hot issues. `output` gets them as one page."""
        from textgraph.analysis.overview import overview
        from textgraph.report.page import write_summary

        path = None if output is None else _page_path(output)
        found = overview(self.built, self._any_model(), self.discover())
        if path:
            write_summary(found, path)
        return found

    @cached_property
    def _explainer(self) -> Explainer:
        return Explainer(self.model, corpus_texts(self.model, self._any_build), self.run.device)

    @cached_property
    def _finder(self) -> "Finder":
        from textgraph.analysis.similar import Finder

        return Finder(self.built, self.run.device)

    def _adopt(self, **made: Build | Model) -> None:
        vars(self).update(made)
        vars(self).pop("_explainer", None)
        if "built" in made:
            vars(self).pop("_finder", None)

    def _new_rows(
        self, model: Model, texts: Source, links: Place | None, options: ColumnOptions
    ) -> tuple[Rows, NewLinks | None]:
        columns = as_columns(options)
        rows = open_rows(_opened(texts), columns, model.columns, classifying.BATCH_ROWS, *self._origin())
        return rows, NewLinks(Path(links), rows, model, columns.encoding) if links else None

    def _classified(self, model: Model, rows: Rows, links: NewLinks | None) -> Iterator[tuple[Batch, Predictions]]:
        for batch, predictions in classifying.classify(model, rows, links, self.run.device, self.scheduler):
            self.run.progress("Classifying", batch.progress)
            yield batch, predictions
        self._tell(*dict.fromkeys(rows.notes), *([links.summary()] if links else []))


def _correcting(model: Model) -> Form:
    return Form(model.space.nodes, ("predicted",))


def _opened(source: Source) -> Any:
    return Path(source) if isinstance(source, str | PathLike) else source


def _page_path(output: Place) -> Path:
    check_output(path := Path(output))
    if path.suffix.lower() not in (".html", ".htm"):  # so that a slip cannot replace a corpus or a model
        raise TextGraphError(f"Cannot write {path}: this is a web page. Give a name that ends in .html.")
    return path
