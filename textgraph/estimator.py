"""The pipeline as a scikit-learn estimator. Its saved models are the command line's."""

import json
from collections.abc import Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from textgraph import store
from textgraph.analysis.explain import Explainer, Explanation
from textgraph.analysis.known import corpus_texts, links_by_id
from textgraph.arguments import as_corpus, as_labels, as_list, as_texts, label_type, spelt
from textgraph.core.errors import TextGraphError
from textgraph.core.jit import spans
from textgraph.core.recipe import DEFAULT, Recipe, load_recipe, shipped
from textgraph.core.run import Run
from textgraph.corpus import label_key
from textgraph.pipeline.build import Build, BuildOptions, build
from textgraph.pipeline.classify import BATCH_ROWS
from textgraph.pipeline.labels import label_cells, label_matrix, trainable_classes
from textgraph.pipeline.model import Model, Predictions
from textgraph.pipeline.train import sources_of, train
from textgraph.pipeline.workers import open_workers
from textgraph.storage.workdir import Workdir

if TYPE_CHECKING:
    from torch_geometric.data import Data

_LABEL_TYPES: dict[str, type] = {kind.__name__: kind for kind in (bool, int, float)}


class TextGraphClassifier(ClassifierMixin, BaseEstimator):
    """Classify strings. A label of None marks an unlabelled row, which still helps; "a|b" is two labels.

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
        seed: int = 0,
        device: str = "auto",
    ) -> None:
        self.model = model
        self.changes = changes
        self.encoder = encoder
        self.tokenizer = tokenizer
        self.seed = seed
        self.device = device

    def fit(self, X: Any, y: Any, *, ids: Any = None, links: Any = None) -> Self:
        """Build and train. `links` holds pairs of ids; without `ids`, a row's id is its position."""
        texts = as_texts(X)
        labels = as_list(y, "y", len(texts))
        corpus, recipe, run = as_corpus(texts, as_labels(labels), ids, links), self._recipe(), self._run()
        trainable_classes(["|".join(row) for row in set(corpus.labels)])
        sources_of(recipe)  # like the line above, it refuses before the slow work
        encoder = None if self.encoder is None else str(self.encoder)
        built = build(corpus, BuildOptions(self.tokenizer, encoder=encoder), run)
        trained = train(built, recipe, run)
        trained.label_type = label_type(labels).__name__
        return self._adopt(trained, built)

    def predict(self, X: Any, *, links: Any = None) -> np.ndarray:
        """Each text's label, or labels joined by "|". `links` holds, for each text, the corpus ids it links to.

        Scorers need a class for every row, so a text with no evidence gets the likeliest. `classify` leaves it blank.
        """
        said = self.classify(X, links=links)
        chosen, unlabelled = said.chosen.copy(), np.flatnonzero(~said.chosen.any(1))
        chosen[unlabelled, said.probabilities[unlabelled].argmax(1)] = True
        if self.model_.calibration.multi:
            return np.array(label_cells(chosen, self.classes_.tolist()), object)
        return self.classes_[chosen.argmax(1)]

    def predict_proba(self, X: Any, *, links: Any = None) -> np.ndarray:
        """Texts x `classes_`. Rows sum to 1, unless a text may have several labels."""
        return self.classify(X, links=links).probabilities

    def score(self, X: Any, y: Any, sample_weight: Any = None, *, links: Any = None) -> float:
        """The share of the labelled rows whose whole set of labels `predict` gets right."""
        said = as_labels(self.predict(X, links=links).tolist())
        truth = as_labels(as_list(y, "y", len(said)))
        weights = np.array(list(map(bool, truth))) * (1 if sample_weight is None else np.asarray(sample_weight))
        if not weights.any():
            raise TextGraphError("No row has a label to score.")
        right = [{*map(label_key, ours)} == {*map(label_key, true)} for ours, true in zip(said, truth, strict=True)]
        return float(np.average(right, weights=weights))

    def classify(self, X: Any, *, links: Any = None) -> Predictions:
        """All that `textgraph classify` gives: labels as strings, confidence, review and keywords."""
        check_is_fitted(self)
        parts = list(self._batches(as_texts(X), links))
        return Predictions(
            labels=[label for part in parts for label in part.labels],
            confidence=np.concatenate([part.confidence for part in parts]),
            review=[reason for part in parts for reason in part.review],
            keywords=[phrases for part in parts for phrases in part.keywords],
            probabilities=np.concatenate([part.probabilities[:, self._order] for part in parts]),
            chosen=np.concatenate([part.chosen[:, self._order] for part in parts]),
        )

    def explain(self, text: str, *, links: Any = (), top: int = 5) -> Explanation:
        """What `textgraph explain` shows for one text."""
        check_is_fitted(self)
        explainer = Explainer(self.model_, corpus_texts(self.model_, self.build_), self.device)
        return explainer(as_texts([text])[0], list(map(spelt, as_list(links, "links"))), top)

    def graphs(self, embedding: str | None = None) -> dict[str, "Data"]:
        """Each graph over the corpus as PyG data. Edges run from sender to receiver, and `y` is -1 if unlabelled."""
        import torch
        from torch_geometric.data import Data

        from textgraph.analysis.export import corpus_graphs, embeddings

        check_is_fitted(self)
        if self.build_ is None:
            raise TextGraphError("A model alone holds no corpus. Load the work folder that it was trained in.")
        targets = torch.from_numpy(label_matrix(self.build_.labels, self.model_.classes)[:, self._order])
        labelled = targets.any(1)
        y = targets.float() if self.model_.calibration.multi else torch.where(labelled, targets.int().argmax(1), -1)
        x, result = torch.tensor(embeddings(self.build_, embedding)), {}
        for name, graph in corpus_graphs(self.build_, self.model_).items():
            edges = graph.tocoo()
            ends = torch.tensor(np.stack([edges.col, edges.row]), dtype=torch.long)
            result[name] = Data(x, ends, y=y, edge_weight=torch.tensor(edges.data), train_mask=labelled)
        return result

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model alone to a .safetensors file, or a work folder, which has the corpus's texts too."""
        check_is_fitted(self)
        path = Path(path)
        if path.suffix == ".safetensors":
            return store.save(self.model_, path)
        folder = Workdir(path)
        if self.build_ is not None:
            folder.save_build(self.build_)
            self.model_.record.build = store.stamp(folder.build_file)
        folder.save_model(self.model_)
        return None

    @classmethod
    def load(cls, path: str | PathLike[str], model: str | None = None, *, device: str = "auto") -> Self:
        """Open a model's file, or a work folder's model of that name: by default, the one trained last."""
        folder, built = Workdir(Path(path)), None
        if folder.path.is_dir():
            trained = folder.load_model(model)
            built = folder.earlier_build() if folder.is_current(trained) else None
        else:
            trained = store.load(folder.path, Model)
        recipe, stages = Recipe(**trained.record.recipe), trained.stages
        return cls(
            recipe.name if recipe.name in shipped() and load_recipe(recipe.name) == recipe else recipe,
            encoder=stages.encoder.name if stages.encoder else None,
            tokenizer=stages.tokenizer.backend,
            seed=trained.record.seed,
            device=device,
        )._adopt(trained, built)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _recipe(self) -> Recipe:
        if not isinstance(self.changes, Mapping | None):
            raise TextGraphError('changes must be a dict, such as {"graph.knn.neighbours": 30}.')
        if isinstance(self.model, Recipe):
            if self.changes:
                raise TextGraphError("changes apply to a model's name or file. Set `model` to one as well.")
            return self.model
        changes = (f"{key}={_toml(value)}" for key, value in (self.changes or {}).items())
        return load_recipe(str(self.model), tuple(changes))

    def _run(self) -> Run:
        if not (isinstance(self.seed, int | np.integer) and 0 <= self.seed < 2**31):
            raise TextGraphError(f"seed must be a whole number from 0 to {2**31 - 1}, not {self.seed!r}.")
        if self.device not in ("auto", "cpu"):
            from textgraph.core.devices import choose_device

            choose_device(self.device)
        return Run(int(self.seed), self.device)

    def _adopt(self, model: Model, built: Build | None) -> Self:
        kind = _LABEL_TYPES.get(model.label_type, str)
        classes = [name == "True" if kind is bool else kind(name) for name in model.classes]
        self.model_, self.build_ = model, built
        self._order = sorted(range(len(classes)), key=classes.__getitem__)  # 2 before 10, as scikit-learn expects
        self.classes_ = np.array(classes, object if kind is str else None)[self._order]
        return self

    def _batches(self, texts: list[str], links: Any) -> Iterator[Predictions]:
        edges = None
        if links is not None:
            ids = [list(map(spelt, as_list(some, "Each text's links"))) for some in as_list(links, "links", len(texts))]
            edges = links_by_id(self.model_, ids)

        def predict(model: Model, span: slice) -> Predictions:
            return model.predict(texts[span], None if edges is None else edges[span], self.device)

        if len(texts) <= BATCH_ROWS:
            yield predict(self.model_, slice(None))
            return
        with open_workers() as workers:
            jobs = ((None, span) for span in spans(len(texts), BATCH_ROWS))
            yield from (said for _, said in workers.map(predict, self.model_, jobs))


def _toml(value: Any) -> str:
    """JSON's strings, numbers and lists are TOML's too."""
    return json.dumps(value, ensure_ascii=False, default=lambda other: np.asarray(other).tolist())
