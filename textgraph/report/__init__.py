"""One self-contained HTML page about a trained model. Python measures; the scripts in `assets/` draw."""

from textgraph.report.contents import Contents, gather_contents
from textgraph.report.page import write_page
from textgraph.report.source import open_trained_build

__all__ = ["Contents", "gather_contents", "open_trained_build", "write_page"]
