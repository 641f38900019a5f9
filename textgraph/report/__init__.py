"""One self-contained HTML page about a trained model. Python measures; the scripts in `assets/` draw."""

from textgraph.report.contents import Contents, gather_contents
from textgraph.report.page import write_page

__all__ = ["Contents", "gather_contents", "write_page"]
