"""The whole job in a browser. `Project` does the work; this keeps it going in the background, and shows it."""

from textgraph.web.app.opening import opened, shown_in_browser

__all__ = ["opened", "shown_in_browser"]
