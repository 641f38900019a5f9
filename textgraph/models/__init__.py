"""The one registry of architectures. Each is imported only when asked for, since the networks need torch."""

from dataclasses import dataclass
from importlib import import_module
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

from textgraph.core.errors import TextGraphError
from textgraph.core.nodes import Nodes, Supervision
from textgraph.core.recipe import Recipe
from textgraph.core.run import Run
from textgraph.models.base import Fitted


@dataclass(frozen=True)
class Architecture:
    module: str = "papers.trainer.fit"  # has `check(recipe)` and `fit(recipe, corpus, labels, run)`
    network: str | None = None  # the torch network that it trains, if it does

    @property
    def trainer(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module}")

    @property
    def network_class(self) -> Any:
        return resolve_name(f"{__name__}.{self.network}")


ARCHITECTURES = {
    "dgat": Architecture("dgat.training"),
    "linear": Architecture("linear"),
    "d2gcn": Architecture(network="papers.d2gcn:D2gcn"),
    "dgat-paper": Architecture(network="papers.dgat_paper:DgatPaper"),
    "enode-gat": Architecture(network="papers.enode_gat:EnodeGat"),
    "gat": Architecture(network="papers.gat:Gat"),
    "gcn": Architecture(network="papers.gcn:Gcn"),
    "hdgcn": Architecture(network="papers.d2gcn:Hdgcn"),
    "mdgat": Architecture(network="papers.mdgat:Mdgat"),
    "tcc-gat": Architecture(network="papers.tcc_gat:TccGat"),
}


def architecture(name: str) -> Architecture:
    if name not in ARCHITECTURES:
        raise TextGraphError(f"There is no architecture {name!r}. Choose {', '.join(ARCHITECTURES)}.")
    return ARCHITECTURES[name]


def check_recipe(recipe: Recipe) -> None:
    """Name any wrong architecture, key or value, before a slow step."""
    architecture(recipe.architecture).trainer.check(recipe)


def fit_model(recipe: Recipe, corpus: Nodes, labels: Supervision, run: Run) -> Fitted:
    return architecture(recipe.architecture).trainer.fit(recipe, corpus, labels, run)
