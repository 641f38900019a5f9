"""Architectures. `dgat` and `linear` need no torch; one neural trainer serves the rest."""

from importlib import import_module
from types import ModuleType

from textgraph.models.base import Fitted, Run
from textgraph.nodes import Labels, Nodes
from textgraph.recipe import Recipe

_OWN_TRAINERS = {"dgat": "textgraph.training.dgat", "linear": "textgraph.models.linear"}


def _trainer(recipe: Recipe) -> ModuleType:
    return import_module(_OWN_TRAINERS.get(recipe.architecture, "textgraph.training.neural"))


def check_recipe(recipe: Recipe) -> None:
    """Name any wrong architecture, key or value, before a slow step."""
    _trainer(recipe).check(recipe)


def fit_model(recipe: Recipe, corpus: Nodes, labels: Labels, run: Run) -> Fitted:
    return _trainer(recipe).fit(recipe, corpus, labels, run)
