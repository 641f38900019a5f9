"""Graph builders. Each module has `Settings`, `needs(settings)` and `fit(corpus, settings, context)`."""

from collections.abc import Iterable
from types import ModuleType
from typing import Any

from textgraph.core import recipe
from textgraph.core.errors import TextGraphError
from textgraph.core.nodes import Nodes
from textgraph.graphs import behaviour, enhanced, external, similar
from textgraph.graphs.base import Alias, Context, Linker

__all__ = ["BUILDERS", "Context", "Linker", "link_corpus", "sources_read"]

BUILDERS: dict[str, ModuleType] = {
    "keyword": similar,
    "knn": similar,
    "encoder": similar,
    "shared-words": similar,
    "behaviour": behaviour,
    "enhanced": enhanced,
    "external": external,
}
_PRESETS = {"keyword": {"source": "shared-keywords"}, "encoder": {"source": "encoder"}}
GIVEN = ("links", "structure")  # not built: the user's links, and those or else the keyword graph


def builder_settings(name: str, changes: dict[str, dict[str, Any]]) -> Any:
    if name not in BUILDERS:
        raise TextGraphError(f"There is no graph {name!r}. Choose {', '.join([*BUILDERS, *GIVEN])}.")
    return recipe.settings(BUILDERS[name].Settings, _PRESETS.get(name, {}) | changes.get(name, {}), f"[graph.{name}]")


def sources_read(names: Iterable[str], changes: dict[str, dict[str, Any]]) -> set[str]:
    """The feature sources and graphs that building these graphs reads. A wrong name or setting is refused."""
    read: set[str] = set()
    waiting = [name for name in (*names, *changes) if name not in GIVEN]
    while waiting:
        settings = builder_settings(name := waiting.pop(), changes)
        needs = set(BUILDERS[name].needs(settings)) - read
        waiting += sorted(needs & BUILDERS.keys())
        read |= needs
    return read


def link_corpus(
    corpus: Nodes,
    names: Iterable[str],
    changes: dict[str, dict[str, Any]],
    context: Context,
    built: dict[str, Linker] | None = None,
) -> dict[str, Linker]:
    """Fill `corpus.edges` with the named graphs and those they need, skipping any whose source is absent.

    The linkers come back in the order in which new rows must be connected. `built` holds the linkers of graphs
    that the corpus already has at their default settings.
    """
    linkers: dict[str, Linker] = {}

    def link(name: str) -> bool:
        if name in linkers or name == "links":
            return name in corpus.edges
        if name == "structure":
            origin = "links" if "links" in corpus.edges else "keyword"
            if link(origin):
                linkers[name], corpus.edges[name] = Alias(origin), corpus.edges[origin]
            return name in linkers
        if built and name in built and not changes.get(name):
            linkers[name] = linker = built[name]
            if isinstance(linker, similar.SimilarRows) and linker.source in corpus.features:
                corpus.features[linker.source] = linker.index.keys  # the same rows, which need not be held twice
            return True
        corpus.edges.pop(name, None)
        settings = builder_settings(name, changes)
        needed = BUILDERS[name].needs(settings)
        if all(
            need in corpus.features or (need != name and need in (*BUILDERS, *GIVEN) and link(need)) for need in needed
        ):
            linkers[name], corpus.edges[name] = BUILDERS[name].fit(corpus, settings, context)
        return name in linkers

    for name in names:
        link(name)
    return linkers
