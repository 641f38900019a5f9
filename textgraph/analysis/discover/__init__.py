"""Groups of texts about the same thing, found with or without labels."""

from textgraph.analysis.discover.finding import LEVELS, discover
from textgraph.analysis.discover.results import Discovery, Group

__all__ = ["LEVELS", "Discovery", "Group", "discover"]
