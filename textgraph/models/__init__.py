"""Architectures. `dgat` and `linear` need no torch; one neural trainer serves the rest."""

from importlib import import_module
from types import ModuleType

from textgraph.core.nodes import Labels, Nodes
from textgraph.core.recipe import Recipe
from textgraph.core.run import Run
from textgraph.models.base import Fitted

_OWN_TRAINERS = {"dgat": "textgraph.models.dgat.training", "linear": "textgraph.models.linear"}


def _trainer(recipe: Recipe) -> ModuleType:
    return import_module(_OWN_TRAINERS.get(recipe.architecture, "textgraph.models.papers.trainer.fit"))


def check_recipe(recipe: Recipe) -> None:
    """Name any wrong architecture, key or value, before a slow step."""
    _trainer(recipe).check(recipe)


def fit_model(recipe: Recipe, corpus: Nodes, labels: Labels, run: Run) -> Fitted:
    return _trainer(recipe).fit(recipe, corpus, labels, run)
