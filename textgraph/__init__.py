"""Classify texts with graph attention networks."""

from typing import TYPE_CHECKING, Any

from textgraph.core.errors import TextGraphError

if TYPE_CHECKING:
    from textgraph.estimator import TextGraphClassifier

__version__ = "0.1.0"
__all__ = ["TextGraphClassifier", "TextGraphError"]


def __getattr__(name: str) -> Any:
    """Import the estimator on first use, so that the command line starts without scikit-learn."""
    if name != "TextGraphClassifier":
        raise AttributeError(f"module 'textgraph' has no attribute {name!r}")
    from textgraph.estimator import TextGraphClassifier

    return TextGraphClassifier
