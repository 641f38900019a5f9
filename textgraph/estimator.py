"""The pipeline as a scikit-learn estimator. Its saved models are the command line's."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from textgraph.analysis.explain import Explanation
from textgraph.arguments import INDICATOR, as_corpus, as_labels, as_list, as_string, as_texts
from textgraph.core.errors import TextGraphError
from textgraph.core.jit import spans
from textgraph.core.labels import LabelSpace, RowLabels
from textgraph.core.recipe import DEFAULT, Recipe, load_recipe, shipped
from textgraph.models.review import PRECISION
from textgraph.pipeline.classify import BATCH_ROWS
from textgraph.pipeline.model import Predictions
from textgraph.pipeline.train import sources_of
from textgraph.project import Project
from textgraph.tables import Place

if TYPE_CHECKING:
    from torch_geometric.data import Data

_PARSERS: dict[str, Any] = {"bool": "True".__eq__, "int": int, "float": float}


class TextGraphClassifier(ClassifierMixin, TransformerMixin, BaseEstimator):
    """Classify strings. A label of None marks an unlabelled row, which still helps.

    Several labels a row may be "a|b", lists or a 0/1 matrix, and `predict` answers in the same form.

    `model` is a shipped model's name or a recipe's file, and `changes` alters it as `--set` does:
    `{"graph.knn.neighbours": 30}`. The other parameters are the command line's options of the same names.
    """

    def __init__(
        self,
        model: str | Recipe = DEFAULT,
        *,
        changes: Mapping[str, Any] | None = None,
        encoder: str | None = None,
        tokenizer: str = "jieba",
        precision: float = PRECISION,
        seed: int = 0,
        device: str = "auto",
    ) -> None:
        self.model = model
        self.changes = changes
        self.encoder = encoder
        self.tokenizer = tokenizer
        self.precision = precision
        self.seed = seed
        self.device = device

    def fit(self, X: Any, y: Any, *, ids: Any = None, links: Any = None, values: Any = None) -> Self:
        """Build and train. `links` holds pairs of ids; without `ids`, a row's id is its position.

        `values` has link columns, as a DataFrame or a dict of lists. The other methods take the new texts' likewise.
        """
        texts = as_texts(X)
        labels, form = as_labels(y, len(texts))
        corpus, recipe = as_corpus(texts, labels, ids, links, values), load_recipe(self.model, self.changes)
        RowLabels.of(labels).check_trainable()
        sources_of(recipe)  # like the line above, it refuses before the slow work
        project = Project(None, seed=self.seed, device=self.device)
        project.build(corpus, encoder=self.encoder, tokenizer=self.tokenizer)
        project.train(recipe, precision=self.precision)
        project.model.label_type = form
        if form == INDICATOR:
            project.model.label_columns = list(map(as_string, getattr(y, "columns", range(y.shape[1]))))
        return self._adopt(project)

    def predict(self, X: Any, *, links: Any = None, values: Any = None) -> np.ndarray:
        """Each text's labels, in the form that `fit` had. `links` holds, for each text, the corpus ids it links to.

        Scorers need a class for every row, so a text with no evidence gets the likeliest. `classify` leaves it blank.
        """
        chosen, model = self._chosen(X, links, values), self.project_.model
        if model.label_type == INDICATOR:
            return chosen.astype(int)
        if model.label_type.startswith("list"):
            return np.fromiter((self.classes_[row].tolist() for row in chosen), object, len(chosen))
        if model.calibration.multi:
            return np.array(LabelSpace(self.classes_.tolist()).cells(chosen), object)
        return self.classes_[chosen.argmax(1)]

    def transform(self, X: Any, *, links: Any = None, values: Any = None) -> np.ndarray:
        """A dense vector for each text: those that the model reads, side by side, and its class probabilities."""
        model, texts = self._project().model, as_texts(X)
        parts = [model.dense_features(texts[rows], self.device) for rows in spans(len(texts), BATCH_ROWS)]
        dense = [np.vstack([part[source] for part in parts]) for source in parts[0]]
        return np.hstack([*dense, self.predict_proba(texts, links=links, values=values)], dtype=np.float32)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The names of `transform`'s columns, such as `topics_0` and `probability_Noise`."""
        widths = {name: rows.shape[1] for name, rows in self._project().model.dense_features([""], self.device).items()}
        dense = [f"{source}_{at}" for source, width in widths.items() for at in range(width)]
        return np.array([*dense, *(f"probability_{name}" for name in self.classes_)], object)

    def predict_proba(self, X: Any, *, links: Any = None, values: Any = None) -> np.ndarray:
        """Texts x `classes_`. Rows sum to 1, unless a text may have several labels."""
        return self._predictions(X, links, values).probabilities

    def score(self, X: Any, y: Any, sample_weight: Any = None, *, links: Any = None, values: Any = None) -> float:
        """The share of the labelled rows whose whole set of labels `predict` gets right."""
        chosen = self._chosen(X, links, values)
        space = LabelSpace(list(map(as_string, self.classes_.tolist())))
        truth, _ = as_labels(y, len(chosen), space.names)
        weights = np.array(list(map(bool, truth))) * (1 if sample_weight is None else np.asarray(sample_weight))
        if not weights.any():
            raise TextGraphError("No row has a label to score.")
        right = [{*map(space.find, true)} == {*np.flatnonzero(ours)} for ours, true in zip(chosen, truth, strict=True)]
        return float(np.average(right, weights=weights))

    def classify(self, X: Any, *, links: Any = None, values: Any = None) -> Predictions:
        """All that `textgraph classify` gives: labels as strings, confidence, review and keywords."""
        return self._predictions(X, links, values, keywords=True)

    def explain(self, text: str, *, links: Any = (), values: Any = None, top: int = 5) -> Explanation:
        """What `textgraph explain` shows for one text."""
        return self._project().explain(
            as_texts([text])[0], links=list(map(as_string, as_list(links, "links"))), values=values, top=top
        )

    def graphs(self, embedding: str | None = None) -> dict[str, "Data"]:
        """Each graph over the corpus as PyG data. Edges run from sender to receiver, and `y` is -1 if unlabelled."""
        import torch
        from torch_geometric.data import Data

        from textgraph.analysis.export import corpus_graphs, embeddings

        built, model = self._project().built, self.project_.model
        targets = torch.from_numpy(self._ordered(built.labels.indicator()))
        labelled = targets.any(1)
        y = targets.float() if model.calibration.multi else torch.where(labelled, targets.int().argmax(1), -1)
        x, result = torch.tensor(embeddings(built, embedding)), {}
        for name, graph in corpus_graphs(built, model).items():
            edges = graph.tocoo()
            ends = torch.tensor(np.stack([edges.col, edges.row]), dtype=torch.long)
            result[name] = Data(x, ends, y=y, edge_weight=torch.tensor(edges.data), train_mask=labelled)
        return result

    def save(self, path: Place) -> None:
        """Write the model alone to a .safetensors file, or a work folder, which has the corpus's texts too."""
        self._project().save(path)

    @classmethod
    def load(cls, path: Place, model: str | None = None, *, device: str = "auto") -> Self:
        """Open a model's file, or a work folder's model of that name: by default, the one trained last."""
        project = Project.load(path, model, device=device)
        record, stages = project.model.record, project.model.stages
        recipe = Recipe(**record.recipe)
        return cls(
            recipe.name if recipe.name in shipped() and load_recipe(recipe.name) == recipe else recipe,
            encoder=stages.encoder.name if stages.encoder else None,
            tokenizer=stages.tokenizer.backend,
            precision=project.model.review.precision,
            seed=record.seed,
            device=device,
        )._adopt(project)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.classifier_tags.multi_label = True, False, True
        return tags

    def _project(self) -> Project:
        check_is_fitted(self)
        self.project_.run = replace(self.project_.run, device=self.device)
        return self.project_

    def _adopt(self, project: Project) -> Self:
        """Classes go in the order that scikit-learn expects: 2 before 10, or that of the 0/1 matrix's columns."""
        model = project.model
        parse = _PARSERS.get(model.label_type.removeprefix("list[").removesuffix("]"), str)
        names = model.label_columns or sorted(model.space.names, key=parse)
        if names == list(map(str, range(len(model.label_columns)))):
            parse = int
        self.project_, self._order = project, [model.space.find(name) for name in names]
        self.classes_ = np.array(list(map(parse, names)), object if parse is str else None)
        return self

    def _ordered(self, columns: np.ndarray) -> np.ndarray:
        """A 0/1 matrix may have had a column with no 1 in it, which is no class of the model's."""
        padded = np.hstack([columns, np.zeros((len(columns), 1), columns.dtype)])
        return padded[:, [-1 if number is None else number for number in self._order]]

    def _predictions(self, X: Any, links: Any, values: Any, keywords: bool = False) -> Predictions:
        if links is not None:
            links = [list(map(as_string, as_list(some, "Each text's links"))) for some in as_list(links, "links")]
        found = self._project().predict(as_texts(X), links, values, keywords=keywords)
        return replace(found, probabilities=self._ordered(found.probabilities), chosen=self._ordered(found.chosen))

    def _chosen(self, X: Any, links: Any, values: Any) -> np.ndarray:
        found = self._predictions(X, links, values)
        blank = np.flatnonzero(~found.chosen.any(1))
        found.chosen[blank, found.probabilities[blank].argmax(1)] = True
        return found.chosen
