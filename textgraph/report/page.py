"""Put the contents, the scripts and plotly into one HTML file."""

import json
from base64 import b64encode
from dataclasses import asdict
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from plotly.offline import get_plotlyjs

from textgraph.core.atomic import replacing
from textgraph.report.contents import Contents

_SCRIPTS = ("common", "charts", "scores", "confusion", "curves", "maps", "keywords", "main")
_DECIMALS = 4


def write_page(contents: Contents, path: Path) -> None:
    # A lone surrogate can only be in the JSON, where its backslash form means the same.
    page = _render(contents).encode("utf-8", "backslashreplace")
    with replacing(path) as scratch:
        scratch.write_bytes(page)


def _render(contents: Contents) -> str:
    plotly, script = get_plotlyjs(), "\n".join(_asset(f"{name}.js") for name in _SCRIPTS)
    # With no "<" in it, no text can end its script element or open a comment there.
    data = json.dumps(_rounded(asdict(contents)), ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return Template(_asset("page.html")).substitute(
        policy=_policy(plotly, script),
        style=_asset("page.css"),
        data=data.replace("<", "\\u003c"),
        plotly=plotly,
        script=script,
    )


def _policy(*scripts: str) -> str:
    """Only these scripts run, and nothing is fetched. plotly writes inline styles, so those must be allowed."""
    hashes = " ".join(f"'sha256-{b64encode(sha256(script.encode()).digest()).decode()}'" for script in scripts)
    return f"default-src 'none'; script-src {hashes}; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"


def _asset(name: str) -> str:
    return (files("textgraph.report") / "assets" / name).read_text("utf-8")


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, _DECIMALS) if isinstance(value, float) else value
