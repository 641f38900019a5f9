"""What every web page shares: its look, its charts, its two languages, and how it is put into one file."""

from textgraph.pages.rendering import Page, render_page

__all__ = ["Page", "render_page"]
