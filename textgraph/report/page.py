"""The report and the summary, each as one HTML file that opens offline."""

from dataclasses import asdict
from pathlib import Path

from textgraph.analysis.overview import Overview
from textgraph.core.atomic import replacing
from textgraph.pages import Page, render_page
from textgraph.report.contents import Contents

_ASSETS = Path(__file__).parent / "assets"
SUMMARY_STYLE = _ASSETS / "summary.css"


def write_page(contents: Contents, path: Path) -> None:
    _write(render_page(_ASSETS / "main.js", [_ASSETS / "report.css"], asdict(contents), charts=True), path)


def write_summary(overview: Overview, path: Path) -> None:
    _write(summary_page(overview), path)


def summary_page(overview: Overview) -> Page:
    return render_page(_ASSETS / "summary_page.js", [SUMMARY_STYLE], asdict(overview), charts=bool(overview.timeline))


def _write(page: Page, path: Path) -> None:
    with replacing(path, is_result=True) as scratch:
        scratch.write_bytes(page.html)
